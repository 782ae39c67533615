package workload

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

type stepError struct{ plan.StepFailure }

func (e *stepError) Error() string { return e.Message }

// finalFailure is nil unless the error is one that will last until somebody changes something.
func finalFailure(err error) *plan.StepFailure {
	if failure, ok := errors.AsType[*stepError](err); ok && failure.Final {
		return &failure.StepFailure
	}
	return nil
}

func lostRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err) || apierrors.IsAlreadyExists(err) || errors.Is(err, errPlanExpired)
}

// refused also covers a cluster that lacks the resize subresource.
func refused(step plan.Step, err error) bool {
	return apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) ||
		step.Verb == plan.Resize && apierrors.IsNotFound(err)
}

// expectedInDryRun: the old pod still holds its name and its quota, and a disruption budget
// is asked separately, by those who know whether it applies.
func expectedInDryRun(step plan.Step, err error) bool {
	if _, isPod := step.Object.(*corev1.Pod); !isPod || step.Verb != plan.Create {
		return apierrors.HasStatusCause(err, policyv1.DisruptionBudgetCause)
	}
	return apierrors.IsAlreadyExists(err) || step.WithinQuota && apierrors.IsForbidden(err) && strings.Contains(err.Error(), "exceeded quota")
}

// explain turns an error into a failure for the status, if it is one that a user should see.
func (r *Reconciler) explain(ctx context.Context, workload *v1alpha1.Workload, step plan.Step, err error) error {
	subject := subjectOf(step)
	failure := func(reason string, final bool, message string) error {
		return &stepError{plan.StepFailure{Note: plan.Note{Reason: reason, Message: message}, Final: final}}
	}
	switch {
	case apierrors.IsAlreadyExists(err):
		existing := reflect.New(reflect.TypeOf(step.Object).Elem()).Interface().(client.Object)
		if err := r.live.Get(ctx, client.ObjectKeyFromObject(step.Object), existing); err != nil {
			return fmt.Errorf("reading %s: %w", subject, err)
		}
		ownership := observe.OwnershipOf(workload, existing)
		if ownership == observe.Inherited || existing.GetDeletionTimestamp() != nil {
			return failure(v1alpha1.ReasonStarting, false, "waiting for the old "+subject+" to go")
		}
		if ownership == observe.Foreign || !sameInstance(existing, step.Object) {
			return failure(v1alpha1.ReasonNameConflict, true, subject+" exists and belongs to something else; remove it, or choose another name")
		}
	case step.Verb == plan.Evict && apierrors.IsTooManyRequests(err):
		r.counters.Blocked(metrics.Of(workload), step.Object.GetName())
		return failure(v1alpha1.ReasonWaitingForBudget, false, fmt.Sprintf("cannot evict %s yet: %v", subject, err))
	case refused(step, err):
		// A new namespace has no service account for a moment.
		final := !strings.Contains(err.Error(), "error looking up service account")
		return failure(v1alpha1.ReasonRefused, final, fmt.Sprintf("the cluster refused to %s %s: %v", step.Verb, subject, err))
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
