package rollout

import "github.com/podstead/podstead/api/v1alpha1"

// successorCanRun reports whether what would take the place of the pod, or of its containers, has all that it needs. If not, it says why.
func (p *planner) successorCanRun(m *member) bool {
	if need := &m.pod.need; need.replace || need.revise && need.restarts() {
		if missing := p.missingContent(m, false); missing != "" {
			p.wait(v1alpha1.ReasonWaitingForGrant, "%s", missing)
			return false
		}
	}
	// A pod that has not started has nothing to lose.
	if !m.pod.need.replace || !m.pod.started() {
		return true
	}
	if loss := p.lostVolume(m.Name, m.target); loss != "" {
		p.stall(v1alpha1.ReasonVolumeUnavailable, "%s is kept, as its successor could not start: %s", m.Name, loss)
		return false
	}
	return p.successorHasNode(m)
}
