package replication

import (
	"maps"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// DataIsElsewhere is true of an instance that was scaled away, once its claims cannot hold the only copy of the latest data.
// With no instances left, the database is only stopped, and its members keep their claims when they are wanted again.
func DataIsElsewhere(s *observe.State, name string) bool {
	switch {
	case s.Workload.Spec.Replication == nil:
		return true
	case len(s.Wanted) == 0 || mayBeMember(s, name):
		return false
	case s.Replication.Leader == nil:
		return true
	}
	leader := s.CurrentLeader()
	return leader != nil && leader.Name != name
}

// mayBeMember is true of any instance while the members are unknown.
func mayBeMember(s *observe.State, name string) bool {
	phase := s.Member(name).Phase
	return phase != "" && phase != v1alpha1.MemberLeft || membersUnknown(s)
}

// membersUnknown is true until a lost list has been made again.
func membersUnknown(s *observe.State) bool {
	return s.HasMembers() && len(s.Workload.Status.Members) == 0
}

// SurplusNeeded names an instance that is not wanted and has no pod that works, if the others may be unable to elect a leader without it.
func SurplusNeeded(s *observe.State) (out plan.Output) {
	if name := neededSurplus(s); name != "" {
		out.Report(plan.Stalled, v1alpha1.ReasonNoLeader, "no instance leads, and the database may need %s, which is no longer wanted and has no working pod; "+
			"raise replicas or take it out of offlineInstances, and remove it again once there is a leader", name)
	}
	return out
}

func neededSurplus(s *observe.State) string {
	r := &s.Replication
	// A learner can neither lead, nor run the command that would promote it.
	serves := func(each *observe.InstanceState) bool {
		return each.Pod != nil && each.Pod.Serving && s.IsFullMember(each.Name)
	}
	if s.Workload.Spec.Replication == nil || len(s.Wanted) == 0 || r.Leading != nil || r.Leader == nil && slices.ContainsFunc(s.Wanted, serves) {
		return ""
	}
	var since time.Time
	for _, pod := range s.PodOf {
		if since = moment.Later(since, pod.CreationTimestamp.Time); pod.Role != nil {
			since = moment.Later(since, pod.Role.Leads.Since)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.ClaimsOf)) {
		if s.WantedInstance(name) != nil || !MustLeave(s, name) && name != s.LastLeader() {
			continue
		}
		// A surplus pod gets no update, so no change of the spec would mend it.
		pod := s.PodOf[name]
		down := pod == nil || pod.Live() && !pod.Healthy && s.Clock.Waited(pod.UnreadySince(), observe.ElectionTimeout)
		if down && s.Clock.Waited(since, observe.ElectionTimeout) {
			return name
		}
	}
	return ""
}
