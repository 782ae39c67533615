package diff

import (
	"slices"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// WithoutRevision keeps credentials and requested restarts from waiting with a revision.
func WithoutRevision(s *observe.State, whole Change, updates []Detector) Change {
	if !whole.Revises {
		return Change{}
	}
	// A new pod of the old revision is worth its outage only for an expiry.
	if part := asItIs(s, whole, updates...); part.Kind != Replace || part.ForExpiry {
		return part
	}
	return Change{}
}

// OverdueOnly is the least that renews what is past its deadline. It brings nothing else along, since that may be what has halted.
func OverdueOnly(s *observe.State, whole Change, _ []Detector) Change {
	if whole.Deadline.IsZero() {
		return Change{}
	}
	part := asItIs(s, whole, rotationsOf(s.Overdue), Expiry, FailedRestart)
	if part.Deadline.IsZero() {
		return Change{}
	}
	part.Urgent, part.ForExpiry = true, part.Kind == Replace
	return part
}

// OverdueInPlace restarts on content that reached the node too late to spare the pod, for while that cannot be replaced.
func OverdueInPlace(s *observe.State, whole Change, _ []Detector) Change {
	if s.Policy.Manual || OverdueOnly(s, whole, nil).Kind != Replace {
		return Change{}
	}
	arrived := func(g *observe.GrantState) bool {
		return s.Overdue(g) && !g.Stale && (g.Stage() == record.StageArrived || g.MountPath == "")
	}
	part := asItIs(s, whole, rotationsOf(arrived), FailedRestart)
	if part.Kind != Restart {
		return Change{}
	}
	part.Urgent, part.Deadline = true, whole.Deadline
	part.Expired = slices.ContainsFunc(part.Rotations, func(g observe.GrantState) bool { return s.Clock.Reached(g.Record.Has.ExpiresAt.Time) })
	return part
}

// SidecarsOnly keeps a sidecar's credentials from waiting with main, which may be for a long time.
func SidecarsOnly(s *observe.State, whole Change, _ []Detector) Change {
	return sidecars(s, whole, func(*observe.GrantState) bool { return true })
}

// OverdueSidecarsOnly is for when other content has halted the sidecars' restarts.
func OverdueSidecarsOnly(s *observe.State, whole Change, _ []Detector) Change {
	part := sidecars(s, whole, s.Overdue)
	part.Urgent = true
	return part
}

func sidecars(s *observe.State, whole Change, wanted func(*observe.GrantState) bool) Change {
	part := asItIs(s, whole, rotationsOf(func(g *observe.GrantState) bool { return g.Kind == render.KindOptional && wanted(g) }))
	if part.Interrupts() {
		return Change{}
	}
	return part
}

// asItIs is an update that leaves the pod on its revision.
func asItIs(s *observe.State, whole Change, detectors ...Detector) Change {
	return Update(s, whole.Instance, whole.Instance.Pod.Template, detectors...)
}
