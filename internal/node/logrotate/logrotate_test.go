package logrotate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/podstead/podstead/internal/node/runtime"
)

type justExited struct{}

func (justExited) ReopenLog(context.Context, string) error { return runtime.ErrNotRunning }

func TestALogStaysReadableIfItsContainerExitsDuringRotation(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	if err := errors.Join(os.WriteFile(log, nil, 0o600), os.Truncate(log, maxLogSize)); err != nil {
		t.Fatal(err)
	}
	if err := Rotate(t.Context(), justExited{}, runtime.Container{LogPath: log}); !errors.Is(err, runtime.ErrNotRunning) {
		t.Errorf("got the error %v", err)
	}
	if info, err := os.Stat(log); err != nil || info.Size() != maxLogSize {
		t.Errorf("the log is not in its place: %v", err)
	}
}
