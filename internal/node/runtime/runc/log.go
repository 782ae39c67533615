//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/node/logrotate"
)

// conmonLogName is the log's name for conmon, in the bundle where it runs. It is a symbolic link.
//
// At its size limit conmon opens NAME.tmp, emptying it, and renames that to NAME. That would drop
// the whole log, and if it fails for want of an inode, conmon ends and the container with it. So
// both names are hard links to one symbolic link: the open follows it to a file that exists,
// and the rename does nothing.
const conmonLogName = "log"

func (c *container) logLink() string { return filepath.Join(c.bundle, conmonLogName) }

// linkLog comes before conmon starts.
func (c *container) linkLog() error {
	path, err := filepath.Abs(c.LogPath)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	next := logrotate.Next(path)
	return errors.Join(os.WriteFile(next, nil, 0o600), os.Symlink(path, c.logLink()), os.Symlink(next, c.logLink()+".tmp"))
}

// linkNextLog comes after conmon has opened the log, and before the command runs.
func (c *container) linkNextLog() error {
	if err := os.Remove(c.logLink()); err != nil {
		return err
	}
	return os.Link(c.logLink()+".tmp", c.logLink())
}

// ReopenLog implements runtime.Runtime.
func (r *Runtime) ReopenLog(ctx context.Context, id string) error {
	c, err := r.runningContainer(id)
	// conmon would replace a log that is still in place with an empty one.
	if err != nil || exists(c.LogPath) {
		return err
	}
	// conmon ends if it cannot make the file, so that is done for it.
	next := logrotate.Next(c.LogPath)
	linked := exists(c.logLink())
	if !linked {
		next = logrotate.Temporary(c.LogPath)
	}
	file, err := os.OpenFile(next, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err = errors.Join(err, file.Close()); err == nil && linked {
		err = os.Link(next, c.LogPath)
	}
	if err == nil && !c.conmonHasOpen(info) {
		err = c.tellConmon(reopenLog, 0, 0)
	}
	if err != nil {
		return err
	}
	// conmon does not answer.
	return wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		if exists(c.LogPath) && c.conmonHasOpen(info) {
			return true, nil
		}
		_, err := r.runningContainer(id)
		return false, err
	})
}

func (c *container) conmonHasOpen(file os.FileInfo) bool {
	descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", c.monitor.Conmon.PID))
	return slices.ContainsFunc(descriptors, func(path string) bool {
		info, err := os.Stat(path)
		return err == nil && os.SameFile(info, file)
	})
}
