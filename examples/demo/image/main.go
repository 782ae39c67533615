// Command image builds the demo's programs into an archive of two images that
// `podstead image import` loads. It needs no registry and no container engine.
package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

const (
	repository = "localhost/demo"
	source     = "github.com/podstead/podstead/examples/demo/"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: image FILE.tar")
	}
	if err := writeImage(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func writeImage(path string) error {
	programs, err := buildPrograms()
	if err != nil {
		return err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(programs)), nil })
	if err != nil {
		return err
	}
	images := map[name.Tag]v1.Image{}
	// The second is there to be rolled out.
	for _, version := range []string{"1", "2"} {
		tag, err := name.NewTag(repository + ":" + version)
		if err != nil {
			return err
		}
		image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
			OS: "linux", Architecture: runtime.GOARCH, RootFS: v1.RootFS{Type: "layers"},
			Config: v1.Config{Entrypoint: []string{"/counter"}, Env: []string{"VERSION=" + version}, User: "65532:65532"},
		})
		if err != nil {
			return err
		}
		if images[tag], err = mutate.AppendLayers(image, layer); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return tarball.MultiWriteToFile(path, images)
}

// buildPrograms returns a tar of static binaries.
func buildPrograms() ([]byte, error) {
	dir, err := os.MkdirTemp("", "demo")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	build := exec.Command("go", "build", "-o", dir, source+"counter", source+"exporter", source+"writer")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux"), os.Stderr
	if err := build.Run(); err != nil {
		return nil, err
	}
	// The builder's umask must not keep the image's user from running them.
	for _, program := range []string{"counter", "exporter", "writer"} {
		if err := os.Chmod(filepath.Join(dir, program), 0o755); err != nil {
			return nil, err
		}
	}
	var packed bytes.Buffer
	archive := tar.NewWriter(&packed)
	err = errors.Join(archive.AddFS(os.DirFS(dir)), archive.Close())
	return packed.Bytes(), err
}
