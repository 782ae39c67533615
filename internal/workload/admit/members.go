package admit

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/replication"
)

// DataFits keeps a pod from starting on data that the database would refuse, or that would harm it.
type DataFits struct{}

// Check implements Gate.
func (DataFits) Check(s *observe.State, c diff.Change) Verdict {
	if c.Kind == diff.Create {
		if finding := replication.StartOn(s, c.Instance); finding != nil {
			return Verdict{Outcome: Wait, Findings: []plan.Finding{*finding}}
		}
	}
	return allow()
}

// OneMemberAtATime makes a pod only for a member, and lets the database's list change by one.
type OneMemberAtATime struct {
	// taken is set once this pass has allowed a member to go, or to be restarted.
	taken bool
}

// Check implements Gate.
func (g *OneMemberAtATime) Check(s *observe.State, c diff.Change) Verdict {
	name := c.Instance.Name
	phase, other := s.Member(name).Phase, replication.Changing(s, name)
	switch {
	case !s.HasMembers():
	case c.Kind == diff.Create && !s.IsFullMember(name) && phase != v1alpha1.MemberAdded:
		if other.Name != "" {
			return allowIf(false)
		}
		return Verdict{Outcome: Wait, Findings: []plan.Finding{plan.Findingf(plan.Working, v1alpha1.ReasonChangingMembers, "%s gets its pod once it has joined the database", name)}}
	case c.Kind == diff.Remove && len(s.Workload.Status.Members) == 0:
		return allowIf(len(s.Wanted) == 0)
	case c.Kind == diff.Remove && replication.MustLeave(s, name) && phase != v1alpha1.MemberLeaving:
		// A database that is whole should grow before it shrinks, and one that is not should lose its broken members first.
		broken := func(each *observe.InstanceState) bool {
			return each.Pod.Live() && !each.Pod.Healthy && !s.Leads(each.Pod) && replication.MustLeave(s, each.Name)
		}
		turn := !c.Instance.Pod.Healthy || replication.NextToJoin(s) == nil && !slices.ContainsFunc(s.Surplus, broken) && !replication.MakesWay(s, name)
		return allowIf(!g.taken && other.Name == "" && replication.NextToLeave(s) == "" && turn)
	case c.Updates() && c.NeedsDrain() && !c.Urgent && !c.Instance.Pod.Draining():
		return allowIf(len(s.Workload.Status.Members) > 0 && other.Phase != v1alpha1.MemberLeaving && other.Phase != v1alpha1.MemberLeft)
	}
	return allow()
}

// Count implements Counter.
func (g *OneMemberAtATime) Count(_ *observe.State, allowed Decision) {
	g.taken = g.taken || allowed.Kind == diff.Remove || allowed.NeedsDrain()
}
