package diff

import (
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// RequestedRestarts finds the containers that an entry of spec.restarts has come due for.
func RequestedRestarts(s *observe.State, c Change) Change {
	return requested(s, c, s.Clock.Reached)
}

// ScheduledRestarts finds those for which one is yet to. It is for forecasts.
func ScheduledRestarts(s *observe.State, c Change) Change {
	return requested(s, c, s.Now.Before)
}

func requested(s *observe.State, c Change, counts func(at time.Time) bool) Change {
	pod := c.Instance.Pod
	for _, request := range s.Workload.Spec.Restarts {
		if request.Instance != "" && request.Instance != pod.Name || !pod.CreationTimestamp.Before(&request.At) || !counts(request.At.Time) {
			continue
		}
		for _, container := range c.Target.Containers() {
			// The record is on the operator's clock. Without it, a node whose clock is behind would restart for ever.
			last := pod.Record.Restarts[container.Name]
			if container.Kind == render.KindInit || request.Container != "" && request.Container != container.Name || !last.At.Before(&request.At) {
				continue
			}
			if pod.Running(container.Name) && !last.PlaceholderImage && pod.RunningSince(container.Name).Before(request.At.Time) {
				c.because("a restart was asked for at %s", request.At.UTC().Format(time.RFC3339))
				c.restart(container.Name)
				c.RequestedAt = moment.Later(c.RequestedAt, request.At.Time)
			}
		}
	}
	return c
}

// RequestedRebuild takes the place of all else that a pod lacks, so it comes after those.
func RequestedRebuild(s *observe.State, c Change) Change {
	if c.Instance.Rebuild {
		c = Change{Instance: c.Instance, Target: c.Target, Kind: Remove}
		c.because("a rebuild was asked for at %s", s.RebuildAsked(c.Instance.Name).UTC().Format(time.RFC3339))
	}
	return c
}

// LeftMember finishes the removal of an instance that was wanted again only after the database had let go of it.
func LeftMember(s *observe.State, c Change) Change {
	if s.Member(c.Instance.Name).Phase == v1alpha1.MemberLeft && !c.Instance.Rebuild {
		c = Change{Instance: c.Instance, Target: c.Target, Kind: Remove}
		c.because("it has left the database")
	}
	return c
}
