package image

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/containerd/containerd/v2/pkg/archive"
	"golang.org/x/sys/unix"
)

// applyLayer extracts a layer as an overlayfs lower directory. Symbolic links
// on the way to an entry are resolved as if dir were the root.
func applyLayer(ctx context.Context, dir string, layer io.Reader, below []string) error {
	_, err := archive.Apply(ctx, dir, layer,
		archive.WithConvertWhiteout(archive.OverlayConvertWhiteout),
		archive.WithParents(below),
		archive.WithFilter(refuseEscapingPaths))
	if errors.Is(err, os.ErrPermission) && os.Geteuid() != 0 {
		return fmt.Errorf("unpacking an image needs root: %w", err)
	}
	return err
}

// refuseEscapingPaths fails on an entry that Apply would silently move into the layer.
func refuseEscapingPaths(header *tar.Header) (bool, error) {
	err := checkName(header.Name)
	return err == nil, err
}

// syncFilesystem is one flush for a layer, where a flush for each file would take minutes on slow disks.
func syncFilesystem(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(os.NewSyscallError("syncfs", unix.Syncfs(int(f.Fd()))), f.Close())
}
