package model

import (
	"errors"
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// DisruptionTimeout is how long a budget counts a pod as lost that was granted a disruption and is still there.
const DisruptionTimeout = 2 * time.Minute

// Covering lists the budgets that select a pod. It knows only matchLabels.
func (c *Cluster) Covering(pod *corev1.Pod) (budgets []*policyv1.PodDisruptionBudget) {
	for _, budget := range All[policyv1.PodDisruptionBudget](c.Objects) {
		if selects(budget, budget.Spec.Selector.MatchLabels, pod) {
			budgets = append(budgets, budget)
		}
	}
	return budgets
}

func selects(object Object, selector map[string]string, pod *corev1.Pod) bool {
	return object.GetNamespace() == pod.Namespace && labels.ValidatedSetSelector(selector).Matches(labels.Set(pod.Labels))
}

// Evict follows the Eviction API under IfHealthyBudget. An empty uid is no precondition.
func (c *Cluster) Evict(namespace, name string, uid types.UID, options Options) error {
	pod := Find[corev1.Pod](c.Objects, namespace, name)
	if pod == nil {
		return NotFound("Pod", name)
	}
	// The real one, too, draws on the budget before it looks at the precondition.
	if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
		if err := c.askBudget(pod, options); err != nil {
			return err
		}
	}
	if RunsOnce(pod) && !ended(pod) && pod.DeletionTimestamp == nil && !options.DryRun && (uid == "" || uid == pod.UID) {
		pod = pod.DeepCopy()
		pod.Status.Conditions = append(pod.Status.Conditions, corev1.PodCondition{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue})
		c.Put(pod)
	}
	return c.Delete(pod, metav1.Preconditions{UID: &uid}, options)
}

func (c *Cluster) askBudget(pod *corev1.Pod, options Options) error {
	budgets := c.Covering(pod)
	if len(budgets) == 0 {
		return nil
	} else if len(budgets) > 1 {
		return apierrors.NewInternalError(errors.New("more than one budget selects the pod"))
	}
	status := budgets[0].Status
	switch {
	case !Ready(pod) && status.CurrentHealthy >= status.DesiredHealthy && status.DesiredHealthy > 0:
	case status.DisruptionsAllowed == 0 || status.ObservedGeneration < budgets[0].Generation:
		refusal := apierrors.NewTooManyRequests("the budget allows no disruption", 0)
		refusal.ErrStatus.Details.Causes = []metav1.StatusCause{{Type: policyv1.DisruptionBudgetCause}}
		return refusal
	case !options.DryRun:
		spent := *budgets[0]
		spent.Status.DisruptionsAllowed--
		spent.Status.DisruptedPods = map[string]metav1.Time{}
		maps.Copy(spent.Status.DisruptedPods, status.DisruptedPods)
		spent.Status.DisruptedPods[pod.Name] = c.stamp()
		c.Put(&spent)
	}
	return nil
}

// SyncBudgets is the disruption controller.
func (c *Cluster) SyncBudgets() {
	for _, budget := range All[policyv1.PodDisruptionBudget](c.Objects) {
		if status := c.evaluate(budget); !equality.Semantic.DeepEqual(&status, &budget.Status) {
			evaluated := *budget
			evaluated.Status = status
			c.Put(&evaluated)
		}
	}
}

func (c *Cluster) evaluate(budget *policyv1.PodDisruptionBudget) policyv1.PodDisruptionBudgetStatus {
	status := policyv1.PodDisruptionBudgetStatus{ObservedGeneration: budget.Generation, DisruptedPods: map[string]metav1.Time{}}
	var selected []*corev1.Pod
	for _, pod := range All[corev1.Pod](c.Objects) {
		if !selects(budget, budget.Spec.Selector.MatchLabels, pod) {
			continue
		}
		selected = append(selected, pod)
		switch since, disrupted := budget.Status.DisruptedPods[pod.Name]; {
		case pod.DeletionTimestamp != nil:
		case disrupted && c.now().Sub(since.Time) < DisruptionTimeout:
			status.DisruptedPods[pod.Name] = since
		case Ready(pod):
			status.CurrentHealthy++
		}
	}

	expected := len(selected)
	if least := budget.Spec.MinAvailable; least == nil || least.Type == intstr.String {
		var known bool
		if expected, known = c.scaleOf(selected); !known {
			status = budget.Status
			status.DisruptionsAllowed = 0
			status.Conditions = []metav1.Condition{{Type: policyv1.DisruptionAllowedCondition, Status: metav1.ConditionFalse, Reason: policyv1.SyncFailedReason}}
			return status
		}
	}
	status.ExpectedPods, status.DesiredHealthy = int32(expected), int32(Desired(budget.Spec.MinAvailable, budget.Spec.MaxUnavailable, expected))
	if expected > 0 {
		status.DisruptionsAllowed = max(status.CurrentHealthy-status.DesiredHealthy, 0)
	}
	return status
}

// Desired is how many healthy pods a budget asks for, of so many.
func Desired(minAvailable, maxUnavailable *intstr.IntOrString, expected int) int {
	if minAvailable != nil {
		least, err := intstr.GetScaledValueFromIntOrPercent(minAvailable, expected, true)
		utilruntime.Must(err)
		return least
	}
	most, err := intstr.GetScaledValueFromIntOrPercent(maxUnavailable, expected, true)
	utilruntime.Must(err)
	return max(expected-most, 0)
}

// scaleOf adds up the replicas of the pods' controllers, of which it knows only Workloads.
func (c *Cluster) scaleOf(pods []*corev1.Pod) (replicas int, known bool) {
	counted := map[types.UID]bool{}
	for _, pod := range pods {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && !counted[owner.UID] {
			workload, found := c.owner(pod, *owner).(*v1alpha1.Workload)
			if !found {
				return 0, false
			}
			counted[owner.UID] = true
			replicas += int(ptr.Deref(workload.Spec.Replicas, 1))
		}
	}
	return replicas, true
}
