package diff

import (
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// MissingPod finds a wanted instance that has none.
func MissingPod(_ *observe.State, c Change) Change {
	if c.Instance.Pod == nil && c.Target != nil {
		c.Kind = Create
	}
	return c
}

// EndedPod finds one that will never run again.
func EndedPod(_ *observe.State, c Change) Change {
	if pod := c.Instance.Pod; pod != nil && pod.DeletionTimestamp == nil && render.Ended(pod.Pod) {
		c.Kind = Delete
	}
	return c
}

// SurplusPod finds the live pod of an instance that is not wanted.
func SurplusPod(s *observe.State, c Change) Change {
	if !c.Instance.Surplus || !c.Instance.Pod.Live() || s.SpecInvalid() {
		return c
	}
	if c.Kind = Remove; s.IsOffline(c.Instance.Name) {
		c.because("it is offline")
	} else {
		c.because("it is no longer wanted, with replicas at %d", len(s.Wanted))
	}
	return c
}
