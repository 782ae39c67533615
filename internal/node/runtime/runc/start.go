//go:build linux

package runc

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/moby/sys/signal"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
)

// startError is runc's refusal to start a command. It is recorded as an exit.
type startError struct{ message string }

func (e startError) Error() string { return e.message }

func configError(format string, args ...any) error {
	return fmt.Errorf("%w: %w", runtime.ErrConfig, fmt.Errorf(format, args...))
}

// StartContainer implements runtime.Runtime.
func (r *Runtime) StartContainer(ctx context.Context, spec runtime.ContainerSpec) (started runtime.Container, err error) {
	err = r.withSandbox(spec.Pod.UID, shared, func(s *sandbox) error {
		if !r.isReady(s) {
			return fmt.Errorf("sandbox %s: %w", s.uid, runtime.ErrNotRunning)
		}
		started, err = r.startContainer(ctx, s, spec, false)
		return err
	})
	return started, err
}

func (r *Runtime) startContainer(ctx context.Context, s *sandbox, spec runtime.ContainerSpec, reaper bool) (runtime.Container, error) {
	id := make([]byte, 16)
	_, _ = rand.Read(id)
	c := r.newContainer(s, hex.EncodeToString(id))
	var err error
	if c.containerRecord, err = newContainerRecord(spec); err != nil {
		return runtime.Container{}, err
	}
	c.Reaper = reaper

	err = r.create(ctx, c, spec)
	c.StartedAt = time.Now().UTC()
	// From here on the start is seen through, whatever becomes of the caller.
	ctx = context.WithoutCancel(ctx)
	if err == nil {
		// The record precedes the command, so that no command ever runs unrecorded.
		if err = writeRecord(c.recordPath(), c.containerRecord); err == nil {
			err = r.runCommand(ctx, c)
		}
	}
	if refusal, ok := errors.AsType[startError](err); ok {
		c.Exit = &runtime.Exit{Code: 128, Reason: runtime.ReasonStartError, Message: refusal.message, FinishedAt: c.StartedAt}
		err = errors.Join(writeRecord(c.recordPath(), c.containerRecord), r.abort(ctx, c), os.RemoveAll(c.layer()))
	}
	if err != nil {
		return runtime.Container{}, errors.Join(err, r.discard(ctx, c))
	}
	started := r.adopt(c)
	if !started.Running() {
		r.announceExit(c)
	}
	return started, nil
}

func newContainerRecord(spec runtime.ContainerSpec) (containerRecord, error) {
	record := containerRecord{
		Name: spec.Container.Name, Attempt: spec.Attempt, ImageID: spec.Image.ID, LogPath: spec.LogPath,
		Resources: *spec.Container.Resources.DeepCopy(), Metadata: maps.Clone(spec.Metadata),
		Grace: launch.GraceOf(spec),
	}
	for _, m := range spec.ImageMounts {
		record.VolumeImageIDs = append(record.VolumeImageIDs, m.ImageID)
	}
	var err error
	if record.StopSignal, err = signal.ParseSignal(launch.StopSignal(spec)); err != nil {
		return record, configError("stop signal: %w", err)
	}
	if record.Limits, err = containerLimits(spec.Pod, spec.Container); err != nil {
		return record, configError("%w", err)
	}
	return record, nil
}

// create takes a container to where only its command is left to run.
func (r *Runtime) create(ctx context.Context, c *container, spec runtime.ContainerSpec) (err error) {
	if err := os.Mkdir(c.dir, 0o700); err != nil {
		return err
	}
	if err := os.MkdirAll(c.rootfs(), 0o700); err != nil {
		return err
	}
	if err := mountRootfs(c.rootfs(), c.layer(), spec.Image.Layers); err != nil {
		return err
	}
	images, err := c.mountImages(spec.ImageMounts)
	if err != nil {
		return err
	}
	spec.Mounts = slices.Concat(spec.Mounts, images)
	bundle := bundleSpec{ContainerSpec: spec, host: r.host, dir: r.dir, seccompDir: r.config.SeccompDir, limits: c.Limits, cgroup: c.cgroup}
	// runc refuses a comma in a namespace's path, and opens it only now.
	bundle.pins = layout{root: fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), r.lock.Fd())}
	joined, err := r.pidNamespaceFor(c, spec)
	if err != nil {
		return err
	}
	if joined != nil {
		bundle.pidNamespace = joined.path()
		defer func() {
			if _ = joined.Close(); err != nil {
				err = joined.explain(err)
			}
		}()
	}
	if bundle.user, err = launch.ResolveUser(c.rootfs(), spec); err != nil {
		return configError("%w", err)
	}
	c.User = bundle.user.LinuxContainerUser
	config, err := bundle.build()
	if err != nil {
		return configError("%w", err)
	}
	anonymous, err := c.makeAnonymousVolumes(spec, config)
	if err != nil {
		return err
	}
	config.Mounts = slices.Concat(anonymous, config.Mounts)
	return r.createUnderConmon(ctx, c, spec.Container, config)
}

// abort ends a start at whatever point it has reached.
func (r *Runtime) abort(ctx context.Context, c *container) error {
	if err := c.monitor.abort(ctx, c.cgroup); err != nil {
		return err
	}
	return r.release(ctx, c)
}

// discard removes a container that callers have never seen.
func (r *Runtime) discard(ctx context.Context, c *container) error {
	if err := r.abort(ctx, c); err != nil {
		return err
	}
	return os.RemoveAll(c.dir)
}
