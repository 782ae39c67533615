package image

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/opencontainers/go-digest"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/shared/datadir"
)

// Collect removes the images that are not in inUse, which holds IDs, and have not
// been used since unusedSince, with the layers that only they need and whatever
// interrupted pulls left behind. It returns their IDs. Get, Pull, Import and being
// in inUse all count as use. An import stays for as long as it has its name.
//
// While a pull or an import is under way Collect does nothing.
func (s *Store) Collect(inUse []string, unusedSince time.Time) ([]string, error) {
	lock := flock.New(s.path(storeLock))
	if locked, err := lock.TryLock(); !locked {
		return nil, err
	}
	removed, err := s.discardUnused(inUse, unusedSince)
	// Deleting is slow, and containers must be able to start meanwhile.
	if err := errors.Join(err, lock.Close()); err != nil {
		return nil, fmt.Errorf("collecting images: %w", err)
	}
	return removed, s.emptyTrash()
}

// IDs returns those of the stored images among refs, whatever credentials they were pulled with.
func (s *Store) IDs(refs []string) (ids []string, err error) {
	for _, ref := range refs {
		named, err := parseName(ref)
		if err != nil {
			continue
		}
		repo, err := s.readRepository(named.Name())
		if err != nil {
			return nil, err
		}
		if _, found := repo.find(named); found != nil {
			ids = append(ids, found.ID.String())
		}
	}
	return ids, nil
}

func (s *Store) discardUnused(inUse []string, unusedSince time.Time) ([]string, error) {
	repos, err := s.repositories()
	if err != nil {
		return nil, err
	}
	configs, removed, err := s.sortConfigs(repos, sets.New(inUse...), unusedSince)
	if err != nil {
		return nil, err
	}
	var changed []*repository
	for _, repo := range repos {
		before := len(repo.Manifests)
		maps.DeleteFunc(repo.Manifests, func(_ digest.Digest, e *entry) bool { return !configs.Has(e.ID.Encoded()) })
		maps.DeleteFunc(repo.Tags, func(_ string, manifest digest.Digest) bool { return repo.Manifests[manifest] == nil })
		if len(repo.Manifests) < before {
			changed = append(changed, repo)
		}
	}
	return removed, s.keepOnly(configs, changed)
}

// keepOnly saves the repositories that have lost names, and discards all that the named configuration files
// do not need. It works from the names down to the layers, so that a crash leaves no name without its content.
func (s *Store) keepOnly(configs sets.Set[string], changed []*repository) error {
	layers := sets.New[string]()
	for hex := range configs {
		config, err := s.readConfig(digest.NewDigestFromEncoded(digest.SHA256, hex))
		if err != nil {
			return err
		}
		for _, layer := range layersOf(config) {
			layers.Insert(layer.chainID.Encoded())
		}
	}
	discardContent := func() error {
		if err := s.discard(configsDir, configs); err != nil {
			return err
		}
		return errors.Join(s.discard(layersDir, layers), s.discard(readersDir, layers), s.discard(workDir, nil), s.discard(locksDir, nil))
	}
	for _, repo := range changed {
		err := s.writeRepository(repo)
		// A full disk takes the other order. A name without its content reads as not found.
		if errors.Is(err, syscall.ENOSPC) {
			if err = errors.Join(discardContent(), s.emptyTrash()); err == nil {
				err = s.writeRepository(repo)
			}
		}
		if err != nil {
			return err
		}
	}
	return discardContent()
}

func (s *Store) repositories() ([]*repository, error) {
	files, err := os.ReadDir(s.path(repositoriesDir))
	if err != nil {
		return nil, err
	}
	repos := make([]*repository, len(files))
	for i, file := range files {
		if repos[i], err = readRepositoryFile(s.path(repositoriesDir, file.Name())); err != nil {
			return nil, err
		}
	}
	return repos, nil
}

// sortConfigs returns the names of the configuration files to keep, and the IDs of the rest.
func (s *Store) sortConfigs(repos []*repository, inUse sets.Set[string], unusedSince time.Time) (keep sets.Set[string], unused []string, err error) {
	pinned := sets.New[digest.Digest]()
	for _, repo := range repos {
		for _, e := range repo.Manifests {
			if e.Pinned {
				pinned.Insert(e.ID)
			}
		}
	}
	files, err := os.ReadDir(s.path(configsDir))
	if err != nil {
		return nil, nil, err
	}
	keep = sets.New[string]()
	for _, file := range files {
		id := digest.NewDigestFromEncoded(digest.SHA256, file.Name())
		var info fs.FileInfo
		if info, err = file.Info(); err != nil {
			return nil, nil, err
		}
		switch {
		case inUse.Has(id.String()):
			if err := s.touch(id); err != nil {
				return nil, nil, err
			}
		case !pinned.Has(id) && info.ModTime().Before(unusedSince):
			unused = append(unused, id.String())
			continue
		}
		keep.Insert(file.Name())
	}
	return keep, unused, nil
}

// discard moves all of a directory but keep to the trash. The move is made durable
// first, or a crash could bring back a half-deleted layer under its trusted name.
func (s *Store) discard(sub string, keep sets.Set[string]) error {
	files, err := os.ReadDir(s.path(sub))
	if err != nil {
		return err
	}
	for _, file := range files {
		if keep.Has(file.Name()) {
			continue
		}
		// A full disk may have no inode for a directory to hold them.
		if err := os.Rename(s.path(sub, file.Name()), s.path(trashDir, rand.Text())); err != nil {
			return err
		}
	}
	return datadir.Sync(s.path(sub))
}

func (s *Store) emptyTrash() error {
	bins, err := os.ReadDir(s.path(trashDir))
	for _, bin := range bins {
		err = errors.Join(err, os.RemoveAll(s.path(trashDir, bin.Name())))
	}
	return err
}
