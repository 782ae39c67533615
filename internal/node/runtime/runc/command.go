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

// runCommand lets a created container go. The mark that it leaves tells a later
// process that this need not be done for it.
func (r *Runtime) runCommand(ctx context.Context, c *container) error {
	fifo := filepath.Join(r.dir.runcRoot(), c.id, "exec.fifo")
	if r.host.readsExecFIFO && exists(fifo) {
		if err := c.readExecFIFO(ctx, fifo); err != nil {
			return err
		}
	} else if out, err := detached(ctx, "runc", "--root", r.dir.runcRoot(), "--log", os.DevNull, "start", c.id).CombinedOutput(); err != nil {
		return startError{strings.TrimSpace(fmt.Sprintf("runc start: %v: %s", err, out))}
	}
	return os.WriteFile(filepath.Join(c.bundle, "started"), nil, 0o600)
}

// readExecFIFO does what `runc start` does, for a fifth of its CPU time: the container waits to write
// to a FIFO, and runc counts it as running once that is gone. The reader is a process of its own,
// because the container would die of a broken pipe if this one were killed just after opening it.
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
	return ignoreMissing(os.Remove(fifo))
}

// wakeReader ends the wait of a FIFO's reader, whenever that opens it, without writing anything.
func wakeReader(ctx context.Context, fifo string) {
	_ = wait.PollUntilContextCancel(ctx, 10*time.Millisecond, true, func(context.Context) (bool, error) {
		writer, err := os.OpenFile(fifo, os.O_WRONLY|unix.O_NONBLOCK, 0)
		return err == nil && writer.Close() == nil, nil
	})
}
