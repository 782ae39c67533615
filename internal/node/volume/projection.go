package volume

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
)

var refreshBackoff = wait.Backoff{Duration: 250 * time.Millisecond, Factor: 2, Cap: time.Minute, Steps: math.MaxInt}

// projection is a volume of files that come from the API server.
type projection struct {
	manager *Manager
	name    string
	dir     string
	source  *corev1.ProjectedVolumeSource
	changed signal
	pod     atomic.Pointer[corev1.Pod]
	filled  atomic.Bool

	// Guarded by the pod's lock.
	inherited bool             // An earlier Manager filled it.
	started   sets.Set[string] // The containers that have been given it.

	// mu spans reading the sources and writing the files, so that writes land in order.
	mu     sync.Mutex
	tokens map[string]token // by path
}

func (m *Manager) setUpProjection(ctx context.Context, p *podVolumes, pod *corev1.Pod, v *corev1.Volume) (string, error) {
	files := p.projections[v.Name]
	if files == nil {
		var err error
		if files, err = m.newProjection(p, pod, v); err != nil {
			return "", err
		}
		p.projections[v.Name] = files
		for _, ref := range files.objects() {
			m.watches.add(ref, files.changed)
		}
		files.followCertificates(p.ctx, pod, v)
		// The follower starts after the first attempt, whose outcome sets its timer.
		defer p.followers.Go(func() { files.follow(p.ctx) })
	}
	if files.filled.Load() {
		return files.dir, nil
	}
	return files.dir, files.refresh(ctx)
}

func (m *Manager) newProjection(p *podVolumes, pod *corev1.Pod, v *corev1.Volume) (*projection, error) {
	memory := filepath.Join(p.dir, memoryDir)
	if err := mountPrivate(memory); err != nil {
		return nil, err
	}
	files := &projection{
		manager: m, name: v.Name, dir: filepath.Join(memory, v.Name), source: asProjected(v),
		changed: make(signal, 1), started: sets.New[string](), tokens: map[string]token{},
	}
	files.pod.Store(pod)
	if _, err := os.Stat(files.filledMark()); err == nil {
		files.inherited = true
		files.filled.Store(true)
		files.changed.raise()
		return files, nil
	}
	if err := os.MkdirAll(files.dir, 0o755); err != nil {
		return nil, err
	}
	if err := os.Chmod(files.dir, 0o755); err != nil {
		return nil, err
	}
	// Containers get the volume read-only, too late to make mount points in it.
	return files, makeMountPoints(files.dir, v.Name, pod)
}

// filledMark cannot be another volume's directory: their names have no dots.
func (f *projection) filledMark() string { return f.dir + ".filled" }

// observe takes note of a newer pod.
func (f *projection) observe(pod *corev1.Pod) {
	previous := f.pod.Swap(pod)
	for _, source := range f.source.Sources {
		if source.DownwardAPI == nil || previous == pod {
			continue
		}
		// A pod that cannot be shown differs from one that can, and refresh reports why.
		before, _ := f.downwardFiles(source.DownwardAPI, previous)
		after, _ := f.downwardFiles(source.DownwardAPI, pod)
		if !reflect.DeepEqual(before, after) {
			f.changed.raise()
		}
	}
}

// refreshFor brings the files up to date for a container that starts again, since a
// restart often follows a change faster than a watch can report it. If that
// fails, the container does better with the old files than not running.
func (f *projection) refreshFor(ctx context.Context, container string) {
	if (f.inherited || f.started.Has(container)) && f.refresh(ctx) != nil {
		f.changed.raise()
	}
	f.started.Insert(container)
}

func (f *projection) follow(ctx context.Context) {
	defer func() {
		for _, ref := range f.objects() {
			f.manager.watches.remove(ref, f.changed)
		}
	}()
	backoff := refreshBackoff
	var retry time.Duration
	if !f.filled.Load() {
		retry = backoff.Step()
	}
	for f.await(ctx, retry) {
		wasFilled := f.filled.Load()
		err := f.refresh(ctx)
		if err == nil {
			backoff, retry = refreshBackoff, 0
			if wake := f.manager.config.Wake; wake != nil && !wasFilled {
				wake(f.pod.Load().UID)
			}
			continue
		}
		retry = backoff.Step()
		if wasFilled && ctx.Err() == nil {
			f.manager.warn(f.pod.Load(), "FailedMount", "Volume %q keeps its old files: %v", f.name, err)
		}
	}
}

// await reports whether to refresh: a source changed, retry has passed (unless it is zero), or a token is due.
func (f *projection) await(ctx context.Context, retry time.Duration) bool {
	delay, timed := retry, retry > 0
	if !timed {
		delay, timed = f.untilRenewal()
	}
	var due <-chan time.Time
	if timed {
		timer := f.manager.clock.NewTimer(delay)
		defer timer.Stop()
		due = timer.C()
	}
	select {
	case <-ctx.Done():
	case <-f.changed:
	case <-due:
	}
	return ctx.Err() == nil
}

// refresh reads the sources and, if all are there, swaps the files in at once.
func (f *projection) refresh(ctx context.Context) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	pod := f.pod.Load()
	files, err := f.collect(ctx, pod)
	if err != nil {
		return err
	}
	if err := writePayload(f.dir, files, func() error { return giveToGroup(f.dir, fsGroupOf(pod), nil, true) }); err != nil {
		return err
	}
	if !f.filled.Load() {
		if err := os.WriteFile(f.filledMark(), nil, 0o600); err != nil {
			return err
		}
		f.filled.Store(true)
	}
	return nil
}
