package ociimage

import (
	"archive/tar"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// WriteArchive writes a tar of an OCI layout that holds index under tag.
func WriteArchive(out io.Writer, tag name.Tag, index v1.ImageIndex) error {
	dir, err := os.MkdirTemp("", "image")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	root, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	// skopeo selects by the first name, and containerd imports under the second.
	names := map[string]string{ocispec.AnnotationRefName: tag.TagStr(), "io.containerd.image.name": tag.String()}
	if err := root.AppendIndex(index, layout.WithAnnotations(names)); err != nil {
		return err
	}
	files, archive := os.DirFS(dir), tar.NewWriter(out)
	err = fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(files, path)
		if err != nil {
			return err
		}
		return add(archive, path, 0o644, content)
	})
	return errors.Join(err, archive.Close())
}
