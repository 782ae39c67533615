package zones

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"slices"
	"sync"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

// killTimeout is how long containers have to die by themselves before their zone is halted.
const killTimeout = 30 * time.Second

// sandboxRecord is sandbox.json.
type sandboxRecord struct {
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// CreatedAt is zero until the zone has first run. Callers never see such a sandbox.
	CreatedAt time.Time         `json:"createdAt,omitzero"`
	Metadata  map[string]string `json:"metadata,omitempty"`
	// Owner is the runtime's directory. A copy of that must not take the zone for its own.
	Owner string `json:"owner"`
	// Place is set while any part of the zone may be on the host.
	Place *hostResources `json:"place,omitempty"`
	// BootID is the zone's ID while the sandbox is ready.
	BootID   string     `json:"bootID,omitempty"`
	IP       netip.Addr `json:"ip,omitzero"`
	Hostname string     `json:"hostname"`
	ImageID  string     `json:"imageID"`
	Controls controls   `json:"controls"`
	Mounts   []mount    `json:"mounts,omitempty"`
}

func (s sandboxRecord) made() bool  { return !s.CreatedAt.IsZero() }
func (s sandboxRecord) ready() bool { return s.BootID != "" }

type sandbox struct {
	uid types.UID
	dir string
	// using is held alone to make or release the zone, and shared to start a container in it.
	using sync.RWMutex
	// halting is held to halt or destroy the zone. Unlike using, it is never held while waiting for an exit.
	halting sync.Mutex
	// saving is held to change the record.
	saving sync.Mutex

	record     sandboxRecord
	containers []*container
}

func (r *Runtime) recordOf(s *sandbox) sandboxRecord {
	r.mu.Lock()
	defer r.mu.Unlock()
	return s.record
}

func (r *Runtime) containersOf(s *sandbox) []*container {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Clone(s.containers)
}

// update changes the record on disk, and then in memory.
func (r *Runtime) update(s *sandbox, change func(*sandboxRecord)) error {
	s.saving.Lock()
	defer s.saving.Unlock()
	record := r.recordOf(s)
	change(&record)
	if err := save(s.recordPath(), record); err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	s.record = record
	return nil
}

// note changes the record in memory even if the disk is full, which must not keep a pod from
// stopping. It is for what the next process would find out by itself.
func (r *Runtime) note(s *sandbox, change func(*sandboxRecord)) {
	s.saving.Lock()
	defer s.saving.Unlock()
	r.mu.Lock()
	change(&s.record)
	record := s.record
	r.mu.Unlock()
	_ = save(s.recordPath(), record)
}

func (r *Runtime) snapshot(s *sandbox) (_ runtime.Sandbox, made bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !s.record.made() {
		return runtime.Sandbox{}, false
	}
	snapshot := runtime.Sandbox{
		UID: s.uid, Namespace: s.record.Namespace, Name: s.record.Name, Ready: s.record.ready(), IP: s.record.IP,
		CreatedAt: s.record.CreatedAt, Metadata: s.record.Metadata, ImageID: s.record.ImageID,
	}
	for _, c := range s.containers {
		snapshot.Containers = append(snapshot.Containers, c.snapshot())
	}
	slices.SortStableFunc(snapshot.Containers, func(a, b runtime.Container) int {
		return cmp.Or(cmp.Compare(a.Attempt, b.Attempt), a.StartedAt.Compare(b.StartedAt))
	})
	return snapshot, true
}

type access int

const (
	shared access = iota
	exclusive
	// creating is exclusive, and enters a sandbox that is unknown.
	creating
)

func (r *Runtime) withSandbox(uid types.UID, how access, work func(*sandbox) error) error {
	for {
		r.mu.Lock()
		s := r.sandboxes[uid]
		if s == nil && how == creating {
			s = &sandbox{uid: uid, dir: r.dir.pod(uid)}
			r.sandboxes[uid] = s
		}
		r.mu.Unlock()
		if s == nil {
			return fmt.Errorf("sandbox %s: %w", uid, runtime.ErrNotFound)
		}
		var lock sync.Locker = &s.using
		if how == shared {
			lock = s.using.RLocker()
		}
		lock.Lock()
		r.mu.Lock()
		current := r.sandboxes[uid] == s
		r.mu.Unlock()
		if current {
			defer lock.Unlock()
			return work(s)
		}
		lock.Unlock()
	}
}

