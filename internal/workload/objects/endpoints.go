package objects

import (
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// StrayEndpoints deletes the manual endpoints that a restore brought back without their owners. Their addresses are of pods that are gone.
func StrayEndpoints(s *observe.State) (out plan.Output) {
	for _, slice := range s.Slices {
		if slice.Labels[discoveryv1.LabelManagedBy] == observe.ManualEndpointManager && observe.OwnershipOf(s.Workload, slice) == observe.Unowned && slice.DeletionTimestamp == nil {
			out.Do(plan.Step{Verb: plan.Delete, Object: slice})
		}
	}
	return out
}
