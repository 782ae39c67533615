package files

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// GiveToGroup applies a pod's fsGroup, if it has one, to all in dir.
func GiveToGroup(dir string, fsGroup *int64, policy *corev1.PodFSGroupChangePolicy, readOnly bool) error {
	if fsGroup == nil {
		return nil
	}
	grant := groupGrant{group: int(*fsGroup), access: 0o660}
	if readOnly {
		grant.access = 0o440
	}
	// The root keeps a link that a pod left in the volume from leading out of it.
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	top, err := root.Stat(".")
	if err != nil {
		return err
	}
	if ptr.Deref(policy, "") == corev1.FSGroupChangeOnRootMismatch && grant.mode(top) == top.Mode() && int(top.Sys().(*syscall.Stat_t).Gid) == grant.group {
		return nil
	}
	return grant.applyToTree(root)
}

type groupGrant struct {
	group  int
	access fs.FileMode
}

func (g groupGrant) mode(info fs.FileInfo) fs.FileMode {
	if info.IsDir() {
		return info.Mode() | g.access | 0o110 | fs.ModeSetgid
	}
	return info.Mode() | g.access
}

// applyToTree does the top last, so that OnRootMismatch finishes what was cut short.
func (g groupGrant) applyToTree(dir *os.Root) error {
	entries, err := fs.ReadDir(dir.FS(), ".")
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if err := g.applyToEntry(dir, entry); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return g.apply(dir, ".")
}

func (g groupGrant) applyToEntry(dir *os.Root, entry fs.DirEntry) error {
	if !entry.IsDir() {
		return g.apply(dir, entry.Name())
	}
	below, err := dir.OpenRoot(entry.Name())
	if err != nil {
		return err
	}
	return errors.Join(g.applyToTree(below), below.Close())
}

func (g groupGrant) apply(dir *os.Root, name string) error {
	info, err := dir.Lstat(name)
	if err == nil {
		err = dir.Lchown(name, -1, g.group)
	}
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return err
	}
	return chmod(dir, name, g.mode(info))
}
