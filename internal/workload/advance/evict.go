package advance

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// EvictPod ends a pod that is to be replaced or removed.
func EvictPod(s *observe.State, op *Operation) (plan.Output, bool) {
	if !op.Evicts() {
		return skip()
	}
	steps, event := evict(s, op), plan.Notef("Removing", "Evicted %s: %s", op.Instance.Name, op.Why())
	if op.Kind == diff.Replace {
		steps[len(steps)-1].Rotations = rotate.ByEviction(op.Instance.Pod, op.Revises)
		steps, event.Reason = slices.Concat(dryRunCreation(s, op), rotate.ForSuccessor(s, op.Instance.Pod, op.Contents), steps), "Replacing"
	}
	return only(op.disturbing(event, steps...))
}

// evict first takes a pod that is out of service out of our budget, which would otherwise protect it as unhealthy.
func evict(s *observe.State, op *Operation) []plan.Step {
	pod := op.Instance.Pod
	eviction := plan.Step{Verb: plan.Evict, Object: pod.Pod}
	switch {
	case beyondEviction(s, op) && !pod.Serving:
		return []plan.Step{{Verb: plan.Delete, Object: pod.Pod}}
	case pod.BudgetedAsLeader:
	case pod.Serving || !pod.Budgeted || len(s.Covering(pod)) == 0:
		return []plan.Step{eviction}
	}
	return []plan.Step{relabel(pod, v1alpha1.LabelBudgeted, false), eviction}
}

// beyondEviction is true of a pod whose credential has expired under a budget that it cannot be labelled out of.
func beyondEviction(s *observe.State, op *Operation) bool {
	return op.Expired && s.UnderForeignBudget(op.Instance.Pod)
}

// DeletePod frees the name of a pod that has ended.
func DeletePod(s *observe.State, op *Operation) (plan.Output, bool) {
	if op.Kind != diff.Delete {
		return skip()
	}
	pod := op.Instance.Pod
	task := op.disturbing(plan.Notef("Replacing", "Deleted %s, which %s", pod.Name, diagnose.Pod(s, pod)), plan.Step{Verb: plan.Delete, Object: pod.Pod})
	// The cache may not show yet that one of them is being deleted.
	task.NeedsFreshRead = len(s.ClaimNames(pod)) > 0
	return only(task)
}
