package standalone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/imageinfo"
)

// ImportImages loads an archive into the node's images and returns their names. It may run beside Up.
func ImportImages(ctx context.Context, dataDir, archive string) ([]string, error) {
	// A mistyped name should not leave a new data directory behind.
	if _, err := os.Stat(archive); err != nil {
		return nil, err
	}
	dir, err := datadir.Create(dataDir)
	if err != nil {
		return nil, err
	}
	images, err := image.Open(node.ImageDir(dir.Node()))
	if err != nil {
		return nil, err
	}
	return images.Import(ctx, archive)
}

// ListImages returns the node's images. It may run beside Up.
func ListImages(ctx context.Context, dataDir string) ([]imageinfo.Image, error) {
	images, users, err := existingImages(dataDir)
	if images == nil {
		return nil, err
	}
	return images.List(ctx, users)
}

// RemoveImage removes an image that no pod uses. It may run beside Up.
func RemoveImage(ctx context.Context, dataDir string, request imageinfo.Removal) (imageinfo.Removed, error) {
	images, users, err := existingImages(dataDir)
	if images == nil {
		return imageinfo.Removed{}, cmp.Or(err, fmt.Errorf("%s: %w, which has none", request.Name, image.ErrNotFound))
	}
	return images.Remove(ctx, request, users)
}

// existingImages returns no store, and no error, for a data directory that has never had one.
func existingImages(dataDir string) (*image.Store, image.Users, error) {
	dir, err := datadir.Open(dataDir)
	if err != nil {
		return nil, nil, err
	}
	if _, err := os.Stat(node.ImageDir(dir.Node())); errors.Is(err, fs.ErrNotExist) {
		return nil, nil, nil
	}
	images, err := image.Open(node.ImageDir(dir.Node()))
	return images, node.ImageUsers(dir.Node()), err
}
