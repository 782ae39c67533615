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
	if name := budget.GetLabels()[v1alpha1.LabelWorkload]; name == budget.GetName() || render.LeaderName(name) == budget.GetName() {
		return name
	}
	return ""
}

func findBudgets(s *State) {
	for _, found := range s.Budgets {
		if found.Name == s.Workload.Name && s.MayUse(found) {
			s.Budget = found
		}
		if found.Name == render.LeaderName(s.Workload.Name) && s.MayUse(found) {
			s.LeaderBudget = found
			continue
		}
		if other := WorkloadOfBudget(found); other != "" && other != s.Workload.Name {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(found.Spec.Selector); err == nil {
			s.budgets = append(s.budgets, &Budget{PodDisruptionBudget: found, Selector: selector, Ours: s.Owns(found)})
		}
	}
	slices.SortFunc(s.budgets, func(a, b *Budget) int { return strings.Compare(a.Name, b.Name) })
	if s.WantedBudget = render.Budget(s.Workload); s.WantedBudget == nil || s.SpecInvalid() {
		return
	}
	needed := render.PodsNeeded(s.Workload.Spec.Pod.DisruptionBudget, s.Replicas())
	// Until they have left, surplus members count toward the quorum.
	if members := s.ListedMembers(); members > s.Replicas() && s.Replicas() > 0 {
		needed = max(needed, min(render.PodsNeeded(s.Workload.Spec.Pod.DisruptionBudget, members), members-1))
		render.Need(s.WantedBudget, needed)
	}
	if left := s.leftButServing(); left > 0 {
		needed += left
		render.Need(s.WantedBudget, needed)
	}
	if leader := s.Replication.Leading; s.ProtectsAsLeader(leader) && leader.BudgetedAsLeader {
		render.Need(s.WantedBudget, max(needed-1, 0))
		metav1.SetMetaDataAnnotation(&s.WantedBudget.ObjectMeta, render.AnnotationWithout, leader.Name)
	}
	s.BudgetPending = s.Budget == nil || !s.BudgetMatches(s.Budget, s.WantedBudget)
}

// BudgetMatches is true of a budget that is the Workload's own, and stands as it should.
func (s *State) BudgetMatches(found, wanted *policyv1.PodDisruptionBudget) bool {
	return s.Owns(found) && equality.Semantic.DeepEqual(wanted.Spec, found.Spec) && wanted.Annotations[render.AnnotationWithout] == found.Annotations[render.AnnotationWithout]
}

// ProtectsAsLeader reports whether a pod belongs under the leader's budget. The Eviction API fails for a pod under two,
// and an operator that may not list nodes would see no drain, and so hold it for ever.
func (s *State) ProtectsAsLeader(pod *Pod) bool {
	return !s.MissesCordons && s.Leads(pod) && pod.Serving && len(s.Replication.Switchover) > 0 && s.LeaderBudget != nil && !s.Alone(pod) && !s.UnderForeignBudget(pod)
}

// InLeaderBudget counts the pods that the leader's budget selects, apart from the leader: an old one is there until it can move back.
func (s *State) InLeaderBudget() (others int) {
	for _, pod := range s.PodOf {
		if pod.BudgetedAsLeader && pod.Live() && !s.Leads(pod) {
			others++
		}
	}
	return others
}

// EntersLeaderBudget is true of a pod that belongs there, once that would still allow no eviction with it.
func (s *State) EntersLeaderBudget(pod *Pod) bool {
	if !s.ProtectsAsLeader(pod) {
		return false
	}
	needed := s.LeaderBudget.Spec.MinAvailable
	return s.InLeaderBudget() == 0 || needed != nil && needed.IntValue() > s.InLeaderBudget()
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
