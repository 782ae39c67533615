package worker

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/starter"
)

// step is the slow part of an action. work runs in a goroutine of its own and must not
// touch the worker's snapshot; done, if set, runs in the worker's once work succeeds.
type step struct {
	work func(context.Context) error
	done func()
}

func (w *worker) begin(ctx context.Context, action plan.Action) {
	s, name := &w.snapshot, action.Name()
	step := w.stepFor(ctx, action)
	ctx, cancel := context.WithCancel(ctx)
	s.Steps[name], w.cancels[name] = action, cancel
	w.tasks.Go(func() {
		defer cancel()
		err := step.work(ctx)
		interrupted := ctx.Err() != nil
		w.post(func() {
			delete(s.Steps, name)
			delete(w.cancels, name)
			switch {
			case err == nil:
				delete(s.StepFailures, name)
				if step.done != nil {
					step.done()
				}
			case !interrupted:
				w.recordFailure(ctx, action, err)
			}
		})
	})
}

func (w *worker) recordFailure(ctx context.Context, action plan.Action, err error) {
	s, name := &w.snapshot, action.Name()
	reason, explained := plan.ReasonOf(err)
	if !explained {
		reason = events.FailedToKillPod
	}
	previous := s.StepFailures[name]
	failure := previous.After(action, reason, err.Error(), time.Now())
	failure.VolumeImage = plan.VolumeImageOf(err)
	s.StepFailures[name] = failure
	if previous.Message != err.Error() {
		klog.FromContext(ctx).Error(err, "A step failed and will be tried again", "step", action.Verb, "container", name)
	}
	switch {
	case s.Gone:
	case action.Verb == plan.Start:
		w.config.Events.Record(s.Pod, action.Container, corev1.EventTypeWarning, events.FailedToStartContainer, "Error: "+err.Error())
	default:
		w.config.Events.Record(s.Pod, action.Container, corev1.EventTypeWarning, reason, err.Error())
	}
	if action.Verb == plan.Prepare {
		s.Stale = true
	}
}

func (w *worker) stepFor(ctx context.Context, action plan.Action) step {
	s := &w.snapshot
	switch action.Verb {
	case plan.Prepare:
		return w.prepareStep(ctx)
	case plan.Resize:
		return w.resizeStep(ctx)
	case plan.Start:
		return w.startStep(action)
	case plan.PostStart:
		return w.postStartStep(action)
	case plan.PreStop:
		return w.preStopStep(action)
	case plan.Stop:
		return step{work: func(ctx context.Context) error {
			return w.config.Runtime.StopContainer(ctx, action.Run.ID, action.Grace)
		}}
	case plan.Release:
		return step{work: w.release, done: func() { s.Released = true }}
	case plan.Remove:
		return step{work: w.remove, done: func() { w.removed = true }}
	}
	panic(fmt.Sprintf("%s is not a step", action.Verb))
}

func (w *worker) startStep(action plan.Action) step {
	s := &w.snapshot
	request := starter.Request{Pod: s.Pod, PodIP: s.PodIP(w.config.Host), Action: action, Runs: s.Sandbox.Containers, Last: w.inputs[action.Name()]}
	var used *starter.Inputs
	return step{
		work: func(ctx context.Context) (err error) {
			used, err = w.config.Starter.StartContainer(ctx, request)
			return err
		},
		done: func() { w.inputs[action.Name()] = used },
	}
}

func (w *worker) release(ctx context.Context) error {
	if err := w.config.Runtime.StopSandbox(ctx, w.uid); err != nil {
		return fmt.Errorf("stopping the sandbox: %w", err)
	}
	// A new pod of this name that still found this pod's hold on a claim would not apply its fsGroup.
	defer w.markReleased()
	if err := w.config.Volumes.TearDown(w.uid); err != nil {
		return fmt.Errorf("releasing volumes: %w", err)
	}
	return nil
}

func (w *worker) remove(ctx context.Context) error {
	if err := w.config.Runtime.RemoveSandbox(ctx, w.uid); err != nil {
		return fmt.Errorf("removing the sandbox: %w", err)
	}
	return w.dir.Remove()
}
