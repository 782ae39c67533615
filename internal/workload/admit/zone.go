package admit

import (
	"slices"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
)

// OneZoneAtATime takes pods out of service in the first zone that has one to take, and only while those of the others are available.
type OneZoneAtATime struct {
	// Changes are all of this pass, in order.
	Changes []diff.Change

	// taken holds the zones in which this pass takes a pod.
	taken []string
}

// Check implements Gate.
func (g *OneZoneAtATime) Check(s *observe.State, c diff.Change) Verdict {
	if !s.Policy.ByZone || !c.Updates() || !c.NeedsDrain() || c.Urgent {
		return allow()
	}
	zone := s.Zone(c.Instance)
	if slices.ContainsFunc(g.taken, func(other string) bool { return other != zone }) {
		return allowIf(false)
	}
	for _, each := range s.Wanted {
		// Those that only lag must not wait for each other.
		if !each.Available() && s.Zone(each) != zone && (!each.Pod.OnlyLags() || !c.Instance.Pod.Lagging()) {
			return allowIf(false)
		}
	}
	// The leader waits for its followers, even if a broken sidecar has put it first.
	first := slices.IndexFunc(g.Changes, func(whole diff.Change) bool {
		return !s.Leads(whole.Instance.Pod) && whole.AnyPart(func(part diff.Change) bool {
			return part.Updates() && part.NeedsDrain() && (c.Revises || !part.Revises)
		})
	})
	return allowIf(first < 0 || s.Zone(g.Changes[first].Instance) == zone)
}

// Count implements Counter.
func (g *OneZoneAtATime) Count(s *observe.State, allowed Decision) {
	if s.Policy.ByZone && allowed.Updates() && allowed.NeedsDrain() {
		g.taken = append(g.taken, s.Zone(allowed.Instance))
	}
}
