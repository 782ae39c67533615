package replication

import (
	"fmt"
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Rebuilds deletes an instance's old claims once its pod is going, it has left the database, and another instance has just said that it leads.
func Rebuilds(s *observe.State) (out plan.Output) {
	for _, each := range s.Wanted {
		if !each.Rebuild {
			continue
		}
		out.Report(plan.Working, v1alpha1.ReasonRebuilding, "%s is being rebuilt", each.Name)
		if each.Pod.Live() || MustLeave(s, each.Name) || membersUnknown(s) || s.Restore.UnderWay {
			continue
		}
		if leader := s.CurrentLeader(); leader == nil || leader.Name == each.Name {
			out.Report(plan.Waiting, v1alpha1.ReasonNoLeader, "%s keeps its claims until another instance leads", each.Name)
			continue
		}
		for _, claim := range s.ClaimsOf[each.Name] {
			if claim.DeletionTimestamp == nil && claim.CreationTimestamp.Time.Before(s.RebuildAsked(each.Name)) {
				out.Add(&plan.Task{
					Steps: []plan.Step{{Verb: plan.Delete, Object: claim.PersistentVolumeClaim}}, NeedsFreshRead: true, Instance: each.Name,
					Event: plan.Notef("DeletedClaim", "Deleted claim %s, to rebuild %s", claim.Name, each.Name),
				})
			}
		}
	}
	return out
}

// OnlyItCanLead is true of an instance that is to be rebuilt, if no other could lead. Without a pod on its old claims, none ever would.
func OnlyItCanLead(s *observe.State, of *observe.InstanceState) bool {
	claims := s.ClaimsOf[of.Name]
	if s.Replication.Leading != nil || len(claims) == 0 || slices.ContainsFunc(claims, func(c observe.Claim) bool { return c.DeletionTimestamp != nil }) {
		return false
	}
	for each := range s.Instances {
		if !each.Rebuild && s.IsFullMember(each.Name) && (each.Pod.Live() || !each.Surplus && len(s.ClaimsOf[each.Name]) > 0) {
			return false
		}
	}
	return true
}

// StartOn is nil unless an instance must not start on the claims that it has, or on new ones.
func StartOn(s *observe.State, of *observe.InstanceState) *plan.Finding {
	next := fmt.Sprintf("run `podstead rebuild %s %s`", s.Workload.Name, of.Name)
	othersHaveData := func(each *observe.InstanceState) bool { return len(s.ClaimsOf[each.Name]) > 0 }
	switch lost := s.LostData(of); {
	case of.Rebuild && !OnlyItCanLead(s, of):
		return new(plan.Findingf(plan.Working, v1alpha1.ReasonRebuilding, "%s is being rebuilt", of.Name))
	case len(s.ClaimsOf[of.Name]) == 0 && render.IsRestored(s.Workload) && s.Replication.Leader != nil && s.LastLeader() == "":
		return awaitsRestoredLeader(s, of)
	case s.HasMembers() && s.HasLeft(of.Name):
		if s.Replication.Leader == nil {
			next = "delete its claims"
		}
		return new(plan.Findingf(needsRebuild(s), v1alpha1.ReasonNeedsRebuild, "%s has left the database, which would not take its old data back; to start it empty, %s", of.Name, next))
	case lost && s.Replication.Leader != nil && of.Name == s.LastLeader() && slices.ContainsFunc(s.Wanted, othersHaveData):
		return new(plan.Findingf(plan.Waiting, v1alpha1.ReasonNoLeader, "%s led, and has lost its claims; it gets no pod until another instance leads, or they would copy its emptiness", of.Name))
	case lost && s.Member(of.Name).Phase == v1alpha1.MemberJoined:
		if s.Replication.Leader == nil {
			next = "take it offline, and then online again"
		}
		return new(plan.Findingf(needsRebuild(s), v1alpha1.ReasonNeedsRebuild, "%s is a member of the database, but has lost its claims; to start it empty, %s", of.Name, next))
	}
	return nil
}

// awaitsRestoredLeader keeps an empty instance from being elected, and the restored one from copying it.
func awaitsRestoredLeader(s *observe.State, of *observe.InstanceState) *plan.Finding {
	i := slices.IndexFunc(s.Wanted, func(each *observe.InstanceState) bool { return len(s.ClaimsOf[each.Name]) > 0 })
	if i < 0 {
		return new(plan.Findingf(plan.Stalled, v1alpha1.ReasonRestoreFailed,
			"no wanted instance has the claims that were restored; bring back the one that has, or delete the Workload and create it again"))
	}
	restored, cause := s.Wanted[i], "has yet to say that it leads; see its logs"
	if !restored.Available() {
		cause = diagnose.Pod(s, restored.Pod)
	}
	return new(plan.Findingf(plan.Waiting, v1alpha1.ReasonStarting, "%s has the restored data, and must lead before %s starts, but %s", restored.Name, of.Name, cause))
}

// needsRebuild leaves Stalled to SurplusNeeded, since no rebuild works without a leader.
func needsRebuild(s *observe.State) plan.Severity {
	if neededSurplus(s) != "" {
		return plan.Waiting
	}
	return plan.Stalled
}
