package edit

import (
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
)

// Rebuild asks for an instance to start again with no data, and returns the request's time. It drops
// the requests that this one supersedes, and those that the pods and claims show to be met.
func Rebuild(workload *v1alpha1.Workload, s *observe.State, name string, now time.Time) (time.Time, error) {
	spec := &workload.Spec
	if s.Replication.Leader == nil {
		return time.Time{}, fmt.Errorf("a rebuild deletes data, so it must know that another instance of %s leads; set spec.replication.leader", workload.Name)
	}
	if err := running(workload, name); err != nil {
		return time.Time{}, err
	}
	// The operator would wait for another to lead, and then delete the claims, perhaps long after anybody was looking.
	switch leader := s.Replication.Leading; {
	case leader == nil:
		return time.Time{}, fmt.Errorf("no instance of %s leads, so %s may have the only good copy of the data; see `podstead status %[1]s`, and wait for the database to elect one", workload.Name, name)
	case leader.Name == name:
		return time.Time{}, fmt.Errorf("%s leads, so it has the data that the others copy; have another take over first, as with `podstead switchover %s`", name, workload.Name)
	}

	request := v1alpha1.Rebuild{At: after(append(creations(s, name), now)...), Instance: name}
	spec.Rebuilds = slices.DeleteFunc(spec.Rebuilds, func(old v1alpha1.Rebuild) bool {
		superseded := old.Instance == name && !old.At.After(request.At.Time)
		underWay := slices.ContainsFunc(s.Wanted, func(each *observe.InstanceState) bool { return each.Name == old.Instance && each.Rebuild })
		return superseded || !old.At.After(now) && !underWay && !slices.ContainsFunc(creations(s, old.Instance), old.At.After)
	})
	if len(spec.Rebuilds) >= maxRequests {
		return time.Time{}, fmt.Errorf("spec.rebuilds already has %d requests that are not yet met; wait for those, or remove one", len(spec.Rebuilds))
	}
	spec.Rebuilds = append(spec.Rebuilds, request)
	return request.At.Time, nil
}

// creations are the times at which an instance's pod and claims were made.
func creations(s *observe.State, name string) (times []time.Time) {
	if pod := s.PodOf[name]; pod != nil {
		times = append(times, pod.CreationTimestamp.Time)
	}
	for _, claim := range s.ClaimsOf[name] {
		times = append(times, claim.CreationTimestamp.Time)
	}
	return times
}
