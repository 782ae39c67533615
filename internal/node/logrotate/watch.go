package logrotate

import (
	"context"
	"io/fs"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
	"k8s.io/apimachinery/pkg/util/sets"
)

// A watch notices when a writer reaches its last file, which a fast one would fill, and empty,
// before the next idle check. Whatever cannot be watched is left to that check.
type watch struct {
	watcher *fsnotify.Watcher
	files   map[string]fs.FileInfo
}

func newWatch() *watch {
	watcher, _ := fsnotify.NewWatcher()
	return &watch{watcher: watcher, files: map[string]fs.FileInfo{}}
}

func (w *watch) close() {
	if w.watcher != nil {
		_ = w.watcher.Close()
	}
}

// set watches the files that now have these paths, and no others. It reports whether it watches them all.
func (w *watch) set(paths sets.Set[string]) (all bool) {
	if w.watcher == nil {
		return len(paths) == 0
	}
	for path, watched := range w.files {
		if info, err := os.Stat(path); err != nil || !os.SameFile(info, watched) || !paths.Has(path) {
			_ = w.watcher.Remove(path)
			delete(w.files, path)
		}
	}
	for path := range paths {
		if w.files[path] != nil {
			continue
		}
		if info, err := os.Stat(path); err == nil && w.watcher.Add(path) == nil {
			w.files[path] = info
		}
	}
	return len(w.files) == len(paths)
}

// wait returns when one of the files changes or a container has started, and at the latest after limit.
func (w *watch) wait(ctx context.Context, started <-chan struct{}, limit time.Duration) {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.watcher != nil {
		events, failures = w.watcher.Events, w.watcher.Errors
	}
	select {
	case <-ctx.Done():
	case <-started:
	case <-events:
	case <-failures:
	case <-time.After(limit):
	}
}
