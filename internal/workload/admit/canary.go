package admit

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
)

// Canary lets an instance have an update that another has passed rollout.canarySeconds with, or be the first to try it.
type Canary struct {
	// chosen are those that this pass has made the first, and acting all that it has allowed a change.
	chosen map[observe.Update]*observe.InstanceState
	acting sets.Set[*observe.InstanceState]
	// offline is the index of an instance that left as a failing canary, or -1.
	offline *int
}

func (g *Canary) failedOffline(s *observe.State) int {
	if g.offline == nil {
		g.offline = new(slices.IndexFunc(s.Offline, s.FailedOffline))
	}
	return *g.offline
}

// updatesOf are those of a change that need a canary.
func updatesOf(c diff.Change) []observe.Update {
	updates := slices.Clip(c.Contents)
	if c.Revises && c.Kind > diff.Patch {
		updates = append(updates, observe.Update{Revision: c.Target.Revision})
	}
	return updates
}

// Check implements Gate.
func (g *Canary) Check(s *observe.State, c diff.Change) Verdict {
	if s.Policy.Canary == 0 || c.Urgent || !needsEvidence(s, c) && (!restartsWorkingSidecar(s, c) || holdsUpCanary(s, c)) {
		return allow()
	}
	if i := g.failedOffline(s); i >= 0 && c.Revises {
		return wait(v1alpha1.ReasonRollingOut, "the rollout is halted, as %s was failing on this revision when it went offline; "+
			"correct the spec or take it back with `podstead rollout undo`, or set rollout.canarySeconds: 0 to go on", s.Offline[i].Name)
	}
	for _, update := range updatesOf(c) {
		first, reason := cmp.Or(s.Canary(update).Trying, g.chosen[update]), v1alpha1.ReasonRotating
		if update.Revision != "" {
			first, reason = cmp.Or(first, g.chosen[observe.AnyRevision], s.Canary(observe.AnyRevision).Trying), v1alpha1.ReasonRollingOut
		}
		switch {
		case s.Canary(update).Passed || first == nil || first == c.Instance:
		case first.Available() && !g.acting.Has(first) && !first.Pod.SidecarUnready():
			return wait(reason, "%s must serve for %s without a crash (rollout.canarySeconds) before %s follows: %s", first.Name, s.Policy.Canary, c.Instance.Name, c.Why())
		default:
			return allowIf(false)
		}
	}
	return allow()
}

// Count implements Counter.
func (g *Canary) Count(s *observe.State, allowed Decision) {
	if s.Policy.Canary == 0 || !allowed.Updates() {
		return
	}
	if g.chosen == nil {
		g.chosen, g.acting = map[observe.Update]*observe.InstanceState{}, sets.New[*observe.InstanceState]()
	}
	g.acting.Insert(allowed.Instance)
	for _, update := range updatesOf(allowed.Change) {
		if s.Canary(update).Passed || update.Sidecar != "" && s.FailsByItself(allowed.Instance.Pod, update.Sidecar) {
			continue
		}
		if g.chosen[update] = cmp.Or(g.chosen[update], allowed.Instance); update.Revision != "" {
			g.chosen[observe.AnyRevision] = allowed.Instance
		}
	}
}
