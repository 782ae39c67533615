package standalone

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/standalone/store"
)

// The store keeps to space that it has, and the running parts retry. This file is for the rest: a start that
// needs a new file, and file systems on which even a write in place can fail. `up` then waits and runs itself again.

const (
	// fullDiskRetry is how often a start is tried, since it needs far less than store.HasRoom asks for.
	fullDiskRetry   = 15 * time.Second
	reserveInterval = 10 * time.Second
)

// fullDisk is what `up` needs in order to start again.
type fullDisk struct {
	dataDir string
	// restarting is held by the first to run out of space.
	restarting sync.Mutex
}

// isNoSpace goes by the text, which is all that passes through the API server.
func isNoSpace(err error) bool {
	return err != nil && strings.Contains(err.Error(), syscall.ENOSPC.Error())
}

// outlastFullDisk returns only if something other than a full disk caused err, or if ctx ends.
func (c *cluster) outlastFullDisk(ctx context.Context, err error) error {
	// The kernel has the same error for too many inotify watches.
	if !isNoSpace(err) || store.HasRoom(c.disk.dataDir) {
		return err
	}
	return c.restartWithSpace(ctx, err)
}

func (c *cluster) restartWithSpace(ctx context.Context, cause error) error {
	c.disk.restarting.Lock()
	defer c.disk.restarting.Unlock()
	if c.readyPort.Load() == 0 && slices.ContainsFunc(c.Files, isStream) {
		return cause
	}
	if c.dir == "" || !c.dir.DropBallast() {
		reason, _, _ := strings.Cut(cause.Error(), "\n")
		c.tell("The disk that holds %s is full. Free some space there, and Podstead will go on by itself. Pods keep running. (%s)", c.disk.dataDir, reason)
		_ = wait.PollUntilContextTimeout(ctx, time.Second, fullDiskRetry, false, func(context.Context) (bool, error) {
			return store.HasRoom(c.disk.dataDir), nil
		})
	}
	if ctx.Err() != nil {
		return nil
	}
	return errors.Join(cause, c.replaceProcess())
}

// isStream reports whether a file of objects can be read only once.
func isStream(file string) bool {
	info, err := os.Stat(file)
	return file == "-" || err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice|fs.ModeSocket) != 0
}

// surviveEtcd returns a logger with which etcd cannot end the process over a full disk.
func (c *cluster) surviveEtcd(ctx context.Context, logger *zap.Logger) *zap.Logger {
	restart := func(cause error) { _ = c.restartWithSpace(ctx, cause) }
	return logger.WithOptions(
		zap.WithFatalHook(noSpaceHook{restart, zapcore.WriteThenFatal}),
		zap.WithPanicHook(noSpaceHook{restart, zapcore.WriteThenPanic}))
}

type noSpaceHook struct {
	restart   func(cause error)
	otherwise zapcore.CheckWriteHook
}

func (h noSpaceHook) OnWrite(entry *zapcore.CheckedEntry, fields []zapcore.Field) {
	for _, field := range fields {
		if err, _ := field.Interface.(error); isNoSpace(err) {
			h.restart(err)
		}
	}
	h.otherwise.OnWrite(entry, fields)
}

// reserveSpace tries until it has all that the next start on a full disk would need.
func (c *cluster) reserveSpace(ctx context.Context) {
	_ = wait.PollUntilContextCancel(ctx, reserveInterval, true, func(context.Context) (bool, error) {
		return c.dir.Reserve() == nil, nil
	})
}
