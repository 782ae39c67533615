package image

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/distribution/reference"
	"github.com/opencontainers/go-digest"
)

// repository is what the store knows under one name. It is stored as JSON.
type repository struct {
	Name      string                   `json:"name"`
	Tags      map[string]digest.Digest `json:"tags"`
	Manifests map[digest.Digest]*entry `json:"manifests"`
}

// entry is the image that a manifest or index stands for on this node.
type entry struct {
	ID digest.Digest `json:"id"`
	// Pinned marks an import that still has its name. It may exist nowhere else.
	Pinned bool `json:"pinned,omitempty"`
	// Foreign is as in Image.
	Foreign string `json:"foreign,omitempty"`
	access
}

func (r *repository) find(named reference.Named) (digest.Digest, *entry) {
	var manifest digest.Digest
	switch named := named.(type) {
	case reference.Digested:
		manifest = named.Digest()
	case reference.Tagged:
		manifest = r.Tags[named.Tag()]
	}
	return manifest, r.Manifests[manifest]
}

// add records an arrival. What earlier arrivals of the same manifest allowed stays allowed.
func (r *repository) add(named reference.Named, manifest digest.Digest, arrival entry) {
	if known := r.Manifests[manifest]; known != nil {
		arrival.Pinned = arrival.Pinned || known.Pinned
		arrival.access = known.with(arrival.access)
	}
	r.Manifests[manifest] = &arrival

	tagged, ok := named.(reference.Tagged)
	if !ok {
		return
	}
	previous := r.Tags[tagged.Tag()]
	r.Tags[tagged.Tag()] = manifest
	if replaced := r.Manifests[previous]; replaced != nil && !slices.Contains(slices.Collect(maps.Values(r.Tags)), previous) {
		replaced.Pinned = false
	}
}

// repositoryKey is a file name for a repository, whose own name may be too long for one.
func repositoryKey(name string) string { return digest.FromString(name).Encoded() }

func (s *Store) readRepository(name string) (*repository, error) {
	repo, err := readRepositoryFile(s.path(repositoriesDir, repositoryKey(name)))
	if errors.Is(err, fs.ErrNotExist) {
		return &repository{Name: name, Tags: map[string]digest.Digest{}, Manifests: map[digest.Digest]*entry{}}, nil
	}
	return repo, err
}

func readRepositoryFile(path string) (*repository, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var repo repository
	if err := json.Unmarshal(raw, &repo); err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return &repo, nil
}

func (s *Store) writeRepository(repo *repository) error {
	path := s.path(repositoriesDir, repositoryKey(repo.Name))
	if len(repo.Manifests) == 0 {
		return os.Remove(path)
	}
	raw, err := json.Marshal(repo)
	if err != nil {
		return err
	}
	return s.writeFile(path, raw)
}

// record gives an installed image its name.
func (s *Store) record(ctx context.Context, named reference.Named, manifest digest.Digest, arrival entry) error {
	release, err := s.lockKey(ctx, repositoryKey(named.Name()))
	if err != nil {
		return err
	}
	defer release()
	repo, err := s.readRepository(named.Name())
	if err != nil {
		return err
	}
	repo.add(named, manifest, arrival)
	return s.writeRepository(repo)
}
