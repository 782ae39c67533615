//go:build linux

package runc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
)

// containerRecord is container.json.
type containerRecord struct {
	Name           string                      `json:"name"`
	Attempt        int32                       `json:"attempt"`
	ImageID        string                      `json:"imageID"`
	VolumeImageIDs []string                    `json:"volumeImageIDs,omitempty"`
	NotPersistent  string                      `json:"notPersistent,omitempty"`
	LogPath        string                      `json:"logPath"`
	Resources      corev1.ResourceRequirements `json:"resources"`
	Limits         limits                      `json:"limits"`
	User           corev1.LinuxContainerUser   `json:"user"`
	Metadata       map[string]string           `json:"metadata,omitempty"`
	StopSignal     syscall.Signal              `json:"stopSignal"`
	launch.Grace
	// Reaper marks the sandbox's own container, which callers never see.
	Reaper    bool          `json:"reaper,omitempty"`
	StartedAt time.Time     `json:"startedAt"`
	Exit      *runtime.Exit `json:"exit,omitempty"`
}

type container struct {
	id      string
	sandbox *sandbox
	// dir is on disk, and bundle in memory.
	dir, bundle string
	// volumes is shared by the pod's containers and their runs.
	volumes string
	cgroup  cgroup
	monitor monitorRecord
	// exited is closed once Exit is set.
	exited chan struct{}

	// changing is held to change the container's files, cgroup or record.
	changing sync.Mutex
	containerRecord
}

func (r *Runtime) newContainer(s *sandbox, id string) *container {
	return &container{
		id: id, sandbox: s, exited: make(chan struct{}), volumes: r.dir.volumes(s.uid),
		dir: filepath.Join(r.dir.containers(s.uid), id), bundle: r.dir.bundle(id), cgroup: r.cgroups.pod(s.uid).child(id),
	}
}

func (c *container) recordPath() string { return filepath.Join(c.dir, "container.json") }
func (c *container) layer() string      { return filepath.Join(c.dir, "layer") }
func (c *container) rootfs() string     { return filepath.Join(c.bundle, "rootfs") }

func (c *container) keptDir() string {
	if c.NotPersistent == "" {
		return ""
	}
	return filepath.Join(c.volumes, c.Name)
}

func (c *container) snapshot() runtime.Container {
	return runtime.Container{
		ID: c.id, Name: c.Name, Attempt: c.Attempt, ImageID: c.ImageID, VolumeImageIDs: c.VolumeImageIDs, LogPath: c.LogPath, WritableDir: c.layer(),
		Resources: c.Resources, User: c.User, Metadata: c.Metadata, StartedAt: c.StartedAt, Exit: c.Exit,
		KeptDir: c.keptDir(), NotPersistent: c.NotPersistent,
	}
}

func (c *container) hasExited() bool {
	select {
	case <-c.exited:
		return true
	default:
		return false
	}
}

func (c *container) awaitExit(ctx context.Context) error {
	select {
	case <-c.exited:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for container %s to exit: %w", c.Name, ctx.Err())
	}
}

func (r *Runtime) container(id string) (*container, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c := r.containers[id]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("container %s: %w", id, runtime.ErrNotFound)
}

func (r *Runtime) runningContainer(id string) (*container, error) {
	c, err := r.container(id)
	if err == nil && c.hasExited() {
		return nil, fmt.Errorf("container %s: %w", c.Name, runtime.ErrNotRunning)
	}
	return c, err
}

// adopt shows a recorded container to callers, and watches it if it runs.
func (r *Runtime) adopt(c *container) runtime.Container {
	r.mu.Lock()
	defer r.mu.Unlock()
	s := c.sandbox
	r.containers[c.id] = c
	s.containers = append(s.containers, c)
	// By time alone, a clock that was set back would make a dead run seem the latest.
	slices.SortStableFunc(s.containers, func(a, b *container) int {
		return cmp.Or(cmp.Compare(a.Attempt, b.Attempt), a.StartedAt.Compare(b.StartedAt))
	})
	if c.Exit != nil {
		close(c.exited)
	} else if r.watching.Err() == nil {
		r.watchers.Go(func() { r.watch(c) })
	}
	return c.snapshot()
}

func (r *Runtime) watch(c *container) {
	for {
		err := c.monitor.Conmon.wait(r.watching)
		if err == nil {
			break
		}
		// Failing to watch, as when descriptors run out, is no sign of an exit.
		select {
		case <-r.watching.Done():
			return
		case <-time.After(time.Second):
			klog.ErrorS(err, "Watching a container", "container", c.id)
		}
	}

	c.changing.Lock()
	defer c.changing.Unlock()
	exit, err := r.recordExit(r.watching, c)
	if err != nil {
		// Stopping the sandbox tries again, and reports it.
		klog.ErrorS(err, "Cleaning up after a container", "container", c.id)
	}
	r.mu.Lock()
	c.Exit = exit
	close(c.exited)
	if c.Reaper {
		c.sandbox.ready = false
	}
	r.mu.Unlock()
	r.announceExit(c)
	// This can take long, so it comes after the news.
	if err := os.RemoveAll(c.layer()); err != nil {
		klog.ErrorS(err, "Removing a container's writable layer", "container", c.id)
	}
}

