package edit

import (
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
)

// Switchover asks for another instance to lead, or for the named one, and returns the request's time. It drops all
// requests but those scheduled for later. If the named instance leads already, it adds none, and the time is zero.
func Switchover(workload *v1alpha1.Workload, s *observe.State, to string, now time.Time) (time.Time, error) {
	spec, leader := &workload.Spec, s.Replication.Leading
	if len(s.Replication.Switchover) == 0 {
		return time.Time{}, fmt.Errorf("%s has no command for a switchover; set spec.replication.leader and spec.replication.switchover", workload.Name)
	}
	if to != "" {
		if err := running(workload, to); err != nil {
			return time.Time{}, err
		}
	}
	switch {
	case leader == nil:
		return time.Time{}, fmt.Errorf("no instance of %s leads, so none can hand over; see `podstead status %[1]s`, and wait for the database to elect one", workload.Name)
	case s.Alone(leader) && to != leader.Name:
		return time.Time{}, fmt.Errorf("%s has no other instance to hand over to; add one with `podstead scale`", leader.Name)
	}

	request := v1alpha1.Switchover{At: after(now, leader.Role.Record.Since.Time), To: to}
	spec.Switchovers = slices.DeleteFunc(spec.Switchovers, func(old v1alpha1.Switchover) bool { return !old.At.After(request.At.Time) })
	switch {
	case to == leader.Name:
		return time.Time{}, nil
	case len(spec.Switchovers) >= maxRequests:
		return time.Time{}, fmt.Errorf("spec.switchovers already has %d requests for later; remove one", len(spec.Switchovers))
	}
	spec.Switchovers = append(spec.Switchovers, request)
	return request.At.Time, nil
}
