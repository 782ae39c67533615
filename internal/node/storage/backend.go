package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/internal/node/storage/loopfile"
	"github.com/podstead/podstead/internal/shared/datadir"
	"github.com/podstead/podstead/internal/shared/message"
)

// A Backend is a way to keep a volume's data. A StorageClass names it in a parameter, and a volume in an annotation.
type Backend string

const (
	// File is a filesystem in a preallocated file, which bounds the volume and holds its space.
	File Backend = "file"
	// Directory is a plain directory, which does neither.
	Directory Backend = "directory"

	// BackendAnnotation is on each volume whose backend is not Directory.
	BackendAnnotation = "podstead.dev/backend"
	backendParameter  = "backend"
)

// A backend's methods take the volume's directory. Each can be repeated, and finishes what a crash interrupted.
type backend interface {
	create(ctx context.Context, dir string, size int64) error
	// grow returns nil once the volume has room for size bytes.
	grow(ctx context.Context, dir string, size int64) error
}

var backends = map[Backend]backend{File: fileBackend{}, Directory: directoryBackend{}}

// BackendOf returns how a volume keeps its data.
func BackendOf(pv *corev1.PersistentVolume) Backend {
	if Backend(pv.Annotations[BackendAnnotation]) == File {
		return File
	}
	return Directory
}

// Bytes returns a size for a backend. Quantity.Value would overflow for one that no disk can hold.
func Bytes(size *resource.Quantity) int64 {
	if size.CmpInt64(loopfile.MaxSize) > 0 {
		return loopfile.MaxSize
	}
	return size.Value()
}

type fileBackend struct{}

func (fileBackend) create(ctx context.Context, dir string, size int64) error {
	if err := loopfile.Create(ctx, dir, size); err != nil {
		return fmt.Errorf("%w; "+message.VolumeOtherClass+", which neither sets space aside nor limits it", err, DirectoryClassName)
	}
	return nil
}

func (fileBackend) grow(ctx context.Context, dir string, size int64) error {
	return loopfile.Grow(ctx, dir, size)
}

type directoryBackend struct{}

func (directoryBackend) create(_ context.Context, dir string, _ int64) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return errors.Join(os.Chmod(dir, 0o777), datadir.Sync(dir), datadir.Sync(filepath.Dir(dir)))
}

// grow has nothing to do: a directory can already fill its filesystem.
func (directoryBackend) grow(context.Context, string, int64) error { return nil }
