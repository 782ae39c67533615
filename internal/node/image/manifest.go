package image

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/containerd/platforms"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

const (
	// maxDocumentSize bounds what is read into memory: a manifest, an index or a configuration.
	maxDocumentSize = 16 << 20
	maxIndexDepth   = 4
)

// source is a registry's repository or an OCI archive. Nothing that it returns is trusted.
type source interface {
	openManifest(digest.Digest) (io.ReadCloser, error)
	openBlob(digest.Digest) (io.ReadCloser, error)
}

// parts are what an image is installed from.
type parts struct {
	config []byte
	layers []opener
	// chosen is set if an index states the platform. Cross-built images often misstate their own.
	chosen bool
	// anyPlatform is set if nothing in it is to be run.
	anyPlatform bool
}

// foreignPlatform returns what the image is built for, if this machine cannot run that.
func (p parts) foreignPlatform() string {
	var built platforms.Platform
	if p.chosen || json.Unmarshal(p.config, &built) != nil || built.OS == "" || built.Architecture == "" || platforms.Default().Match(built) {
		return ""
	}
	return platforms.Format(built)
}

// CheckRunnable fails for an image that is built for another platform.
func (img Image) CheckRunnable() error { return checkPlatform(img.Foreign) }

func checkPlatform(foreign string) error {
	if foreign != "" {
		return fmt.Errorf("it is built for %s, and this node is %s", foreign, platforms.DefaultString())
	}
	return nil
}

type opener func() (io.ReadCloser, error)

// resolve follows a manifest, or an index, to the image for this machine.
// Docker's and OCI's documents agree in every field that is read here.
func resolve(src source, raw []byte, depth int) (parts, error) {
	var doc struct {
		ocispec.Manifest
		Manifests []ocispec.Descriptor `json:"manifests"`
	}
	if err := json.Unmarshal(raw, &doc); err != nil {
		return parts{}, fmt.Errorf("reading the manifest: %w", err)
	}
	switch {
	case doc.SchemaVersion != 2:
		return parts{}, fmt.Errorf("the manifest has schema version %d, and only 2 is supported: push the image again with a current tool", doc.SchemaVersion)
	case doc.Config.Digest == "":
		return resolveIndex(src, doc.Manifests, depth)
	case doc.Config.MediaType != ocispec.MediaTypeImageConfig && doc.Config.MediaType != "application/vnd.docker.container.image.v1+json":
		return parts{}, fmt.Errorf("not a container image: its configuration has type %q; to mount files, build them into an image FROM scratch", doc.Config.MediaType)
	}
	config, err := readDocument(verified(src.openBlob, doc.Config))
	if err != nil {
		return parts{}, fmt.Errorf("reading the configuration: %w", err)
	}
	image := parts{config: config}
	for _, layer := range doc.Layers {
		image.layers = append(image.layers, verified(src.openBlob, layer))
	}
	return image, nil
}

func resolveIndex(src source, children []ocispec.Descriptor, depth int) (parts, error) {
	if depth == maxIndexDepth {
		return parts{}, fmt.Errorf("indexes are nested more than %d deep", maxIndexDepth)
	}
	for _, child := range runnable(children, platforms.Default()) {
		raw, err := readDocument(verified(src.openManifest, child))
		if errors.Is(err, fs.ErrNotExist) {
			continue // An archive may list platforms that were never saved into it.
		}
		if err != nil {
			return parts{}, err
		}
		image, err := resolve(src, raw, depth+1)
		image.chosen = image.chosen || child.Platform != nil
		return image, err
	}
	var listed []string
	for _, child := range children {
		if child.Platform != nil && child.Platform.OS != "unknown" {
			listed = append(listed, platforms.Format(*child.Platform))
		}
	}
	return parts{}, fmt.Errorf("there is no image for %s; the index lists %s", platforms.DefaultString(), cmp.Or(strings.Join(listed, ", "), "no platform"))
}

// runnable returns the children that suit the machine, best first, and then those that name no platform.
func runnable(children []ocispec.Descriptor, machine platforms.MatchComparer) []ocispec.Descriptor {
	var matching, unlabelled []ocispec.Descriptor
	for _, child := range children {
		if child.Platform == nil {
			unlabelled = append(unlabelled, child)
		} else if machine.Match(*child.Platform) {
			matching = append(matching, child)
		}
	}
	slices.SortStableFunc(matching, func(a, b ocispec.Descriptor) int {
		switch {
		case machine.Less(*a.Platform, *b.Platform):
			return -1
		case machine.Less(*b.Platform, *a.Platform):
			return 1
		}
		return 0
	})
	return append(matching, unlabelled...)
}

func readDocument(open opener) ([]byte, error) {
	r, err := open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	raw, err := io.ReadAll(io.LimitReader(r, maxDocumentSize+1))
	if len(raw) > maxDocumentSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxDocumentSize>>20)
	}
	return raw, err
}

// verified opens content whose reader ends in an error unless it was what desc describes.
func verified(open func(digest.Digest) (io.ReadCloser, error), desc ocispec.Descriptor) opener {
	return func() (io.ReadCloser, error) {
		if err := desc.Digest.Validate(); err != nil {
			return nil, fmt.Errorf("digest %q: %w", desc.Digest, err)
		}
		r, err := open(desc.Digest)
		if err != nil {
			return nil, err
		}
		return &verifyingReader{ReadCloser: r, want: desc, hash: desc.Digest.Verifier()}, nil
	}
}

type verifyingReader struct {
	io.ReadCloser
	want ocispec.Descriptor
	hash digest.Verifier
	size int64
}

func (r *verifyingReader) Read(p []byte) (int, error) {
	n, err := r.ReadCloser.Read(p)
	_, _ = r.hash.Write(p[:n]) // A hash never fails to write.
	r.size += int64(n)
	if r.size > r.want.Size || errors.Is(err, io.EOF) && !r.hash.Verified() {
		return 0, fmt.Errorf("content does not match its digest %s and size %d", r.want.Digest, r.want.Size)
	}
	return n, err
}
