// Package ociimage builds the operator's container image, with no container engine and no base image.
// The same programs and version always give the same bytes.
package ociimage

import (
	"archive/tar"
	"bytes"
	"debug/buildinfo"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

const (
	// Repository is where the chart looks for the image by default.
	Repository = "ghcr.io/podstead/podstead-operator"

	program = "podstead-operator"
	// The kubelet can only hold a numeric user to runAsNonRoot.
	user = "65532:65532"
)

// Operator returns an index with an image for each file, a build of the operator for one platform.
func Operator(version string, files ...string) (v1.ImageIndex, error) {
	if len(files) == 0 {
		return nil, errors.New("give a build of the operator for each platform")
	}
	images := map[string]mutate.IndexAddendum{}
	for _, file := range files {
		platform, err := platformOf(file)
		if err != nil {
			return nil, err
		}
		if _, taken := images[platform.String()]; taken {
			return nil, fmt.Errorf("%s is a second build for %s: give one for each platform", file, platform)
		}
		image, err := pack(file, platform, version)
		if err != nil {
			return nil, fmt.Errorf("packing %s: %w", file, err)
		}
		images[platform.String()] = mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}}
	}
	var index v1.ImageIndex = empty.Index
	for _, platform := range slices.Sorted(maps.Keys(images)) {
		index = mutate.AppendManifests(index, images[platform])
	}
	return index, nil
}

// platformOf reads the platform from the program, so that it cannot be mislabelled.
func platformOf(file string) (v1.Platform, error) {
	info, err := buildinfo.ReadFile(file)
	if err != nil {
		return v1.Platform{}, err
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if settings["GOOS"] != "linux" || settings["CGO_ENABLED"] != "0" {
		return v1.Platform{}, fmt.Errorf("%s cannot run in an empty image: build it with GOOS=linux CGO_ENABLED=0", file)
	}
	platform := v1.Platform{OS: "linux", Architecture: settings["GOARCH"]}
	if arm, _, _ := strings.Cut(settings["GOARM"], ","); arm != "" {
		platform.Variant = "v" + arm
	}
	return platform, nil
}

func pack(file string, platform v1.Platform, version string) (v1.Image, error) {
	content, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	files := tar.NewWriter(&packed)
	if err := errors.Join(add(files, program, 0o555, content), files.Close()); err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(packed.Bytes())), nil
	}, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	base := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err := mutate.ConfigFile(base, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, Variant: platform.Variant, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{"/" + program}, User: user, Labels: map[string]string{
			ocispec.AnnotationTitle:    program,
			ocispec.AnnotationVersion:  version,
			ocispec.AnnotationSource:   "https://github.com/podstead/podstead",
			ocispec.AnnotationLicenses: "Apache-2.0",
		}},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, layer)
}

// add writes a file with no time and no owner but root.
func add(archive *tar.Writer, name string, mode int64, content []byte) error {
	if err := archive.WriteHeader(&tar.Header{Name: name, Mode: mode, Size: int64(len(content))}); err != nil {
		return err
	}
	_, err := archive.Write(content)
	return err
}
