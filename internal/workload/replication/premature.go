package replication

import (
	"slices"
	"time"

	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// oldLeaderTimeout is about how far apart two probes can see the same switchover.
	oldLeaderTimeout = 200 * time.Millisecond
	// endpointsTimeout is how long after the answers changed the leader's Service may take to lose the old leader.
	endpointsTimeout = 400 * time.Millisecond
)

// Premature is true for a moment in which to act would only hold up what is about to follow.
func Premature(s *observe.State) bool {
	return awaitsFirstAnswers(s) || awaitsOldLeader(s) || awaitsEndpoints(s)
}

// awaitsFirstAnswers keeps a new operator from calling off a drain that the last one began.
func awaitsFirstAnswers(s *observe.State) bool {
	return slices.ContainsFunc(s.Replication.Probed, func(pod *observe.Pod) bool {
		return pod.Role.Labelled != "" && pod.Role.Leads.Result == plan.NotAsked && (!pod.Role.Leads.Slow || !s.Replication.Confirmed)
	})
}

// awaitsOldLeader is true just after the candidate of a switchover has said that it leads, while the leader has yet to say that it does not.
func awaitsOldLeader(s *observe.State) bool {
	r := &s.Replication
	return r.Leading != nil && !r.Confirmed && r.Candidate() != "" && !s.Clock.Reached(lastChange(s).Add(oldLeaderTimeout))
}

// awaitsEndpoints holds back a new leader's label until the Service has lost the old one. The EndpointSlice
// controller backs off for a second if it meets a change before it has seen its own last write.
func awaitsEndpoints(s *observe.State) bool {
	leader := s.Replication.Leading
	labelled := func(pod *observe.Pod) bool { return pod.Role.Labelled == v1alpha1.RoleLeader }
	if leader == nil || slices.ContainsFunc(s.Replication.Probed, labelled) {
		return false
	}
	return slices.ContainsFunc(s.Slices, func(slice *discoveryv1.EndpointSlice) bool {
		return slice.Labels[discoveryv1.LabelServiceName] == render.LeaderName(s.Workload.Name) && len(slice.Endpoints) > 0
	}) && !s.Clock.Reached(lastChange(s).Add(endpointsTimeout))
}

// lastChange is when a pod last gave a new answer on whether it leads, or the last answer before it fell silent.
func lastChange(s *observe.State) (changed time.Time) {
	for _, pod := range s.Replication.Probed {
		if answer := pod.Role.Leads; answer.Slow {
			changed = moment.Later(changed, answer.At)
		} else {
			changed = moment.Later(changed, answer.Since)
		}
	}
	return changed
}
