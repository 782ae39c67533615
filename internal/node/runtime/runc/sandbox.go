//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime"
)

// sandboxRecord is sandbox.json.
type sandboxRecord struct {
	Namespace string             `json:"namespace"`
	Name      string             `json:"name"`
	CreatedAt time.Time          `json:"createdAt"`
	Network   network.Attachment `json:"network,omitzero"`
	Limits    limits             `json:"limits"`
	Metadata  map[string]string  `json:"metadata,omitempty"`
}

type sandbox struct {
	uid types.UID
	// changing is held to change the sandbox, and shared to add or remove a container.
	changing sync.RWMutex

	sandboxRecord
	ready      bool
	containers []*container
}

func (s *sandbox) recorded() bool { return !s.CreatedAt.IsZero() }

func (s *sandbox) snapshot() runtime.Sandbox {
	snapshot := runtime.Sandbox{
		UID: s.uid, Namespace: s.Namespace, Name: s.Name, Ready: s.ready,
		IP: s.Network.IP, CreatedAt: s.CreatedAt, Metadata: s.Metadata,
	}
	for _, c := range s.containers {
		if !c.Reaper {
			snapshot.Containers = append(snapshot.Containers, c.snapshot())
		}
	}
	return snapshot
}

type access int

const (
	shared access = iota
	exclusive
	// creating is exclusive, and adds the sandbox if it is unknown.
	creating
)

// withSandbox calls f with the sandbox locked.
func (r *Runtime) withSandbox(uid types.UID, how access, f func(*sandbox) error) error {
	r.mu.Lock()
	if r.sandboxes[uid] == nil && how == creating {
		r.sandboxes[uid] = &sandbox{uid: uid}
	}
	s := r.sandboxes[uid]
	r.mu.Unlock()
	if s == nil {
		return fmt.Errorf("sandbox %s: %w", uid, runtime.ErrNotFound)
	}
	var lock sync.Locker = &s.changing
	if how == shared {
		lock = s.changing.RLocker()
	}
	lock.Lock()
	defer lock.Unlock()
	r.mu.Lock()
	removedMeanwhile := r.sandboxes[uid] != s
	r.mu.Unlock()
	if removedMeanwhile {
		return r.withSandbox(uid, how, f)
	}
	return f(s)
}

func (r *Runtime) isReady(s *sandbox) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return s.ready
}

func (r *Runtime) setReady(s *sandbox, ready bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	s.ready = ready
}

func (r *Runtime) containersOf(s *sandbox) []*container {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(s.containers)
}

func (r *Runtime) saveSandbox(s *sandbox, record sandboxRecord) error {
	if err := writeRecord(r.dir.sandboxRecord(s.uid), record); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.sandboxRecord = record
	return nil
}

// EnsureSandbox implements runtime.Runtime.
func (r *Runtime) EnsureSandbox(ctx context.Context, spec runtime.SandboxSpec) (snapshot runtime.Sandbox, err error) {
	uid := spec.Pod.UID
	if !filepath.IsLocal(string(uid)) || filepath.Base(string(uid)) != string(uid) || uid == "." {
		return snapshot, fmt.Errorf("pod UID %q cannot name a directory", uid)
	}
	err = r.withSandbox(uid, creating, func(s *sandbox) error {
		if !r.isReady(s) {
			if err := r.makeSandbox(ctx, s, spec); err != nil {
				return err
			}
		}
		snapshot, _ = r.Sandbox(uid)
		return nil
	})
	return snapshot, err
}

func (r *Runtime) makeSandbox(ctx context.Context, s *sandbox, spec runtime.SandboxSpec) (err error) {
	pod, record, undo := spec.Pod, s.sandboxRecord, r.stopSandbox
	if !s.recorded() {
		record = sandboxRecord{Namespace: pod.Namespace, Name: pod.Name, CreatedAt: time.Now().UTC(), Metadata: maps.Clone(spec.Metadata)}
		undo = r.removeSandbox
	} else if err := r.stopSandbox(ctx, s); err != nil {
		return err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, undo(context.WithoutCancel(ctx), s))
		}
	}()
	if pod.Spec.HostUsers != nil && !*pod.Spec.HostUsers {
		return errors.New("hostUsers: this node has no user namespaces for pods")
	}
	if record.Limits, err = podLimits(pod, r.config.PodPidsLimit); err != nil {
		return err
	}
	sysctls, err := podSysctls(pod)
	if err != nil {
		return err
	}
	ports, err := network.HostPorts(pod)
	if err != nil {
		return err
	}

	if err := errors.Join(os.MkdirAll(r.dir.containers(s.uid), 0o700), os.MkdirAll(r.dir.podRun(s.uid, ""), 0o700)); err != nil {
		return err
	}
	if err := r.makePodCgroup(pod, record.Limits); err != nil {
		return fmt.Errorf("making the pod's cgroup: %w", err)
	}
	// It follows the pod's cgroup, since no cgroup can be made while it waits.
	go r.prepareMigration()
	if err := r.pinNamespaces(pod, spec.Hostname); err != nil {
		return err
	}
	if err := r.makeSharedFiles(spec); err != nil {
		return err
	}
	if !pod.Spec.HostNetwork {
		if record.Network, err = r.network.Attach(ctx, string(s.uid), r.dir.podRun(s.uid, "net"), ports); err != nil {
			return err
		}
	}
	if err := r.writeSysctls(pod, sysctls); err != nil {
		return err
	}
	if sharesProcesses(pod) {
		if err := r.startReaper(ctx, s, pod); err != nil {
			return fmt.Errorf("shareProcessNamespace: %w", err)
		}
	}
	if err := r.saveSandbox(s, record); err != nil {
		return err
	}
	if err := os.WriteFile(r.dir.podRun(s.uid, "ready"), nil, 0o600); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.ready = !s.reaperDied()
	return nil
}

