package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/plan"
)

// step is the slow part of an action. work runs in a goroutine of its own and must not
// touch the worker's snapshot; done, if set, runs in the worker's once work succeeds.
type step struct {
	work func(context.Context) error
	done func()
}

// stepError is a failure whose reason a user should see in the status.
type stepError struct {
	reason string
	error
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
				delete(s.Setbacks, name)
				if step.done != nil {
					step.done()
				}
			case !interrupted:
				w.setBack(ctx, action, err)
			}
		})
	})
}

func (w *worker) setBack(ctx context.Context, action plan.Action, err error) {
	s, name := &w.snapshot, action.Name()
	failure := stepError{reason: events.FailedToKillPod}
	errors.As(err, &failure)
	previous := s.Setbacks[name]
	s.Setbacks[name] = previous.After(action, failure.reason, err.Error(), time.Now())
	if previous.Message != err.Error() {
		klog.FromContext(ctx).Error(err, "A step failed and will be tried again", "step", action.Verb, "container", name)
	}
	switch {
	case s.Gone:
	case action.Verb == plan.Start:
		w.event(s.Pod, action.Container, corev1.EventTypeWarning, events.FailedToStartContainer, "Error: "+err.Error())
	default:
		w.event(s.Pod, action.Container, corev1.EventTypeWarning, failure.reason, err.Error())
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
		return step{work: func(ctx context.Context) error { return w.runtime.StopContainer(ctx, action.Run.ID, action.Grace) }}
	case plan.Release:
		return step{work: w.release, done: func() { s.Released = true }}
	case plan.Remove:
		return step{work: w.remove, done: func() { w.removed = true }}
	}
	panic(fmt.Sprintf("%s is not a step", action.Verb))
}

func (w *worker) release(ctx context.Context) error {
	if err := w.runtime.StopSandbox(ctx, w.uid); err != nil {
		return fmt.Errorf("stopping the sandbox: %w", err)
	}
	// A namesake that still found this pod's hold on a claim would not apply its fsGroup.
	defer w.markReleased()
	if err := w.volumes.TearDown(w.uid); err != nil {
		return fmt.Errorf("releasing volumes: %w", err)
	}
	return nil
}

func (w *worker) remove(ctx context.Context) error {
	if err := w.runtime.RemoveSandbox(ctx, w.uid); err != nil {
		return fmt.Errorf("removing the sandbox: %w", err)
	}
	return os.RemoveAll(w.files.dir)
}