func (r *Runtime) announceExit(c *container) {
	r.mu.Lock()
	notify := r.notify
	r.mu.Unlock()
	notify(c.sandbox.uid)
}

// recordExit works out how a container ended, once its conmon has gone, and releases
// it. The exit is valid even with an error.
func (r *Runtime) recordExit(ctx context.Context, c *container) (*runtime.Exit, error) {
	record := c.containerRecord
	record.Exit = launch.UnlessShutDown(c.readExit(), c.dir)
	// Without a record, as on a full disk, conmon's files are kept for the next reader.
	if err := writeRecord(c.recordPath(), record); err != nil {
		return record.Exit, errors.Join(err, c.cgroup.kill(ctx), c.unmountImages())
	}
	return record.Exit, r.release(ctx, c)
}

func (c *container) readExit() *runtime.Exit {
	// conmon writes the code twice: to memory, which outlasts a full disk, and to the
	// disk, which outlasts a reboot.
	for _, path := range []string{filepath.Join(c.bundle, "exit"), filepath.Join(c.dir, c.id)} {
		text, readErr := os.ReadFile(path)
		code, parseErr := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 32)
		info, statErr := os.Stat(path)
		if errors.Join(readErr, parseErr, statErr) != nil {
			continue
		}
		exit := &runtime.Exit{Code: int32(code), Reason: runtime.ReasonError, FinishedAt: info.ModTime().UTC()}
		// File times come from a coarser clock.
		if exit.FinishedAt.Before(c.StartedAt) {
			exit.FinishedAt = c.StartedAt
		}
		if code == 0 {
			exit.Reason = runtime.ReasonCompleted
		} else if c.cgroup.oomKilled() {
			exit.Reason = runtime.ReasonOOMKilled
		}
		return exit
	}
	return &runtime.Exit{
		Code: 255, Reason: runtime.ReasonUnknown, FinishedAt: time.Now().UTC(),
		Message: "the host went down, or the container's conmon was killed",
	}
}

// release frees whatever a container holds outside its directory on disk. That covers
// all that `runc delete` would do, without starting it.
func (r *Runtime) release(ctx context.Context, c *container) error {
	if err := c.cgroup.destroy(ctx); err != nil {
		return err
	}
	if err := c.unmountImages(); err != nil {
		return err
	}
	// Older versions of runc mount their own program there for a moment.
	state := filepath.Join(r.dir.runcRoot(), c.id)
	if os.RemoveAll(state) != nil {
		leftovers, _ := filepath.Glob(filepath.Join(state, "runc.*"))
		for _, path := range leftovers {
			_ = unmount(path)
		}
	}
	return errors.Join(os.RemoveAll(state), os.RemoveAll(c.bundle))
}

// StopContainer implements runtime.Runtime.
func (r *Runtime) StopContainer(ctx context.Context, id string, grace time.Duration) error {
	c, err := r.container(id)
	if err != nil || c.hasExited() {
		return ignoreNotFound(err)
	}
	if grace > 0 {
		if err := c.monitor.Init.signal(c.StopSignal); err != nil {
			return err
		}
		graceful, cancel := context.WithTimeout(ctx, grace)
		defer cancel()
		if c.awaitExit(graceful) == nil {
			return nil
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.kill(ctx)
}

func (c *container) kill(ctx context.Context) error {
	if c.hasExited() {
		return nil
	}
	if err := c.monitor.Init.signal(unix.SIGKILL); err != nil {
		return err
	}
	return c.awaitExit(ctx)
}

func (r *Runtime) killAndRelease(ctx context.Context, c *container) error {
	if err := c.kill(ctx); err != nil {
		return err
	}
	c.changing.Lock()
	defer c.changing.Unlock()
	return errors.Join(r.release(ctx, c), os.RemoveAll(c.layer()))
}

// RemoveContainer implements runtime.Runtime.
func (r *Runtime) RemoveContainer(ctx context.Context, id string) error {
	c, err := r.container(id)
	if err == nil {
		err = r.withSandbox(c.sandbox.uid, shared, func(*sandbox) error { return r.removeContainer(ctx, c) })
	}
	return ignoreNotFound(err)
}

func (r *Runtime) removeContainer(ctx context.Context, c *container) error {
	if err := r.killAndRelease(ctx, c); err != nil {
		return err
	}
	if err := os.RemoveAll(c.dir); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.containers, c.id)
	c.sandbox.containers = slices.DeleteFunc(c.sandbox.containers, func(other *container) bool { return other == c })
	return nil
}
