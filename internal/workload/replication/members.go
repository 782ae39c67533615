package replication

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// Members keeps status.members, and changes the database's list one member at a time. A phase
// is in the status before its command runs, so that the next operator finishes what this one began.
func Members(s *observe.State) (out plan.Output) {
	listed := s.Workload.Status.Members
	switch {
	case s.SpecInvalid() || s.Restore.UnderWay || s.AwaitsRestoreJobs():
	case !s.HasMembers() || len(listed) > 0 && !slices.ContainsFunc(listed, func(m v1alpha1.Member) bool { return remains(s, m) }):
		for _, m := range listed {
			out.Members = append(out.Members, v1alpha1.Member{Name: m.Name})
		}
	case len(listed) == 0:
		out.Members = firstMembers(s)
	default:
		for _, m := range listed {
			out.Append(advanceMember(s, m))
		}
		if len(out.Members) == 0 {
			out.Members = nextChange(s)
		}
	}
	return out
}

// remains is false once nothing is left of a member. If that goes for all, the database is founded anew.
func remains(s *observe.State, m v1alpha1.Member) bool {
	return m.Phase == v1alpha1.MemberFounding && s.WantedInstance(m.Name) != nil || s.PodOf[m.Name] != nil || len(s.ClaimsOf[m.Name]) > 0
}

func inPhase(s *observe.State, name string, phase v1alpha1.MemberPhase) []v1alpha1.Member {
	return []v1alpha1.Member{{Name: name, Phase: phase, Since: metav1.NewTime(s.Now).Rfc3339Copy()}}
}

// firstMembers takes the instances that have a pod or data for members, wanted or not, as after an adoption or a restore.
func firstMembers(s *observe.State) (members []v1alpha1.Member) {
	for _, name := range sets.List(sets.KeySet(s.PodOf).Union(sets.KeySet(s.ClaimsOf))) {
		switch left := s.HasLeft(name); {
		case left && s.PodOf[name] == nil:
		case left:
			members = append(members, inPhase(s, name, v1alpha1.MemberLeft)...)
		case s.ClaimsSay(name, record.MemberAdded):
			members = append(members, inPhase(s, name, v1alpha1.MemberAdded)...)
		case s.ClaimsSay(name, record.MemberFounding):
			members = append(members, inPhase(s, name, v1alpha1.MemberFounding)...)
		default:
			members = append(members, inPhase(s, name, v1alpha1.MemberJoined)...)
		}
	}
	if len(members) > 0 || slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return s.HasLeft(each.Name) }) {
		return members
	}
	for _, each := range s.Wanted {
		members = append(members, inPhase(s, each.Name, v1alpha1.MemberFounding)...)
	}
	return members
}

// Changing is a member other than the named one that is on its way in or out, or zero. A join
// that fails does not count, since it may be waiting for a broken member to leave.
func Changing(s *observe.State, except string) v1alpha1.Member {
	for _, m := range s.Workload.Status.Members {
		stuck := m.Phase == v1alpha1.MemberJoining && m.Failure != nil || m.Phase == v1alpha1.MemberLeft && !s.PodOf[m.Name].Live()
		if m.Name != except && !s.IsFullMember(m.Name) && !stuck {
			return m
		}
	}
	return v1alpha1.Member{}
}

// NextToJoin is nil if no instance waits to.
func NextToJoin(s *observe.State) *observe.InstanceState {
	for _, each := range s.Wanted {
		if s.HasMembers() && s.Member(each.Name).Phase == "" && !s.HasLeft(each.Name) && !each.Rebuild {
			return each
		}
	}
	return nil
}

// MustLeave is true of a member whose instance is going, or is being rebuilt. With no instances left, the database is only stopped.
func MustLeave(s *observe.State, name string) bool {
	phase, of := s.Member(name).Phase, s.WantedInstance(name)
	founded := slices.ContainsFunc(s.Workload.Status.Members, func(m v1alpha1.Member) bool {
		return m.Phase == v1alpha1.MemberJoined || m.Phase == v1alpha1.MemberLeaving
	})
	return founded && phase != "" && phase != v1alpha1.MemberLeft && (of == nil && len(s.Wanted) > 0 || of != nil && of.Rebuild)
}

