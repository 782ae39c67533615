package status

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// findMisplacedClaims repeats what only the node knows: that an image's VOLUME is beside the claim.
// The VOLUME may be for scratch files, so this comes after the faults that are certain.
func (r *Report) findMisplacedClaims(s *observe.State) {
	for _, each := range s.Wanted {
		if !each.Pod.Live() {
			continue
		}
		for _, c := range each.Pod.Status.Conditions {
			if c.Type == v1alpha1.PodConditionVolumeNotPersistent && c.Status == corev1.ConditionTrue {
				r.note(plan.Degraded, v1alpha1.ReasonVolumeNotPersistent, "in %s, %s, by adding it to hardening.writablePaths", each.Name, c.Message)
				return
			}
		}
	}
}
