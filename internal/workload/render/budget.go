package render

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Budget renders the PodDisruptionBudget, or nil if the Workload asks for none.
func Budget(workload *v1alpha1.Workload) *policyv1.PodDisruptionBudget {
	budget := orZero(workload.Spec.Pod).DisruptionBudget.DeepCopy()
	if budget == nil {
		return nil
	}
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: ownedMeta(workload, workload.Name),
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable:   budget.MinAvailable,
			MaxUnavailable: budget.MaxUnavailable,
			Selector:       &metav1.LabelSelector{MatchLabels: union(Selector(workload), map[string]string{v1alpha1.LabelBudgeted: "true"})},
			// A pod with a broken sidecar is unready yet serving, and AlwaysAllow would let any
			// number of those go. Pods that really are broken are labelled out of the selector.
			UnhealthyPodEvictionPolicy: new(policyv1.IfHealthyBudget),
		},
	}
}

// BudgetedAsLeader is the value of v1alpha1.LabelBudgeted that puts a pod under LeaderBudget, and so out of Budget.
const BudgetedAsLeader = "leader"

// LeaderBudget allows no eviction, so that a drain waits for a switchover. It is nil unless there is a command for that.
func LeaderBudget(workload *v1alpha1.Workload) *policyv1.PodDisruptionBudget {
	if len(ReplicationOf(workload).Switchover) == 0 {
		return nil
	}
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: ownedMeta(workload, LeaderName(workload.Name)),
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable:               new(intstr.FromInt32(1)),
			Selector:                   &metav1.LabelSelector{MatchLabels: union(Selector(workload), map[string]string{v1alpha1.LabelBudgeted: BudgetedAsLeader})},
			UnhealthyPodEvictionPolicy: new(policyv1.IfHealthyBudget),
		},
	}
}

// AnnotationWithout names the leader that a Budget leaves out. Kubernetes does not notice a pod leaving
// a budget's selector, so the budget itself must change with the leader.
const AnnotationWithout = v1alpha1.Prefix + "without"

// PodsNeeded is how many of so many replicas a budget keeps available.
func PodsNeeded(budget *v1alpha1.DisruptionBudget, replicas int) int {
	// These round up as Kubernetes does. The schema has checked the percentages.
	if budget.MaxUnavailable != nil {
		spare, _ := intstr.GetScaledValueFromIntOrPercent(budget.MaxUnavailable, replicas, true)
		return max(replicas-spare, 0)
	}
	needed, _ := intstr.GetScaledValueFromIntOrPercent(budget.MinAvailable, replicas, true)
	return needed
}

// Need has a Budget keep a number of pods, whatever spec.replicas is.
func Need(budget *policyv1.PodDisruptionBudget, pods int) {
	budget.Spec.MinAvailable, budget.Spec.MaxUnavailable = new(intstr.FromInt(pods)), nil
}
