package status

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
)

func count(s *observe.State, reported *v1alpha1.WorkloadStatus) {
	parked := s.Parked.Tally()
	serving := int32(parked.Instances)
	reported.Replicas, reported.ReadyReplicas, reported.AvailableReplicas, reported.UpdatedReplicas = serving, serving, serving, int32(parked.Updated)
	for each := range s.Instances {
		if !each.Available() && !each.Pod.Live() {
			continue
		}
		if reported.Replicas++; each.Surplus {
			continue
		}
		if each.Pod.Serving {
			reported.ReadyReplicas++
		}
		if each.Pod.Available {
			reported.AvailableReplicas++
		}
		if each.Pod.Template != nil && each.Pod.Template == s.Catalog.Current[each.Template] {
			reported.UpdatedReplicas++
		}
	}
}

// progressed does not count a pod that flaps between crashing and ready.
func progressed(s *observe.State, now *v1alpha1.WorkloadStatus) bool {
	switch old := &s.Workload.Status; {
	case old.ObservedGeneration != now.ObservedGeneration:
		return true
	case now.UpdatedReplicas > old.UpdatedReplicas && now.Replicas == old.Replicas:
		return true // an instance changed in place
	case now.Replicas < old.Replicas && int(now.Replicas) >= s.Replicas():
		return true // a surplus pod went
	default:
		return now.AvailableReplicas > old.AvailableReplicas && !slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool {
			return each.Available() && s.Failing(each.Pod, v1alpha1.MainContainer)
		})
	}
}

func assignments(s *observe.State, decisions chosen) []v1alpha1.Assignment {
	if s.SpecInvalid() {
		return s.Workload.Status.Assignments
	}
	next := instance.Recorded{
		Set:       instance.Set{Offline: s.Offline, Wanted: make([]instance.Instance, len(s.Wanted))},
		Revisions: make(map[string]string, len(s.Wanted)),
		Rest:      s.Recorded.Rest,
	}
	for i, each := range s.Wanted {
		next.Wanted[i], next.Revisions[each.Name] = each.Instance, assignedRevision(s, each, decisions[each])
	}
	for _, each := range s.Offline {
		if s.FailedOffline(each) {
			next.Revisions[each.Name] = s.Catalog.Current[each.Template].Revision
		}
	}
	return next.Assignments()
}

// assignedRevision is what the instance's next pod would run.
func assignedRevision(s *observe.State, of *observe.InstanceState, d *admit.Decision) string {
	allowed := d != nil && d.Allowed()
	switch {
	case allowed && (d.Kind == diff.Create || d.Revises):
		// A pod that is evicted for the sake of its target must come back with it, even if the wait has made the Workload stall.
		// So must one that gets it in place, and is lost before the cache shows that.
	case s.CannotRunCommands(of.Pod) && s.IsOnlyMember(of.Name):
		// No other can join to try the revision, which may be the cure.
	case of.Pod.Live():
		return of.Pod.Labels[v1alpha1.LabelRevision]
	case of.Promoted:
		return s.PreviousTemplate(of.Name).Revision
	}
	return of.Target.Revision
}

// stillRenewing is true of a successor that has yet to be available, and may itself be replaced before it is.
func stillRenewing(s *observe.State, pod *observe.Pod, listed *v1alpha1.Renewal) bool {
	return !pod.Record.RenewingSince.IsZero() && !pod.Available && !s.Clock.Waited(listed.Since.Time, s.Policy.Deadline)
}

// renewals carry over an eviction what a pod's record would. One that is to restart in place may be evicted by others.
func renewals(s *observe.State, decisions chosen) (all []v1alpha1.Renewal) {
	for _, each := range s.Wanted {
		d := decisions[each]
		going := d != nil && d.Allowed() && !d.Deadline.IsZero() && d.NeedsDrain()
		if listed := s.Renewal(each.Name); listed != nil && (going || !each.Pod.Live() || stillRenewing(s, each.Pod, listed)) {
			all = append(all, *listed)
		} else if going {
			all = append(all, v1alpha1.Renewal{Instance: each.Name, Since: metav1.NewTime(s.Now).Rfc3339Copy()})
		}
	}
	return all
}
