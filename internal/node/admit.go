package node

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/shared/podfit"
)

// admit is the one place where the node refuses a pod. It runs before anything is
// spent on the pod, and never for one that already has a sandbox. A refusal is for good,
// so it waits out a failure to ask the API server. Once ctx has ended, nil means nothing.
func (a *agent) admit(ctx context.Context, pod *corev1.Pod) *plan.Failure {
	for delay := firstRetry; ctx.Err() == nil; delay = min(2*delay, maxRetry) {
		refusal, err := a.tryAdmit(ctx, pod)
		if err == nil {
			return refusal
		}
		klog.FromContext(ctx).Error(err, "Could not decide whether to admit the pod; trying again")
		sleep(ctx, delay)
	}
	return nil
}

func (a *agent) tryAdmit(ctx context.Context, pod *corev1.Pod) (*plan.Failure, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	abilities := a.runtime.Abilities()
	abilities.UnsafeSysctls = a.config.UnsafeSysctls
	if name := pod.Spec.RuntimeClassName; name != nil {
		switch class, err := a.client.NodeV1().RuntimeClasses().Get(ctx, *name, metav1.GetOptions{}); {
		case err != nil && !apierrors.IsNotFound(err):
			return nil, err
		case err == nil && class.Handler == a.host.Runtime:
			abilities.Classes = []string{*name}
		}
	}
	if refused := podfit.Unsupported(pod, abilities); len(refused) > 0 {
		return &plan.Failure{Reason: v1alpha1.ReasonUnsupportedPodSpec, Message: refused.ToAggregate().Error()}, nil
	}
	if a.ledger.add(pod, a.registration.node()) == nil {
		return nil, nil
	}
	// The scheduler may have seen newer labels, taints or resources.
	node, err := a.registration.read(ctx)
	if err != nil {
		return nil, err
	}
	if refusal := a.ledger.add(pod, node); refusal != nil {
		return &plan.Failure{Reason: refusal.Reason, Message: "Pod was rejected: " + refusal.Message}, nil
	}
	return nil, nil
}

// restoreLedger enters the pods that already have a sandbox, so that no newcomer gets
// their room.
func (a *agent) restoreLedger(ctx context.Context) {
	for _, object := range a.pods.GetStore().List() {
		pod := object.(*corev1.Pod)
		sandbox, known := a.runtime.Sandbox(pod.UID)
		if known && !podutil.IsPodTerminal(pod) {
			a.ledger.restore(readMemo(ctx, sandbox).Allocation.Apply(pod))
		}
	}
}
