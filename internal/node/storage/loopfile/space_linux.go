package loopfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/message"
)

const zfsMagic = 0x2fc12fc1

// allocating keeps two volumes from counting on the same free space.
var allocating sync.Mutex

// extend makes a file longer, with all of the new space allocated or none. parent holds the volumes' directories.
func extend(file *os.File, size int64, parent string) error {
	var stat unix.Stat_t
	if err := unix.Fstat(fd(file), &stat); err != nil || stat.Size >= size {
		return err
	}
	// This frees what an interrupted call allocated beyond the end.
	if stat.Blocks*512 > stat.Size+mib {
		if err := file.Truncate(stat.Size); err != nil {
			return err
		}
	}
	return allocateAlone(file, func() error {
		if err := admit(parent, size-stat.Size); err != nil {
			return err
		}
		if err := allocate(file, stat.Size, size-stat.Size); err != nil {
			return errors.Join(fmt.Errorf("setting space aside in %s: %w", parent, err), file.Truncate(stat.Size))
		}
		return file.Truncate(size)
	})
}

// allocateAlone keeps other volumes waiting while space is taken, but not while a busy file is synced.
func allocateAlone(file *os.File, take func() error) error {
	allocating.Lock()
	err := take()
	allocating.Unlock()
	if err != nil {
		return err
	}
	return file.Sync()
}

// fillHoles allocates what a copy or a discard has left out. A write to a hole on a full disk is an I/O error to the pod.
func fillHoles(file *os.File) error {
	var stat unix.Stat_t
	var fs unix.Statfs_t
	if err := errors.Join(unix.Fstat(fd(file), &stat), unix.Fstatfs(fd(file), &fs)); err != nil {
		return err
	}
	missing := holes(&stat)
	if missing == 0 || fs.Type == zfsMagic { // ZFS only pretends to allocate.
		return nil
	}
	return allocateAlone(file, func() error {
		if err := unix.Fstatfs(fd(file), &fs); err != nil {
			return err
		}
		// Even a volume that was promised the space leaves some to etcd.
		if lacking := missing + min(missing, datadir.StoreRoom) - int64(fs.Bavail)*int64(fs.Frsize); lacking > 0 {
			return fmt.Errorf(message.VolumeSparse, file.Name(), inUnits(roundUp(lacking, mib)))
		}
		if err := allocate(file, 0, stat.Size); err != nil {
			return fmt.Errorf("setting space aside for %s: %w", file.Name(), err)
		}
		return nil
	})
}

func allocate(file *os.File, offset, length int64) error {
	for {
		switch err := unix.Fallocate(fd(file), unix.FALLOC_FL_KEEP_SIZE, offset, length); {
		case errors.Is(err, unix.EOPNOTSUPP):
			return errors.New(message.VolumeNoPreallocate + ": use ext4, XFS or btrfs")
		case !errors.Is(err, unix.EINTR):
			return err
		}
	}
}

func holes(stat *unix.Stat_t) int64 { return max(stat.Size-stat.Blocks*512, 0) }

func admit(parent string, need int64) error {
	d, err := measure(parent)
	if err != nil {
		return err
	}
	return d.admit(need)
}

func measure(parent string) (disk, error) {
	var fs unix.Statfs_t
	if err := unix.Statfs(parent, &fs); err != nil {
		return disk{}, err
	}
	d := disk{path: parent, size: int64(fs.Blocks) * int64(fs.Frsize), free: int64(fs.Bavail) * int64(fs.Frsize)}
	bare, err := withoutMounts(parent)
	if err != nil {
		return disk{}, err
	}
	defer release(bare)
	dirs, err := os.ReadDir(parent)
	for _, dir := range dirs {
		for _, name := range []string{FileName, unusedName} {
			var stat unix.Stat_t
			// In a volume that is a plain directory, a pod could make such a file, but not vouch for it.
			path := filepath.Join(fdPath(bare), dir.Name(), name)
			if unix.Lstat(path, &stat) == nil && isOurs(path) {
				d.owed += holes(&stat)
			}
		}
	}
	return d, err
}

// withoutMounts opens a directory as it would be if nothing were mounted inside it.
func withoutMounts(dir string) (*os.File, error) {
	tree, err := unix.OpenTree(unix.AT_FDCWD, dir, unix.OPEN_TREE_CLONE|unix.OPEN_TREE_CLOEXEC)
	if err != nil {
		return nil, &os.PathError{Op: "open_tree", Path: dir, Err: err}
	}
	return os.NewFile(uintptr(tree), dir), nil
}

func fd(file *os.File) int        { return int(file.Fd()) }
func fdPath(file *os.File) string { return fmt.Sprint("/proc/self/fd/", file.Fd()) }

// release closes a file that has been synced or not written to.
func release(file *os.File) { _ = file.Close() }
