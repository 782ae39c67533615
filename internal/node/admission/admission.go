// Package admission decides which pods and resizes the node accepts.
package admission

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	typednodev1 "k8s.io/client-go/kubernetes/typed/node/v1"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/retry"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// Node is where the Admitter learns the Node's labels, taints and resources.
type Node interface {
	// Cached may be some seconds out of date.
	Cached() *corev1.Node
	Read(ctx context.Context) (*corev1.Node, error)
}

// Pressure is where the Admitter learns what the node is short of, as from eviction.Manager.
type Pressure interface {
	Conditions() []corev1.NodeCondition
	// Refresh tells it that a pod may be about to start.
	Refresh()
}

// Admitter admits pods and resizes, and remembers what each pod holds. It must not be copied.
type Admitter struct {
	Node           Node
	Pressure       Pressure
	RuntimeClasses typednodev1.RuntimeClassInterface
	// Handler is the runtime's name in a RuntimeClass, and Features what it can do.
	Handler  string
	Features podfit.Runtime

	allocations allocations
}

// Admit is the one place where the node refuses a pod. It runs before anything is
// spent on the pod, and never for one that already has a sandbox. A refusal is for good,
// so it waits out a failure to ask the API server. Once ctx has ended, nil means nothing.
func (a *Admitter) Admit(ctx context.Context, pod *corev1.Pod) *plan.Failure {
	var failure *plan.Failure
	retry.UntilSuccess(ctx, "Could not decide whether to admit the pod; trying again", func(ctx context.Context) (err error) {
		failure, err = a.tryAdmit(ctx, pod)
		return err
	})
	return failure
}

func (a *Admitter) tryAdmit(ctx context.Context, pod *corev1.Pod) (*plan.Failure, error) {
	ctx, cancel := context.WithTimeout(ctx, retry.RequestTimeout)
	defer cancel()
	features := a.Features
	if name := pod.Spec.RuntimeClassName; name != nil {
		switch class, err := a.RuntimeClasses.Get(ctx, *name, metav1.GetOptions{}); {
		case err != nil && !apierrors.IsNotFound(err):
			return nil, err
		case err == nil && class.Handler == a.Handler:
			features.Classes = []string{*name}
		}
	}
	if refused := podfit.Unsupported(pod, features); len(refused) > 0 {
		return &plan.Failure{Reason: podfit.Reason(refused), Message: refused.ToAggregate().Error()}, nil
	}
	if refusal := underPressure(pod, a.Pressure.Conditions()); refusal != nil {
		return refusal, nil
	}
	a.Pressure.Refresh()
	if a.allocations.add(pod, a.Node.Cached()) == nil {
		return nil, nil
	}
	// The scheduler may have seen newer labels, taints or resources.
	node, err := a.Node.Read(ctx)
	if err != nil {
		return nil, err
	}
	if refusal := a.allocations.add(pod, node); refusal != nil {
		return &plan.Failure{Reason: refusal.Reason, Message: "Pod was rejected: " + refusal.Message}, nil
	}
	return nil, nil
}

// Restore records a pod that an earlier agent admitted, whether or not it still fits.
func (a *Admitter) Restore(pod *corev1.Pod) { a.allocations.restore(pod) }

// Resize allocates the resources in pod's spec, or says why not. If it defers the resize, it
// calls wake once the room has been set aside. wake must not block.
func (a *Admitter) Resize(pod *corev1.Pod, wake func()) *podfit.Refusal {
	// Its ceiling must not stay below its new request.
	a.Pressure.Refresh()
	return a.allocations.resize(resizeRequest{pod: pod, node: a.Node.Cached(), wake: wake})
}

// CheckAmounts refuses, as infeasible, resources that the runtime cannot apply.
func (a *Admitter) CheckAmounts(pod *corev1.Pod) *podfit.Refusal {
	if refused := podfit.Amounts(pod, a.Features); len(refused) > 0 {
		return &podfit.Refusal{Reason: corev1.PodReasonInfeasible, Message: refused.ToAggregate().Error()}
	}
	return nil
}

// Release frees what a pod holds, if anything.
func (a *Admitter) Release(uid types.UID) { a.allocations.remove(uid) }
