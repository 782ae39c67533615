package convert

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
)

func (c *converter) budget() {
	for i := range c.around.Budgets {
		budget := c.around.Budgets[i].DeepCopy()
		source := Source{KindBudget, budget.Name}
		selector, err := metav1.LabelSelectorAsSelector(take(&budget.Spec.Selector))
		switch {
		case err != nil || !selector.Matches(labels.Set(c.spec.Pod.Labels)):
			continue
		case c.spec.Pod.DisruptionBudget != nil:
			c.lose(source, "spec.selector", "another budget selects these pods too, and Kubernetes evicts no pod that has two; keep one")
			continue
		case budget.Name != c.Workload.Name:
			c.note(source, "", "the Workload's budget is named %s, and replaces this one", c.Workload.Name)
		}
		c.Replaced = append(c.Replaced, source)
		c.spec.Pod.DisruptionBudget = unlessEmpty(&v1alpha1.DisruptionBudget{MinAvailable: take(&budget.Spec.MinAvailable), MaxUnavailable: take(&budget.Spec.MaxUnavailable)})

		budget.TypeMeta, budget.Status = metav1.TypeMeta{}, policyv1.PodDisruptionBudgetStatus{}
		clearBookkeeping(&budget.ObjectMeta)
		if len(take(&budget.Labels))+len(take(&budget.Annotations)) > 0 {
			c.note(source, "metadata", "the Workload does not put these labels and annotations on its budget")
		}
		takeIfSet(&budget.Spec.UnhealthyPodEvictionPolicy, policyv1.IfHealthyBudget)
		// The operator labels broken pods out of the budget, to the same effect.
		takeIfSet(&budget.Spec.UnhealthyPodEvictionPolicy, policyv1.AlwaysAllow)
		c.reportRest(source, budget)
	}
}
