package status

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// findPendingLoadBalancers goes by the condition alone: elsewhere, a Service without an address may just be new.
func (r *Report) findPendingLoadBalancers(s *observe.State) {
	for _, name := range slices.Sorted(maps.Keys(s.Service)) {
		if c := meta.FindStatusCondition(s.Service[name].Status.Conditions, v1alpha1.ServiceConditionLoadBalancerReady); c != nil && c.Status == metav1.ConditionFalse {
			r.note(plan.Degraded, v1alpha1.ReasonLoadBalancerPending, "Service %s waits for its load balancer. %s", name, c.Message)
			return
		}
	}
}
