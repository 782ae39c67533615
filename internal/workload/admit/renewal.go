package admit

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
)

// OneRenewalAtATime takes the place of MaxUnavailable for urgent changes. They go one by one, whoever else is down.
type OneRenewalAtATime struct {
	// busy is set once an instance is known to be on its way out of service, or back.
	busy, looked bool
	// draining is set if a pod is out of service for a change that is not allowed, and has yet to be put back.
	draining bool
}

// Check implements Gate.
func (g *OneRenewalAtATime) Check(s *observe.State, c diff.Change) Verdict {
	if !c.Urgent || !c.NeedsDrain() {
		return allow()
	}
	if !g.busy && !g.looked {
		g.busy, g.looked = slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return returning(s, each) }), true
		g.draining = slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool {
			return each.Pod.Live() && each.Pod.Healthy && each.Pod.Draining() && !s.Unreachable(each.Pod)
		})
	}
	return allowIf(!g.busy && (!g.draining || c.Instance.Pod.Draining()))
}

// Count implements Counter.
func (g *OneRenewalAtATime) Count(_ *observe.State, allowed Decision) {
	g.busy = g.busy || allowed.NeedsDrain()
}

// RenewalOnly keeps other changes from riding on a renewal, past the gates that yield to it.
type RenewalOnly struct{}

// Check implements Gate.
func (RenewalOnly) Check(s *observe.State, c diff.Change) Verdict {
	if !c.Updates() || c.Urgent || !c.Revises && !c.Interrupts() {
		return allow()
	}
	// A pod that is draining asks no budget again. And one that is down for a renewal is not broken, and so free to take a revision.
	// That holds until its record is cleared, or the drain for the revision would pass for the renewal, and be called off each time.
	pod := c.Instance.Pod
	return allowIf(pod.Condition(v1alpha1.ReadinessGate).Reason != observe.CredentialExpired &&
		(!c.Revises || !pod.Record.RenewingSince.After(s.RevisionTime()) || !renewing(s, pod)))
}

// returning is true of an instance that is down for a renewal, or whose pod is making way for the next.
func returning(s *observe.State, of *observe.InstanceState) bool {
	pod := of.Pod
	switch {
	case pod == nil && s.Policy.Ordered && of != s.FirstUnavailable:
		// It gets no pod until a lower instance is back.
		return false
	case pod == nil:
		renewal := s.Renewal(of.Name)
		return renewal != nil && !s.Clock.Waited(renewal.Since.Time, s.Policy.Deadline)
	case pod.DeletionTimestamp != nil:
		return !s.Unreachable(pod)
	}
	return !pod.Available && renewing(s, pod)
}

func renewing(s *observe.State, pod *observe.Pod) bool {
	return !pod.Record.RenewingSince.IsZero() && !s.Clock.Waited(pod.Record.RenewingSince.Time, s.Policy.Deadline+s.Policy.MinReady)
}
