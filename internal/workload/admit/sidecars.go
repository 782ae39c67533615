package admit

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// SidecarsTakeTurns paces the restarts of sidecars that are not essential, and halts a requested restart at a failure.
// It is apart from MaxUnavailable, since they take no instance out of service.
type SidecarsTakeTurns struct {
	// taken holds the instances in which one is under way.
	taken sets.Set[string]
	// failed holds, by sidecar, the instance in which it has failed since the latest planned restart.
	failed map[string]*observe.InstanceState
}

func (g *SidecarsTakeTurns) open(s *observe.State) {
	if g.taken != nil {
		return
	}
	g.taken, g.failed = sets.New[string](), map[string]*observe.InstanceState{}
	for _, each := range s.Wanted {
		pod := each.Pod
		if !pod.Live() || s.Unreachable(pod) {
			continue
		}
		for _, name := range pod.Optional {
			restart, planned := pod.Record.Restarts[name]
			switch sidecar := render.FindContainer(&pod.Spec, name); {
			case !planned || restart.PlaceholderImage || sidecar == nil:
			case pod.Stopping(name) || s.Retrying(pod, name):
				g.taken.Insert(each.Name)
			case s.Failing(pod, name):
				if other := g.failed[name]; other == nil || restart.At.After(other.Pod.Record.Restarts[name].At.Time) {
					g.failed[name] = each
				}
			case pod.Running(name) && !s.Settled(pod, sidecar):
				g.taken.Insert(each.Name)
			}
		}
	}
}

// Check implements Gate. It leaves a revision to RevisionWorks.
func (g *SidecarsTakeTurns) Check(s *observe.State, c diff.Change) Verdict {
	if c.Revises || !restartsWorkingSidecar(s, c) {
		return allow()
	}
	g.open(s)
	for _, name := range c.Instance.Pod.Optional {
		_, restarts := c.Images[name]
		if failed := g.failed[name]; restarts && failed != nil && !c.RequestedAt.IsZero() && !failed.Pod.Record.Restarts[name].At.Time.Before(c.RequestedAt) {
			return haltAt(failed, name, "fix it, or remove the request from spec.restarts")
		}
	}
	return allowIf(c.Interrupts() || g.taken.Has(c.Instance.Name) || len(g.taken) < s.Policy.MaxUnavailable)
}

// Count implements Counter. A sidecar that a restart has broken waits for no turn but takes one, so the next attempt is tried on it first.
func (g *SidecarsTakeTurns) Count(s *observe.State, allowed Decision) {
	pod := allowed.Instance.Pod
	retries := func(name string) bool { return allowed.Images[name] != "" && pod.RestartedWorking(name) }
	if restartsWorkingSidecar(s, allowed.Change) || allowed.Kind == diff.Restart && slices.ContainsFunc(pod.Optional, retries) && !s.Unreachable(pod) {
		g.open(s)
		g.taken.Insert(allowed.Instance.Name)
	}
}

// restartsWorkingSidecar is false on a node that is lost, where a turn would never end.
func restartsWorkingSidecar(s *observe.State, c diff.Change) bool {
	pod := c.Instance.Pod
	return c.Kind == diff.Restart && !s.Unreachable(pod) && slices.ContainsFunc(pod.Optional, func(name string) bool {
		_, restarts := c.Images[name]
		return restarts && !s.Failing(pod, name)
	})
}
