package admit

import (
	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/replication"
)

// MaxUnavailable holds updates to rollout.maxUnavailable.
type MaxUnavailable struct {
	// taken counts the available pods that this pass interrupts.
	taken int
}

// Check implements Gate.
func (g *MaxUnavailable) Check(s *observe.State, c diff.Change) Verdict {
	return allowIf(!c.Updates() || !c.NeedsDrain() || c.Urgent || g.hasRoomFor(s, c.Instance.Pod))
}

// hasRoomFor leaves the pod itself out of the count, as it may be down already.
func (g *MaxUnavailable) hasRoomFor(s *observe.State, pod *observe.Pod) bool {
	others := s.Unavailable + s.SurplusMembersDown() + g.taken
	switch {
	case pod.OnlyLags() && s.Clock.Reached(moment.Later(pod.Role.Leads.Since, pod.Role.CaughtUp.Since).Add(catchUpTimeout)):
		// Followers that cannot catch up would otherwise keep each other from the cure.
		others -= s.Lagging
	case pod.Lagging() && pod.Draining():
		others -= s.Lagging + 1
	case !pod.Available:
		others--
	}
	return others < s.Policy.MaxUnavailable
}

// Count implements Counter.
func (g *MaxUnavailable) Count(_ *observe.State, allowed Decision) {
	if allowed.Updates() && allowed.Interrupts() && (allowed.Instance.Available() || allowed.Instance.Pod.OnlyLags()) {
		g.taken++
	}
}

// EnoughRemain keeps a surplus pod for as long as it does the work of a wanted one that is not available.
type EnoughRemain struct {
	opened bool
	// serving counts the available wanted pods and the serving surplus ones, and failed the wanted ones that have started but are not available.
	serving, failed int
}

// Check implements Gate.
func (g *EnoughRemain) Check(s *observe.State, c diff.Change) Verdict {
	pod := c.Instance.Pod
	if c.Kind != diff.Remove || !pod.Healthy || replication.PastWaiting(s, pod.Name) {
		return allow()
	}
	if !g.opened {
		g.open(s)
	}
	left := g.serving
	if counted(c.Instance) {
		left--
	}
	if left < len(s.Wanted)-s.Policy.MaxUnavailable || s.IsOffline(pod.Name) && g.failed >= s.Policy.MaxUnavailable {
		return wait(v1alpha1.ReasonWaitingForBudget, "%s stays until more of the wanted instances are available", pod.Name)
	}
	return allow()
}

func counted(each *observe.InstanceState) bool {
	return each.Surplus && each.Pod.Serving || each.Available()
}

func (g *EnoughRemain) open(s *observe.State) {
	g.opened = true
	for each := range s.Instances {
		switch {
		case counted(each):
			g.serving++
		case !each.Surplus && each.Pod != nil && each.Pod.Started():
			g.failed++
		}
	}
}

// Count implements Counter. Updates count too, since a rebuild removes a wanted pod.
func (g *EnoughRemain) Count(_ *observe.State, allowed Decision) {
	if allowed.Interrupts() && counted(allowed.Instance) {
		g.serving--
	}
}
