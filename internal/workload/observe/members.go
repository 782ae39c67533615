package observe

import (
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// HasMembers is true if the database keeps a list of them.
func (s *State) HasMembers() bool {
	return len(s.Replication.Join)+len(s.Replication.Leave) > 0
}

// Member is zero for an instance that the status does not list.
func (s *State) Member(name string) v1alpha1.Member {
	members := s.Workload.Status.Members
	if i := slices.IndexFunc(members, func(m v1alpha1.Member) bool { return m.Name == name }); i >= 0 && s.HasMembers() {
		return members[i]
	}
	return v1alpha1.Member{}
}

// IsFullMember is true of any instance if there is no list.
func (s *State) IsFullMember(name string) bool {
	phase := s.Member(name).Phase
	return !s.HasMembers() || phase == v1alpha1.MemberJoined || phase == v1alpha1.MemberFounding
}

// IsOnlyMember is true of the one full member of a list.
func (s *State) IsOnlyMember(name string) bool {
	return s.HasMembers() && s.IsFullMember(name) &&
		!slices.ContainsFunc(s.Workload.Status.Members, func(m v1alpha1.Member) bool { return m.Name != name && s.IsFullMember(m.Name) })
}

// ListedMembers counts those that the database may rely on: from before their join runs, until their leave has succeeded.
func (s *State) ListedMembers() (count int) {
	for _, m := range s.Workload.Status.Members {
		if s.counts(m) {
			count++
		}
	}
	return count
}

func (s *State) counts(m v1alpha1.Member) bool {
	return s.HasMembers() && m.Phase != v1alpha1.MemberLeft
}

// leftButServing counts the surplus pods that a budget takes for healthy, though the database has let go of them.
func (s *State) leftButServing() (count int) {
	for _, each := range s.Surplus {
		if each.Pod.Serving && s.Member(each.Name).Phase == v1alpha1.MemberLeft {
			count++
		}
	}
	return count
}

// SurplusMembersDown counts those of ListedMembers that are not wanted, and do not serve.
func (s *State) SurplusMembersDown() (count int) {
	for _, m := range s.Workload.Status.Members {
		if pod := s.PodOf[m.Name]; s.counts(m) && s.WantedInstance(m.Name) == nil && (pod == nil || !pod.Serving) {
			count++
		}
	}
	return count
}

// WantedInstance is nil for a name that is not among them.
func (s *State) WantedInstance(name string) *InstanceState {
	if i := slices.IndexFunc(s.Wanted, func(each *InstanceState) bool { return each.Name == name }); i >= 0 {
		return s.Wanted[i]
	}
	return nil
}

// HasLeft is true if an instance's data is that of a member which the database has forgotten.
func (s *State) HasLeft(name string) bool {
	return s.ClaimsSay(name, record.MemberLeft)
}

// ClaimsSay reports whether a claim of an instance has an annotation.
func (s *State) ClaimsSay(name, annotation string) bool {
	return slices.ContainsFunc(s.ClaimsOf[name], func(c Claim) bool { return c.Annotations[annotation] != "" && c.DeletionTimestamp == nil })
}

// LostData is true of an instance that should have claims and has none, or that lacks the claim of a volume which is not new.
func (s *State) LostData(of *InstanceState) bool {
	return of.Target != nil && slices.ContainsFunc(of.Target.Volumes, func(volume v1alpha1.Volume) bool {
		_, exists := s.Claim(of.Name, volume.Name)
		return !exists && (len(s.ClaimsOf[of.Name]) == 0 || s.InAllHistory(volume.Name))
	})
}

// InAllHistory is true of a volume that every revision on record has.
func (s *State) InAllHistory(name v1alpha1.VolumeName) bool {
	return len(s.History) > 0 && !slices.ContainsFunc(s.History, func(entry *appsv1.ControllerRevision) bool {
		spec, err := render.SpecIn(entry)
		return err != nil || !slices.ContainsFunc(spec.Volumes, func(volume v1alpha1.Volume) bool { return volume.Name == name })
	})
}

// RebuildAsked is the time of the latest request for an instance that is due, or zero.
func (s *State) RebuildAsked(name string) (at time.Time) {
	for _, request := range s.Workload.Spec.Rebuilds {
		if request.Instance == name && s.Clock.Reached(request.At.Time) {
			at = moment.Later(at, request.At.Time)
		}
	}
	return at
}

// findRebuilds takes a request as done once nothing of the instance is older than it.
func findRebuilds(s *State) {
	if len(s.Workload.Spec.Rebuilds) == 0 || s.Replication.Leader == nil || s.SpecInvalid() {
		return
	}
	for _, each := range s.Wanted {
		at, member := s.RebuildAsked(each.Name), s.Member(each.Name)
		each.Rebuild = slices.ContainsFunc(s.ClaimsOf[each.Name], func(c Claim) bool { return c.CreationTimestamp.Time.Before(at) }) ||
			each.Pod != nil && each.Pod.CreationTimestamp.Time.Before(at) ||
			!at.IsZero() && s.LostData(each) && (member.Phase == v1alpha1.MemberLeaving || member.Phase == v1alpha1.MemberJoined && member.Since.Time.Before(at))
	}
}
