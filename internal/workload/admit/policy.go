package admit

import (
	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Manual leaves updates to a person under rollout.manual, but for a pod that expires.
type Manual struct{}

// Check implements Gate.
func (Manual) Check(s *observe.State, c diff.Change) Verdict {
	if !s.Policy.Manual || !c.Updates() || c.ForExpiry {
		return allow()
	}
	return Verdict{Outcome: Hold, Findings: []plan.Finding{
		plan.Findingf(plan.Held, v1alpha1.ReasonWaitingForManualRestart, "%s waits to be deleted, as rollout.manual is set: %s", c.Instance.Name, c.Why()),
	}}
}

// StartOrder makes and removes pods one at a time, under rollout.startOrder: Ordered.
type StartOrder struct{}

// Check implements Gate.
func (StartOrder) Check(s *observe.State, c diff.Change) Verdict {
	down := s.FirstUnavailable
	switch {
	case !s.Policy.Ordered:
	case c.Kind == diff.Create:
		return allowIf(c.Instance == down)
	case c.Kind == diff.Remove && c.Instance.Surplus:
		return allowIf(c.Instance == s.Surplus[0] || s.HasMembers() && !c.Instance.Pod.Healthy)
	case c.Kind == diff.Replace && c.Urgent && c.Instance.Pod.Healthy && down != nil && instance.Compare(c.Instance.Instance, down.Instance) > 0:
		return wait(v1alpha1.ReasonStarting, "%s keeps its pod, as under startOrder: Ordered it would get no other until %s is available", c.Instance.Name, down.Name)
	}
	return allow()
}
