package diff

import (
	"cmp"
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
)

// Expiry finds the expiry annotations that have passed. The expiry controller leaves a Workload's pods to this, so that
// their eviction is drained, draws on the one budget, and is spared where it could not help.
func Expiry(s *observe.State, c Change) Change {
	pod := c.Instance.Pod
	for _, annotation := range pod.Expiries {
		if !s.Clock.Reached(annotation.At) {
			break
		}
		i := slices.IndexFunc(pod.Grants, func(g observe.GrantState) bool { return expiry.Key(g.ID()) == annotation.Key })
		switch {
		case i < 0:
			c.ForExpiry = true
			c.replace("its expiry annotation %s passed at %s", annotation.Key, expiry.Format(annotation.At))
			if annotation.Key == observe.SourcesChanged {
				c.brings(observe.UsedSources)
				continue
			}
		case !pod.Grants[i].Pending():
			continue
		default:
			g := &pod.Grants[i]
			if c.Kind == Replace || s.BeyondRotation(pod, g) {
				c.ForExpiry = true
				c.replace("%s", g.Cause())
			} else if g.Method(pod) == v1alpha1.ToleratesReload {
				continue
			}
			c.Expired = c.Expired || s.Clock.Reached(g.Record.Has.ExpiresAt.Time)
		}
		c.Deadline = cmp.Or(c.Deadline, annotation.At)
	}
	return c
}
