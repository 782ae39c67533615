package replication

import (
	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// InheritedRoles takes the role from a pod of a deleted Workload of the same name. On a lost node it would stay in the new one's Services.
func InheritedRoles(s *observe.State) (out plan.Output) {
	if s.Replication.Leader == nil {
		return out
	}
	for _, pod := range s.Pods {
		if pod.Labels[v1alpha1.LabelRole] != "" && observe.OwnershipOf(s.Workload, pod) == observe.Inherited {
			bare := pod.DeepCopy()
			delete(bare.Labels, v1alpha1.LabelRole)
			out.Do(plan.Step{Verb: plan.Patch, Base: pod, Object: bare})
		}
	}
	return out
}
