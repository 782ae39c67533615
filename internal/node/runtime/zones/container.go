package zones

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// containerRecord is container.json. It holds neither the command nor the environment.
type containerRecord struct {
	launch.Grace
	Name       string                      `json:"name"`
	Attempt    int32                       `json:"attempt"`
	StartedAt  time.Time                   `json:"startedAt"`
	ImageID    string                      `json:"imageID"`
	User       corev1.LinuxContainerUser   `json:"user"`
	Resources  corev1.ResourceRequirements `json:"resources"`
	StopSignal syscall.Signal              `json:"stopSignal"`
	LogPath    string                      `json:"logPath"`
	Metadata   map[string]string           `json:"metadata,omitempty"`
	Exit       *runtime.Exit               `json:"exit,omitempty"`
}

type container struct {
	id, dir string
	sandbox *sandbox
	monitor helper.Monitor
	// running ends once Exit is set, which is all of the record that changes.
	running context.Context
	exited  context.CancelFunc
	containerRecord
}

func newContainer(s *sandbox, id string) *container {
	c := &container{id: id, dir: filepath.Join(s.containersDir(), id), sandbox: s, monitor: helper.Monitor(filepath.Join(socketDir, id))}
	c.running, c.exited = context.WithCancel(context.Background())
	return c
}

func (c *container) snapshot() runtime.Container {
	return runtime.Container{
		ID: c.id, Name: c.Name, Attempt: c.Attempt, StartedAt: c.StartedAt, ImageID: c.ImageID, User: c.User,
		Resources: c.Resources, LogPath: c.LogPath, Metadata: c.Metadata, Exit: c.Exit,
	}
}

func (c *container) await(ctx context.Context) error {
	if c.running.Err() != nil {
		return nil
	}
	select {
	case <-c.running.Done():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// signal succeeds if the container has ended.
func (c *container) signal(ctx context.Context, signal syscall.Signal) error {
	if c.running.Err() != nil {
		return nil
	}
	if err := c.monitor.Signal(ctx, signal); !errors.Is(err, helper.ErrGone) {
		return err
	}
	return nil
}

func (r *Runtime) container(id string) (*container, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if c := r.containers[id]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("container %s: %w", id, runtime.ErrNotFound)
}

// withMonitor does work for a running container.
func (r *Runtime) withMonitor(id string, work func(*container) error) error {
	c, err := r.container(id)
	if err != nil {
		return err
	}
	if err = helper.ErrGone; c.running.Err() == nil {
		err = work(c)
	}
	if errors.Is(err, helper.ErrGone) {
		return fmt.Errorf("container %s: %w", id, runtime.ErrNotRunning)
	}
	return err
}

// errNeverBegun means that a monitor ended before it had tried the command.
var errNeverBegun = errors.New("the container's monitor ended before it started the command")

// follow shows a recorded container to callers, once its monitor has started the command or
// ended. It serves a container that has just been made as well as one that is taken over.
func (r *Runtime) follow(c *container) error {
	var wait func()
	if c.Exit == nil {
		var err error
		if wait, err = c.monitor.Watch(r.watching); errors.Is(err, helper.ErrGone) {
			if _, begun := helper.ReadExit(c.dir); !begun {
				return errors.Join(errNeverBegun, c.discard())
			}
			c.Exit = r.recordExit(c)
		} else if err != nil {
			return fmt.Errorf("watching container %s: %w", c.id, err)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.containers[c.id], c.sandbox.containers = c, append(c.sandbox.containers, c)
	if wait == nil {
		c.exited()
	} else if r.watching.Err() == nil {
		r.watchers.Go(func() { r.watch(c, wait) })
	}
	return nil
}

func (r *Runtime) watch(c *container, wait func()) {
	if wait(); r.watching.Err() != nil {
		return
	}
	exit := r.recordExit(c)
	r.mu.Lock()
	c.Exit = exit
	notify := r.notify
	r.mu.Unlock()
	c.exited()
	notify(c.sandbox.uid)
}

// recordExit records the exit of a container whose monitor has ended.
func (r *Runtime) recordExit(c *container) *runtime.Exit {
	seen, _ := helper.ReadExit(c.dir)
	record := c.containerRecord
	record.Exit = launch.UnlessShutDown(exitOf(seen, c.StartedAt), c.dir)
	// A command that was lost may still run, and must not be joined by its own restart.
	if seen.Lost != "" || seen.StartError != "" && r.hasGoneDown(c.sandbox) {
		if err := r.halt(r.watching, c.sandbox); err != nil {
			klog.ErrorS(err, "Halting a zone whose container was lost", "pod", c.sandbox.uid)
		}
	}
	_ = os.Remove(string(c.monitor))
	if err := save(c.recordPath(), record); err != nil {
		klog.ErrorS(err, "Recording a container's exit", "container", c.id)
	}
	return record.Exit
}

// hasGoneDown reports whether somebody else has halted or rebooted the zone.
func (r *Runtime) hasGoneDown(s *sandbox) bool {
	zones, err := r.host.zones(r.watching)
	return err == nil && !r.recordOf(s).runsIn(zones)
}

func (s sandboxRecord) runsIn(zones map[string]zoneStatus) bool {
	return s.Place != nil && zones[s.Place.Zone] == zoneStatus{id: s.BootID, state: "running", path: s.Place.Path}
}

func exitOf(seen helper.Exit, startedAt time.Time) *runtime.Exit {
	exit := &runtime.Exit{Code: seen.Code, Reason: runtime.ReasonError, FinishedAt: seen.FinishedAt}
	switch {
	case seen.Lost != "":
		exit.Code, exit.Reason, exit.Message = 255, runtime.ReasonUnknown, seen.Lost
	case seen.StartError != "":
		exit.Code, exit.Reason, exit.Message = 128, runtime.ReasonStartError, seen.StartError
	case seen.Code == 0:
		exit.Reason = runtime.ReasonCompleted
	}
	if exit.FinishedAt.Before(startedAt) {
		exit.FinishedAt = startedAt
	}
	return exit
}

func (c *container) discard() error {
	_ = os.Remove(string(c.monitor))
	// Without its record, whatever is left of the directory is removed at the next start.
	if err := os.Remove(c.recordPath()); err != nil && !missing(err) {
		return err
	}
	return os.RemoveAll(c.dir)
}

// StopContainer implements runtime.Runtime.
func (r *Runtime) StopContainer(ctx context.Context, id string, grace time.Duration) error {
	c, err := r.container(id)
	if err != nil {
		return ignoreNotFound(err)
	}
	if grace > 0 {
		if err := c.signal(ctx, c.StopSignal); err != nil {
			return err
		}
		waiting, cancel := context.WithTimeout(ctx, grace)
		defer cancel()
		if c.await(waiting) == nil {
			return nil
		}
	}
	if err := c.signal(ctx, syscall.SIGKILL); err != nil {
		return err
	}
	return c.await(ctx)
}

// RemoveContainer implements runtime.Runtime.
func (r *Runtime) RemoveContainer(ctx context.Context, id string) error {
	c, err := r.container(id)
	if err == nil {
		err = r.StopContainer(ctx, id, 0)
	}
	if err == nil {
		err = c.discard()
	}
	if err != nil {
		return ignoreNotFound(err)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.containers, id)
	c.sandbox.containers = slices.DeleteFunc(c.sandbox.containers, func(other *container) bool { return other == c })
	return nil
}

// ReopenLog implements runtime.Runtime.
func (r *Runtime) ReopenLog(ctx context.Context, id string) error {
	return r.withMonitor(id, func(c *container) error { return c.monitor.ReopenLog(ctx) })
}
