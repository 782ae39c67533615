package admit

import (
	"bytes"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Window holds what could as well be done later until one of rollout.windows opens. What has begun goes on.
type Window struct {
	opens *time.Time
}

// Check implements Gate.
func (g *Window) Check(s *observe.State, c diff.Change) Verdict {
	if len(s.Policy.Windows) == 0 || !planned(s, c) {
		return allow()
	}
	if g.opens == nil {
		g.opens = new(render.NextWindow(s.Policy.Windows, s.Now))
	}
	if s.Clock.Reached(*g.opens) {
		return allow()
	}
	return Verdict{Outcome: Hold, Findings: []plan.Finding{
		plan.Findingf(plan.Held, v1alpha1.ReasonWaitingForWindow, "%s waits for the window of rollout.windows that opens at %s: %s", c.Instance.Name, g.opens.Format(time.RFC3339), c.Why()),
	}}
}

// planned is true of an update that takes a working pod out of service, and is no repair, request or renewal that is overdue.
func planned(s *observe.State, c diff.Change) bool {
	pod := c.Instance.Pod
	if !c.Updates() || !c.NeedsDrain() || c.Urgent || pod.Draining() || pod.Lagging() {
		return false
	}
	handingOver := s.Leads(pod) && pod.Role.Record.Switchover != nil && pod.Role.Record.Switchover.Failure == nil
	return !handingOver && (c.Revises || c.RequestedAt.IsZero()) && !bringsPrepared(c)
}

// bringsPrepared is true of the least change that gives a pod what the database has had since rotation.prepare ran, in a window.
func bringsPrepared(c diff.Change) bool {
	pod := c.Instance.Pod
	return slices.ContainsFunc(pod.Grants, func(g observe.GrantState) bool {
		if g.Prepare() == nil || !g.Pending() || g.Method(pod) == v1alpha1.ToleratesReload || !g.Interrupts() {
			return false
		}
		key := string(g.Prepare().Key)
		return (!g.Stale || !bytes.Equal(g.Secret.Data[key], g.Desired.Data[key])) && (!c.Revises || len(c.Fallbacks) == 0)
	})
}