// PastWaiting is true of a member that must not wait for more instances to be available: the database has let go of it, or they wait for it to.
func PastWaiting(s *observe.State, name string) bool {
	phase := s.Member(name).Phase
	return phase == v1alpha1.MemberLeft || phase == v1alpha1.MemberLeaving && NextToJoin(s) != nil
}

// NextToLeave is a member with no pod whose turn it is, or empty. One that has a pod is left to the gates, and to Leave.
func NextToLeave(s *observe.State) string {
	for _, m := range s.Workload.Status.Members {
		// Until another instance leads, one that is to be rebuilt may yet be needed as it is.
		if leader := s.Replication.Leading; s.WantedInstance(m.Name) != nil && (leader == nil || leader.Name == m.Name) {
			continue
		}
		if MustLeave(s, m.Name) && m.Phase != v1alpha1.MemberLeaving && !s.PodOf[m.Name].Live() && Changing(s, m.Name).Name == "" {
			return m.Name
		}
	}
	return ""
}

func nextChange(s *observe.State) []v1alpha1.Member {
	members := s.Workload.Status.Members
	if next := NextToLeave(s); next != "" {
		return beginLeaving(s, next)
	}
	joining := slices.ContainsFunc(members, func(m v1alpha1.Member) bool { return m.Phase == v1alpha1.MemberJoining })
	if next := NextToJoin(s); next != nil && !joining && Changing(s, "").Name == "" {
		return inPhase(s, next.Name, v1alpha1.MemberJoining)
	}
	return nil
}

// beginLeaving waits until the command has somewhere to run. One that is leaving gets no pod, and the database may yet need it.
func beginLeaving(s *observe.State, name string) []v1alpha1.Member {
	// A command's result is filed under the second in which its phase began, so no two joins or leaves may share one.
	if len(s.Replication.Leave) > 0 && Runner(s, name) == nil || !s.Clock.Reached(s.Member(name).Since.Add(plan.TimestampPrecision)) {
		return nil
	}
	return inPhase(s, name, v1alpha1.MemberLeaving)
}

// Leave is for an instance whose removal is allowed. It is done once the database has let go of it.
func Leave(s *observe.State, name string) (out plan.Output, done bool) {
	switch m := s.Member(name); {
	case m.Phase == v1alpha1.MemberLeaving:
		out.Add(memberCommand(s, m, "leave", s.Replication.Leave).start)
	case MustLeave(s, name):
		out.Members = beginLeaving(s, name)
	default:
		return out, true
	}
	return out, false
}

func advanceMember(s *observe.State, m v1alpha1.Member) (out plan.Output) {
	pod, of := s.PodOf[m.Name], s.WantedInstance(m.Name)
	if (m.Phase == v1alpha1.MemberJoining || m.Phase == v1alpha1.MemberAdded) && s.Leads(pod) && s.CurrentLeader() != nil {
		return plan.Output{Members: inPhase(s, m.Name, v1alpha1.MemberJoined)}
	}
	switch m.Phase {
	case v1alpha1.MemberJoined:
		if m.Failure != nil && of != nil {
			// The failure is that of a leave, which may have worked.
			out.Members = inPhase(s, m.Name, v1alpha1.MemberJoining)
		} else if out = annotateClaims(s, m.Name, record.MemberAdded, false); len(out.Tasks) == 0 {
			out = annotateClaims(s, m.Name, record.MemberFounding, false)
		}
	case v1alpha1.MemberFounding:
		if pod != nil && pod.Serving {
			out.Members = inPhase(s, m.Name, v1alpha1.MemberJoined)
		} else if of == nil && pod == nil && len(s.Wanted) > 0 && !MustLeave(s, m.Name) && !s.ClaimsSay(m.Name, record.MemberFounding) {
			out.Members = []v1alpha1.Member{{Name: m.Name}}
		}
	case v1alpha1.MemberJoining:
		if of != nil {
			run := memberCommand(s, m, "join", s.Replication.Join)
			// Claims that it already has must say that it is a learner before the status does.
			out = annotateClaims(s, m.Name, record.MemberAdded, len(s.Replication.Joined) > 0)
			run.done = run.done && len(out.Tasks) == 0
			out.Append(run.output(s, v1alpha1.MemberAdded, "is joining the database", "gets no pod yet"))
			if Changing(s, m.Name).Name == "" {
				out.Add(run.start)
			}
		}
	case v1alpha1.MemberAdded:
		if pod.Live() && pod.Serving && len(s.Replication.Joined) == 0 {
			out.Members = inPhase(s, m.Name, v1alpha1.MemberJoined)
		} else if pod.Live() && pod.Running(v1alpha1.MainContainer) && len(s.Replication.Joined) > 0 {
			run := memberCommand(s, m, "joined", s.Replication.Joined)
			// It is meant to fail for as long as the member is copying the data.
			run.member.Failure = nil
			out = run.output(s, v1alpha1.MemberJoined, diagnose.Join("waits for replication.joined to succeed", ptr.Deref(m.Failure, v1alpha1.CommandFailure{}).Message), "")
			out.Add(run.start)
		}
		out.Append(annotateClaims(s, m.Name, record.MemberAdded, len(s.Replication.Joined) > 0))
	case v1alpha1.MemberLeaving:
		return leaving(s, m)
	case v1alpha1.MemberLeft:
		if pod == nil {
			out.Members = []v1alpha1.Member{{Name: m.Name}}
		}
	}
	return out
}

