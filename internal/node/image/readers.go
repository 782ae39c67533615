package image

import (
	"archive/tar"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/opencontainers/go-digest"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// reader is whoever installs an image. Anyone can write any diff ID into an image, so
// naming a stored layer is not enough to get it. A reader must have supplied its content,
// now or before, or be allowed an image that has it.
type reader struct {
	// as is who may use the layers that this reader supplies.
	as     access
	logins []login
	// held returns the chain IDs in the stored images that it is allowed.
	held func() sets.Set[digest.Digest]
}

// newReader takes served to be the image, if any, whose manifest a registry has just given to this reader.
func (s *Store) newReader(as access, logins []login, pullSecrets []corev1.Secret, served *entry) reader {
	return reader{as: as, logins: logins, held: sync.OnceValue(func() sets.Set[digest.Digest] {
		ids := s.allowedImages(pullSecrets)
		if served != nil {
			ids.Insert(served.ID)
		}
		held := sets.New[digest.Digest]()
		for id := range ids {
			if config, err := s.readConfig(id); err == nil {
				for _, l := range layersOf(config) {
					held.Insert(l.chainID)
				}
			}
		}
		return held
	})}
}

// allowedImages returns the IDs that Get would give out. A record that cannot be read
// allows nothing, which at worst costs a download.
func (s *Store) allowedImages(pullSecrets []corev1.Secret) sets.Set[digest.Digest] {
	ids := sets.New[digest.Digest]()
	repos, _ := s.repositories()
	for _, repo := range repos {
		logins, _ := loginsFor(repo.Name, pullSecrets)
		for _, e := range repo.Manifests {
			if e.admits(logins) {
				ids.Insert(e.ID)
			}
		}
	}
	return ids
}

// suppliers returns who has supplied a layer. It covers the pulls that are under way or have
// failed, which have no image yet. Layers from 0.1.0 have no such record.
func (s *Store) suppliers(l layer) access {
	var known access
	if raw, err := os.ReadFile(s.path(readersDir, l.chainID.Encoded())); err != nil || json.Unmarshal(raw, &known) != nil {
		return access{}
	}
	return known
}

// addSupplier needs the layer's lock.
func (s *Store) addSupplier(l layer, supplier access) error {
	raw, err := json.Marshal(s.suppliers(l).with(supplier))
	if err != nil {
		return err
	}
	return s.writeFile(s.path(readersDir, l.chainID.Encoded()), raw)
}

// claim succeeds if r may use a layer that is already stored.
func (s *Store) claim(ctx context.Context, l layer, open opener, r reader) error {
	if s.suppliers(l).admits(r.logins) || r.held().Has(l.chainID) {
		return nil
	}
	// The lock comes later, so that a slow registry delays nobody else.
	if err := readLayer(open, l.diffID, checkArchive); err != nil {
		return err
	}
	release, err := s.lockKey(ctx, l.chainID.Encoded())
	if err != nil {
		return err
	}
	defer release()
	return s.addSupplier(l, r.as)
}

// checkArchive keeps a chain ID from passing for a diff ID. It is the hash of two
// other IDs, which anyone may know, but those are too short to be an archive.
func checkArchive(content io.Reader) error {
	if _, err := tar.NewReader(content).Next(); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("reading the archive: %w", err)
	}
	return nil
}
