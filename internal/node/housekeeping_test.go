package node

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/podstead/podstead/internal/node/runtime"
)

type justExited struct{ runtime.Runtime }

func (justExited) ReopenLog(context.Context, string) error { return runtime.ErrNotRunning }

func TestALogStaysReadableIfItsContainerExitsDuringRotation(t *testing.T) {
	log := filepath.Join(t.TempDir(), "log")
	if err := errors.Join(os.WriteFile(log, nil, 0o600), os.Truncate(log, maxLogSize)); err != nil {
		t.Fatal(err)
	}
	a := &agent{runtime: justExited{}}
	if err := a.rotateLog(t.Context(), runtime.Container{LogPath: log}); !errors.Is(err, runtime.ErrNotRunning) {
		t.Errorf("got the error %v", err)
	}
	if info, err := os.Stat(log); err != nil || info.Size() != maxLogSize {
		t.Errorf("the log is not in its place: %v", err)
	}
}
