//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/netpolicy/firewall"
	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime/launch"
)

// load reads what an earlier process left, at whatever point it ended.
func (r *Runtime) load(ctx context.Context) error {
	entries, err := os.ReadDir(r.dir.pods())
	if ignoreMissing(err) != nil {
		return err
	}
	return inParallel(entries, func(entry os.DirEntry) error {
		if !entry.IsDir() {
			return nil
		}
		if err := r.loadSandbox(ctx, types.UID(entry.Name())); err != nil {
			return fmt.Errorf("taking over pod %s: %w", entry.Name(), err)
		}
		return nil
	})
}

// inParallel is for work on each pod that mostly waits: after a reboot, each exit is synced to disk.
func inParallel[T any](items []T, f func(T) error) error {
	errs := make([]error, len(items))
	var group errgroup.Group
	group.SetLimit(16)
	for i, item := range items {
		group.Go(func() error { errs[i] = f(item); return nil })
	}
	return errors.Join(group.Wait(), errors.Join(errs...))
}

func (r *Runtime) loadSandbox(ctx context.Context, uid types.UID) error {
	record, found, err := readRecord[sandboxRecord](r.dir.sandboxRecord(uid))
	if err != nil {
		return err
	}
	s := &sandbox{uid: uid, sandboxRecord: record}
	s.ready = found && exists(r.dir.podRun(uid, "ready")) && r.cgroups.pod(uid).exists()
	entries, err := os.ReadDir(r.dir.containers(uid))
	if ignoreMissing(err) != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.IsDir() {
			continue
		}
		if err := r.loadContainer(ctx, r.newContainer(s, entry.Name())); err != nil {
			return err
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.ready = s.ready && !s.reaperDied()
	r.sandboxes[uid] = s
	return nil
}

func (r *Runtime) loadContainer(ctx context.Context, c *container) (err error) {
	if c.monitor, _, err = readRecord[monitorRecord](c.monitorPath()); err != nil {
		return err
	}
	var found bool
	if c.containerRecord, found, err = readRecord[containerRecord](c.recordPath()); err != nil {
		return err
	} else if !found {
		return r.discard(ctx, c)
	}
	alive, err := c.monitor.Conmon.alive()
	if err != nil {
		return err
	}
	switch {
	case c.Exit != nil:
		err = errors.Join(r.abort(ctx, c), os.RemoveAll(c.layer()))
	case !alive:
		c.Exit, err = r.recordExit(ctx, c)
		err = errors.Join(err, os.RemoveAll(c.layer()))
	case !exists(c.startedMark()):
		// If it has died, its exit says so.
		_ = r.resumeCommand(ctx, c)
	}
	if err != nil {
		// One container's remains must not keep the node from serving the others.
		klog.ErrorS(err, "Cleaning up after a container", "container", c.id)
	}
	r.adopt(c)
	return nil
}

// releaseStopped finishes the stops, and undoes the starts, that were cut short.
func (r *Runtime) releaseStopped(ctx context.Context) error {
	return inParallel(r.allSandboxes(), func(s *sandbox) error {
		if !s.recorded() {
			return r.removeSandbox(ctx, s)
		} else if !r.isReady(s) {
			return r.stopSandbox(ctx, s)
		}
		return nil
	})
}

// Down stops the pods of the runtime in dir, each within its grace period, and removes
// their mounts, cgroups and network. The records of their exits stay.
func Down(ctx context.Context, dir string) (err error) {
	r, err := open(Config{Dir: dir})
	if err != nil {
		return ignoreMissing(err)
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	if mounted, err := mountinfo.Mounted(r.dir.run()); ignoreMissing(err) != nil {
		return err
	} else if !mounted {
		if err := os.RemoveAll(r.dir.run()); err != nil {
			return err
		}
	}
	if err := r.load(ctx); err != nil {
		return err
	}
	sandboxes := r.allSandboxes()
	pods, errs := make([]string, len(sandboxes)), make([]error, len(sandboxes))
	var stopping sync.WaitGroup
	for i, s := range sandboxes {
		pods[i] = string(s.uid)
		stopping.Go(func() { errs[i] = r.stopGracefully(ctx, s) })
	}
	stopping.Wait()
	if err := errors.Join(errs...); err != nil {
		return err
	}
	// No sandbox may pass for ready once its link is gone.
	for _, s := range sandboxes {
		r.setReady(s, false)
		if err := ignoreMissing(os.Remove(r.dir.podRun(s.uid, "ready"))); err != nil {
			return err
		}
	}
	if err := network.Remove(ctx, r.dir.id, pods); err != nil {
		return err
	}
	if err := firewall.Remove(ctx, r.dir.id); err != nil {
		return err
	}
	if err := r.releaseStopped(ctx); err != nil {
		return err
	}
	if err := r.cgroups.destroy(ctx); err != nil {
		return err
	}
	return errors.Join(unmount(r.dir.run()), ignoreMissing(os.Remove(r.dir.cgroupRecord())))
}

func (r *Runtime) stopGracefully(ctx context.Context, s *sandbox) error {
	graces := map[string]launch.Grace{}
	for _, c := range r.containersOf(s) {
		if !c.Reaper {
			graces[c.id] = c.Grace
			c.MarkShutdown(c.dir)
		}
	}
	return launch.StopAll(ctx, r, graces)
}
