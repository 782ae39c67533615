package standalone

import (
	"context"
	"os"

	"github.com/podstead/podstead/internal/node"
	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/shared/datadir"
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
