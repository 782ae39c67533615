package worker

import (
	"context"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/poddir"
	"github.com/podstead/podstead/internal/node/podstatus"
	"github.com/podstead/podstead/internal/node/starter"
)

// worker runs one pod. Its goroutine owns the snapshot and never waits on anything
// slow: steps, probes and status writes run beside it, and post their results.
type worker struct {
	config *Config
	tasks  *sync.WaitGroup
	uid    types.UID
	name   types.NamespacedName
	dir    poddir.Dir
	// released is closed once the pod runs nothing. predecessors are the same for earlier
	// pods of this name.
	released     <-chan struct{}
	markReleased func()
	predecessors []<-chan struct{}

	woken   chan struct{}
	inboxMu sync.Mutex
	inbox   []func()

	// desired is the pod as the API server has it. The snapshot's has the allocated resources.
	desired  *corev1.Pod
	snapshot plan.Snapshot
	// cancels interrupt the steps in snapshot.Steps.
	cancels map[string]context.CancelFunc
	probes  map[probeKey]context.CancelFunc
	// inputs and backOffs, which holds those that events have told of, are by container name.
	inputs   map[string]*starter.Inputs
	backOffs map[string]string
	removed  bool

	retryingCheckpoint bool
}

func newWorker(config *Config, tasks *sync.WaitGroup, pod *corev1.Pod, gone bool) *worker {
	released := make(chan struct{})
	return &worker{
		config:       config,
		tasks:        tasks,
		uid:          pod.UID,
		name:         types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name},
		dir:          poddir.Of(config.PodsDir, pod.UID),
		released:     released,
		markReleased: sync.OnceFunc(func() { close(released) }),
		woken:        make(chan struct{}, 1),
		desired:      pod,
		snapshot:     plan.Snapshot{Pod: pod, Gone: gone, Steps: map[string]plan.Action{}, StepFailures: map[string]plan.StepFailure{}},
		cancels:      map[string]context.CancelFunc{},
		inputs:       map[string]*starter.Inputs{},
		probes:       map[probeKey]context.CancelFunc{},
	}
}

// wake has the worker's goroutine decide again. It never blocks.
func (w *worker) wake() {
	select {
	case w.woken <- struct{}{}:
	default:
	}
}

// post has the worker's goroutine run change, and then decide again. It never blocks.
func (w *worker) post(change func()) {
	w.inboxMu.Lock()
	w.inbox = append(w.inbox, change)
	w.inboxMu.Unlock()
	w.wake()
}

func (w *worker) deliver(pod *corev1.Pod, gone bool) {
	w.post(func() {
		s := &w.snapshot
		if pod.Generation != s.Pod.Generation || !maps.Equal(pod.Labels, s.Pod.Labels) || !maps.Equal(pod.Annotations, s.Pod.Annotations) {
			s.Stale = true
		}
		w.desired, s.Pod, s.Gone = pod, s.Checkpoint.Allocation.Apply(pod), gone
	})
}

// run returns when the pod has been removed or ctx ends.
func (w *worker) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(klog.NewContext(ctx, klog.FromContext(ctx).WithValues("pod", w.name.String())))
	defer cancel()
	w.adopt(ctx)
	reporter := w.config.NewReporter()
	w.tasks.Go(func() { reporter.Run(ctx) })

	s := &w.snapshot
	for ctx.Err() == nil {
		w.observe(ctx)
		if w.removed {
			return
		}
		w.allocate(ctx)
		now := time.Now()
		next := plan.Decide(s, now)
		for _, action := range next.Actions {
			w.act(ctx, action)
		}
		w.runProbes(ctx, next.Probes)
		if !s.Gone {
			status := plan.Status(s, w.config.Host, now)
			w.announceBackOffs(status)
			reporter.Submit(podstatus.Report{Pod: s.Pod, Status: status, Released: s.Released, BetweenImages: next.BetweenImages, Starting: s.Starting()})
		}

		var alarm <-chan time.Time
		if !next.WakeAt.IsZero() {
			alarm = time.After(time.Until(next.WakeAt))
		}
		select {
		case <-ctx.Done():
		case <-w.woken:
		case <-alarm:
		}
	}
}

