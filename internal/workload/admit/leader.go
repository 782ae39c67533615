package admit

import (
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/replication"
)

// catchUpTimeout is how long a follower gets to catch up before a change may be the cure.
const catchUpTimeout = 30 * time.Second

// RolesKnown disturbs a pod that serves only on answers from all of them that are a moment old.
type RolesKnown struct{}

// Check implements Gate.
func (RolesKnown) Check(s *observe.State, c diff.Change) Verdict {
	r, pod := &s.Replication, c.Instance.Pod
	switch {
	case r.Leader == nil || c.Kind == diff.Create || c.Kind == diff.Delete || c.Kind == diff.Patch || len(s.Wanted) == 0:
		return allow()
	case len(r.Claimants) > 0:
		return wait(v1alpha1.ReasonMultipleLeaders, "%s is left alone while several instances say that they lead", pod.Name)
	case c.Instance.Rebuild && replication.OnlyItCanLead(s, c.Instance):
		return stall(v1alpha1.ReasonRebuilding, "%s is not rebuilt, as no other instance could lead; remove the request from spec.rebuilds", pod.Name)
	case c.Instance.Rebuild && !r.Confirmed:
		return wait(v1alpha1.ReasonNoLeader, "%s is not rebuilt until another instance leads", pod.Name)
	case pod == r.HandingOver && c.Interrupts():
		return wait(v1alpha1.ReasonSwitchingOver, "%s has stepped down, and keeps its pod until another instance leads", pod.Name)
	case c.Instance.Surplus && r.Leading == nil && pod.Name == s.LastLeader():
		return wait(v1alpha1.ReasonNoLeader, "%s led, and may have data that the others lack; it keeps its pod until an instance leads", pod.Name)
	case !c.NeedsDrain() || c.Expired || s.Alone(pod):
		return allow()
	case !r.Confirmed:
		undecided := func(each *observe.Pod) bool {
			return each.Serving && (each.Role.Leads.Result != plan.No || !s.Clock.Reached(each.Role.Leads.Since.Add(observe.ElectionTimeout)))
		}
		if last := s.PodOf[s.LastLeader()]; r.HandingOver != nil || last != nil && !last.Healthy && !s.Clock.Reached(last.UnreadySince().Add(observe.ElectionTimeout)) {
			return allowIf(false)
		}
		return allowIf(!slices.ContainsFunc(r.Probed, undecided) && s.Clock.Waited(time.Time{}, observe.ElectionTimeout))
	case pod.Draining():
		return allow()
	}
	unanswered := func(each *observe.Pod) bool {
		return each != pod && each.Available && !s.Leads(each) && !s.Answered(each)
	}
	// What the pod said ten seconds ago would not show that it has taken over since.
	return allowIf(s.CurrentLeader() != nil && !slices.ContainsFunc(r.Probed, unanswered) && (s.Leads(pod) || pod.Lagging() && pod.Role.Leads.Result != plan.NotAsked || s.Answered(pod)))
}

// LeaderLast stops a leader only once the followers have had their turn, and while one of them could take over.
type LeaderLast struct {
	// Changes are all of this pass.
	Changes []diff.Change
}

// Check implements Gate.
func (g LeaderLast) Check(s *observe.State, c diff.Change) Verdict {
	pod := c.Instance.Pod
	if !s.Leads(pod) || !c.Interrupts() || c.Expired {
		return allow()
	}
	switch {
	case c.Instance.Rebuild && (len(s.Replication.Switchover) == 0 || s.Alone(pod) || !pod.Healthy):
		return stall(v1alpha1.ReasonRebuilding, "%s leads, so it is not rebuilt; have another instance take over, or remove the request from spec.rebuilds", pod.Name)
	case !pod.Healthy && c.Kind != diff.Remove:
		return allowIf(s.Alone(pod) || s.Clock.Reached(pod.UnreadySince().Add(observe.ElectionTimeout)))
	case !c.Urgent && slices.ContainsFunc(g.Changes, func(other diff.Change) bool { return goesFirst(s, other, c) }):
		return allowIf(false)
	case s.Alone(pod):
		return allow()
	case len(s.Candidates()) == 0:
		return wait(v1alpha1.ReasonWaitingForFollower, "%s leads, and keeps its pod, as %s", pod.Name, replication.NoCandidate(s, ""))
	}
	// One that took over while it was draining returns to its Services until it has handed over.
	return allowIf(!pod.Draining() || len(s.Replication.Switchover) == 0)
}

// goesFirst compares like with like, so that a request need not wait with a revision that has halted.
func goesFirst(s *observe.State, other, leader diff.Change) bool {
	if other.Instance == leader.Instance {
		return false
	}
	if leader.Kind == diff.Remove {
		// The others wait for one that had begun to leave before it was elected.
		return other.Kind == diff.Remove && other.Instance.Surplus && leader.Instance.Surplus && !s.Policy.Ordered && s.IsFullMember(leader.Instance.Name)
	}
	return other.AnyPart(func(part diff.Change) bool {
		return part.Updates() && part.Interrupts() && (leader.Revises || !part.Revises && (leader.RequestedAt.IsZero() || !part.RequestedAt.IsZero()))
	})
}
