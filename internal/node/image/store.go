// Package image keeps the node's container images, unpacked for overlayfs or packed for zones.
//
// Several processes may use one store at once. Everything is synced before it
// gets its final name, and is named before anything refers to it, so whatever
// can be found after a crash is whole.
//
//	lock            shared while reading or adding, exclusive while collecting or removing
//	repositories/   one JSON file a repository: its tags, digests and who may use them
//	configs/        image configurations by ID; the modification time is the last use
//	layers/         layers by chain ID
//	readers/        one JSON file a layer: who has supplied its content
//	locks/          one writer for each layer and repository
//	work/, trash/   what is not whole yet, and what no longer is
package image

import (
	"bytes"
	"context"
	_ "crypto/sha256" // go-digest only knows the hashes that are linked in.
	_ "crypto/sha512"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/distribution/reference"
	"github.com/gofrs/flock"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/renameio/v2"
	"github.com/opencontainers/go-digest"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/shared/datadir"
)

var (
	// ErrNotFound means that the image has to be pulled.
	ErrNotFound = errors.New("image is not on this node")
	// ErrInvalidName means that no image can have this name.
	ErrInvalidName = errors.New("invalid image name")
)

const (
	storeLock       = "lock"
	repositoriesDir = "repositories"
	configsDir      = "configs"
	layersDir       = "layers"
	readersDir      = "readers"
	locksDir        = "locks"
	workDir         = "work"
	trashDir        = "trash"

	lockRetry = 10 * time.Millisecond
)

// Image is an image that is ready for use.
type Image struct {
	// ID is the digest of the image's configuration.
	ID string
	// RepoDigest is repository@digest. Get finds the same image by it, wherever the tag has moved.
	RepoDigest string
	Config     v1.Config
	// Foreign is its platform, if this node cannot run that. Only PullFiles stores such an image.
	Foreign string
	// Layers are overlayfs lower directories, bottom first: at least one, and no two the same.
	// Those of a packed store are for WriteRoot alone.
	Layers []string
}

// Store is a directory of images.
type Store struct {
	// Hosts, if set before the first pull, configures mirrors and TLS.
	Hosts HostsDir

	dir       string
	transport guardedTransport
	holds     holds
	packed    bool
}

// Open opens the store in dir, and creates it if need be.
func Open(dir string) (*Store, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, transport: newTransport()}
	for _, sub := range []string{repositoriesDir, configsDir, layersDir, readersDir, locksDir, workDir, trashDir} {
		// Layers hold set-user-ID programs, which the host's users must not reach.
		if err := os.MkdirAll(s.path(sub), 0o700); err != nil {
			return nil, fmt.Errorf("opening the image store: %w", err)
		}
	}
	return s, nil
}

// Get returns a stored image. A digest in ref overrides its tag. An image that
// was pulled with credentials is found only with pull secrets that the registry
// has accepted for it.
func (s *Store) Get(ref string, pullSecrets []corev1.Secret) (Image, error) {
	named, err := parseName(ref)
	if err != nil {
		return Image{}, err
	}
	release, err := s.lockShared(context.Background())
	if err != nil {
		return Image{}, err
	}
	defer release()

	repo, err := s.readRepository(named.Name())
	if err != nil {
		return Image{}, err
	}
	manifest, found := repo.find(named)
	if found == nil {
		return Image{}, fmt.Errorf("%s: %w", ref, ErrNotFound)
	}
	if !found.Public {
		admitted, err := s.admitted(found.access, named, pullSecrets)
		if err != nil {
			return Image{}, err
		}
		if !admitted {
			return Image{}, fmt.Errorf("%s was pulled with other credentials: %w", ref, ErrNotFound)
		}
	}
	img, err := s.use(named, manifest, *found)
	if errors.Is(err, fs.ErrNotExist) {
		return Image{}, fmt.Errorf("%s: %w: %w", ref, ErrNotFound, err)
	}
	return img, err
}

// Hold keeps images from being removed until release is called, by when their use must be on record.
// It fails if one has been removed since Get or Pull returned it.
func (s *Store) Hold(ctx context.Context, images []Image) (release func(), err error) {
	if release, err = s.lockShared(ctx); err != nil {
		return nil, err
	}
	for _, img := range images {
		if _, err := os.Stat(s.configPath(digest.Digest(img.ID))); err != nil {
			release()
			return nil, fmt.Errorf("%s: %w: %w", img.RepoDigest, ErrNotFound, err)
		}
	}
	return release, nil
}

// use loads an installed image and notes that it was wanted.
func (s *Store) use(named reference.Named, manifest digest.Digest, e entry) (Image, error) {
	id := e.ID
	config, err := s.readConfig(id)
	if err != nil {
		return Image{}, err
	}
	img := Image{ID: id.String(), RepoDigest: named.Name() + "@" + manifest.String(), Config: config.Config, Foreign: e.Foreign}
	for _, layer := range layersOf(config) {
		dir := s.path(layersDir, layer.chainID.Encoded())
		if _, err := os.Stat(dir); err != nil {
			return Image{}, err
		}
		img.Layers = append(img.Layers, dir)
	}
	return img, s.touch(id)
}

func (s *Store) readConfig(id digest.Digest) (*v1.ConfigFile, error) {
	raw, err := os.ReadFile(s.configPath(id))
	if err != nil {
		return nil, err
	}
	return v1.ParseConfigFile(bytes.NewReader(raw))
}

func (s *Store) touch(id digest.Digest) error {
	return os.Chtimes(s.configPath(id), time.Time{}, time.Now())
}

func (s *Store) configPath(id digest.Digest) string { return s.path(configsDir, id.Encoded()) }

func (s *Store) path(elem ...string) string { return filepath.Join(s.dir, filepath.Join(elem...)) }

// parseName reads a name as the kubelet does, and leaves it with either a tag or a digest.
func parseName(ref string) (reference.Named, error) {
	named, err := reference.ParseDockerRef(ref)
	if err != nil {
		return nil, fmt.Errorf("%w %q: %w", ErrInvalidName, ref, err)
	}
	return named, nil
}

// lockShared keeps Collect and Remove away until release is called.
func (s *Store) lockShared(ctx context.Context) (release func(), err error) {
	lock := flock.New(s.path(storeLock))
	if _, err := lock.TryRLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("locking the image store: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

// lockKey makes the caller, who shares the store, the only writer of one layer or repository.
func (s *Store) lockKey(ctx context.Context, key string) (release func(), err error) {
	lock := flock.New(s.path(locksDir, key))
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return nil, fmt.Errorf("locking the image store: %w", err)
	}
	return func() { _ = lock.Close() }, nil
}

// writeFile replaces a file atomically and durably.
func (s *Store) writeFile(path string, data []byte) error {
	if err := renameio.WriteFile(path, data, 0o600, renameio.WithTempDir(s.path(workDir))); err != nil {
		return err
	}
	return datadir.Sync(filepath.Dir(path))
}
