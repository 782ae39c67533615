// Package worker runs each pod in a goroutine of its own, which carries out what package plan
// decides. It has no API client: Config lists all that it can reach.
package worker

import (
	"cmp"
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/plan"
)

// Pool has a worker for each pod. Its methods may be called concurrently, and only Wait
// blocks. Those that take a UID do nothing if that pod has no worker.
type Pool struct {
	config Config

	mu      sync.Mutex
	workers map[types.UID]*worker
	// tasks are the workers' goroutines, and those of their steps, probes and reporters.
	tasks sync.WaitGroup
}

// NewPool returns an empty pool.
func NewPool(config Config) *Pool {
	return &Pool{config: config, workers: map[types.UID]*worker{}}
}

// Update passes the latest version of a pod to its worker, or starts one that runs until the
// pod has been removed or ctx ends. gone says that the API server no longer has the pod.
func (p *Pool) Update(ctx context.Context, pod *corev1.Pod, gone bool) {
	if gone || podutil.IsPodTerminal(pod) {
		// The scheduler counts its room as free, and the next event may be a pod that needs it.
		p.config.Admitter.Release(pod.UID)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if w, ok := p.workers[pod.UID]; ok {
		w.deliver(pod, gone)
		return
	}
	w := newWorker(&p.config, &p.tasks, pod, gone)
	for _, other := range p.workers {
		if other.name == w.name {
			w.predecessors = append(w.predecessors, other.released)
		}
	}
	p.workers[pod.UID] = w
	p.tasks.Go(func() {
		w.run(ctx)
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.workers, pod.UID)
	})
}

// Wake has a pod's worker read the runtime again.
func (p *Pool) Wake(uid types.UID) {
	if w := p.worker(uid); w != nil {
		w.wake()
	}
}

// RetryVolumes ends a pod's back-off, because something that its volumes waited for has appeared.
func (p *Pool) RetryVolumes(uid types.UID) {
	p.post(uid, func(w *worker) { w.retryNow(plan.WholePod) })
}

// RetryPull ends a container's back-off, if ref is the image that it could not have.
func (p *Pool) RetryPull(uid types.UID, container, ref string) {
	p.post(uid, func(w *worker) {
		if failure := w.snapshot.StepFailures[container]; cmp.Or(failure.VolumeImage, failure.Image) == ref {
			w.retryNow(container)
		}
	})
}

// Evict fails a pod, unless it is ending already.
func (p *Pool) Evict(ctx context.Context, uid types.UID, message string) {
	p.post(uid, func(w *worker) {
		if !w.snapshot.Ending() {
			w.fail(ctx, &plan.Failure{Reason: plan.ReasonEvicted, Message: message})
		}
	})
}

// Kill evicts a pod with no grace period, even one that is stopping. The channel is closed once
// the pod has given up its sandbox and volumes.
func (p *Pool) Kill(ctx context.Context, uid types.UID, message string) (released <-chan struct{}) {
	w := p.worker(uid)
	if w == nil {
		gone := make(chan struct{})
		close(gone)
		return gone
	}
	w.post(func() {
		// This comes first, because the checkpoint may wait for a disk that the pod keeps busy.
		sandbox, _ := p.config.Runtime.Sandbox(uid)
		for _, run := range sandbox.Containers {
			// If it fails, the plan's own stop follows, and reports.
			p.tasks.Go(func() { _ = p.config.Runtime.StopContainer(ctx, run.ID, 0) })
		}
		// One that has finished by itself keeps its result, or a Job would do its work again.
		s := &w.snapshot
		s.Sandbox = sandbox
		deleted := s.Gone || s.Pod.DeletionTimestamp != nil
		if s.Checkpoint.Failure == nil && (deleted || !s.Ending()) {
			s.Checkpoint.Disrupted = true
			w.fail(ctx, &plan.Failure{Reason: plan.ReasonEvicted, Message: message})
		}
	})
	return w.released
}

// Wait returns once nothing uses the runtime or the volumes. End the context given to Update first.
func (p *Pool) Wait() { p.tasks.Wait() }

func (p *Pool) post(uid types.UID, change func(*worker)) {
	if w := p.worker(uid); w != nil {
		w.post(func() { change(w) })
	}
}

func (p *Pool) worker(uid types.UID) *worker {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.workers[uid]
}
