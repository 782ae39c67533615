//go:build linux

package runc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// maxLayers is overlayfs's own limit.
const maxLayers = 500

// mountRootfs stacks the layers at target, under a writable one that is kept in scratch.
func mountRootfs(target, scratch string, layers []string) error {
	upper, work, empty := filepath.Join(scratch, "upper"), filepath.Join(scratch, "work"), filepath.Join(scratch, "empty")
	dirs, lower := []string{upper, work}, topFirst(layers)
	if len(lower) > maxLayers {
		return configError("the image has %d different layers, and overlayfs takes at most %d", len(lower), maxLayers)
	} else if len(lower) == 0 {
		dirs, lower = append(dirs, empty), []string{empty}
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	// This is the mode of the container's "/".
	if err := os.Chmod(upper, 0o755); err != nil {
		return err
	}

	// The writable layer is never read again after a crash, so it can be volatile. Else
	// each container's exit would flush the whole disk.
	err := mountOverlay(target, 0, append([]string{upper, work}, lower...), func(names []string) string {
		return fmt.Sprintf("upperdir=%s,workdir=%s,index=off,volatile,lowerdir=%s", names[0], names[1], strings.Join(names[2:], ":"))
	})
	if errors.Is(err, unix.EINVAL) {
		return fmt.Errorf("%w: the data directory must be on a filesystem that can back overlayfs, such as ext4 or XFS", err)
	}
	return err
}

// mountOverlay mounts with the options that are made from a short name for each of dirs.
func mountOverlay(target string, flags uintptr, dirs []string, options func(names []string) string) error {
	// The options must fit one page, and commas and colons mean something there. So each
	// directory is named by a descriptor, relative to /proc/self/fd.
	var names []string
	for _, dir := range dirs {
		f, err := os.OpenFile(dir, unix.O_PATH|unix.O_DIRECTORY, 0)
		if err != nil {
			return fmt.Errorf("opening a layer: %w", err)
		}
		defer func() { _ = f.Close() }()
		names = append(names, strconv.Itoa(int(f.Fd())))
	}
	return onSpareThread(func() error {
		if err := unix.Unshare(unix.CLONE_FS); err != nil {
			return err
		}
		if err := unix.Chdir("/proc/self/fd"); err != nil {
			return err
		}
		return mount("overlay", target, "overlay", flags, options(names))
	})
}

// topFirst orders layers for overlayfs, which refuses to take one twice. The upper copy
// of a layer hides all of the lower.
func topFirst(layers []string) []string {
	var ordered []string
	seen := map[string]bool{}
	for _, layer := range slices.Backward(layers) {
		if !seen[layer] {
			ordered, seen[layer] = append(ordered, layer), true
		}
	}
	return ordered
}
