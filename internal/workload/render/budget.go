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

// WithoutLeader changes a Budget to need one pod fewer, for while a leader that serves is under LeaderBudget.
func WithoutLeader(budget *policyv1.PodDisruptionBudget, replicas int, leader string) {
	metav1.SetMetaDataAnnotation(&budget.ObjectMeta, AnnotationWithout, leader)
	// These round up as Kubernetes does. The schema has checked the percentages.
	needed, _ := intstr.GetScaledValueFromIntOrPercent(budget.Spec.MinAvailable, replicas, true)
	if budget.Spec.MaxUnavailable != nil {
		spare, _ := intstr.GetScaledValueFromIntOrPercent(budget.Spec.MaxUnavailable, replicas, true)
		needed = replicas - spare
	}
	budget.Spec.MinAvailable, budget.Spec.MaxUnavailable = new(intstr.FromInt(max(needed-1, 0))), nil
}
