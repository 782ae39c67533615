package node

import (
	"context"
	"encoding/json"
	"maps"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

// worker runs one pod. Its goroutine owns the snapshot and never waits on anything
// slow: steps, probes and status writes run beside it, and post their results.
type worker struct {
	*agent
	uid   types.UID
	name  types.NamespacedName
	files podFiles
	// released is closed once the pod runs nothing. namesakes are the same for earlier
	// pods of this name.
	released     <-chan struct{}
	markReleased func()
	namesakes    []<-chan struct{}

	wake    signal
	inboxMu sync.Mutex
	inbox   []func()

	// asked is the pod as the API server has it. The snapshot's has the allocated resources.
	asked    *corev1.Pod
	snapshot plan.Snapshot
	// cancels interrupt the steps in snapshot.Steps.
	cancels map[string]context.CancelFunc
	probes  map[probeKey]context.CancelFunc
	// inputs and backOffs, which holds those that events have told of, are by container name.
	inputs   map[string]*inputs
	backOffs map[string]string
	removed  bool
}

func newWorker(a *agent, pod *corev1.Pod, gone bool) *worker {
	released := make(chan struct{})
	return &worker{
		agent:        a,
		uid:          pod.UID,
		name:         types.NamespacedName{Namespace: pod.Namespace, Name: pod.Name},
		files:        filesOf(a.config.Dir, pod.UID),
		released:     released,
		markReleased: sync.OnceFunc(func() { close(released) }),
		wake:         newSignal(),
		asked:        pod,
		snapshot:     plan.Snapshot{Pod: pod, Gone: gone, Steps: map[string]plan.Action{}, Setbacks: map[string]plan.Setback{}},
		cancels:      map[string]context.CancelFunc{},
		inputs:       map[string]*inputs{},
		probes:       map[probeKey]context.CancelFunc{},
	}
}

// post has the worker's goroutine run change, and then decide again. It never blocks.
func (w *worker) post(change func()) {
	w.inboxMu.Lock()
	w.inbox = append(w.inbox, change)
	w.inboxMu.Unlock()
	w.wake.signal()
}

func (w *worker) deliver(pod *corev1.Pod, gone bool) {
	w.post(func() {
		s := &w.snapshot
		if pod.Generation != s.Pod.Generation || !maps.Equal(pod.Labels, s.Pod.Labels) || !maps.Equal(pod.Annotations, s.Pod.Annotations) {
			s.Stale = true
		}
		w.asked, s.Pod, s.Gone = pod, s.Memo.Allocation.Apply(pod), gone
	})
}

// run returns when the pod has been removed or ctx ends.
func (w *worker) run(ctx context.Context) {
	ctx, cancel := context.WithCancel(klog.NewContext(ctx, klog.FromContext(ctx).WithValues("pod", w.name.String())))
	defer cancel()
	w.adopt(ctx)
	reporter := newReporter(w.client)
	w.tasks.Go(func() { reporter.run(ctx) })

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
			status := plan.Status(s, w.host, now)
			w.announceBackOffs(status)
			reporter.submit(report{pod: s.Pod, status: status, released: s.Released})
		}

		var alarm <-chan time.Time
		if !next.WakeAt.IsZero() {
			alarm = time.After(time.Until(next.WakeAt))
		}
		select {
		case <-ctx.Done():
		case <-w.wake:
		case <-alarm:
		}
	}
}

// adopt picks up where an earlier agent left off, or admits a pod that is new.
func (w *worker) adopt(ctx context.Context) {
	s := &w.snapshot
	sandbox, known := w.runtime.Sandbox(w.uid)
	s.Memo = readMemo(ctx, sandbox)
	s.Progress = plan.Adopt(s.Pod, sandbox)
	s.AcceptedAt = time.Now()
	if s.Pod.Status.StartTime != nil {
		s.AcceptedAt = s.Pod.Status.StartTime.Time
	}
	if s.Gone || podutil.IsPodTerminal(s.Pod) {
		return
	}
	if !known {
		s.Memo.GraceSeconds = s.Pod.Spec.TerminationGracePeriodSeconds
		if refusal := w.admit(ctx, s.Pod); refusal != nil {
			w.fail(ctx, refusal)
			return
		}
	}
	if s.Memo.Allocation == nil {
		s.Memo.Allocation = plan.AllocationOf(s.Pod)
		w.saveMemo(ctx)
	}
	s.Pod = s.Memo.Allocation.Apply(s.Pod)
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
	s.Sandbox, _ = w.runtime.Sandbox(w.uid)
	progress := make(map[string]plan.Progress, len(s.Sandbox.Containers))
	for _, c := range s.Sandbox.Containers {
		p := s.Progress[c.ID]
		if !c.Running() && p.Message == nil {
			p.Message = new(w.files.terminationMessage(ctx, s.Pod, c))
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
	case plan.Condemn:
		w.condemn(ctx, action)
	case plan.Reinitialize:
		s.Memo.Epoch++
		s.Memo.RerunBefore = s.Memo.Epoch
		w.saveMemo(ctx)
	default:
		w.begin(ctx, action)
		return
	}
	w.wake.signal()
}

func (w *worker) fail(ctx context.Context, failure *plan.Failure) {
	w.snapshot.Memo.Failure = failure
	w.saveMemo(ctx)
	w.recorder.Event(w.snapshot.Pod, corev1.EventTypeWarning, failure.Reason, failure.Message)
}

func (w *worker) condemn(ctx context.Context, action plan.Action) {
	s := &w.snapshot
	w.progress(action.Run.ID, func(p *plan.Progress) { p.StopBy = action.Deadline })
	if action.Replace {
		if s.Memo.Replace == nil {
			s.Memo.Replace = map[string]string{}
		}
		s.Memo.Replace[action.Name()] = action.Run.ID
		w.saveMemo(ctx)
	}
	if action.Why != "" && !s.Gone {
		w.event(s.Pod, action.Container, corev1.EventTypeNormal, events.KillingContainer, action.Why)
	}
}

func (w *worker) progress(id string, change func(*plan.Progress)) {
	p := w.snapshot.Progress[id]
	change(&p)
	w.snapshot.Progress[id] = p
}

// retryNow ends the wait after a failed step, and keeps its reason on show.
func (w *worker) retryNow(name string) {
	if setback, ok := w.snapshot.Setbacks[name]; ok {
		setback.At = time.Time{}
		w.snapshot.Setbacks[name] = setback
	}
}

const memoKey = "memo"

func readMemo(ctx context.Context, sandbox runtime.Sandbox) plan.Memo {
	var memo plan.Memo
	if text, ok := sandbox.Metadata[memoKey]; ok {
		if err := json.Unmarshal([]byte(text), &memo); err != nil {
			klog.FromContext(ctx).Error(err, "Could not read a sandbox's memo", "uid", sandbox.UID)
		}
	}
	return memo
}

func memoMetadata(memo plan.Memo) map[string]string {
	text, _ := json.Marshal(memo) // Numbers and strings always encode.
	return map[string]string{memoKey: string(text)}
}

// saveMemo does not hold the pod up if it fails: a full disk must not keep a container
// from being stopped.
func (w *worker) saveMemo(ctx context.Context) {
	if _, ok := w.runtime.Sandbox(w.uid); !ok {
		return
	}
	if err := w.runtime.SetSandboxMetadata(w.uid, memoMetadata(w.snapshot.Memo)); err != nil {
		klog.FromContext(ctx).Error(err, "Could not save the pod's memo")
	}
}
