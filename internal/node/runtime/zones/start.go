package zones

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
	"github.com/podstead/podstead/internal/node/runtime/zones/helper"
)

// StartContainer implements runtime.Runtime.
func (r *Runtime) StartContainer(_ context.Context, spec runtime.ContainerSpec) (started runtime.Container, err error) {
	err = r.withReadySandbox(spec.Pod.UID, func(s *sandbox, zone sandboxRecord) error {
		c := newContainer(s, strings.ToLower(rand.Text()))
		launchSpec, err := c.describe(spec, zone)
		if err != nil {
			return fmt.Errorf("%w: %w", runtime.ErrConfig, err)
		}
		launchSpec.Zone = r.host.enter(zone.Place.Zone)
		// The record precedes the command, so that no command ever runs unrecorded.
		err = errors.Join(os.MkdirAll(c.dir, 0o700), os.MkdirAll(filepath.Dir(spec.LogPath), 0o700))
		if err == nil {
			err = save(c.recordPath(), c.containerRecord)
		}
		if err == nil {
			err = c.monitor.Start(r.dir.program(), launchSpec)
		}
		if err != nil {
			return errors.Join(err, c.discard())
		}
		if err := r.follow(c); errors.Is(err, errNeverBegun) || err != nil && r.watching.Err() != nil {
			return err
		} else if err != nil {
			// The command may be running, with nobody to see it end.
			return errors.Join(err, r.halt(r.watching, s), c.discard())
		}
		r.mu.Lock()
		started = c.snapshot()
		notify := r.notify
		r.mu.Unlock()
		if !started.Running() {
			notify(s.uid)
		}
		return nil
	})
	return started, err
}

// describe fills in the container's record, and returns what its monitor is to launch.
func (c *container) describe(spec runtime.ContainerSpec, zone sandboxRecord) (launchSpec helper.Container, err error) {
	user, err := launch.ResolveUser(c.sandbox.dir, spec)
	if err != nil {
		return launchSpec, err
	}
	c.containerRecord = containerRecord{
		Name: spec.Container.Name, Attempt: spec.Attempt, StartedAt: time.Now().UTC(), ImageID: spec.Image.ID,
		User: user.LinuxContainerUser, Resources: *spec.Container.Resources.DeepCopy(), Grace: launch.GraceOf(spec),
		LogPath: spec.LogPath, Metadata: maps.Clone(spec.Metadata),
	}
	if c.StopSignal, err = parseSignal(launch.StopSignal(spec)); err != nil {
		return launchSpec, err
	}
	launchSpec, err = launchSpecFor(spec, zone, user)
	launchSpec.Dir = c.dir
	return launchSpec, err
}

func launchSpecFor(spec runtime.ContainerSpec, zone sandboxRecord, user launch.User) (launchSpec helper.Container, err error) {
	if len(spec.Argv) == 0 {
		return launchSpec, errors.New("no command: the image has none, so set the container's command")
	}
	if spec.Image.ID != zone.ImageID {
		return launchSpec, fmt.Errorf("the zone was installed from image %s, and cannot run %s: replace the pod", zone.ImageID, spec.Image.ID)
	}
	p := helper.Process{
		Argv: spec.Argv, Dir: path.Join("/", cmp.Or(spec.Container.WorkingDir, spec.Image.WorkingDir)),
		UID: uint32(user.UID), GID: uint32(user.GID), Stdin: spec.Container.Stdin, TTY: spec.Container.TTY, Main: true,
	}
	for _, gid := range user.SupplementalGroups {
		p.Groups = append(p.Groups, uint32(gid))
	}
	if p.Env, err = launch.Environment(spec, user, zone.Hostname); err != nil {
		return launchSpec, err
	}
	for _, given := range spec.Mounts {
		switch m := mountOf(given); {
		case slices.Contains(zone.Mounts, m):
		case m.Path == path.Join("/", spec.Container.TerminationMessagePath) && m.Path != "/":
			p.MessagePath, launchSpec.MessageFile = m.Path, m.HostPath
		default:
			return launchSpec, fmt.Errorf("the zone booted without this mount at %s, and cannot gain it: replace the pod", m.Path)
		}
	}
	launchSpec.Process, launchSpec.StdinOnce, launchSpec.LogPath = p, spec.Container.StdinOnce, spec.LogPath
	return launchSpec, nil
}

// parseSignal goes by this system's own names: illumos numbers most signals unlike Linux.
func parseSignal(name string) (syscall.Signal, error) {
	if number, err := strconv.ParseUint(name, 10, 8); err == nil && unix.SignalName(syscall.Signal(number)) != "" {
		return syscall.Signal(number), nil
	}
	if signal := unix.SignalNum("SIG" + strings.TrimPrefix(strings.ToUpper(name), "SIG")); signal != 0 {
		return signal, nil
	}
	return 0, fmt.Errorf("stop signal: this system has no signal %s", name)
}
