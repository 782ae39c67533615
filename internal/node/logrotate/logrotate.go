// Package logrotate bounds the size of containers' logs.
package logrotate

import (
	"context"
	"errors"
	"io/fs"
	"os"

	"github.com/podstead/podstead/internal/node/runtime"
)

const maxLogSize = 10 << 20

// Runtime is the part of runtime.Runtime that rotation needs.
type Runtime interface {
	ReopenLog(ctx context.Context, id string) error
}

// Rotate starts a new log for a container whose log is full, and keeps the full one beside it.
func Rotate(ctx context.Context, rt Runtime, run runtime.Container) error {
	if !run.Running() {
		return nil
	}
	switch info, err := os.Stat(run.LogPath); {
	case errors.Is(err, fs.ErrNotExist):
		// An earlier rotation was cut short.
	case err != nil || info.Size() < maxLogSize:
		return err
	default:
		if err := os.Rename(run.LogPath, run.LogPath+".1"); err != nil {
			return err
		}
	}
	err := rt.ReopenLog(ctx, run.ID)
	if _, missing := os.Stat(run.LogPath); err != nil && errors.Is(missing, fs.ErrNotExist) {
		// The container may have just exited, and its last lines must stay readable.
		return errors.Join(err, os.Rename(run.LogPath+".1", run.LogPath))
	}
	return err
}
