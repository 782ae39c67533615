package image

import (
	"archive/tar"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/podstead/podstead/internal/shared/datadir"
)

// packedLayer is the only file in the directory of a layer that is kept packed.
const packedLayer = "layer.tar"

// OpenPacked is Open for a runtime without overlayfs. Layers stay archives, for Image.WriteRoot.
func OpenPacked(dir string) (*Store, error) {
	s, err := Open(dir)
	if err == nil {
		s.packed = true
	}
	return s, err
}

// storeLayer stores all of a layer as it is, once it has proved to be an archive.
func storeLayer(dir string, layer io.Reader) error {
	file, err := os.Create(filepath.Join(dir, packedLayer))
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, layer); err == nil {
		err = eachEntry(dir, func(header *tar.Header, _ io.Reader) error { return checkName(header.Name) })
	}
	return errors.Join(err, file.Sync(), file.Close(), datadir.Sync(dir))
}

func checkName(name string) error {
	if !filepath.IsLocal("./" + strings.TrimLeft(name, "/")) {
		return fmt.Errorf("entry %q lies outside the layer", name)
	}
	return nil
}

func eachEntry(layerDir string, visit func(*tar.Header, io.Reader) error) error {
	file, err := os.Open(filepath.Join(layerDir, packedLayer))
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	for archive := tar.NewReader(file); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = visit(header, archive)
		}
		if err != nil {
			return err
		}
	}
}
