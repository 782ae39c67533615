package objects

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Grow has a claim ask for the size of another. It waits for the claim to be bound, before which its size cannot change.
func Grow(found observe.Claim, wanted *corev1.PersistentVolumeClaim) (out plan.Output) {
	size := wanted.Spec.Resources.Requests[corev1.ResourceStorage]
	switch order, failure := size.Cmp(found.Spec.Resources.Requests[corev1.ResourceStorage]), resizeFailure(found); {
	case found.Status.Phase != corev1.ClaimBound:
	case order > 0:
		out.Add(request(found, size))
	case slices.ContainsFunc(found.Status.Conditions, needsNewPod):
		out.Report(plan.Degraded, v1alpha1.ReasonGrowthNeedsNewPod, "claim %s cannot grow from %s to %s while it is in use; to finish, run `kubectl -n %s delete pod %s`",
			found.Name, found.Status.Capacity.Storage(), found.Spec.Resources.Requests.Storage(), found.Namespace, found.Instance.Name)
	case failure == nil || size.Cmp(found.Status.Capacity[corev1.ResourceStorage]) <= 0:
		// Kubernetes lets a request be lowered, but only to more than the claim has.
	case order < 0:
		out.Add(request(found, size))
	default:
		out.Report(plan.Degraded, v1alpha1.ReasonRefused, "the storage has not grown claim %s from %s to %s: %s; make room, or put the size back",
			found.Name, found.Status.Capacity.Storage(), wanted.Spec.Resources.Requests.Storage(), failure.Message)
	}
	return out
}

// needsNewPod goes by the reason that Podstead's node gives. Under a kubelet, the same condition passes by itself.
func needsNewPod(c corev1.PersistentVolumeClaimCondition) bool {
	return c.Type == corev1.PersistentVolumeClaimFileSystemResizePending && c.Reason == v1alpha1.ReasonGrowthNeedsNewPod
}

func resizeFailure(found observe.Claim) *corev1.PersistentVolumeClaimCondition {
	for i, condition := range found.Status.Conditions {
		if condition.Type == corev1.PersistentVolumeClaimControllerResizeError || condition.Type == corev1.PersistentVolumeClaimNodeResizeError {
			return &found.Status.Conditions[i]
		}
	}
	return nil
}

func request(found observe.Claim, size resource.Quantity) *plan.Task {
	grown := found.DeepCopy()
	grown.Spec.Resources.Requests[corev1.ResourceStorage] = size
	return &plan.Task{
		Steps: []plan.Step{{Verb: plan.Patch, Base: found.PersistentVolumeClaim, Object: grown}},
		// It cannot be undone.
		NeedsFreshRead: true, Instance: found.Instance.Name,
		Event: plan.Notef("GrowingClaim", "Asked for claim %s to grow to %s", found.Name, &size),
	}
}
