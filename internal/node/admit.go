package node

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/volume"
)

// admit is the one place where the node refuses a pod. It runs before anything is
// spent on the pod, and never for one that already has a sandbox.
func (a *agent) admit(ctx context.Context, pod *corev1.Pod) *plan.Failure {
	if errs := volume.Unsupported(pod); len(errs) > 0 {
		return &plan.Failure{Reason: "UnsupportedPodSpec", Message: errs.ToAggregate().Error()}
	}
	if a.ledger.add(pod, a.registration.node()) == nil {
		return nil
	}
	// A refusal is for good, and the scheduler may have seen newer labels, taints or resources.
	for delay := firstRetry; ctx.Err() == nil; delay = min(2*delay, maxRetry) {
		node, err := a.registration.read(ctx)
		if err != nil {
			klog.FromContext(ctx).Error(err, "Could not read the node; trying again")
			sleep(ctx, delay)
			continue
		}
		if refusal := a.ledger.add(pod, node); refusal != nil {
			return &plan.Failure{Reason: refusal.Reason, Message: "Pod was rejected: " + refusal.Message}
		}
		break
	}
	return nil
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
