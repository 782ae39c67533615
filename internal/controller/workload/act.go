package workload

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/controller/metrics"
	"github.com/podstead/podstead/internal/controller/pace"
	"github.com/podstead/podstead/internal/rollout"
)

const (
	// maxRefusals ends a pass early: what refuses one instance usually refuses thousands.
	maxRefusals = 32
)

// outcome is how a plan went.
type outcome struct {
	setbacks []rollout.Setback
	// raced is set if something changed between observing and acting.
	raced bool
	err   error
}

func (o *outcome) note(err error) {
	var setback *setbackError
	switch {
	case err == nil:
	case errors.As(err, &setback):
		o.setbacks = append(o.setbacks, setback.Setback)
	case lostRace(err):
		o.raced = true
	default:
		o.err = cmp.Or(o.err, err)
		o.setbacks = append(o.setbacks, rollout.Setback{Note: rollout.Note{Reason: v1alpha1.ReasonRetrying, Message: err.Error()}})
	}
}

func (o *outcome) recheck(planned time.Duration) time.Duration {
	wait := cmp.Or(planned, pace.MaxWait)
	switch {
	case o.raced:
		return min(wait, raceRetry)
	case len(o.setbacks) > 0:
		return min(wait, setbackRetry)
	default:
		return min(planned, pace.MaxWait)
	}
}

type setbackError struct{ rollout.Setback }

func (e *setbackError) Error() string { return e.Message }

func (r *Reconciler) act(ctx context.Context, workload *v1alpha1.Workload, plan *rollout.Plan) outcome {
	var result outcome
	if err := r.run(ctx, workload, rollout.Task{Steps: plan.Prelude}); err != nil {
		result.note(err)
		return result
	}
	errs, done := make([]error, len(plan.Tasks)), make([]bool, len(plan.Tasks))
	var refusals atomic.Int32
	r.together(ctx, len(plan.Tasks), func(i int) {
		task := plan.Tasks[i]
		if refusals.Load() >= maxRefusals && task.Steps[0].Verb == rollout.Create {
			return
		}
		errs[i] = r.run(ctx, workload, task)
		if done[i] = errs[i] == nil; !done[i] && !lostRace(errs[i]) && ctx.Err() == nil {
			refusals.Add(1)
			if task.Undo != nil {
				// If this fails too, the next pass runs into the same error and tries again.
				_ = r.run(ctx, workload, *task.Undo)
				r.record(ctx, workload, task.Steps[0].Object, corev1.EventTypeWarning, rollout.Note{Reason: "DrainCalledOff", Message: errs[i].Error()})
			}
		}
	})
	r.recordStarts(ctx, workload, plan.Tasks, done)
	for _, err := range errs {
		result.note(err)
	}
	return result
}

func (r *Reconciler) run(ctx context.Context, workload *v1alpha1.Workload, task rollout.Task) error {
	var last client.Object
	for _, step := range task.Steps {
		written, err := r.write(ctx, step)
		logStep(ctx, step, err)
		if !step.Rehearsal {
			r.written.add(workload, step.Verb, written, err, r.clock.Now())
		}
		if instead := alternative(step, err); instead != nil && ctx.Err() == nil {
			if step.Warning != nil {
				r.record(ctx, workload, step.Object, corev1.EventTypeWarning, rollout.Note{Reason: step.Warning.Reason, Message: fmt.Sprint(step.Warning.Message, ": ", err)})
			}
			return r.run(ctx, workload, rollout.Task{Steps: []rollout.Step{*instead}})
		}
		if step.Rehearsal && (err == nil || expectedInRehearsal(step, err)) {
			continue
		}
		if err != nil {
			return r.explain(ctx, workload, step, err)
		}
		if last = step.Object; written != nil {
			last = written
		}
		if step.Event != nil {
			r.record(ctx, workload, last, corev1.EventTypeNormal, *step.Event)
		}
		for _, rotation := range step.Rotations {
			r.tally.Rotated(metrics.Of(workload), rotation)
		}
	}
	if task.Event != nil {
		r.record(ctx, workload, last, corev1.EventTypeNormal, *task.Event)
	}
	return nil
}

// alternative is the step that the plan has for this error, or nil.
func alternative(step rollout.Step, err error) *rollout.Step {
	switch {
	case errors.Is(err, errCommandFailed):
		return step.IfFailed
	case errors.Is(err, errCannotRun), refused(step, err):
		return step.IfRefused
	}
	return nil
}

// refused also covers a cluster that lacks the resize subresource.
func refused(step rollout.Step, err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		step.Verb == rollout.Resize && apierrors.IsNotFound(err)
}

// expectedInRehearsal: the old pod still holds its name and its quota, and a disruption budget
// is asked separately, by those who know whether it applies.
func expectedInRehearsal(step rollout.Step, err error) bool {
	if _, isPod := step.Object.(*corev1.Pod); !isPod || step.Verb != rollout.Create {
		return apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause)
	}
	return apierrors.IsAlreadyExists(err) || step.WithinQuota && apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota")
}

// explain turns an error into a setback for the status, if it is one that a user should see.
func (r *Reconciler) explain(ctx context.Context, workload *v1alpha1.Workload, step rollout.Step, err error) error {
	subject := subjectOf(step)
	setback := func(reason string, final bool, message string) error {
		return &setbackError{rollout.Setback{Note: rollout.Note{Reason: reason, Message: message}, Final: final}}
	}
	switch {
	case apierrors.IsAlreadyExists(err):
		existing := reflect.New(reflect.TypeOf(step.Object).Elem()).Interface().(client.Object)
		if err := r.live.Get(ctx, client.ObjectKeyFromObject(step.Object), existing); err != nil {
			return fmt.Errorf("reading %s: %w", subject, err)
		}
		ownership := rollout.OwnershipOf(workload, existing)
		if ownership == rollout.Inherited || existing.GetDeletionTimestamp() != nil {
			return setback(v1alpha1.ReasonStarting, false, "waiting for the old "+subject+" to go")
		}
		if ownership == rollout.Foreign || !sameInstance(existing, step.Object) {
			return setback(v1alpha1.ReasonNameConflict, true, subject+" exists and belongs to something else; remove it, or choose another name")
		}
	case step.Verb == rollout.Evict && apierrors.IsTooManyRequests(err):
		r.tally.Blocked(metrics.Of(workload), step.Object.GetName())
		return setback(v1alpha1.ReasonWaitingForBudget, false, fmt.Sprintf("cannot evict %s yet: %v", subject, err))
	case refused(step, err):
		// A new namespace has no service account for a moment.
		final := !strings.Contains(err.Error(), "error looking up service account")
		return setback(v1alpha1.ReasonRefused, final, fmt.Sprintf("the cluster refused to %s %s: %v", step.Verb, subject, err))
	}
	return fmt.Errorf("trying to %s %s: %w", step.Verb, subject, err)
}

func sameInstance(a, b client.Object) bool {
	for _, label := range []string{v1alpha1.LabelInstance, v1alpha1.LabelOrdinal} {
		if a.GetLabels()[label] != b.GetLabels()[label] {
			return false
		}
	}
	return true
}
