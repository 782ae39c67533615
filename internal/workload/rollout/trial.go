package rollout

import (
	"slices"

	"github.com/podstead/podstead/internal/workload/render"
)

// onTrial is true of a change that could spoil a healthy pod. New content can, as well as a new revision.
func (p *pod) onTrial() bool {
	return p.healthy && (p.interrupts() || p.need.revise && (p.need.restarts() || p.need.resize))
}

// trial keeps a revision from spreading before it has shown that it works. It is apart from the
// budget because a bad sidecar, or a bad resize, takes no instance out of service.
type trial struct {
	limit    int
	unproven int
	// vouchedFor counts the instances that have yet to settle, with a revision that has settled in another.
	vouchedFor int
	// failing holds, for each instance that is fine but for its sidecars, the ones that fail.
	failing [][]string
	planner *planner
}

func (p *planner) openTrial() *trial {
	t := &trial{limit: p.policy.maxUnavailable, planner: p}
	settling, works := map[*render.Template]int{}, map[*render.Template]bool{}
	for _, m := range p.members {
		if m.target == nil || m.target != p.Catalog.Current[m.Template] || m.pod.live() && (m.pod.need.revise || m.pod.onTrial()) {
			continue
		}
		if !m.pod.live() || !m.pod.available || m.pod.record.ResizingSince != nil {
			t.unproven++
			continue
		}
		var failing []string
		steady, settled := true, true
		for _, container := range render.LongRunning(&m.pod.Spec) {
			if m.pod.isOptional(container.Name) && p.failing(m.pod, container.Name) {
				failing = append(failing, container.Name)
			} else if !p.steady(m.pod, container.Name) {
				steady = false
			} else if !p.settled(m.pod, container) {
				settled = false
			}
		}
		switch {
		case !steady, !settled && len(failing) > 0:
			t.unproven++
		case !settled:
			settling[m.target]++
		case len(failing) > 0:
			t.failing = append(t.failing, failing)
		default:
			works[m.target] = true
		}
	}
	for template, instances := range settling {
		// A revision can work on one instance's data and crash on another's.
		if works[template] && p.policy.minReady == 0 && len(template.Volumes) == 0 {
			t.vouchedFor += instances
		} else {
			t.unproven += instances
		}
	}
	return t
}

// admits does not hold a sidecar against the revision if it fails in this pod already.
func (t *trial) admits(pod *pod) bool {
	suspect := t.unproven
	// An instance that works vouches for its revision, but for no other reason to restart, and not for new content.
	if !pod.need.revise || slices.ContainsFunc(pod.holdings, func(h holding) bool { return h.pending() }) {
		suspect += t.vouchedFor
	}
	for _, failing := range t.failing {
		if pod.need.revise && slices.ContainsFunc(failing, func(name string) bool { return !t.planner.failing(pod, name) }) {
			suspect++
		}
	}
	return suspect < t.limit
}
