package volume

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

// maxStackedMounts bounds how many mounts on top of each other are taken off.
const maxStackedMounts = 100

// mountPrivate mounts a tmpfs that only root can enter.
func mountPrivate(dir string) error { return mountMemory(dir, "mode=0700") }

// mountMemory makes sure that a tmpfs is mounted at dir.
func mountMemory(dir, options string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	if mounted, err := mountinfo.Mounted(dir); mounted || err != nil {
		return err
	}
	err := unix.Mount("tmpfs", dir, "tmpfs", 0, options+",noswap")
	if errors.Is(err, unix.EINVAL) { // noswap came with Linux 6.4.
		err = unix.Mount("tmpfs", dir, "tmpfs", 0, options)
	}
	if err != nil {
		return fmt.Errorf("mounting a tmpfs at %s: %w", dir, err)
	}
	return nil
}

// unmountBelow removes every mount inside dir, which is a real path.
func unmountBelow(dir string) error {
	for range maxStackedMounts {
		mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(dir))
		if err != nil {
			return err
		}
		var points []string
		for _, m := range mounts {
			if m.Mountpoint != dir {
				points = append(points, m.Mountpoint)
			}
		}
		if len(points) == 0 {
			return nil
		}
		slices.Sort(points)
		var detached []string
		for _, point := range points {
			if slices.ContainsFunc(detached, func(outer string) bool { return strings.HasPrefix(point+"/", outer+"/") }) {
				continue // It went with the outer mount, or shows in the next round.
			}
			if err := detach(point); err != nil {
				return err
			}
			detached = append(detached, point)
		}
	}
	return fmt.Errorf("mounts remain in %s", dir)
}

// detach unmounts a tree. It is made private first, or what the host has mounted
// below the source of a bind mount would be unmounted there too.
func detach(point string) error {
	err := unix.Mount("", point, "", unix.MS_PRIVATE|unix.MS_REC, "")
	if err == nil {
		err = unix.Unmount(point, unix.MNT_DETACH|unix.UMOUNT_NOFOLLOW)
	}
	if err != nil {
		return fmt.Errorf("unmounting %s: %w", point, err)
	}
	return nil
}
