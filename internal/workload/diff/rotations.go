package diff

import (
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
)

const (
	// QuietPeriod is how long sources must stay the same before a restart, so that changes close together cost one.
	QuietPeriod = 2500 * time.Millisecond
	// deliveryTimeout is how long a restart waits for its files before the pod is replaced.
	deliveryTimeout = 2 * time.Minute
)

// Rotations finds the new content that takes a restart or a new pod. Package rotate sees to the rest.
func Rotations(s *observe.State, c Change) Change {
	switch pod := c.Instance.Pod; {
	case !c.Revises:
		return rotations(s, c, pod.Grants)
	case c.Kind != Replace:
		return rotations(s, c, s.GrantsOf(pod, c.Target))
	}
	return c
}

// rotationsOf is Rotations for some grants of the pod as it is.
func rotationsOf(wanted func(*observe.GrantState) bool) Detector {
	return func(s *observe.State, c Change) Change {
		var some []observe.GrantState
		for i := range c.Instance.Pod.Grants {
			if g := &c.Instance.Pod.Grants[i]; wanted(g) {
				some = append(some, *g)
			}
		}
		return rotations(s, c, some)
	}
}

func rotations(s *observe.State, c Change, grants []observe.GrantState) Change {
	pod := c.Instance.Pod
	for i := range grants {
		if g := &grants[i]; g.Stage() == record.StageRestarted && pod.RestartUndone(g.Container) {
			c.replace("%s, and admission took back the restart", g.Cause())
		}
	}
	for i := range grants {
		g := &grants[i]
		if !g.Pending() || g.Method(pod) == v1alpha1.ToleratesReload {
			continue
		}
		if _, restarting := c.Images[g.Container]; !restarting && !pod.Draining() && !s.Clock.Reached(lastChange(grants, g.Container).Add(QuietPeriod)) {
			continue
		}
		if c.because("%s", g.Cause()); !g.Renewal() {
			c.brings(observe.ContentOf(g.Granted))
		}
		switch {
		case g.Method(pod) == v1alpha1.ToleratesReplace:
			c.Kind = Replace
		case !g.Stale && g.Stage() != record.StageArrived && g.Record.Delivery != nil && s.Clock.Waited(g.Stored.Written.Time, deliveryTimeout):
			c.replace("the node has not delivered it")
		default:
			c.Rotations = append(slices.Clip(c.Rotations), *g)
			c.restart(g.Container)
		}
	}
	return c
}

func lastChange(grants []observe.GrantState, container string) (last time.Time) {
	for i := range grants {
		if g := &grants[i]; g.Container == container && g.Stale && g.Pending() {
			last = moment.Later(last, g.Desired.Changed)
		}
	}
	return last
}
