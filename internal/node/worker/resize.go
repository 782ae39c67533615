package worker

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
		w.config.Admitter.Release(w.uid)
		return
	case s.Checkpoint.Allocation == nil:
		return
	case s.Checkpoint.Allocation.Matches(w.desired):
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
		s.Grant(w.desired)
		w.saveCheckpoint(ctx)
		w.config.Events.Record(s.Pod, nil, corev1.EventTypeNormal, events.ResizeStarted, fmt.Sprintf("Pod resize started: generation %d", s.Pod.Generation))
		return
	}
	if s.ResizePending == nil || s.ResizePending.Reason != refusal.Reason {
		reason := events.ResizeDeferred
		if refusal.Reason == corev1.PodReasonInfeasible {
			reason = events.ResizeInfeasible
		}
		w.config.Events.Record(s.Pod, nil, corev1.EventTypeWarning, reason, "Pod resize "+refusal.Reason+": "+refusal.Message)
	}
	s.ResizePending = (*plan.Failure)(refusal)
}

func (w *worker) askForResize() *podfit.Refusal {
	if refusal := w.config.Admitter.CheckAmounts(w.desired); refusal != nil {
		w.withdrawResize()
		return refusal
	}
	return w.config.Admitter.Resize(w.desired, w.wake)
}

// withdrawResize asks for what the pod already has, which ends its wait and gives back any
// room that was set aside for it.
func (w *worker) withdrawResize() {
	w.config.Admitter.Resize(w.snapshot.Pod, w.wake)
}

func (w *worker) resizeStep(ctx context.Context) step {
	s := &w.snapshot
	pod := s.Pod
	return step{
		work: func(ctx context.Context) error {
			if err := w.config.Runtime.Resize(ctx, pod); err != nil {
				return plan.WithReason(events.ResizeError, err)
			}
			return nil
		},
		done: func() {
			s.Checkpoint.ResizingFrom = nil
			w.saveCheckpoint(ctx)
			w.config.Events.Record(pod, nil, corev1.EventTypeNormal, events.ResizeCompleted, fmt.Sprintf("Pod resize completed: generation %d", s.Checkpoint.Allocation.Generation))
		},
	}
}
