package rollout

import "github.com/podstead/podstead/api/v1alpha1"

// RotationResult is the end of an attempt to give one grant of one instance new content.
type RotationResult struct {
	Kind   v1alpha1.Tolerance
	Failed bool
}

// failure is the first failure of a delivery, if recording held would show one.
func (h *holding) failure(held heldGrant) []RotationResult {
	if held.Delivery == nil || !held.Delivery.failed() || h.delivery().failed() {
		return nil
	}
	return []RotationResult{{Kind: h.Tolerates(), Failed: true}}
}

// failed is true once the grant's command has failed, or a restart did not bring the content.
func (d delivery) failed() bool {
	return d.Stage == stageArrived && d.Failures > 0 || d.Repeated
}

// rotationsByEviction are those that the pod's successor completes, and the attempts in place that this gives up.
func (p *pod) rotationsByEviction() []RotationResult {
	var rotations []RotationResult
	for i := range p.holdings {
		h := &p.holdings[i]
		if !h.pending() {
			continue
		}
		if d := h.delivery(); d.Stage != stageNone && !d.failed() && !p.need.revise && h.Tolerates() != v1alpha1.ToleratesReplace {
			rotations = append(rotations, RotationResult{Kind: h.Tolerates(), Failed: true})
		}
		rotations = append(rotations, RotationResult{Kind: v1alpha1.ToleratesReplace})
	}
	return rotations
}

func (p *planner) listEvictions() {
	p.plan.Evictions = map[string]Eviction{}
	for _, m := range p.members {
		if m.pod.live() && m.pod.need.replace {
			p.plan.Evictions[m.Name] = Eviction{Blocked: m.pod.barred}
		}
	}
	for _, pod := range p.surplus {
		if pod.live() && !p.frozen {
			p.plan.Evictions[pod.Name] = Eviction{Blocked: pod.barred}
		}
	}
}