func leaving(s *observe.State, m v1alpha1.Member) (out plan.Output) {
	run := memberCommand(s, m, "leave", s.Replication.Leave)
	elected := s.Leads(s.PodOf[m.Name]) && s.CurrentLeader() != nil
	leads := elected && len(s.Replication.Switchover) > 0
	switch {
	case (leads || elected && run.start != nil) && len(s.Candidates()) == 0:
		// It needs a follower, which may be unable to join while this one is leaving.
		return plan.Output{Members: inPhase(s, m.Name, v1alpha1.MemberJoined)}
	case run.start != nil && holdsUpLostMember(s, m):
		// Its command may have worked.
		if s.WantedInstance(m.Name) != nil {
			return plan.Output{Members: inPhase(s, m.Name, v1alpha1.MemberJoining)}
		}
		// As Joining, it would keep the other from joining. The failure has it join once it is wanted.
		out.Members = inPhase(s, m.Name, v1alpha1.MemberJoined)
		out.Members[0].Failure = m.Failure
		return out
	case MustLeave(s, m.Name):
	case leads || len(s.Wanted) == 0 && !run.done:
		// The user has taken it back, and the database has not let go.
		return plan.Output{Members: inPhase(s, m.Name, v1alpha1.MemberJoined)}
	case run.start != nil && m.Failure != nil && !s.HasLeft(m.Name):
		// A command that seemed to fail may have worked.
		return plan.Output{Members: inPhase(s, m.Name, v1alpha1.MemberJoining)}
	}
	if run.done && len(s.Replication.Leave) > 0 {
		out = annotateClaims(s, m.Name, record.MemberLeft, true)
	}
	run.done = run.done && len(out.Tasks) == 0
	out.Append(run.output(s, v1alpha1.MemberLeft, "is leaving the database", "is not removed"))
	if !s.PodOf[m.Name].Live() || !MustLeave(s, m.Name) {
		out.Add(run.start)
	}
	return out
}

// holdsUpLostMember is true of a member that has long been leaving ahead of one with no pod. The budgets count on it until that one is gone, or back.
func holdsUpLostMember(s *observe.State, m v1alpha1.Member) bool {
	pod := s.PodOf[m.Name]
	return pod != nil && pod.Serving && MustLeave(s, m.Name) && !s.HasLeft(m.Name) &&
		lostMemberWaits(s) && s.Clock.Reached(m.Since.Add(observe.ElectionTimeout))
}

// MakesWay is true of a member that joins again so that one with no pod can leave first. A phase that does not end soon loses that place.
func MakesWay(s *observe.State, name string) bool {
	m := s.Member(name)
	return (m.Phase == v1alpha1.MemberJoining || m.Phase == v1alpha1.MemberAdded) && s.WantedInstance(name) != nil &&
		lostMemberWaits(s) && !s.Clock.Reached(m.Since.Add(observe.ElectionTimeout))
}

// lostMemberWaits is true if a member with no pod must leave.
func lostMemberWaits(s *observe.State) bool {
	return slices.ContainsFunc(s.Workload.Status.Members, func(other v1alpha1.Member) bool {
		return s.PodOf[other.Name] == nil && MustLeave(s, other.Name)
	})
}
