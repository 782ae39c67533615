package rollout

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/render"
)

// turns paces the restarts of sidecars that are not essential. It is apart from the budget, since they take no instance out of service.
type turns struct {
	// taken holds the instances in which one is under way.
	taken sets.Set[string]
	// failed holds, by sidecar, the instance in which it has failed since the latest planned restart.
	failed map[string]*member
}

func (p *planner) openTurns() turns {
	t := turns{taken: sets.New[string](), failed: map[string]*member{}}
	for _, m := range p.members {
		pod := m.pod
		if !pod.live() || p.outOfReach(pod) {
			continue
		}
		for _, name := range pod.optional {
			restart, planned := pod.record.Restarts[name]
			switch sidecar := render.FindContainer(&pod.Spec, name); {
			case !planned || restart.StandIn || sidecar == nil:
			case pod.stopping(name) || p.retrying(pod, name):
				t.taken.Insert(m.Name)
			case p.failing(pod, name):
				if other := t.failed[name]; other == nil || restart.At.After(other.pod.record.Restarts[name].At.Time) {
					t.failed[name] = m
				}
			case pod.running(name) && !p.settled(pod, sidecar):
				t.taken.Insert(m.Name)
			}
		}
	}
	return t
}

// restartsWorkingSidecar is false on a node that is lost, where a turn would never end.
func (p *planner) restartsWorkingSidecar(pod *pod) bool {
	return !p.outOfReach(pod) && slices.ContainsFunc(pod.optional, func(name string) bool {
		_, restarts := pod.need.images[name]
		return restarts && !p.failing(pod, name)
	})
}

// hasTurn leaves a revision to its trial.
func (p *planner) hasTurn(pod *pod) bool {
	if pod.need.revise || !p.restartsWorkingSidecar(pod) {
		return true
	}
	for _, name := range pod.optional {
		_, restarts := pod.need.images[name]
		if failed, asked := p.turns.failed[name], pod.need.askedAt; restarts && failed != nil && !asked.IsZero() && !failed.pod.record.Restarts[name].At.Time.Before(asked) {
			p.haltAt(failed, name, "fix it, or remove the request from spec.restarts")
			return false
		}
	}
	return pod.interrupts() || p.turnIsFree(pod)
}

func (p *planner) turnIsFree(pod *pod) bool {
	return p.turns.taken.Has(pod.Name) || len(p.turns.taken) < p.policy.maxUnavailable
}

// restartedWorking is true of a container that worked until the operator last restarted it.
func (p *pod) restartedWorking(container string) bool {
	restart, planned := p.record.Restarts[container]
	return planned && !restart.FailedBefore
}

// takeTurn also counts a sidecar that a restart has broken. It waits for no turn, but the next attempt is tried on it first.
func (p *planner) takeTurn(pod *pod) {
	retries := slices.ContainsFunc(pod.optional, func(name string) bool { return pod.need.images[name] != "" && pod.restartedWorking(name) })
	if p.restartsWorkingSidecar(pod) || retries && !p.outOfReach(pod) {
		p.turns.taken.Insert(pod.Name)
	}
}

// restartSidecarsMeanwhile keeps a sidecar's credentials from waiting with main, which may be for a long time. It changes the pod's need.
func (p *planner) restartSidecarsMeanwhile(stay *member) {
	pod := stay.pod
	if pod.busy() {
		return
	}
	try := func(wanted func(*holding) bool, allowed func() bool) bool {
		pod.need = need{}
		p.needRotations(stay, &pod.need, slices.DeleteFunc(slices.Clone(pod.holdings), func(h holding) bool { return h.Kind != render.KindOptional || !wanted(&h) }))
		if pod.interrupts() || len(pod.need.rotations) == 0 || !allowed() {
			return false
		}
		pod.next = p.changeInPlace(stay)
		p.takeTurn(pod)
		return true
	}
	if !try(func(*holding) bool { return true }, func() bool { return p.contentMaySpread(stay) && p.hasTurn(pod) }) {
		try(p.pastMark, func() bool { return p.turnIsFree(pod) })
	}
}
