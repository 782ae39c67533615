package loopfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"
)

// detachTimeout is how long a device may take to let go of its file. udev holds each open for a moment.
const detachTimeout = 5 * time.Second

// A device is an open loop device. It lets go of its file once it is neither open nor mounted, so a crash leaks none.
type device struct{ *os.File }

// attach returns the file's device, and makes one only if it has none: two would each cache and overwrite the other's
// blocks. A device keeps the lock that is taken here, in whichever mount namespace it is used.
func attach(ctx context.Context, file *os.File) (d device, err error) {
	err = wait.PollUntilContextTimeout(ctx, 10*time.Millisecond, detachTimeout, true, func(context.Context) (bool, error) {
		if d, err = deviceOf(file); err != nil || d.File != nil {
			return true, err
		}
		if err := unix.Flock(fd(file), unix.LOCK_EX|unix.LOCK_NB); errors.Is(err, unix.EWOULDBLOCK) {
			return false, nil
		} else if err != nil {
			return false, err
		}
		d, err = newDevice(file)
		if errors.Is(err, unix.EBUSY) || errors.Is(err, unix.ENXIO) { // Another program took it first.
			return false, nil
		}
		return true, err
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		err = fmt.Errorf("another program has locked %s: end it", file.Name())
	}
	return d, err
}

func newDevice(file *os.File) (device, error) {
	control, err := os.OpenFile("/dev/loop-control", os.O_RDWR, 0)
	if err != nil {
		return device{}, fmt.Errorf("this host has no loop devices (%w): run `modprobe loop`", err)
	}
	defer release(control)
	number, err := unix.IoctlRetInt(fd(control), unix.LOOP_CTL_GET_FREE)
	if err != nil {
		return device{}, fmt.Errorf("finding a free loop device: %w", err)
	}
	d, err := openDevice(fmt.Sprint("loop", number), os.O_RDWR)
	if err != nil {
		return device{}, err
	}
	// Direct I/O keeps the host from caching each block a second time. The kernel does without where it must.
	config := unix.LoopConfig{Fd: uint32(file.Fd()), Size: blockSize, Info: unix.LoopInfo64{Flags: unix.LO_FLAGS_AUTOCLEAR | unix.LO_FLAGS_DIRECT_IO}}
	if err := unix.IoctlLoopConfigure(fd(d.File), &config); err != nil {
		release(d.File)
		return device{}, fmt.Errorf("attaching %s to %s: %w", file.Name(), d.Name(), err)
	}
	return d, nil
}

// openDevice makes the device's node if need be, since in a container /dev does not follow the kernel.
func openDevice(name string, flag int) (device, error) {
	path := filepath.Join("/dev", name)
	file, err := os.OpenFile(path, flag, 0)
	var major, minor uint32
	if _, unknown := fmt.Sscanf(attribute("/sys/block", name, "dev"), "%d:%d", &major, &minor); errors.Is(err, fs.ErrNotExist) && unknown == nil {
		if err := unix.Mknod(path, unix.S_IFBLK|0o600, int(unix.Mkdev(major, minor))); err != nil && !errors.Is(err, fs.ErrExist) {
			return device{}, &fs.PathError{Op: "mknod", Path: path, Err: err}
		}
		file, err = os.OpenFile(path, flag, 0)
	}
	return device{file}, err
}

// deviceOf finds a device that has the file, even one that somebody attached by hand. Its File is nil if none has.
func deviceOf(file *os.File) (device, error) {
	blocks, err := os.ReadDir("/sys/block")
	for _, block := range blocks {
		if !servesVolume("/sys/block", block.Name()) {
			continue
		}
		d, err := openDevice(block.Name(), os.O_RDONLY)
		if errors.Is(err, unix.ENXIO) || errors.Is(err, fs.ErrNotExist) { // It has just been detached.
			continue
		}
		if err != nil {
			return device{}, err
		}
		if d.has(file) {
			return d, nil
		}
		release(d.File)
	}
	return device{}, err
}

// servesVolume takes a block device's directory in sysfs.
func servesVolume(sysfs ...string) bool {
	return filepath.Base(attribute(append(sysfs, "loop/backing_file")...)) == FileName
}

func (d device) name() string { return filepath.Base(d.Name()) }

func (d device) has(file *os.File) bool {
	var stat unix.Stat_t
	info, err := unix.IoctlLoopGetStatus64(fd(d.File))
	return err == nil && unix.Fstat(fd(file), &stat) == nil && info.Device == stat.Dev && info.Inode == stat.Ino
}

// isIdle is false while the device is mounted anywhere, or being checked.
func (d device) isIdle() bool {
	exclusive, err := os.OpenFile(d.Name(), os.O_RDONLY|unix.O_EXCL, 0)
	if err == nil {
		release(exclusive)
	}
	return err == nil
}

// allowDiscard decides whether fstrim may punch holes in the file. The setting outlasts the attachment.
// Where it cannot be made, or is ignored as before Linux 5.19, Grow fills the holes again.
func (d device) allowDiscard(allow bool) {
	limit := "0"
	if allow {
		limit = attribute("/sys/block", d.name(), "queue/discard_max_hw_bytes")
	}
	_ = os.WriteFile(filepath.Join("/sys/block", d.name(), "queue/discard_max_bytes"), []byte(limit), 0)
}

// followFile gives the device the size that its file has now.
func (d device) followFile() error { return unix.IoctlSetInt(fd(d.File), unix.LOOP_SET_CAPACITY, 0) }

// attribute reads a file of sysfs, and is empty if there is none.
func attribute(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(content))
}
