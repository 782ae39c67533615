//go:build linux && (amd64 || arm64)

package ociimage

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/validate"
)

// build stands in for a cross-build: the test's own program, with other build settings written into it.
func build(t *testing.T, goos, goarch, cgo string) string {
	t.Helper()
	content, err := os.ReadFile(must(os.Executable()))
	if err != nil {
		t.Fatal(err)
	}
	for key, change := range map[string][2]string{"GOOS": {runtime.GOOS, goos}, "GOARCH": {runtime.GOARCH, goarch}, "CGO_ENABLED": {"1", "0"}} {
		content = bytes.ReplaceAll(content, []byte("\t"+key+"="+change[0]), []byte("\t"+key+"="+change[1]))
	}
	content = bytes.ReplaceAll(content, []byte(strings.Join([]string{"\tCGO_ENABLED", "0"}, "=")), []byte("\tCGO_ENABLED="+cgo))
	file := filepath.Join(t.TempDir(), "operator")
	if err := os.WriteFile(file, content, 0o600); err != nil {
		t.Fatal(err)
	}
	return file
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func archiveOf(t *testing.T, files ...string) []byte {
	t.Helper()
	var archive bytes.Buffer
	if err := WriteArchive(&archive, must(name.NewTag(Repository+":1.2.3")), must(Operator("1.2.3", files...))); err != nil {
		t.Fatal(err)
	}
	return archive.Bytes()
}

func TestArchiveHoldsANonRootImageForEachPlatform(t *testing.T) {
	t.Parallel()
	builds := map[string]string{"linux/amd64": build(t, "linux", "amd64", "0"), "linux/arm64": build(t, "linux", "arm64", "0")}
	dir := t.TempDir()
	for archive := tar.NewReader(bytes.NewReader(archiveOf(t, builds["linux/arm64"], builds["linux/amd64"]))); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			break
		}
		path := filepath.Join(dir, header.Name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, must(io.ReadAll(archive)), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	root := must(layout.ImageIndexFromPath(dir))
	if err := validate.Index(root); err != nil {
		t.Fatal(err)
	}
	named := must(root.IndexManifest()).Manifests[0]
	if got := named.Annotations["io.containerd.image.name"]; got != Repository+":1.2.3" {
		t.Errorf("it is named %q", got)
	}
	index := must(root.ImageIndex(named.Digest))
	var platforms []string
	for _, entry := range must(index.IndexManifest()).Manifests {
		platforms = append(platforms, entry.Platform.String())
		image := must(index.Image(entry.Digest))
		config := must(image.ConfigFile()).Config
		files := tar.NewReader(mutate.Extract(image))
		header := must(files.Next())
		if config.User != "65532:65532" || config.Entrypoint[0] != "/"+header.Name || header.Mode != 0o555 {
			t.Errorf("%s runs %s as %q, and holds %s with mode %o", entry.Platform, config.Entrypoint, config.User, header.Name, header.Mode)
		}
		if !bytes.Equal(must(io.ReadAll(files)), must(os.ReadFile(builds[entry.Platform.String()]))) {
			t.Errorf("%s holds another program", entry.Platform)
		}
	}
	if diff := cmp.Diff([]string{"linux/amd64", "linux/arm64"}, platforms); diff != "" {
		t.Error(diff)
	}
}

func TestArchiveDependsOnContentAlone(t *testing.T) {
	t.Parallel()
	amd64, arm64 := build(t, "linux", "amd64", "0"), build(t, "linux", "arm64", "0")
	first := archiveOf(t, amd64, arm64)
	if err := errors.Join(os.Chtimes(amd64, time.Time{}, time.Unix(1, 0)), os.Chmod(arm64, 0o700)); err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(first, archiveOf(t, arm64, amd64)) {
		t.Error("the order, times or modes of the files changed the archive")
	}
	if made := must(tar.NewReader(bytes.NewReader(first)).Next()).ModTime; made.Unix() != 0 {
		t.Errorf("the archive records the time %s", made)
	}
}

func TestWhatCannotRunIsRefused(t *testing.T) {
	t.Parallel()
	good := build(t, "linux", "amd64", "0")
	for _, c := range []struct {
		files []string
		want  string
	}{
		{nil, "give a build"},
		{[]string{good, good}, "a second build for linux/amd64"},
		{[]string{build(t, "linux", "amd64", "1")}, "CGO_ENABLED=0"},
		{[]string{build(t, "plan9", "amd64", "0")}, "GOOS=linux"},
		{[]string{"image.go"}, "image.go"},
	} {
		if _, err := Operator("1.2.3", c.files...); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%v: got %v, want an error with %q", c.files, err, c.want)
		}
	}
}
