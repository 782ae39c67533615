//go:build linux

package runc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	securejoin "github.com/cyphar/filepath-securejoin"
	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/runtime"
)

func (c *container) imageMounts() string { return filepath.Join(c.bundle, "images") }

// mountImages stacks the layers of each image volume, and returns the mounts that show them in the container.
func (c *container) mountImages(images []runtime.ImageMount) (mounts []runtime.Mount, err error) {
	for i, m := range images {
		source, err := c.mountImage(filepath.Join(c.imageMounts(), strconv.Itoa(i)), m)
		if err != nil {
			return nil, fmt.Errorf("mounting volume %q at %s: %w", m.Volume, m.ContainerPath, err)
		}
		mounts = append(mounts, runtime.Mount{HostPath: source, ContainerPath: m.ContainerPath, ReadOnly: true})
	}
	return mounts, nil
}

func (c *container) mountImage(target string, m runtime.ImageMount) (source string, err error) {
	if err := os.MkdirAll(target, 0o700); err != nil {
		return "", err
	}
	lower := topFirst(m.Layers)
	// Without an upper layer, which makes it read-only for good, overlayfs wants two lower ones.
	if len(lower) == 1 {
		empty := filepath.Join(c.layer(), "empty")
		if err := os.MkdirAll(empty, 0o700); err != nil {
			return "", err
		}
		lower = append(lower, empty)
	}
	if err := mountOverlay(target, unix.MS_RDONLY, lower, func(names []string) string { return "lowerdir=" + strings.Join(names, ":") }); err != nil {
		return "", err
	}
	// Nothing can change the image, so a path that is checked here stays inside it.
	// Errors leave the path out, since a subPathExpr may hold a Secret's value.
	if source, err = securejoin.SecureJoin(target, m.SubPath); err != nil {
		return "", errNoSubPath
	}
	switch info, err := os.Lstat(source); {
	case err != nil:
		return "", errNoSubPath
	case !info.IsDir():
		return "", errFileSubPath
	}
	return source, nil
}

var (
	errNoSubPath   = errors.New("the image has nothing at the subPath: name one of its directories")
	errFileSubPath = errors.New("the subPath is a file, and only a directory of an image can be mounted: name the directory that holds it")
)

// unmountImages takes off the container's root and its image volumes.
func (c *container) unmountImages() error {
	targets, err := os.ReadDir(c.imageMounts())
	err = ignoreMissing(err)
	for _, target := range targets {
		err = errors.Join(err, unmount(filepath.Join(c.imageMounts(), target.Name())))
	}
	return errors.Join(err, unmount(c.rootfs()))
}
