//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"
)

var errDiedEarly = startError{"the container died before its command could start"}

func (r *Runtime) execFIFO(c *container) string {
	return filepath.Join(r.dir.runcRoot(), c.id, "exec.fifo")
}

// startedMark tells a later process that the container's command need not be run.
func (c *container) startedMark() string { return filepath.Join(c.bundle, "started") }

// runCommand lets a created container go.
func (r *Runtime) runCommand(ctx context.Context, c *container) error {
	if fifo := r.execFIFO(c); r.host.readsExecFIFO && exists(fifo) {
		if err := c.readExecFIFO(ctx, fifo); err != nil {
			return err
		}
	} else if out, err := detached(ctx, "runc", "--root", r.dir.runcRoot(), "--log", os.DevNull, "start", c.id).CombinedOutput(); err != nil {
		return startError{strings.TrimSpace(fmt.Sprintf("runc start: %v: %s", err, out))}
	}
	return r.markStarted(c)
}

// resumeCommand finishes a runCommand that an earlier process may have begun.
func (r *Runtime) resumeCommand(ctx context.Context, c *container) error {
	if c.monitor.Init.hasExecuted() {
		return r.markStarted(c)
	}
	// That process's reader may yet get there first, and then this one waits in vain.
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	return r.runCommand(ctx, c)
}

// markStarted also removes the FIFO, without which runc counts a container as running.
func (r *Runtime) markStarted(c *container) error {
	return errors.Join(ignoreMissing(os.Remove(r.execFIFO(c))), os.WriteFile(c.startedMark(), nil, 0o600))
}

// readExecFIFO does what `runc start` does, for a fifth of its CPU time: the container waits to write
// to a FIFO. The reader is a process of its own, because the container would die of a broken pipe
// if this one were killed just after opening it.
func (c *container) readExecFIFO(ctx context.Context, fifo string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		if c.monitor.Init.wait(ctx) == nil {
			// It may have run and ended already, and then the reader ends by itself.
			wakeReader(ctx, fifo)
		}
	}()
	written, err := detached(ctx, "cat", fifo).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return startError{strings.TrimSpace(fmt.Sprintf("reading runc's exec.fifo: %v: %s", err, exit.Stderr))}
	} else if err != nil {
		return err
	}
	if len(written) == 0 {
		return errDiedEarly
	}
	return nil
}

// wakeReader ends the wait of a FIFO's reader, whenever that opens it, without writing anything.
func wakeReader(ctx context.Context, fifo string) {
	_ = wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		writer, err := os.OpenFile(fifo, os.O_WRONLY|unix.O_NONBLOCK, 0)
		return err == nil && writer.Close() == nil, nil
	})
}
