package loopfile

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Grow mounts a volume, and makes sure that it has room for size bytes, all of it allocated on the disk.
// It writes nothing if that is so already, and finishes what an earlier call began.
func Grow(ctx context.Context, dir string, size int64) error {
	dir, unlock := lock(dir)
	defer unlock()
	if !isMounted(dir) {
		if err := mount(ctx, dir); err != nil {
			return err
		}
	}
	return grow(dir, size)
}

func grow(dir string, size int64) error {
	d, err := openDevice(mountedDevice(dir), os.O_RDONLY)
	if err != nil {
		return err
	}
	defer release(d.File)
	file, err := openCovered(dir, d)
	if err != nil {
		return err
	}
	defer release(file)
	format, _, err := identify(d.File)
	if err != nil {
		return err
	}
	if err := extend(file, format.fileSize(size), filepath.Dir(dir)); err != nil {
		return err
	}
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if attribute("/sys/block", d.name(), "size") != fmt.Sprint(info.Size()/512) {
		// The filesystem must not count on a length that a power cut could take back.
		if err := errors.Join(file.Sync(), d.followFile()); err != nil {
			return err
		}
	}
	root, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer release(root)
	// Holes come last, since ext4 punches some as it grows.
	err = format.grow(d, root, info.Size())
	return errors.Join(err, fillHoles(file))
}

// openCovered opens a volume's file beneath its mount.
func openCovered(dir string, d device) (*os.File, error) {
	bare, err := withoutMounts(filepath.Dir(dir))
	if err != nil {
		return nil, err
	}
	defer release(bare)
	path := filepath.Join(dir, FileName)
	opened, err := unix.Openat(fd(bare), filepath.Join(filepath.Base(dir), FileName), unix.O_RDWR|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, &os.PathError{Op: "open", Path: path, Err: err}
	}
	file := os.NewFile(uintptr(opened), path)
	if !d.has(file) {
		release(file)
		return nil, fmt.Errorf("what is mounted at %s is not the file beneath it: unmount it", dir)
	}
	return file, nil
}
