package render

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// BudgetDeadlock names the field, if any, that lets no instance be evicted even when all are well.
// It rounds percentages up, as the disruption controller does.
func BudgetDeadlock(budget v1alpha1.DisruptionBudget, replicas int) (field, problem string) {
	if replicas == 0 {
		return "", ""
	}
	const harm = "so no eviction is ever allowed and draining a node would hang"
	if needed, err := intstr.GetScaledValueFromIntOrPercent(budget.MinAvailable, replicas, true); err == nil && needed >= replicas {
		return "minAvailable", fmt.Sprintf("%s needs %d of %d instances, %s; lower it, add replicas, or use maxUnavailable: 1", budget.MinAvailable, needed, replicas, harm)
	}
	if spare, err := intstr.GetScaledValueFromIntOrPercent(budget.MaxUnavailable, replicas, true); err == nil && spare == 0 {
		return "maxUnavailable", fmt.Sprintf("is %s, %s; raise it to 1", budget.MaxUnavailable, harm)
	}
	return "", ""
}
