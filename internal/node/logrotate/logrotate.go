// Package logrotate bounds the size of containers' logs, and reads them across rotations.
//
// A log is up to three files, oldest first: PATH.1, PATH and PATH.next. The writer bounds it
// without the node: after each MaxSize bytes it empties PATH.next and goes on there. That takes
// no new inode, so it works on a full disk. The node then moves each file down one place, and
// leaves an empty PATH.next.
package logrotate

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/runtime"
)

// MaxSize is the size of a full file.
const MaxSize = 10 << 20

const (
	// Logs are checked every pollInterval while one cannot be watched or rotated. Otherwise a
	// check finds only a log that someone has removed.
	pollInterval, idleInterval = time.Second, 30 * time.Second
	// For busyPeriod after a rotation, logs are checked every busyInterval, and never more often.
	busyInterval = 50 * time.Millisecond
	busyPeriod   = 5 * time.Second
)

// Next names the file where the writer of the log at path goes on once its file is full.
func Next(path string) string { return path + ".next" }

// Temporary names the file that a writer which was started without a limit opens, and then renames to path.
func Temporary(path string) string { return path + ".tmp" }

func previous(path string) string { return path + ".1" }

// fresh names the empty file that is about to become Next.
func fresh(path string) string { return path + ".new" }

// Empty truncates a log that has no writer, and removes its other files. A missing log is no error.
func Empty(path string) (err error) {
	for _, name := range []string{previous(path), Next(path), fresh(path), Temporary(path)} {
		err = errors.Join(err, ignoreMissing(os.Remove(name)))
	}
	return errors.Join(err, ignoreMissing(os.Truncate(path, 0)))
}

// Runtime is the part of runtime.Runtime that rotation needs.
type Runtime interface {
	Sandboxes() []runtime.Sandbox
	ReopenLog(ctx context.Context, id string) error
}

// Run rotates the logs of running containers until ctx ends. It must be told when one has started.
func Run(ctx context.Context, rt Runtime, started <-chan struct{}) {
	run(ctx, rt, started, idleInterval, busyPeriod)
}

func run(ctx context.Context, rt Runtime, started <-chan struct{}, idleInterval, busyPeriod time.Duration) {
	watch := newWatch()
	defer watch.close()
	var lastRotation, lastComplaint time.Time
	for {
		var running []runtime.Container
		lastFiles := sets.New[string]()
		for _, sandbox := range rt.Sandboxes() {
			for _, container := range sandbox.Containers {
				if container.Running() {
					running = append(running, container)
					lastFiles.Insert(Next(container.LogPath))
				}
			}
		}
		patience := idleInterval
		if all := watch.set(lastFiles); !all {
			patience = pollInterval
		}
		rotatedAny := false
		for _, container := range running {
			rotated, err := rotate(ctx, rt, container)
			if err != nil {
				patience = pollInterval
			}
			switch {
			case err == nil && rotated:
				lastRotation, rotatedAny = time.Now(), true
			case err != nil && ctx.Err() == nil && time.Since(lastComplaint) > time.Minute:
				klog.FromContext(ctx).Error(err, "Could not rotate a log", "path", container.LogPath)
				lastComplaint = time.Now()
			}
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(busyInterval):
		}
		// After a rotation there is a new file to watch.
		if !rotatedAny && time.Since(lastRotation) > busyPeriod {
			watch.wait(ctx, started, patience)
		}
	}
}

func rotate(ctx context.Context, rt Runtime, run runtime.Container) (rotated bool, err error) {
	if rotated, err = shift(run.LogPath); rotated || err != nil {
		return rotated, err
	}
	switch info, err := os.Stat(run.LogPath); {
	case errors.Is(err, fs.ErrNotExist):
		// It was removed, or an earlier rotation was cut short.
	case err != nil || info.Size() <= MaxSize:
		return false, err
	default:
		// This writer was started without a limit.
		if err := os.Rename(run.LogPath, previous(run.LogPath)); err != nil {
			return false, err
		}
	}
	err = rt.ReopenLog(ctx, run.ID)
	if _, missing := os.Stat(run.LogPath); err != nil && errors.Is(missing, fs.ErrNotExist) {
		// The writer still has the old file.
		return false, errors.Join(err, os.Rename(previous(run.LogPath), run.LogPath))
	}
	return true, err
}

// shifting is held to rename a log's files, or to open them all.
var shifting sync.Mutex

// shift moves the files down one place if the writer has reached the last. That one's name is
// never missing, and a shift that was cut short is finished by the next.
func shift(path string) (shifted bool, err error) {
	shifting.Lock()
	defer shifting.Unlock()
	next, err := os.Stat(Next(path))
	if err != nil || next.Size() == 0 {
		return false, ignoreMissing(err)
	}
	empty := fresh(path)
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		return false, err
	}
	if current, err := os.Stat(path); err != nil || !os.SameFile(current, next) {
		if err := ignoreMissing(os.Rename(path, previous(path))); err != nil {
			return false, err
		}
		if err := os.Link(Next(path), path); err != nil {
			return false, err
		}
	}
	return true, os.Rename(empty, Next(path))
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
