package admit

import (
	"slices"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
)

// BudgetUse is what a change has to do with disruption budgets.
type BudgetUse struct {
	// Reserve is the budget from which an allowed change takes one disruption.
	Reserve *observe.Budget
	// RemoveFrom is one that must first stop counting on a pod that is to go without asking it. Until the node
	// and the disruption controller had both seen the pod go, a drain could otherwise take others in its place.
	RemoveFrom *observe.Budget
	// Blocked is set if a budget does not allow the change.
	Blocked bool
}

// DisruptionBudget holds a change to the PodDisruptionBudgets of its pod, as the Eviction API would.
type DisruptionBudget struct {
	// spent are those that this pass draws on. A second write would conflict with the first.
	spent []*observe.Budget
}

// Check implements Gate. A pod that is draining has its reservation.
func (g *DisruptionBudget) Check(s *observe.State, c diff.Change) Verdict {
	pod := c.Instance.Pod
	if !c.NeedsDrain() || pod.Draining() {
		return allow()
	}
	covering := s.Covering(pod)
	switch {
	case !asksBudget(s, c):
		if len(covering) == 1 && pod.Budgeted && !covering[0].Lists(pod) {
			return Verdict{Outcome: Wait, Budget: BudgetUse{RemoveFrom: covering[0]}}
		}
		return allow()
	case s.BudgetPending:
		return allowIf(false)
	case len(covering) == 0:
		return allow()
	case len(covering) > 1:
		return blocked(wait(v1alpha1.ReasonOverlappingBudgets, "%s", diagnose.OverlappingBudgets(pod, covering)))
	}

	found := covering[0]
	switch counted := pod.Ready() && !found.Lists(pod) && (pod.Budgeted || !found.Ours); {
	case slices.Contains(g.spent, found) || found.Status.ObservedGeneration < found.Generation:
		return allowIf(false)
	case counted && found.Status.DisruptionsAllowed > 0:
	case !counted && othersServing(s, pod, found) >= int(found.Status.DesiredHealthy):
		// The budget already has this pod as lost, so there is nothing to take. Only we can know that
		// the others serve, as Kubernetes does not count one whose sidecar is broken.
	default:
		return blocked(wait(v1alpha1.ReasonWaitingForBudget, "PodDisruptionBudget %s allows no disruption of %s now: it needs %d healthy and has %d (%s)",
			found.Name, pod.Name, found.Status.DesiredHealthy, found.Status.CurrentHealthy, c.Why()))
	}
	return Verdict{Budget: BudgetUse{Reserve: found}}
}

// Count implements Counter.
func (g *DisruptionBudget) Count(_ *observe.State, allowed Decision) {
	if allowed.Budget.Reserve != nil {
		g.spent = append(g.spent, allowed.Budget.Reserve)
	}
}

func blocked(verdict Verdict) Verdict {
	verdict.Budget.Blocked = true
	return verdict
}

func asksBudget(s *observe.State, c diff.Change) bool {
	pod := c.Instance.Pod
	if c.Kind == diff.Remove && replication.PastWaiting(s, pod.Name) && !s.UnderForeignBudget(pod) {
		return false
	}
	if !c.Instance.Surplus {
		return !c.IgnoresBudget()
	}
	// Our budget is sized for more replicas, and must not block scaling down. It holds for a pod that does the work of
	// another, or will be back. But with no replicas left a budget allows nothing, even one that needs no pod.
	return s.UnderForeignBudget(pod) || s.Unavailable > 0 ||
		s.IsOffline(pod.Name) && slices.ContainsFunc(s.Covering(pod), func(b *observe.Budget) bool { return b.Status.DesiredHealthy > 0 })
}

func othersServing(s *observe.State, pod *observe.Pod, found *observe.Budget) int {
	// Another's budget may select pods that we cannot see, so its own count is the start.
	count := s.Parked.Tally().Instances
	if !found.Ours {
		count = int(found.Status.CurrentHealthy)
	}
	for _, other := range s.PodOf {
		uncounted := found.Ours || !other.Ready() && found.Selector.Matches(labels.Set(other.Labels))
		// A budget that leaves the leader out already asks for one pod fewer.
		if other != pod && other.Serving && uncounted && !found.Lists(other) && other.Name != found.Annotations[render.AnnotationWithout] {
			count++
		}
	}
	return count
}
