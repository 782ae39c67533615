package convert

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

func (c *converter) budget() {
	for i := range c.related.Budgets {
		budget := c.related.Budgets[i].DeepCopy()
		source := Source{KindBudget, budget.Name}
		selector, err := metav1.LabelSelectorAsSelector(take(&budget.Spec.Selector))
		switch {
		case err != nil || !selector.Matches(labels.Set(c.spec.Pod.Labels)):
			continue
		case c.spec.Pod.DisruptionBudget != nil:
			c.lose(source, "spec.selector", "another budget selects these pods too, and Kubernetes evicts no pod that has two; keep one")
			continue
		case budget.Name != c.Workload.Name:
			c.addNote(source, "", "the Workload's budget is named %s, and replaces this one", c.Workload.Name)
		}
		c.Replaced = append(c.Replaced, source)
		c.spec.Pod.DisruptionBudget = unlessEmpty(&v1alpha1.DisruptionBudget{MinAvailable: take(&budget.Spec.MinAvailable), MaxUnavailable: take(&budget.Spec.MaxUnavailable)})
		c.checkBudget(source)

		budget.TypeMeta, budget.Status = metav1.TypeMeta{}, policyv1.PodDisruptionBudgetStatus{}
		clearBookkeeping(&budget.ObjectMeta)
		if len(take(&budget.Labels))+len(take(&budget.Annotations)) > 0 {
			c.note(source, "metadata", "the Workload does not put these labels and annotations on its budget")
		}
		takeIfSet(&budget.Spec.UnhealthyPodEvictionPolicy, policyv1.IfHealthyBudget)
		if ptr.Deref(budget.Spec.UnhealthyPodEvictionPolicy, "") == policyv1.AlwaysAllow {
			take(&budget.Spec.UnhealthyPodEvictionPolicy)
			c.note(source, "spec.unhealthyPodEvictionPolicy", "it becomes IfHealthyBudget; the operator takes broken pods out of the budget, so they still block no drain")
		}
		c.reportRest(source, budget)
	}
}

// checkBudget reports a budget that allows nothing, which a controller that deletes its pods never minded.
func (c *converter) checkBudget(source Source) {
	limits := c.spec.Pod.DisruptionBudget
	if limits == nil {
		c.lose(source, "spec", "it sets no limit, so the Workload has no budget; set maxUnavailable: 1")
	} else if field, problem := render.BudgetDeadlock(*limits, int(ptr.Deref(c.spec.Replicas, 1))); field != "" && !c.spec.Rollout.Manual {
		c.lose(source, "spec."+field, "a %s's rollouts ignore this budget, but it will block every rollout of the Workload: %s %s", c.source.Kind, field, problem)
	}
}