func (r *Runtime) withReadySandbox(uid types.UID, work func(*sandbox, sandboxRecord) error) error {
	return r.withSandbox(uid, shared, func(s *sandbox) error {
		record := r.recordOf(s)
		if !record.ready() {
			return fmt.Errorf("sandbox %s: %w", uid, runtime.ErrNotRunning)
		}
		return work(s, record)
	})
}

func ignoreNotFound(err error) error {
	if errors.Is(err, runtime.ErrNotFound) {
		return nil
	}
	return err
}

// SetSandboxMetadata implements runtime.Runtime.
func (r *Runtime) SetSandboxMetadata(pod types.UID, metadata map[string]string) error {
	return r.withSandbox(pod, shared, func(s *sandbox) error {
		if !r.recordOf(s).made() {
			return fmt.Errorf("sandbox %s: %w", pod, runtime.ErrNotFound)
		}
		return r.update(s, func(record *sandboxRecord) { record.Metadata = maps.Clone(metadata) })
	})
}

// Resize implements runtime.Runtime, for a pod whose controls stay as they are.
func (r *Runtime) Resize(_ context.Context, pod *corev1.Pod) error {
	return r.withReadySandbox(pod.UID, func(_ *sandbox, record sandboxRecord) error {
		wanted, err := controlsFor(pod, record.Controls.Threads)
		if err == nil && wanted != record.Controls {
			return fmt.Errorf("a zone's controls are fixed when it boots, so replace the pod: %w", errors.ErrUnsupported)
		}
		return err
	})
}

// StopSandbox implements runtime.Runtime.
func (r *Runtime) StopSandbox(ctx context.Context, pod types.UID) error {
	return ignoreNotFound(r.withSandbox(pod, exclusive, func(s *sandbox) error { return r.release(ctx, s) }))
}

// RemoveSandbox implements runtime.Runtime.
func (r *Runtime) RemoveSandbox(ctx context.Context, pod types.UID) error {
	return ignoreNotFound(r.withSandbox(pod, exclusive, func(s *sandbox) error {
		if err := r.release(ctx, s); err != nil {
			return err
		}
		return r.forget(s)
	}))
}

// release kills the containers and removes the zone. It can be repeated after a failure.
func (r *Runtime) release(ctx context.Context, s *sandbox) error {
	hostResources := r.recordOf(s).Place
	if hostResources == nil {
		return nil
	}
	// Containers that are killed one by one have their exits seen. Halting the zone ends any others.
	killing, cancel := context.WithTimeout(ctx, killTimeout)
	defer cancel()
	containers := r.containersOf(s)
	for _, c := range containers {
		_ = c.signal(killing, syscall.SIGKILL)
	}
	for _, c := range containers {
		_ = c.await(killing)
	}
	r.note(s, func(record *sandboxRecord) { record.BootID = "" })
	s.halting.Lock()
	err := r.host.destroy(ctx, *hostResources)
	s.halting.Unlock()
	for _, c := range containers {
		if err == nil {
			err = c.await(ctx)
		}
	}
	if err != nil {
		return err
	}
	r.note(s, func(record *sandboxRecord) { record.Place = nil })
	r.mu.Lock()
	defer r.mu.Unlock()
	r.addresses.Release(string(s.uid))
	return nil
}

// halt makes sure that nothing runs in a zone that the runtime has lost sight of. Should that
// fail, no container starts until release has succeeded.
func (r *Runtime) halt(ctx context.Context, s *sandbox) error {
	r.note(s, func(record *sandboxRecord) { record.BootID = "" })
	s.halting.Lock()
	defer s.halting.Unlock()
	hostResources := r.recordOf(s).Place
	if hostResources == nil {
		return nil
	}
	_, err := r.host.halt(ctx, *hostResources)
	return err
}

func (r *Runtime) forget(s *sandbox) error {
	// Without its record, whatever is left of the directory is removed at the next start.
	if err := os.Remove(s.recordPath()); err != nil && !missing(err) {
		return err
	}
	if err := os.RemoveAll(s.dir); err != nil {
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
