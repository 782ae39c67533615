package loopfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/tree"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/message"
)

// noCopyOnWrite is FS_NOCOW_FL. Without it, btrfs needs new space for each write to space that is allocated.
const noCopyOnWrite = 0x00800000

// Create makes an empty volume with room for size bytes, unless the directory exists. It is made whole or not at all.
func Create(ctx context.Context, dir string, size int64) error {
	dir, unlock := lock(dir)
	defer unlock()
	if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return build(ctx, dir, size, func(root string) error { return os.Chmod(root, 0o777) }, func(staging string) error {
		if err := os.Rename(filepath.Join(staging, FileName), filepath.Join(staging, unusedName)); err != nil {
			return err
		}
		if err := datadir.Sync(staging); err != nil {
			return err
		}
		return os.Rename(staging, dir)
	})
}

// convert moves a directory's files into a new volume in its place. Until the two are exchanged, the files are untouched.
func convert(ctx context.Context, dir string, size int64) error {
	names, err := contents(dir)
	if err != nil {
		return err
	}
	// Such as rsync's temporary file, or a compressed copy. Among plain files, it would start a database empty.
	for _, name := range names {
		if strings.Contains(name, FileName) {
			return fmt.Errorf("%w from %s, which holds %q: "+message.VolumeFinishRestore+", or move it into a subdirectory", ErrNoFile, dir, name)
		}
	}
	// A volume's directory has this mode, so its file has been lost rather than left out.
	if info, err := os.Stat(dir); err != nil || len(names) == 0 && info.Mode().Perm() == 0o700 {
		return errors.Join(err, fmt.Errorf("%w from %s: put it back, or run `chmod 777` on the directory to start empty", ErrNoFile, dir))
	}
	err = build(ctx, dir, size, func(root string) error {
		if err := copyUnchanged(ctx, dir, root); err != nil || !isSealed(dir) {
			return err
		}
		// No pod may learn the secret from a seal that has outlasted its file.
		return os.Remove(filepath.Join(root, sealName))
	}, func(staging string) error {
		return unix.Renameat2(unix.AT_FDCWD, staging, unix.AT_FDCWD, dir, unix.RENAME_EXCHANGE)
	})
	if err != nil {
		return fmt.Errorf("moving the files in %s into a volume of the claim's size, %s: %w; "+message.VolumeFilesDoNotFit, dir, inUnits(size), err)
	}
	return nil
}

// copyUnchanged fails if a file changes meanwhile, as when a backup is still being copied in.
func copyUnchanged(ctx context.Context, from, to string) error {
	before, err := lastChange(from)
	if err != nil {
		return err
	}
	if err := run(ctx, nil, "cp", "-a", "--", from+"/.", to); err != nil {
		return err
	}
	if err := syncFilesystem(to); err != nil {
		return err
	}
	if after, err := lastChange(from); err != nil || after == before {
		return err
	}
	return errors.New("something is still writing to them")
}

func lastChange(dir string) (nanoseconds int64, err error) {
	err = filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		var stat unix.Stat_t
		err = errors.Join(err, unix.Lstat(path, &stat))
		nanoseconds = max(nanoseconds, stat.Ctim.Nano())
		return err
	})
	return nanoseconds, err
}

// build makes a volume in the staging directory, has fill write to it while it is mounted, and has publish move it to dir.
func build(ctx context.Context, dir string, size int64, fill, publish func(string) error) (err error) {
	staging := dir + StagingSuffix
	defer func() { err = errors.Join(err, remove(staging)) }()
	for _, format := range filesystemsFor(size) {
		if err != nil {
			klog.InfoS("Trying another filesystem for a volume", "dir", dir, "err", err)
		}
		if err := remove(staging); err != nil {
			return err
		}
		file, failure := newFile(staging, format.fileSize(size))
		if failure != nil {
			return failure
		}
		// The kernel may lack the format, or a feature that a newer mkfs gives it.
		if err = errors.Join(format.format(ctx, file, size), file.Sync(), file.Close()); err == nil {
			err = mount(ctx, staging)
		}
		if err == nil {
			break
		}
	}
	if err != nil {
		return err
	}
	if err := fill(staging); err != nil {
		return err
	}
	if err := errors.Join(syncFilesystem(staging), unmount(staging), datadir.Sync(staging)); err != nil {
		return err
	}
	if err := publish(staging); err != nil {
		return err
	}
	return datadir.Sync(filepath.Dir(dir))
}

func newFile(dir string, size int64) (*os.File, error) {
	// A claim that waits for space asks again and again, and should write nothing.
	if err := admit(filepath.Dir(dir), size); err != nil {
		return nil, err
	}
	if err := os.Mkdir(dir, 0o700); err != nil {
		return nil, err
	}
	file, err := os.OpenFile(filepath.Join(dir, FileName), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if flags, err := unix.IoctlGetUint32(fd(file), unix.FS_IOC_GETFLAGS); err == nil {
		_ = unix.IoctlSetPointerInt(fd(file), unix.FS_IOC_SETFLAGS, int(flags|noCopyOnWrite)) // Only btrfs knows it.
	}
	if err := errors.Join(vouchFor(file), extend(file, size, filepath.Dir(dir))); err != nil {
		release(file)
		return nil, err
	}
	return file, nil
}

// Remove deletes a volume and its data. It fails if the volume is in use, or has something mounted inside it.
func Remove(dir string) error {
	_, unlock := lock(dir)
	defer unlock()
	return errors.Join(remove(dir+StagingSuffix), remove(dir))
}

// RemoveUnused deletes what an interrupted Create has left, and a volume that has never been mounted.
func RemoveUnused(dir string) error {
	_, unlock := lock(dir)
	defer unlock()
	// A volume's own files are out of reach here: a mounted directory is not looked into.
	if unused := filepath.Join(dir, unusedName); !isMounted(dir) && onlyFile(dir) == unused && isOurs(unused) {
		if err := tree.Remove(dir); err != nil {
			return err
		}
	}
	return remove(dir + StagingSuffix)
}

func remove(dir string) error {
	if err := unmount(dir); err != nil {
		return err
	}
	return tree.Remove(dir)
}
