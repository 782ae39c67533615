package observe

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// Budget is a PodDisruptionBudget that may select the Workload's pods.
type Budget struct {
	*policyv1.PodDisruptionBudget
	Selector labels.Selector
	Ours     bool
}

// WorkloadOfBudget names the Workload whose pods alone a budget selects. It is empty for one that could select any.
func WorkloadOfBudget(budget metav1.Object) string {
	if budget.GetLabels()[v1alpha1.LabelWorkload] == budget.GetName() {
		return budget.GetName()
	}
	return ""
}

func findBudgets(s *State) {
	for _, found := range s.Budgets {
		if found.Name == s.Workload.Name && s.MayUse(found) {
			s.Budget = found
		}
		if other := WorkloadOfBudget(found); other != "" && other != s.Workload.Name {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(found.Spec.Selector); err == nil {
			s.budgets = append(s.budgets, &Budget{PodDisruptionBudget: found, Selector: selector, Ours: s.Owns(found)})
		}
	}
	slices.SortFunc(s.budgets, func(a, b *Budget) int { return strings.Compare(a.Name, b.Name) })
	if wanted := render.Budget(s.Workload); wanted != nil && !s.SpecInvalid() {
		s.BudgetPending = s.Budget == nil || !s.Owns(s.Budget) || !equality.Semantic.DeepEqual(wanted.Spec, s.Budget.Spec)
	}
}

// Covering lists the budgets that select the pod, or would if it were labelled in. The list is not to be changed.
func (s *State) Covering(pod *Pod) []*Budget {
	misses := func(b *Budget) bool { return !b.Ours && !b.Selector.Matches(labels.Set(pod.Labels)) }
	if !slices.ContainsFunc(s.budgets, misses) {
		return s.budgets
	}
	return slices.DeleteFunc(slices.Clone(s.budgets), misses)
}

// UnderForeignBudget reports whether somebody else's budget selects the pod, which then cannot be labelled out of it.
func (s *State) UnderForeignBudget(pod *Pod) bool {
	return slices.ContainsFunc(s.Covering(pod), func(b *Budget) bool { return !b.Ours })
}

// Unprotected is true of a serving pod that a sidecar keeps Pending. The Eviction API asks no budget about those.
func (s *State) Unprotected(pod *Pod) bool {
	return pod.Serving && pod.Status.Phase == corev1.PodPending && len(s.Covering(pod)) > 0
}

// Lists reports whether the budget already counts the pod as disrupted.
func (b *Budget) Lists(pod *Pod) bool {
	_, listed := b.Status.DisruptedPods[pod.Name]
	return listed
}
