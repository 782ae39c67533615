// Package datadir names the contents of the standalone's data directory and guards it
// against other programs' directories, newer releases and a second process.
package datadir

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"
)

const (
	// Default is where the data lives unless the user says otherwise.
	Default = "/var/lib/podstead"
	// Format is the newest layout that this release understands. Format 2 added volumes that are kept in files.
	Format = 2

	formatFile   = "format"
	formatPrefix = "podstead "
	lockFile     = "lock"
	pkiDir       = "pki"
	volumesDir   = "volumes"
	lostAndFound = "lost+found"
	settingsFile = "settings.json"
	lockTimeout  = 2 * time.Second
)

var (
	// ErrInUse means that another process has the directory's lock.
	ErrInUse = errors.New("is in use")

	errForeign = errors.New("is not empty and is not a Podstead data directory")
)

// A Dir is the path of a data directory.
type Dir string

// Kubeconfig is the administrator's kubeconfig.
func (d Dir) Kubeconfig() string { return d.join("kubeconfig") }

// PKI holds keys and certificates.
func (d Dir) PKI() string { return d.join(pkiDir) }

// Etcd holds the API objects.
func (d Dir) Etcd() string { return d.join("etcd") }

// Volumes holds the claims' data.
func (d Dir) Volumes() string { return d.join(volumesDir) }

// Node holds images, and the state of pods.
func (d Dir) Node() string { return d.join("node") }

// Run holds what is made again at each start.
func (d Dir) Run() string { return d.join("run") }

// Log is the file that the components log to.
func (d Dir) Log() string { return d.join("logs", "podstead.log") }

func (d Dir) join(names ...string) string {
	return filepath.Join(append([]string{string(d)}, names...)...)
}

// Create returns the data directory at path, making one if there is nothing or an empty directory there.
func Create(path string) (Dir, error) {
	ours, err := inspect(path)
	if err != nil {
		return "", err
	}
	if !ours {
		if err := makeDir(path); err != nil {
			return "", err
		}
		if err := WriteFile(filepath.Join(path, formatFile), formatLine()); err != nil {
			return "", withAdvice(err)
		}
	}
	// Each volume is open to any user, and the root of a disk that is mounted here would let the host's users in.
	if err := os.Chmod(Dir(path).Volumes(), 0o700); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", withAdvice(err)
	}
	return resolve(path)
}

func makeDir(path string) error {
	if err := os.MkdirAll(filepath.Dir(filepath.Clean(path)), 0o755); err != nil {
		return withAdvice(err)
	}
	if err := os.MkdirAll(path, 0o700); err != nil {
		return withAdvice(err)
	}
	return nil
}

// RaiseFormat closes the directory to releases that do not understand Format. Until it is called, users can go back to one.
func (d Dir) RaiseFormat() error {
	if content, err := os.ReadFile(d.join(formatFile)); err != nil || bytes.Equal(content, formatLine()) {
		return err
	}
	return WriteFile(d.join(formatFile), formatLine())
}

func formatLine() []byte { return fmt.Appendln(nil, formatPrefix+strconv.Itoa(Format)) }

// Open returns the data directory at path, which must exist.
func Open(path string) (Dir, error) {
	ours, err := inspect(path)
	if err != nil {
		return "", err
	}
	if !ours {
		return "", fmt.Errorf("there is no Podstead data directory at %s: give the --data-dir that `podstead up` was given", path)
	}
	return resolve(path)
}

// inspect reports whether path is a data directory already. It is an error if it cannot become one.
func inspect(path string) (ours bool, err error) {
	if path == "" {
		return false, errors.New("--data-dir is empty: give a directory")
	}
	entries, err := os.ReadDir(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, withAdvice(err)
	}
	// A new file system has lost+found, and an interrupted first start may have left half a format file.
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool {
		return e.Name() == lostAndFound || strings.HasPrefix(e.Name(), "."+formatFile) || e.Name() == volumesDir && isBlank(Dir(path).Volumes())
	})
	if len(entries) == 0 {
		return false, nil
	}
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() == restoringFile }) {
		return false, fmt.Errorf("%s holds a restore that has not finished: if none is running, empty it and restore again", path)
	}
	content, err := os.ReadFile(filepath.Join(path, formatFile))
	if errors.Is(err, fs.ErrPermission) {
		return false, withAdvice(err)
	}
	number, marked := strings.CutPrefix(strings.TrimSpace(string(content)), formatPrefix)
	format, err := strconv.Atoi(number)
	if !marked || err != nil || format < 1 {
		return false, fmt.Errorf("%s %w: give --data-dir a new or empty one", path, errForeign)
	}
	if format > Format {
		return false, fmt.Errorf("%s has format %d and this release reads up to format %d: use the newer Podstead that wrote it", path, format, Format)
	}
	return true, nil
}

// isBlank reports whether a directory holds no more than a new file system does.
func isBlank(path string) bool {
	entries, err := os.ReadDir(path)
	return err == nil && !slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return e.Name() != lostAndFound })
}

// resolve gives a directory one spelling, the one that the kernel's mount table uses.
func resolve(path string) (Dir, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(absolute)
	return Dir(resolved), err
}

func withAdvice(err error) error {
	if errors.Is(err, fs.ErrPermission) {
		return fmt.Errorf("%w: use sudo, or give --data-dir a directory of your own", err)
	}
	return fmt.Errorf("--data-dir: %w", err)
}

// Lock claims the directory until release is called or the process ends, however it ends.
func (d Dir) Lock() (release func(), err error) {
	lock := flock.New(d.join(lockFile))
	// A child that a killed process had just forked shares its lock until it execs.
	ctx, cancel := context.WithTimeout(context.Background(), lockTimeout)
	defer cancel()
	switch _, err := lock.TryLockContext(ctx, 10*time.Millisecond); {
	case errors.Is(err, context.DeadlineExceeded):
		return nil, fmt.Errorf("%s %w: `podstead up`, `down`, `snapshot` or podstead-node is already running there; stop it first", d, ErrInUse)
	case err != nil:
		return nil, withAdvice(err)
	}
	return func() { _ = lock.Unlock() }, nil
}

// WriteFile replaces a file in one step, even on a full disk after Reserve. A new file is for its owner alone.
func WriteFile(path string, content []byte) error {
	// A writer that was killed left its temporary file, perhaps with a key in it.
	// Only the format file is written without the lock, and so by two at once.
	if dir, name := filepath.Split(path); name != formatFile {
		entries, _ := os.ReadDir(dir) // The write reports what is wrong.
		for _, entry := range entries {
			if digits, ok := strings.CutPrefix(entry.Name(), "."+name); ok && len(digits) > 8 && strings.Trim(digits, "0123456789") == "" {
				_ = os.Remove(filepath.Join(dir, entry.Name()))
			}
		}
	}
	err := renameio.WriteFile(path, content, 0o600, renameio.WithTempDir(filepath.Dir(path)))
	if errors.Is(err, syscall.ENOSPC) && swapInSpare(path, content) == nil {
		return nil
	}
	return err
}
