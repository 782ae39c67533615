package image

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/opencontainers/go-digest"

	"github.com/podstead/podstead/internal/node/tree"
	"github.com/podstead/podstead/internal/shared/imageinfo"
)

// Users returns the pods that use each image, as NAMESPACE/NAME by the image's ID.
type Users func() (map[string][]string, error)

// storedName is a tag, or a digest that has none.
type storedName struct {
	repo     *repository
	tag      string
	manifest digest.Digest
}

func (n storedName) entry() *entry { return n.repo.Manifests[n.manifest] }

func (n storedName) String() string {
	if n.tag != "" {
		return n.repo.Name + ":" + n.tag
	}
	return n.repo.Name + "@" + n.manifest.String()
}

func storedNames(repos []*repository) (names []storedName) {
	for _, repo := range repos {
		for manifest := range repo.Manifests {
			before := len(names)
			for tag, target := range repo.Tags {
				if target == manifest {
					names = append(names, storedName{repo, tag, manifest})
				}
			}
			if len(names) == before {
				names = append(names, storedName{repo: repo, manifest: manifest})
			}
		}
	}
	slices.SortFunc(names, func(a, b storedName) int { return strings.Compare(a.String(), b.String()) })
	return names
}

// List returns each name of each image, in order. It does not count as use.
func (s *Store) List(ctx context.Context, users Users) ([]imageinfo.Image, error) {
	release, err := s.lockShared(ctx)
	if err != nil {
		return nil, err
	}
	defer release()
	repos, err := s.repositories()
	if err != nil {
		return nil, err
	}
	pods, err := users()
	if err != nil {
		return nil, err
	}
	var images []imageinfo.Image
	sizes := map[layer]int64{}
	for _, name := range storedNames(repos) {
		e := name.entry()
		info, statErr := os.Stat(s.configPath(e.ID))
		config, readErr := s.readConfig(e.ID)
		if errors.Is(statErr, fs.ErrNotExist) {
			continue // Get does not find it either.
		}
		if err := errors.Join(statErr, readErr, ctx.Err()); err != nil {
			return nil, err
		}
		listed := imageinfo.Image{
			Name: name.String(), Digest: name.manifest.String(), ID: e.ID.String(), Imported: e.Pinned,
			LastUsed: info.ModTime().UTC(), Pods: append([]string{}, pods[e.ID.String()]...),
		}
		for _, l := range layersOf(config) {
			if _, measured := sizes[l]; !measured {
				sizes[l] = tree.DiskUsage(s.path(layersDir, l.chainID.Encoded()))
			}
			listed.SizeBytes += sizes[l]
		}
		images = append(images, listed)
	}
	return images, nil
}
