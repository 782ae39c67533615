package render

import (
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
