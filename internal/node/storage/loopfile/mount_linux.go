package loopfile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/message"
)

// Mount makes sure that a volume is mounted over its directory.
func Mount(ctx context.Context, dir string) error {
	dir, unlock := lock(dir)
	defer unlock()
	return mount(ctx, dir)
}

// Prepare is Mount for a volume that no pod uses or is about to. It also does what cannot be done under a pod: it finishes
// growth, recovers a filesystem that has failed, and makes a volume of size bytes from a directory of plain files.
func Prepare(ctx context.Context, dir string, size int64) error {
	dir, unlock := lock(dir)
	defer unlock()
	if isMounted(dir) && needsRemount(dir) {
		// If a program on the host is in it, the pod is better served by the volume as it is than by none.
		if err := unmount(dir); err != nil && !errors.Is(err, unix.EBUSY) {
			return err
		}
	}
	if err := mount(ctx, dir); !errors.Is(err, ErrNoFile) {
		return errors.Join(err, remove(dir+StagingSuffix))
	}
	if err := convert(ctx, dir, size); err != nil {
		return err
	}
	return mount(ctx, dir)
}

func mount(ctx context.Context, dir string) error {
	if !isMounted(dir) {
		file, err := openUnmounted(dir)
		if err != nil {
			return err
		}
		defer release(file)
		if err := mountFile(ctx, file, dir); err != nil {
			return err
		}
	}
	// mkfs and e2fsck make this directory, and initdb refuses a volume that has it. It stays if it holds anything.
	var stat unix.Statfs_t
	if err := unix.Statfs(dir, &stat); err != nil || stat.Type != unix.EXT4_SUPER_MAGIC {
		return err
	}
	_ = unix.Rmdir(filepath.Join(dir, "lost+found"))
	return nil
}

func openUnmounted(dir string) (*os.File, error) {
	path, found := filepath.Join(dir, FileName), onlyFile(dir)
	if found == "" {
		switch names, err := contents(dir); {
		case err != nil:
			return nil, err
		case slices.Contains(names, FileName):
			return nil, fmt.Errorf("%s "+message.VolumeAmbiguous, dir, FileName)
		}
		return nil, fmt.Errorf("%w from %s", ErrNoFile, dir)
	}
	if !isOurs(found) {
		return nil, notOurs(found)
	}
	if found != path {
		if err := errors.Join(os.Rename(found, path), datadir.Sync(dir)); err != nil {
			return nil, err
		}
	}
	return os.OpenFile(path, os.O_RDWR|unix.O_NOFOLLOW, 0)
}

func mountFile(ctx context.Context, file *os.File, dir string) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	format, size, err := identify(file)
	if err != nil {
		return err
	}
	if info.Size() < size {
		return fmt.Errorf(message.VolumeTruncated, file.Name(), info.Size(), size)
	}
	if err := errors.Join(vouchFor(file), fillHoles(file), file.Sync()); err != nil {
		return err
	}
	_ = unix.Fadvise(fd(file), 0, 0, unix.FADV_DONTNEED) // What mkfs or a copy left in the cache is never read again.
	d, err := attach(ctx, file)
	if err != nil {
		return err
	}
	defer release(d.File)
	if err := d.followFile(); err != nil {
		return err
	}
	d.refuseDiscard()
	// A device that is still mounted in another namespace shares that mount's state, and needs no check.
	if d.isIdle() {
		if err := format.check(ctx, d, info.Size()); err != nil {
			return fmt.Errorf("checking %s: %w", file.Name(), err)
		}
	}
	// A volume allows what a directory on the same disk would.
	var host unix.Statfs_t
	if err := unix.Fstatfs(fd(file), &host); err != nil {
		return err
	}
	if err := format.mount(d, dir, uintptr(host.Flags)&(unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC|unix.MS_NOATIME)); err != nil {
		return fmt.Errorf("mounting %s: %w; `dmesg` says why", file.Name(), err)
	}
	return nil
}

// mountedDevice names the loop device of the volume that is mounted at dir, if one is.
func mountedDevice(dir string) string {
	var stat, parent unix.Stat_t
	err := unix.Lstat(dir, &stat)
	if errors.Is(err, unix.EIO) { // XFS answers nothing once it has shut down.
		mounts, _ := mountinfo.GetMounts(mountinfo.SingleEntryFilter(dir))
		for _, m := range mounts {
			stat.Dev, err = unix.Mkdev(uint32(m.Major), uint32(m.Minor)), nil
		}
	}
	if err != nil || unix.Stat(filepath.Dir(dir), &parent) != nil || parent.Dev == stat.Dev {
		return ""
	}
	sysfs := fmt.Sprintf("/sys/dev/block/%d:%d", unix.Major(stat.Dev), unix.Minor(stat.Dev))
	if link, err := os.Readlink(sysfs); err == nil && servesVolume(sysfs) {
		return filepath.Base(link)
	}
	return ""
}

func isMounted(dir string) bool { return mountedDevice(dir) != "" }

// needsRemount reports whether a mounted filesystem has failed, or could not grow to fill its file.
func needsRemount(dir string) bool {
	if _, err := unix.Getxattr(dir, markName, nil); errors.Is(err, unix.EIO) {
		return true
	}
	name := mountedDevice(dir)
	if errs := attribute("/sys/fs/ext4", name, "errors_count"); errs != "" && errs != "0" {
		return true
	}
	return errors.Is(grow(dir, 0), ErrGrowsAtNextMount)
}

// unmount returns once all that was written is on the disk.
func unmount(dir string) error {
	name := mountedDevice(dir)
	if name == "" {
		return nil
	}
	// Unmounting writes nothing while another namespace has the mount.
	_ = syncFilesystem(dir) // One that has failed is recovered by the next mount.
	if err := unmountWhenFree(dir); err != nil {
		return &fs.PathError{Op: "unmount", Path: dir, Err: err}
	}
	removeDevice(name)
	return nil
}

func syncFilesystem(dir string) error {
	root, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(unix.Syncfs(fd(root)), root.Close())
}

// unmountWhenFree waits a little, since a child process has a copy of each open file from its fork to its exec.
func unmountWhenFree(dir string) (err error) {
	for pause := time.Millisecond; pause < time.Second; pause *= 2 {
		if err = unix.Unmount(dir, unix.UMOUNT_NOFOLLOW); !errors.Is(err, unix.EBUSY) {
			break
		}
		time.Sleep(pause)
	}
	return err
}

// UnmountAll unmounts the volumes in a directory, after which a copy of it holds all their data.
func UnmountAll(parent string) error {
	parent, err := filepath.EvalSymlinks(parent)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(parent)
	for _, entry := range entries {
		if failure := unmount(filepath.Join(parent, entry.Name())); failure != nil {
			err = errors.Join(err, fmt.Errorf("%w: end the programs that `fuser -m` lists for it, and try again", failure))
		}
	}
	return err
}
