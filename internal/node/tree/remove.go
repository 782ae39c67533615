// Package tree measures and removes directories in which pods have written.
package tree

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Remove is os.RemoveAll, except that it fails at a mount point instead of emptying what is mounted there.
func Remove(path string) error {
	parent, err := os.OpenRoot(filepath.Dir(path))
	if err == nil {
		err = errors.Join(removeEntry(parent, filepath.Base(path)), parent.Close())
	}
	if err != nil {
		return fmt.Errorf("removing %s: %w", path, err)
	}
	return nil
}

// removeEntry enters only a directory that the kernel calls "not empty". A mount
// point is "busy" first, even a bind mount from the same filesystem.
func removeEntry(parent *os.Root, name string) error {
	err := parent.Remove(name)
	if errors.Is(err, fs.ErrExist) {
		if err = removeContents(parent, name); err == nil {
			err = parent.Remove(name)
		}
	}
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func removeContents(parent *os.Root, name string) error {
	dir, err := parent.OpenRoot(name)
	if err != nil {
		return err
	}
	defer func() { _ = dir.Close() }()
	list, err := dir.Open(".")
	if err != nil {
		return err
	}
	names, err := list.Readdirnames(0)
	if err := errors.Join(err, list.Close()); err != nil {
		return err
	}
	for _, name := range names {
		if err := removeEntry(dir, name); err != nil {
			return err
		}
	}
	return nil
}
