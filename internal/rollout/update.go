package rollout

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/render"
)

// updateRunning gives each live pod the next step toward what it needs, as far as the pace allows.
func (p *planner) updateRunning() {
	var needy []*member
	for _, m := range slices.Backward(p.members) {
		if m.pod.live() && m.target != nil {
			m.pod.holdings = p.holdings(m.pod, m.pod.template)
			if m.pod.need = p.needOf(m); m.pod.need.any() {
				needy = append(needy, m)
			}
		}
	}
	for _, pod := range p.surplus {
		if pod.live() {
			pod.holdings = p.holdings(pod, pod.template)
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
	pod := m.pod
	switch {
	case p.policy.manual && !pod.need.expired:
		p.hold(v1alpha1.ReasonWaitingForManualRestart, "%s waits to be deleted, as rollout.manual is set: %s", m.Name, pod.need.why())
		return
	case pod.busy() && !pod.need.replace:
		return
	}
	if !p.admitted(m, trial) {
		if !pod.need.revise || pod.template == nil {
			p.restartSidecarsMeanwhile(m)
			return
		}
		// The revision has to wait, but credentials cannot wait with it.
		blocked, stay := pod.need, &member{Instance: m.Instance, target: pod.template, pod: pod}
		if pod.need = p.needOf(stay); !pod.need.any() || pod.need.replace || !p.admitted(stay, trial) {
			pod.need = blocked
			p.restartSidecarsMeanwhile(m)
			return
		}
		m = stay
	}

	if pod.interrupts() {
		if pod.acting = p.interrupt(m); !pod.acting {
			p.restartSidecarsMeanwhile(m)
		}
	} else {
		pod.acting, pod.next = true, p.changeInPlace(m)
	}
	if pod.acting && pod.onTrial() {
		trial.unproven++
	}
}

// restartSidecarsMeanwhile keeps a sidecar's credentials from waiting with main, which may be for a long time.
func (p *planner) restartSidecarsMeanwhile(m *member) {
	pod, waiting := m.pod, m.pod.need
	if pod.template == nil || pod.busy() {
		return
	}
	stay := &member{Instance: m.Instance, target: pod.template, pod: pod}
	var sidecars need
	p.needRotations(stay, &sidecars, slices.DeleteFunc(slices.Clone(pod.holdings), func(h holding) bool { return h.Role != render.RoleOptional }))
	if !sidecars.replace && len(sidecars.rotations) > 0 {
		pod.need = sidecars
		pod.next = p.changeInPlace(stay)
		pod.need = waiting
	}
}

// admitted reports whether all but the budget allows the pod's need to be met.
func (p *planner) admitted(m *member, trial *trial) bool {
	if !p.successorCanRun(m) {
		return false
	}
	// A pod that was broken before this revision is what it is meant to cure. One that has failed since
	// may well recover as it is, and a revision that has not shown that it works would end that hope.
	failedSince := !m.pod.healthy && m.pod.need.revise && m.pod.need.restarts() && !m.pod.need.expired && m.pod.started() &&
		m.pod.condition(corev1.PodReady).LastTransitionTime.After(p.revisionTime())
	return !m.pod.onTrial() && !failedSince || trial.admits(m.pod)
}

// onTrial is true of a change that could spoil a healthy pod. New content can, as well as a new revision.
func (p *pod) onTrial() bool {
	return p.healthy && !p.need.expired && (p.interrupts() || p.need.revise && (p.need.restarts() || p.need.resize))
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
