package image

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/containerd/platforms"
	"github.com/distribution/reference"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/opencontainers/go-digest"
	ocispec "github.com/opencontainers/image-spec/specs-go/v1"
)

// containerdName is where Docker, BuildKit and containerd put an image's full name.
const containerdName = "io.containerd.image.name"

// archived is one name in an archive.
type archived struct {
	name     reference.Named
	manifest digest.Digest
	parts    parts
}

// Import loads the named images of a `docker save` or OCI archive, which may be
// compressed, and returns their full names. If any of them is unusable, no name changes.
func (s *Store) Import(ctx context.Context, archivePath string) ([]string, error) {
	names, err := s.importFile(ctx, archivePath)
	if err != nil {
		return nil, fmt.Errorf("importing %s: %w", archivePath, err)
	}
	return names, nil
}

func (s *Store) importFile(ctx context.Context, archivePath string) ([]string, error) {
	file, err := os.Open(archivePath)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err == nil && info.IsDir() {
		return nil, errors.New("it is a directory: pack an OCI layout with `tar -cf FILE -C DIRECTORY .`")
	}
	release, err := s.lockShared(ctx)
	if err != nil {
		return nil, err
	}
	defer release()

	spool, err := os.CreateTemp(s.path(workDir), "archive")
	if err != nil {
		return nil, err
	}
	defer func() { _ = spool.Close() }()
	if err := os.Remove(spool.Name()); err != nil { // Its space comes back however this process ends.
		return nil, err
	}
	archive, err := spoolArchive(ctx, file, spool)
	if err != nil {
		return nil, err
	}
	images, err := listArchive(archive)
	if err != nil {
		return nil, err
	}
	return s.adopt(ctx, images)
}

// adopt installs all the images before it names any.
func (s *Store) adopt(ctx context.Context, images []archived) ([]string, error) {
	ids := make([]digest.Digest, len(images))
	public := access{Public: true}
	importer := s.newReader(public, nil, nil, nil)
	for i, image := range images {
		var err error
		if ids[i], err = s.install(ctx, image.parts, importer); err != nil {
			return nil, fmt.Errorf("%s: %w", image.name, err)
		}
	}
	var names []string
	for i, image := range images {
		if err := s.record(ctx, image.name, image.manifest, entry{ID: ids[i], Pinned: true, access: public}); err != nil {
			return nil, err
		}
		names = append(names, image.name.String())
	}
	return names, nil
}

// listArchive prefers the OCI index, which keeps the digests that a registry would report.
func listArchive(a *spooledArchive) ([]archived, error) {
	var index ocispec.Index
	if err := a.decode(ocispec.ImageIndexFile, &index); err != nil {
		return nil, err
	}
	images, err := listOCI(a, index)
	if err != nil || len(images) > 0 {
		return images, err
	}
	var saved tarball.Manifest
	if err := a.decode("manifest.json", &saved); err != nil {
		return nil, err
	}
	images, err = listDocker(a, saved)
	switch {
	case err != nil || len(images) > 0:
		return images, err
	case len(index.Manifests) == 0 && len(saved) == 0:
		return nil, errNotAnArchive
	}
	return nil, errors.New("no image in it has a name, so no pod could use one: save it by NAME:TAG, not by ID or by a bare tag")
}

func listOCI(a *spooledArchive, index ocispec.Index) ([]archived, error) {
	var names []string
	byName := map[string][]ocispec.Descriptor{}
	for _, desc := range index.Manifests {
		name := cmp.Or(desc.Annotations[containerdName], desc.Annotations[ocispec.AnnotationRefName])
		if !strings.ContainsAny(name, "/:") {
			continue // A bare tag, such as "latest", says nothing of the repository.
		}
		if byName[name] == nil {
			names = append(names, name)
		}
		byName[name] = append(byName[name], desc)
	}

	var images []archived
	for _, name := range names {
		named, err := parseName(name)
		if err != nil {
			return nil, err
		}
		// One name may be listed once for each platform.
		best := slices.Concat(runnable(byName[name], platforms.Default()), byName[name])[0]
		if pinned, ok := named.(reference.Digested); ok && pinned.Digest() != best.Digest {
			return nil, fmt.Errorf("%s names a manifest whose digest is %s", name, best.Digest)
		}
		raw, err := readDocument(verified(a.openManifest, best))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		image, err := resolve(a, raw, 0)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		images = append(images, archived{name: named, manifest: best.Digest, parts: image})
	}
	return images, nil
}

func listDocker(a *spooledArchive, saved tarball.Manifest) ([]archived, error) {
	var images []archived
	for _, desc := range saved {
		config, err := readDocument(a.opener(desc.Config))
		if err != nil {
			return nil, err
		}
		id := digest.FromBytes(config)
		claimed := strings.TrimPrefix(strings.TrimSuffix(path.Base(desc.Config), ".json"), "sha256:")
		if digest.SHA256.Validate(claimed) == nil && claimed != id.Encoded() {
			return nil, fmt.Errorf("%s does not match its digest", desc.Config)
		}
		image := parts{config: config}
		for _, layer := range desc.Layers {
			image.layers = append(image.layers, a.opener(layer))
		}
		for _, tag := range desc.RepoTags {
			named, err := parseName(tag)
			if err != nil {
				return nil, err
			}
			if _, ok := named.(reference.Tagged); !ok {
				return nil, fmt.Errorf("RepoTags holds %q, which is not NAME:TAG", tag)
			}
			// This format has no manifest. The ID fixes the content just as well.
			images = append(images, archived{name: named, manifest: id, parts: image})
		}
	}
	return images, nil
}
