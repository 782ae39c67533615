package datadir

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// restoringFile is the format file of a restore that has not finished. Renaming it is what finishes one.
const restoringFile = "restoring"

// IsIdentityFile reports whether a path in a data directory is one that Identity would return.
func IsIdentityFile(name string) bool {
	dir, file := path.Split(name)
	// Names with a leading dot are files that are still being written.
	return name == settingsFile || dir == pkiDir+"/" && file != "" && !strings.HasPrefix(file, ".")
}

// Identity returns the files that the stored objects and their clients depend on: the keys and the settings.
func (d Dir) Identity() (map[string][]byte, error) {
	entries, err := os.ReadDir(d.PKI())
	if err != nil {
		return nil, err
	}
	names := []string{settingsFile}
	for _, entry := range entries {
		if name := path.Join(pkiDir, entry.Name()); !entry.IsDir() && IsIdentityFile(name) {
			names = append(names, name)
		}
	}
	files := map[string][]byte{}
	for _, name := range names {
		if files[name], err = os.ReadFile(d.join(name)); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Restore makes a data directory, where there is nothing or an empty directory, from the files of
// an Identity and the store that fill makes. If it fails, it removes what it made. If it is killed, every
// command refuses what is left. It works in place because path may be a mount point.
func Restore(path string, identity map[string][]byte, fill func(Dir) error) (err error) {
	switch ours, err := inspect(path); {
	case ours || errors.Is(err, errForeign):
		return fmt.Errorf("%s is not empty, and a restore replaces nothing: give --data-dir a new or empty directory", path)
	case err != nil:
		return err
	}
	if _, missing := os.Stat(path); missing != nil {
		if err := makeDir(path); err != nil {
			return err
		}
		defer func() {
			if err != nil {
				_ = os.Remove(path) // It stays if someone else has put something there.
			}
		}()
	}
	d, err := resolve(path)
	if err != nil {
		return err
	}
	release, err := d.Lock()
	if err != nil {
		return err
	}
	defer release()
	if _, err := os.Stat(d.join(formatFile)); err == nil {
		return fmt.Errorf("%s became a data directory just now: stop what is running there", path)
	}
	if err := d.populate(identity, fill); err != nil {
		// The mark goes last, and only if all else went.
		for _, made := range []string{d.Etcd(), d.Run(), d.PKI(), d.join(settingsFile), d.join(lockFile), d.join(restoringFile)} {
			if leftover := os.RemoveAll(made); leftover != nil {
				return errors.Join(err, leftover)
			}
		}
		return err
	}
	return errors.Join(Sync(string(d)), Sync(filepath.Dir(string(d))))
}

func (d Dir) populate(identity map[string][]byte, fill func(Dir) error) error {
	if err := WriteFile(d.join(restoringFile), formatLine()); err != nil {
		return err
	}
	if err := errors.Join(Sync(string(d)), os.Mkdir(d.PKI(), 0o700)); err != nil {
		return err
	}
	for name, content := range identity {
		if err := WriteFile(d.join(name), content); err != nil {
			return err
		}
	}
	if err := fill(d); err != nil {
		return err
	}
	for _, top := range []string{d.PKI(), d.Etcd()} {
		if err := filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			return Sync(path)
		}); err != nil {
			return err
		}
	}
	if err := Sync(string(d)); err != nil {
		return err
	}
	return os.Rename(d.join(restoringFile), d.join(formatFile))
}

// Sync makes a file's content, or a directory's entries, survive a loss of power.
func Sync(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
