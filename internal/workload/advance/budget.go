package advance

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// maxDisruptedPods is well below the 2,000 at which the Eviction API refuses all.
const maxDisruptedPods = 1000

// reserve takes one disruption for a pod as the Eviction API does, by a compare-and-swap of the
// budget's status. Merely reading the budget, or a dry-run eviction, would race with a drain.
func reserve(s *observe.State, pod *observe.Pod, from *observe.Budget) []plan.Step {
	if from == nil {
		return nil
	}
	return []plan.Step{markDisrupted(s, from, []*observe.Pod{pod})}
}

// markDisrupted also takes a disruption for a pod that is unready, which may not be so in the status yet. If it is, Kubernetes soon gives that back.
func markDisrupted(s *observe.State, in *observe.Budget, pods []*observe.Pod) plan.Step {
	marked := in.DeepCopy()
	if marked.Status.DisruptedPods == nil {
		marked.Status.DisruptedPods = map[string]metav1.Time{}
	}
	for _, pod := range pods {
		if !in.Lists(pod) {
			marked.Status.DisruptionsAllowed = max(marked.Status.DisruptionsAllowed-1, 0)
			marked.Status.DisruptedPods[pod.Name] = metav1.NewTime(s.Now)
		}
	}
	return plan.Step{Verb: plan.PatchStatus, Base: in.PodDisruptionBudget, Object: marked}
}

// release gives back what reserve took. Left alone, the entry would block drains for two minutes.
func release(s *observe.State, pod *observe.Pod) (steps []plan.Step) {
	for _, found := range s.Covering(pod) {
		if found.Lists(pod) {
			released := found.DeepCopy()
			delete(released.Status.DisruptedPods, pod.Name)
			steps = append(steps, plan.Step{Verb: plan.PatchStatus, Base: found.PodDisruptionBudget, Object: released})
		}
	}
	return steps
}

// removeFromBudgets makes one write to each budget, for all the pods that wait until it no longer counts on them.
func removeFromBudgets(s *observe.State, decisions admit.Decisions) (tasks []plan.Task) {
	var budgets []*observe.Budget
	waiting, spent := map[*observe.Budget][]*observe.Pod{}, sets.New[*observe.Budget]()
	for i := range decisions {
		use := decisions[i].Budget
		if from := use.RemoveFrom; from != nil && len(from.Status.DisruptedPods)+len(waiting[from]) < maxDisruptedPods {
			if waiting[from] = append(waiting[from], decisions[i].Instance.Pod); len(waiting[from]) == 1 {
				budgets = append(budgets, from)
			}
		} else if use.Reserve != nil {
			spent.Insert(use.Reserve)
		}
	}
	for _, from := range budgets {
		if pods := waiting[from]; !spent.Has(from) {
			tasks = append(tasks, plan.Task{Steps: []plan.Step{markDisrupted(s, from, pods)}, NeedsFreshRead: true, Instance: pods[0].Name})
		}
	}
	return tasks
}

// LabelForBudget has the label follow readiness, never lead it: the disruption controller does not notice a pod leaving its selector.
func LabelForBudget(s *observe.State, op *Operation) (plan.Output, bool) {
	switch pod := op.Instance.Pod; {
	case pod.BudgetedAsLeader:
	case pod.Serving && !pod.Budgeted:
		return ifAny(append(release(s, pod), relabel(pod, v1alpha1.LabelBudgeted, true))...)
	case !pod.Serving && pod.Live() && !pod.Ready() && pod.Budgeted && !op.Stepping && pod.Status.Phase == corev1.PodRunning && len(s.Covering(pod)) > 0:
		return ifAny(relabel(pod, v1alpha1.LabelBudgeted, false))
	}
	return skip()
}