// adopt picks up where an earlier agent left off, or admits a pod that is new.
func (w *worker) adopt(ctx context.Context) {
	s := &w.snapshot
	sandbox, known := w.config.Runtime.Sandbox(w.uid)
	s.Checkpoint = ReadCheckpoint(ctx, sandbox)
	s.Progress = plan.Adopt(s.Pod, sandbox)
	s.AcceptedAt = time.Now()
	if s.Pod.Status.StartTime != nil {
		s.AcceptedAt = s.Pod.Status.StartTime.Time
	}
	if s.Gone || podutil.IsPodTerminal(s.Pod) {
		return
	}
	if !known {
		s.Checkpoint.GraceSeconds = s.Pod.Spec.TerminationGracePeriodSeconds
		if refusal := w.config.Admitter.Admit(ctx, s.Pod); refusal != nil {
			w.fail(ctx, refusal)
			return
		}
	}
	if s.Checkpoint.Allocation == nil {
		s.Checkpoint.Allocation = plan.AllocationOf(s.Pod)
		w.saveCheckpoint(ctx)
	}
	s.Pod = s.Checkpoint.Allocation.Apply(s.Pod)
}

// observe brings the snapshot up to date. The runtime is read last, so that the effect
// of every step that has reported is seen.
func (w *worker) observe(ctx context.Context) {
	w.inboxMu.Lock()
	changes := w.inbox
	w.inbox = nil
	w.inboxMu.Unlock()
	for _, change := range changes {
		change()
	}

	s := &w.snapshot
	s.Sandbox, _ = w.config.Runtime.Sandbox(w.uid)
	progress := make(map[string]plan.Progress, len(s.Sandbox.Containers))
	for _, c := range s.Sandbox.Containers {
		p := s.Progress[c.ID]
		if !c.Running() && p.Message == nil {
			p.Message = new(w.dir.TerminationMessage(ctx, s.Pod, c))
		}
		progress[c.ID] = p
	}
	s.Progress = progress
}

func (w *worker) act(ctx context.Context, action plan.Action) {
	s := &w.snapshot
	switch action.Verb {
	case plan.Cancel:
		w.cancels[action.Name()]()
		return
	case plan.Fail:
		w.fail(ctx, action.Failure)
	case plan.MarkForStop:
		w.markForStop(ctx, action)
	case plan.Reinitialize:
		s.Checkpoint.Epoch++
		s.Checkpoint.RerunBefore = s.Checkpoint.Epoch
		w.saveCheckpoint(ctx)
	default:
		w.begin(ctx, action)
		return
	}
	w.wake()
}

func (w *worker) fail(ctx context.Context, failure *plan.Failure) {
	w.snapshot.Checkpoint.Failure = failure
	w.saveCheckpoint(ctx)
	w.config.Events.Record(w.snapshot.Pod, nil, corev1.EventTypeWarning, failure.Reason, failure.Message)
}

func (w *worker) markForStop(ctx context.Context, action plan.Action) {
	s := &w.snapshot
	w.progress(action.Run.ID, func(p *plan.Progress) { p.StopBy = action.Deadline })
	if action.Replace {
		if s.Checkpoint.Replace == nil {
			s.Checkpoint.Replace = map[string]string{}
		}
		s.Checkpoint.Replace[action.Name()] = action.Run.ID
		w.saveCheckpoint(ctx)
	}
	if action.Why != "" && !s.Gone {
		w.config.Events.Record(s.Pod, action.Container, corev1.EventTypeNormal, events.KillingContainer, action.Why)
	}
}

func (w *worker) progress(id string, change func(*plan.Progress)) {
	p := w.snapshot.Progress[id]
	change(&p)
	w.snapshot.Progress[id] = p
}

// retryNow ends the wait after a failed step, and keeps its reason on show.
func (w *worker) retryNow(name string) {
	if failure, ok := w.snapshot.StepFailures[name]; ok {
		failure.At = time.Time{}
		w.snapshot.StepFailures[name] = failure
	}
}
