package image

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"

	"github.com/podstead/podstead/test/framework/images"
)

func fileWith(t *testing.T, content []byte) string {
	path := filepath.Join(t.TempDir(), "archive")
	check(t, os.WriteFile(path, content, 0o600))
	return path
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(content))
	must(0, w.Close())
	return packed.Bytes()
}

func layoutArchive(t *testing.T, fill func(layout.Path)) []byte {
	dir := t.TempDir()
	fill(must(layout.Write(dir, empty.Index)))
	var packed bytes.Buffer
	w := tar.NewWriter(&packed)
	check(t, errors.Join(w.AddFS(os.DirFS(dir)), w.Close()))
	return packed.Bytes()
}

// classicSave is the form of Docker before version 25: plain layers, and a link for a repeated one.
func classicSave(image v1.Image, tags ...string) []byte {
	config := must(image.ConfigName()).Hex + ".json"
	layer := must(io.ReadAll(must(must(image.Layers())[0].Uncompressed())))
	manifest := tarball.Manifest{{Config: config, RepoTags: tags, Layers: []string{"1/layer.tar", "2/layer.tar"}}}
	return packTar(regular("./1/layer.tar", layer), link(tar.TypeSymlink, "./2/layer.tar", "../1/layer.tar"),
		regular(config, must(image.RawConfigFile())), regular("manifest.json", must(json.Marshal(manifest))))
}

func TestArchivesImportInEveryForm(t *testing.T) {
	arch := runtime.GOARCH
	image := imageOf(t, arch)
	docker := must(os.ReadFile(images.DockerArchive(t, "app:1", image)))
	oci := must(os.ReadFile(images.OCIArchive(t, "app:1", image)))
	for name, archive := range map[string][]byte{
		"docker": docker, "gzipped docker": gzipped(docker), "OCI": oci, "gzipped OCI": gzipped(oci),
		"classic docker": classicSave(imageOf(t, arch, arch), "app:1"),
		"an index with only some platforms saved": layoutArchive(t, func(p layout.Path) {
			names := map[string]string{containerdName: "docker.io/library/app:1", ocispec.AnnotationRefName: "1"}
			check(t, p.AppendIndex(indexOf(t, "mips", arch), layout.WithAnnotations(names)))
			check(t, p.RemoveBlob(must(imageOf(t, "mips").Digest())))
		}),
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			names, err := s.Import(t.Context(), fileWith(t, archive))
			check(t, err)
			if diff := cmp.Diff([]string{"docker.io/library/app:1"}, names); diff != "" {
				t.Error(diff)
			}
			img := must(s.Get("app:1", nil))
			if diff := cmp.Diff(map[string]string{arch: arch}, filesOf(t, img)); diff != "" {
				t.Error(diff)
			}
			_, digest, _ := strings.Cut(img.RepoDigest, "@")
			if diff := cmp.Diff(img, must(s.Get("app:restart-7@"+digest, nil))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestOtherFilesAreRefusedWithTheCause(t *testing.T) {
	image := imageOf(t, "marker", "marker")
	good := classicSave(image, "app:1")
	padding := make([]byte, 200) // It follows a file's content, not its name.
	named := func(name string) layout.Option {
		return layout.WithAnnotations(map[string]string{ocispec.AnnotationRefName: name})
	}
	for name, c := range map[string]struct{ path, want string }{
		"missing":        {filepath.Join(t.TempDir(), "none"), "no such file"},
		"a directory":    {t.TempDir(), "is a directory"},
		"empty":          {fileWith(t, nil), "not an image archive"},
		"text":           {fileWith(t, []byte("FROM scratch\n")), "not an image archive"},
		"docker export":  {fileWith(t, packTar(regular("etc/passwd", nil))), "not an image archive"},
		"cut short":      {fileWith(t, good[:1000]), "cut short"},
		"saved by ID":    {fileWith(t, classicSave(image)), "no image in it has a name"},
		"a bare tag":     {fileWith(t, layoutArchive(t, func(p layout.Path) { check(t, p.AppendImage(image, named("latest"))) })), "no image in it has a name"},
		"altered layer":  {fileWith(t, bytes.Replace(good, append([]byte("marker"), padding...), append([]byte("MARKER"), padding...), 1)), "diff ID"},
		"altered config": {fileWith(t, bytes.Replace(good, []byte(`"marker"`), []byte(`"MARKER"`), 1)), "does not match its digest"},
		"altered OCI config": {fileWith(t, bytes.Replace(must(os.ReadFile(images.OCIArchive(t, "app:1", image))), []byte(`"marker"`), []byte(`"MARKER"`), 1)),
			"does not match its digest"},
		"a second image that lacks a layer": {fileWith(t, layoutArchive(t, func(p layout.Path) {
			check(t, errors.Join(p.AppendImage(image, named("app:1")), p.AppendImage(imageOf(t, "b"), named("app:2")), p.RemoveBlob(must(fileLayer(t, "b").Digest()))))
		})), "the archive lacks"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newStore(t)
			_, err := s.Import(t.Context(), c.path)
			wantError(t, err, c.want)
			if s.count(repositoriesDir)+s.count(workDir) != 0 {
				t.Error("the failed import left a name or a temporary file")
			}
		})
	}
}
