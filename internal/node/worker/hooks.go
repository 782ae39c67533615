package worker

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
)

func (w *worker) postStartStep(action plan.Action) step {
	return w.hookStep(action, action.Container.Lifecycle.PostStart, events.FailedPostStartHook, func(run *plan.Progress, failed bool) {
		if run.PostStarted = !failed; failed {
			run.KillReason = &plan.KillReason{Message: "failed its postStart hook"}
		}
	})
}

func (w *worker) preStopStep(action plan.Action) step {
	return w.hookStep(action, action.Container.Lifecycle.PreStop, events.FailedPreStopHook, func(run *plan.Progress, _ bool) {
		run.PreStopped = true
	})
}

// hookStep runs a hook once: its failure is an outcome, not a step to try again.
func (w *worker) hookStep(action plan.Action, handler *corev1.LifecycleHandler, reason string, outcome func(run *plan.Progress, failed bool)) step {
	pod, target := w.snapshot.Pod, w.target(action.Container, action.Run.ID)
	var err error
	return step{
		work: func(ctx context.Context) error {
			err = target.Hook(ctx, handler)
			return ctx.Err()
		},
		done: func() {
			if err != nil {
				w.config.Events.Record(pod, action.Container, corev1.EventTypeWarning, reason, string(action.Verb)+"Hook failed: "+err.Error())
			}
			w.progress(action.Run.ID, func(run *plan.Progress) { outcome(run, err != nil) })
		},
	}
}
