package rollout

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/render"
)

// updateRunning gives each live pod the next step toward what it needs, as far as the pace allows.
func (p *planner) updateRunning() {
	var needy []*member
	for _, m := range slices.Backward(p.members) {
		if m.pod.live() && m.target != nil {
			if m.pod.need = p.needOf(m); m.pod.need.any() {
				needy = append(needy, m)
			}
		}
	}
	if len(needy) == 0 {
		return
	}
	// Those already on their way go first, then those with least to lose, then the highest ordinal.
	urgency := func(m *member) int {
		switch {
		case m.pod.draining():
			return 0
		case !m.pod.healthy || m.pod.sidecarUnready():
			return 1
		default:
			return 2
		}
	}
	slices.SortStableFunc(needy, func(a, b *member) int { return urgency(a) - urgency(b) })

	trial := p.openTrial()
	for _, m := range needy {
		p.update(m, trial)
	}
}

func (p *planner) update(m *member, trial *trial) {
	pod, need := m.pod, &m.pod.need
	switch {
	case p.policy.manual:
		p.hold(v1alpha1.ReasonWaitingForManualRestart, "%s waits to be deleted, as rollout.manual is set: %s", m.Name, need.why())
		return
	case pod.busy() && !need.replace:
		return
	}
	if missing := p.missingContent(m.target); need.restarts() && missing != "" {
		p.wait(v1alpha1.ReasonWaitingForGrant, "%s", missing)
		return
	}

	onTrial := need.revise && pod.healthy && (need.restarts() || need.resize)
	if onTrial && !trial.admits(pod) {
		return
	}
	var allowed bool
	if pod.interrupts() {
		allowed = p.interrupt(m)
	} else {
		allowed, pod.next = true, p.changeInPlace(m)
	}
	if allowed && onTrial {
		trial.unproven++
	}
}

// interrupt moves a pod along the way out of service, and reports whether it may go on.
func (p *planner) interrupt(m *member) bool {
	pod := m.pod
	finish := p.changeInPlace
	if pod.need.replace {
		finish = p.replace
	}
	if !pod.healthy {
		pod.leaving, pod.next = true, finish(m)
		return true
	}
	// This is asked again after the drain. If another instance has failed meanwhile, the gate reopens.
	if !p.budget.hasRoomFor(pod) {
		return false
	}
	return p.takeDown(pod, departure{
		why:       pod.need.why(),
		evicts:    pod.need.replace,
		budgeted:  true,
		finish:    func() *Task { return finish(m) },
		rehearsal: func() []Step { return p.rehearse(m) },
	})
}

// trial keeps a revision from spreading before it has shown that it works. It is apart from the
// budget because a bad sidecar, or a bad resize, takes no instance out of service.
type trial struct {
	limit    int
	unproven int
	// failing holds, for each instance that is fine but for its sidecars, the ones that fail.
	failing [][]string
	planner *planner
}

func (p *planner) openTrial() *trial {
	t := &trial{limit: p.policy.maxUnavailable, planner: p}
	for _, m := range p.members {
		if m.target == nil || m.target != p.Catalog.Current[m.Template] || m.pod.live() && m.pod.need.revise {
			continue
		}
		if !m.pod.live() || !m.pod.available || m.pod.record.ResizingSince != nil {
			t.unproven++
			continue
		}
		var failing []string
		proven := true
		for _, container := range render.LongRunning(&m.pod.Spec) {
			if m.pod.isOptional(container.Name) && p.failing(m.pod, container.Name) {
				failing = append(failing, container.Name)
			} else if !p.settled(m.pod, container) {
				proven = false
			}
		}
		if !proven {
			t.unproven++
		} else if len(failing) > 0 {
			t.failing = append(t.failing, failing)
		}
	}
	return t
}

// admits does not hold a sidecar against the revision if it fails in this pod already.
func (t *trial) admits(pod *pod) bool {
	suspect := t.unproven
	for _, failing := range t.failing {
		if slices.ContainsFunc(failing, func(name string) bool { return !t.planner.failing(pod, name) }) {
			suspect++
		}
	}
	return suspect < t.limit
}
