package image

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/containerd/containerd/v2/pkg/archive/compression"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/opencontainers/go-digest"
	"github.com/opencontainers/image-spec/identity"

	"github.com/podstead/podstead/internal/shared/datadir"
)

// maxLayers is the most that overlayfs stacks.
const maxLayers = 500

// layer is stored under its chain ID, not its diff ID, because a directory that
// its archive only implies takes owner and mode from the layers below.
type layer struct{ diffID, chainID digest.Digest }

// layersOf gives an image without layers an empty one, since overlayfs needs a lower directory.
func layersOf(config *v1.ConfigFile) []layer {
	diffIDs := []digest.Digest{digest.FromBytes(nil)}
	if len(config.RootFS.DiffIDs) > 0 {
		diffIDs = nil
	}
	for _, id := range config.RootFS.DiffIDs {
		diffIDs = append(diffIDs, digest.Digest(id.String()))
	}
	var layers []layer
	for i, chainID := range identity.ChainIDs(slices.Clone(diffIDs)) {
		layers = append(layers, layer{diffID: diffIDs[i], chainID: chainID})
	}
	return layers
}

// install unpacks the layers that are missing and returns the image's ID. The caller shares the store.
func (s *Store) install(ctx context.Context, image parts, r reader) (digest.Digest, error) {
	config, err := v1.ParseConfigFile(bytes.NewReader(image.config))
	if err != nil {
		return "", fmt.Errorf("reading the configuration: %w", err)
	}
	if err := checkConfig(config, image); err != nil {
		return "", err
	}
	if len(image.layers) == 0 {
		image.layers = []opener{func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(nil)), nil }}
	}
	var below []string // nearest first
	for i, layer := range layersOf(config) {
		dir, err := s.installLayer(ctx, layer, image.layers[i], below, r)
		if err != nil {
			return "", fmt.Errorf("layer %d of %d: %w", i+1, len(image.layers), err)
		}
		below = slices.Insert(below, 0, dir)
	}
	if err := datadir.Sync(s.path(layersDir)); err != nil {
		return "", err
	}
	id := digest.FromBytes(image.config)
	if s.touch(id) == nil {
		return id, nil
	}
	return id, s.writeFile(s.configPath(id), image.config)
}

func checkConfig(config *v1.ConfigFile, image parts) error {
	if err := checkPlatform(image.foreignPlatform()); err != nil && !image.anyPlatform {
		return err
	}
	switch {
	case len(image.layers) != len(config.RootFS.DiffIDs):
		return fmt.Errorf("its manifest has %d layers and its configuration %d", len(image.layers), len(config.RootFS.DiffIDs))
	case len(image.layers) > maxLayers:
		return fmt.Errorf("it has %d layers, and the limit is %d", len(image.layers), maxLayers)
	}
	for _, id := range config.RootFS.DiffIDs {
		if err := digest.Digest(id.String()).Validate(); err != nil {
			return fmt.Errorf("diff ID %q: %w", id, err)
		}
	}
	return nil
}

func (s *Store) installLayer(ctx context.Context, l layer, open opener, below []string, r reader) (string, error) {
	dir := s.path(layersDir, l.chainID.Encoded())
	added, err := s.addLayer(ctx, dir, l, open, below, r.as)
	if err == nil && !added {
		err = s.claim(ctx, l, open, r)
	}
	return dir, err
}

// addLayer stores a layer as dir, unless it is there already.
func (s *Store) addLayer(ctx context.Context, dir string, l layer, open opener, below []string, supplier access) (added bool, err error) {
	release, err := s.lockKey(ctx, l.chainID.Encoded())
	if err != nil {
		return false, err
	}
	defer release()
	if _, err := os.Stat(dir); err == nil {
		return false, nil
	}

	work, err := os.MkdirTemp(s.path(workDir), "layer")
	if err != nil {
		return false, err
	}
	err = s.unpack(ctx, work, l.diffID, open, below)
	if err == nil {
		err = s.addSupplier(l, supplier)
	}
	if err == nil {
		err = os.Rename(work, dir)
	}
	if err != nil {
		return false, errors.Join(err, os.RemoveAll(work))
	}
	return true, nil
}

// unpack fills dir, and succeeds only when all of it is verified and on the disk.
func (s *Store) unpack(ctx context.Context, dir string, diffID digest.Digest, open opener, below []string) error {
	if err := os.Chmod(dir, 0o755); err != nil {
		return err
	}
	if s.packed {
		return readLayer(open, diffID, func(content io.Reader) error { return storeLayer(dir, content) })
	}
	if err := readLayer(open, diffID, func(content io.Reader) error { return applyLayer(ctx, dir, content, below) }); err != nil {
		return err
	}
	return syncFilesystem(dir)
}

// readLayer gives a layer's archive to use, and fails unless it had the diff ID.
func readLayer(open opener, diffID digest.Digest, use func(io.Reader) error) error {
	blob, err := open()
	if err != nil {
		return err
	}
	defer func() { _ = blob.Close() }()
	plain, err := compression.DecompressStream(blob)
	if err != nil {
		return err
	}
	defer func() { _ = plain.Close() }()

	hash := diffID.Verifier()
	if err := use(io.TeeReader(plain, hash)); err != nil {
		return err
	}
	// The digests cover the padding after the archive's last entry.
	if _, err := io.Copy(hash, plain); err != nil {
		return err
	}
	if !hash.Verified() {
		return fmt.Errorf("content does not match its diff ID %s", diffID)
	}
	return nil
}
