package eviction

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/stats"
)

const (
	// releaseTimeout is how long an evicted pod may take to free what it held, before the next can be evicted.
	releaseTimeout = 30 * time.Second
	// revisitInterval is how often pods are measured though the node's figures have not moved.
	revisitInterval = time.Minute
)

// Limiter is the part of runtime.Runtime that enforces ceilings.
type Limiter interface {
	LimitPods(together, each runtime.Ceilings) error
	LimitPod(pod types.UID, ceilings runtime.Ceilings) error
}

// Config is all that a Manager uses.
type Config struct {
	Thresholds Thresholds
	Stats      stats.Collector
	Limiter    Limiter
	// Pods lists those that have not ended.
	Pods func() []*corev1.Pod
	// Kill evicts a pod, as worker.Pool does.
	Kill func(ctx context.Context, pod types.UID, message string) (released <-chan struct{})
	// Reclaim frees the disk of what no pod needs.
	Reclaim func(ctx context.Context)
	// Changed is called when Conditions has, and must not block.
	Changed func()
	// Event records one about the Node.
	Event func(kind, reason, message string)
}

// Manager watches the node's resources. Its methods may be called concurrently.
type Manager struct {
	config Config
	// The disk is watched apart, so that a long walk of it does not leave memory unwatched.
	cgroups *cgroupWatch
	disk    *diskWatch

	mu         sync.Mutex
	pressures  map[Signal]Pressure
	conditions []corev1.NodeCondition
}

// NewManager takes the first readings, so that Conditions is true from the start. It acts on none until Run.
func NewManager(config Config) (*Manager, error) {
	m := &Manager{config: config, pressures: map[Signal]Pressure{}}
	m.cgroups = &cgroupWatch{Manager: m, evicting: evictions{}, woken: make(chan struct{}, 1), resources: map[Signal]*cgroupResource{Memory: {}, PIDs: {}}}
	m.disk = &diskWatch{Manager: m, evicting: evictions{}, walkedAt: map[Signal]Pressure{}}
	if err := m.cgroups.read(); err != nil {
		return nil, err
	}
	_, err := m.disk.read()
	return m, err
}

// Conditions returns the Node's pressure conditions, without their times.
func (m *Manager) Conditions() []corev1.NodeCondition {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.conditions)
}

// Refresh has the ceilings worked out again, as when a pod is about to start. It does not block.
func (m *Manager) Refresh() {
	select {
	case m.cgroups.woken <- struct{}{}:
	default:
	}
}

// Run watches until ctx ends.
func (m *Manager) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() {
		repeat(ctx, m.cgroups.check, m.cgroups.woken)
		if err := m.cgroups.leave(); err != nil {
			klog.FromContext(ctx).Error(err, "Could not raise the pods' ceilings before stopping")
		}
	})
	loops.Go(func() { repeat(ctx, m.disk.check, nil) })
	loops.Wait()
}

func repeat(ctx context.Context, check func(ctx context.Context, woken bool) (time.Duration, error), wake <-chan struct{}) {
	var logged string
	for woken := true; ctx.Err() == nil; {
		pause, err := check(ctx, woken)
		if err != nil && err.Error() != logged && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Could not check the node for pressure")
			logged = err.Error()
		}
		// A burst of new pods shares one check.
		time.Sleep(shortestPause)
		select {
		case <-ctx.Done():
		case <-wake:
			woken = true
		case <-time.After(pause - shortestPause):
			woken = false
		}
	}
}

// record adds a reading, and announces the conditions that it changes.
func (m *Manager) record(signal Signal, available, threshold int64) Pressure {
	m.mu.Lock()
	defer m.mu.Unlock()
	p := m.pressures[signal]
	p.Signal = signal
	p = p.After(available, threshold, time.Now())
	m.pressures[signal] = p

	before := m.conditions
	m.conditions = Conditions(m.pressures)
	for _, c := range m.conditions {
		was := slices.ContainsFunc(before, func(old corev1.NodeCondition) bool { return old.Type == c.Type && old.Status == corev1.ConditionTrue })
		if was != (c.Status == corev1.ConditionTrue) {
			m.config.Event(corev1.EventTypeNormal, "Node"+strings.TrimPrefix(c.Reason, "Kubelet"), c.Message)
			m.config.Changed()
		}
	}
	return p
}

func (m *Manager) announceReclaim(signal Signal) {
	m.config.Event(corev1.EventTypeWarning, "EvictionThresholdMet", "Attempting to reclaim "+string(signals[signal].resource))
}

// evictions are those under way, by pod.
type evictions map[types.UID]eviction

type eviction struct {
	at       time.Time
	released <-chan struct{}
}

func (m *Manager) evict(ctx context.Context, pod *corev1.Pod, message string) eviction {
	klog.FromContext(ctx).Info("Evicting a pod", "pod", klog.KObj(pod), "why", message)
	return eviction{time.Now(), m.config.Kill(ctx, pod.UID, message)}
}

func (e evictions) has(pod *corev1.Pod) bool {
	_, found := e[pod.UID]
	return found
}

// awaited forgets the evictions that are over, and reports whether one is yet to show in the readings.
func (e evictions) awaited() (awaited bool) {
	for uid, each := range e {
		awaited = awaited || time.Since(each.at) < releaseTimeout
		select {
		case <-each.released:
			delete(e, uid)
		default:
		}
	}
	return awaited
}
