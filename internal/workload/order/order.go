// Package order is the third stage of a decision. It says which changes get the first chance at the gates.
package order

import (
	"cmp"
	"slices"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
)

// Comparator is negative if a goes first, positive if b does, and zero if it has no view.
type Comparator func(s *observe.State, a, b *diff.Change) int

// Order sorts a copy of the changes. The first comparator with a view decides.
func Order(s *observe.State, changes []diff.Change, comparators []Comparator) []diff.Change {
	// A Change is large, so pointers are sorted.
	pointers := observe.Pointers(changes)
	slices.SortStableFunc(pointers, func(a, b *diff.Change) int {
		for _, compare := range comparators {
			if view := compare(s, a, b); view != 0 {
				return view
			}
		}
		return 0
	})
	sorted := make([]diff.Change, len(changes))
	for i, change := range pointers {
		sorted[i] = *change
	}
	return sorted
}

// ByKind has creations first, then updates, and what takes pods away last.
func ByKind(_ *observe.State, a, b *diff.Change) int {
	rank := func(c *diff.Change) diff.Kind {
		switch {
		case c.Kind == diff.Create:
			return diff.None
		case c.Updates():
			return diff.Patch
		}
		return c.Kind
	}
	return cmp.Compare(rank(a), rank(b))
}

// DrainingFirst finishes what has begun.
func DrainingFirst(_ *observe.State, a, b *diff.Change) int {
	return first(a, b, func(c *diff.Change) bool { return c.Instance.Pod.Draining() })
}

// BrokenFirst takes the pods that have least to lose.
func BrokenFirst(_ *observe.State, a, b *diff.Change) int {
	return first(a, b, func(c *diff.Change) bool {
		return !c.Instance.Pod.Healthy || c.Instance.Pod.SidecarUnready() || c.Instance.Pod.Lagging()
	})
}

// LeaderLast saves the database from following a rollout from pod to pod.
func LeaderLast(s *observe.State, a, b *diff.Change) int {
	switch {
	case s.Leads(a.Instance.Pod):
		return 1
	case s.Leads(b.Instance.Pod):
		return -1
	}
	return 0
}

// ByZone keeps each zone's updates together under rollout.byZone, and has the leader's zone last.
func ByZone(s *observe.State, a, b *diff.Change) int {
	if !s.Policy.ByZone {
		return 0
	}
	var last *string
	if leader := s.Replication.Leading; leader != nil {
		last = new(s.Zone(&observe.InstanceState{Pod: leader}))
	}
	if view := first(a, b, func(c *diff.Change) bool { return last == nil || s.Zone(c.Instance) != *last }); view != 0 || !a.Updates() || !b.Updates() {
		return view
	}
	return cmp.Compare(s.Zone(a.Instance), s.Zone(b.Instance))
}

// RewrittenFirst takes the pods whose Secrets already have the content that the restart or the new pod is for.
func RewrittenFirst(_ *observe.State, a, b *diff.Change) int {
	return first(a, b, func(c *diff.Change) bool {
		if c.Kind == diff.Replace {
			return slices.ContainsFunc(c.Instance.Pod.Grants, func(g observe.GrantState) bool {
				return !g.Stale && slices.Contains(c.Contents, observe.ContentOf(g.Granted))
			})
		}
		return slices.ContainsFunc(c.Rotations, func(g observe.GrantState) bool { return !g.Stale })
	})
}

// EarliestDeadline takes those that cannot wait.
func EarliestDeadline(_ *observe.State, a, b *diff.Change) int {
	return cmp.Or(first(a, b, func(c *diff.Change) bool { return !c.Deadline.IsZero() }), a.Deadline.Compare(b.Deadline))
}

// ByOrdinal creates from the lowest up, and does all else from the highest down, as a StatefulSet does.
func ByOrdinal(_ *observe.State, a, b *diff.Change) int {
	if a.Kind == diff.Create {
		return instance.Compare(a.Instance.Instance, b.Instance.Instance)
	}
	return instance.Compare(b.Instance.Instance, a.Instance.Instance)
}

// first prefers an update of which something holds. It has no view of other changes.
func first(a, b *diff.Change, holds func(*diff.Change) bool) int {
	if !a.Updates() || !b.Updates() {
		return 0
	}
	switch x, y := holds(a), holds(b); {
	case x == y:
		return 0
	case x:
		return -1
	}
	return 1
}
