package node

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// allocate keeps the pod's share of the node in step with its spec, as far as there is room.
func (w *worker) allocate(ctx context.Context) {
	s := &w.snapshot
	switch {
	case s.Released:
		w.ledger.remove(w.uid)
		return
	case s.Memo.Allocation == nil:
		return
	case s.Memo.Allocation.Matches(w.asked):
		if s.ResizePending != nil {
			s.ResizePending = nil
			w.withdrawResize()
		}
		return
	case s.Applying() || s.Ending():
		return
	}
	refusal := w.askForResize()
	if refusal == nil {
		s.ResizePending = nil
		s.Grant(w.asked)
		w.saveMemo(ctx)
		w.event(s.Pod, nil, corev1.EventTypeNormal, events.ResizeStarted, fmt.Sprintf("Pod resize started: generation %d", s.Pod.Generation))
		return
	}
	if s.ResizePending == nil || s.ResizePending.Reason != refusal.Reason {
		reason := events.ResizeDeferred
		if refusal.Reason == corev1.PodReasonInfeasible {
			reason = events.ResizeInfeasible
		}
		w.event(s.Pod, nil, corev1.EventTypeWarning, reason, "Pod resize "+refusal.Reason+": "+refusal.Message)
	}
	s.ResizePending = (*plan.Failure)(refusal)
}

func (w *worker) askForResize() *podfit.Refusal {
	if refused := podfit.Amounts(w.asked, w.runtime.Abilities()); len(refused) > 0 {
		w.withdrawResize()
		return &podfit.Refusal{Reason: corev1.PodReasonInfeasible, Message: refused.ToAggregate().Error()}
	}
	return w.ledger.resize(resizeRequest{pod: w.asked, node: w.registration.node(), wake: w.wake.signal})
}

// withdrawResize asks for what the pod already has, which ends its wait and gives back any
// room that was set aside for it.
func (w *worker) withdrawResize() {
	w.ledger.resize(resizeRequest{pod: w.snapshot.Pod, node: w.registration.node(), wake: w.wake.signal})
}

func (w *worker) resizeStep(ctx context.Context) step {
	s := &w.snapshot
	pod := s.Pod
	return step{
		work: func(ctx context.Context) error {
			if err := w.runtime.Resize(ctx, pod); err != nil {
				return stepError{events.ResizeError, err}
			}
			return nil
		},
		done: func() {
			s.Memo.ResizingFrom = nil
			w.saveMemo(ctx)
			w.event(pod, nil, corev1.EventTypeNormal, events.ResizeCompleted, fmt.Sprintf("Pod resize completed: generation %d", s.Memo.Allocation.Generation))
		},
	}
}
