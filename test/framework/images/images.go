// Package images builds container images for tests out of the machine's own
// programs, and hands them over as archives or from a registry on loopback.
package images

import (
	"archive/tar"
	"bytes"
	"cmp"
	"io"
	"path"
	"runtime"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// File is an entry of a layer: a directory if Path ends in a slash, a symbolic link if Link is set.
type File struct {
	Path     string
	Content  string
	Link     string
	Mode     int64 // As for chmod. Zero means 0644, or 0755 for a directory.
	UID, GID int
}

// Layer packs files in order, adding the directories above them that are not listed earlier.
func Layer(t testing.TB, files ...File) v1.Layer {
	t.Helper()
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	written := map[string]bool{".": true}
	var add func(File)
	add = func(file File) {
		name := path.Clean(strings.TrimPrefix(file.Path, "/"))
		if written[name] {
			return
		}
		written[name] = true
		add(File{Path: path.Dir(name) + "/"})
		header := tar.Header{Name: name, Mode: cmp.Or(file.Mode, 0o644), Uid: file.UID, Gid: file.GID, Size: int64(len(file.Content))}
		switch {
		case strings.HasSuffix(file.Path, "/"):
			header.Typeflag, header.Name, header.Mode = tar.TypeDir, name+"/", cmp.Or(file.Mode, 0o755)
		case file.Link != "":
			header.Typeflag, header.Linkname, header.Mode = tar.TypeSymlink, file.Link, 0o777
		}
		check(t, archive.WriteHeader(&header))
		_, err := io.WriteString(archive, file.Content)
		check(t, err)
	}
	for _, file := range files {
		add(file)
	}
	check(t, archive.Close())
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(packed.Bytes())), nil
	}, tarball.WithCompressedCaching)
	check(t, err)
	return layer
}

// New builds an image for this machine from layers, bottom first. PATH is set unless config sets it.
func New(t testing.TB, config v1.Config, layers ...v1.Layer) v1.Image {
	t.Helper()
	if !strings.Contains("\n"+strings.Join(config.Env, "\n"), "\nPATH=") {
		config.Env = append([]string{"PATH=/usr/local/bin:/usr/bin:/bin"}, config.Env...)
	}
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	check(t, err)
	image, err = mutate.AppendLayers(image, layers...)
	check(t, err)
	return image
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("preparing a test image: %v", err)
	}
}
