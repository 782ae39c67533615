package loopfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/shared/message"
)

const (
	loopControl = "/dev/loop-control"
	// firstDevice keeps volumes off the devices that other programs are given, which are the lowest that are free.
	firstDevice = 1000
	// detachTimeout is how long a device may take to let go of its file. udev holds each open for a moment.
	detachTimeout = 5 * time.Second
)

var errTaken = errors.New("another volume has just taken or removed the loop device")

// choosing keeps this process's volumes from all trying the same free device.
var choosing sync.Mutex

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
		if errors.Is(err, errTaken) {
			return false, nil
		}
		return true, err
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		err = fmt.Errorf("%s got no loop device in time: end any other program that has locked it", file.Name())
	}
	return d, err
}

func newDevice(file *os.File) (device, error) {
	control, err := os.OpenFile(loopControl, os.O_RDWR, 0)
	if err != nil {
		return device{}, fmt.Errorf(message.VolumeNoLoopDevices+" (%w): run `modprobe loop`", err)
	}
	defer release(control)
	choosing.Lock()
	defer choosing.Unlock()
	number := firstDevice
	for attribute("/sys/block", fmt.Sprint("loop", number), "loop/offset") != "" {
		number++
	}
	if err := unix.IoctlSetInt(fd(control), unix.LOOP_CTL_ADD, number); err != nil && !errors.Is(err, unix.EEXIST) {
		return device{}, fmt.Errorf("making a loop device: %w", err)
	}
	d, err := openDevice(fmt.Sprint("loop", number), os.O_RDWR)
	if errors.Is(err, unix.ENXIO) || errors.Is(err, fs.ErrNotExist) {
		return device{}, errTaken
	}
	if err != nil {
		return device{}, err
	}
	// Direct I/O keeps the host from caching each block a second time. The kernel does without where it must.
	config := unix.LoopConfig{Fd: uint32(file.Fd()), Size: blockSize, Info: unix.LoopInfo64{Flags: unix.LO_FLAGS_AUTOCLEAR | unix.LO_FLAGS_DIRECT_IO}}
	if err := unix.IoctlLoopConfigure(fd(d.File), &config); err != nil {
		release(d.File)
		if errors.Is(err, unix.EBUSY) {
			return device{}, errTaken
		}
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

// refuseDiscard keeps fstrim from punching holes in the file.
// Where that cannot be set, or is ignored as before Linux 5.19, Grow fills the holes again.
func (d device) refuseDiscard() {
	_ = os.WriteFile(filepath.Join("/sys/block", d.name(), "queue/discard_max_bytes"), []byte("0"), 0)
}

// removeDevice deletes a device unless it is in use, since some kernels never let it discard again.
func removeDevice(name string) {
	number, err := strconv.Atoi(strings.TrimPrefix(name, "loop"))
	if err != nil || number < firstDevice {
		return
	}
	if control, err := os.OpenFile(loopControl, os.O_RDWR, 0); err == nil {
		_ = unix.IoctlSetInt(fd(control), unix.LOOP_CTL_REMOVE, number) // One that stays serves the next volume.
		release(control)
	}
}

// followFile gives the device the size that its file has now.
func (d device) followFile() error { return unix.IoctlSetInt(fd(d.File), unix.LOOP_SET_CAPACITY, 0) }

// attribute reads a file of sysfs, and is empty if there is none.
func attribute(path ...string) string {
	content, _ := os.ReadFile(filepath.Join(path...))
	return strings.TrimSpace(string(content))
}