// makeSharedFiles makes what containers see as /etc/hostname and /dev/shm.
func (r *Runtime) makeSharedFiles(spec runtime.SandboxSpec) (err error) {
	hostname := spec.Hostname
	if spec.Pod.Spec.HostNetwork {
		if hostname, err = os.Hostname(); err != nil {
			return err
		}
	}
	file := r.dir.podRun(spec.Pod.UID, "hostname")
	// The umask must not hide it from the container's user.
	if err := errors.Join(os.WriteFile(file, []byte(hostname+"\n"), 0o644), os.Chmod(file, 0o644)); err != nil {
		return err
	}
	if spec.Pod.Spec.HostIPC {
		return nil
	}
	shm := r.dir.podRun(spec.Pod.UID, "shm")
	if err := os.Mkdir(shm, 0o700); err != nil {
		return err
	}
	return mount("shm", shm, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV|unix.MS_NOEXEC, "mode=1777,size=64m")
}

// SetSandboxMetadata implements runtime.Runtime.
func (r *Runtime) SetSandboxMetadata(pod types.UID, metadata map[string]string) error {
	return r.withSandbox(pod, exclusive, func(s *sandbox) error {
		record := s.sandboxRecord
		record.Metadata = maps.Clone(metadata)
		return r.saveSandbox(s, record)
	})
}

// StopSandbox implements runtime.Runtime.
func (r *Runtime) StopSandbox(ctx context.Context, pod types.UID) error {
	return ignoreNotFound(r.withSandbox(pod, exclusive, func(s *sandbox) error {
		if err := r.stopSandbox(ctx, s); err != nil {
			return err
		}
		// Only here has the pod ended, and an eviction must free these.
		return os.RemoveAll(r.dir.volumes(pod))
	}))
}

// RemoveSandbox implements runtime.Runtime.
func (r *Runtime) RemoveSandbox(ctx context.Context, pod types.UID) error {
	return ignoreNotFound(r.withSandbox(pod, exclusive, func(s *sandbox) error { return r.removeSandbox(ctx, s) }))
}

// stopSandbox releases whatever part of the sandbox exists.
func (r *Runtime) stopSandbox(ctx context.Context, s *sandbox) error {
	if err := ignoreMissing(os.Remove(r.dir.podRun(s.uid, "ready"))); err != nil {
		return err
	}
	// Newest first leaves the reaper, whose end would be everyone's, until last.
	for _, c := range slices.Backward(r.containersOf(s)) {
		release := r.killAndRelease
		if c.Reaper {
			release = r.removeContainer
		}
		if err := release(ctx, c); err != nil {
			return err
		}
	}
	r.setReady(s, false)
	if err := r.cgroups.pod(s.uid).destroy(ctx); err != nil {
		return err
	}
	// Down has no network open, and has removed it whole.
	if r.network != nil {
		if err := r.network.Detach(ctx, string(s.uid)); err != nil {
			return err
		}
	}
	for _, name := range append(slices.Collect(maps.Keys(podNamespaces)), "shm") {
		if err := unmount(r.dir.podRun(s.uid, name)); err != nil {
			return err
		}
	}
	return os.RemoveAll(r.dir.podRun(s.uid, ""))
}

func (r *Runtime) removeSandbox(ctx context.Context, s *sandbox) error {
	if err := r.stopSandbox(ctx, s); err != nil {
		return err
	}
	// The record goes first: a sandbox must not come back with some of its containers.
	if err := errors.Join(ignoreMissing(os.Remove(r.dir.sandboxRecord(s.uid))), os.RemoveAll(r.dir.pod(s.uid))); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range s.containers {
		delete(r.containers, c.id)
	}
	delete(r.sandboxes, s.uid)
	return nil
}

func ignoreNotFound(err error) error {
	if errors.Is(err, runtime.ErrNotFound) {
		return nil
	}
	return err
}
