package rollout

import (
	"cmp"
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
)

// findNeeds works out what each live pod holds, and what it lacks.
func (p *planner) findNeeds() {
	for _, m := range p.members {
		if m.pod.live() && m.target != nil {
			m.pod.holdings = p.holdings(m.pod, m.pod.template)
			m.pod.need = p.needOf(m)
		}
	}
	for _, pod := range p.surplus {
		if pod.live() {
			pod.holdings = p.holdings(pod, pod.template)
		}
	}
}

// updateRunning gives each live pod the next step toward what it needs, as far as the pace allows.
func (p *planner) updateRunning() {
	var needy []*member
	for _, m := range slices.Backward(p.members) {
		if m.pod.live() && m.pod.need.any() {
			needy = append(needy, m)
		}
	}
	if len(needy) == 0 {
		return
	}
	slices.SortStableFunc(needy, func(a, b *member) int {
		return cmp.Or(a.pod.urgency()-b.pod.urgency(), a.pod.need.overdueSince.Compare(b.pod.need.overdueSince))
	})

	p.trial, p.turns = p.openTrial(), p.openTurns()
	for _, m := range needy {
		p.update(m)
	}
}

// urgency puts first those already on their way and those with least to lose, and then those that cannot wait.
func (p *pod) urgency() int {
	switch {
	case p.draining():
		return 0
	case !p.healthy || p.sidecarUnready():
		return 1
	case slices.ContainsFunc(p.need.rotations, func(h holding) bool { return !h.stale }):
		return 2
	case p.need.overdue():
		return 3
	default:
		return 4
	}
}

// update tries all that the pod needs, and then ever less of it: credentials cannot wait with a revision, nor a sidecar's with main.
func (p *planner) update(m *member) {
	pod, wanted := m.pod, m.pod.need
	// A pod that is draining asks no budget again, so one that never did must get nothing but its renewal.
	onlyRenewal := pod.condition(v1alpha1.ReadinessGate).Reason == pastBudget
	// Nor is one that is down for a renewal broken, and so free to take the revision that it was waiting for.
	held := onlyRenewal || wanted.revise && pod.record.RenewingSince.After(p.revisionTime()) && p.returning(m)
	switch {
	case p.mustKeep(m):
		return
	case p.policy.manual && !wanted.expired:
		p.hold(v1alpha1.ReasonWaitingForManualRestart, "%s waits to be deleted, as rollout.manual is set: %s", m.Name, wanted.why())
		return
	case pod.busy() && !wanted.replace, !held && p.admitted(m) && p.begin(m, false), pod.template == nil:
		return
	}

	stay := &member{Instance: m.Instance, target: pod.template, pod: pod}
	if wanted.revise && !pod.busy() && !onlyRenewal {
		if pod.need = p.needOf(stay); pod.need.any() && (!pod.need.replace || pod.need.expired) && p.admitted(stay) && p.begin(stay, false) {
			return
		}
	}
	if wanted.overdue() {
		if pod.need = p.overdueNeed(stay); pod.need.any() && p.mayRenew(stay) && p.begin(stay, true) {
			return
		}
	}
	p.restartSidecarsMeanwhile(stay)
	pod.need = wanted
}

// mustKeep reports whether disturbing the pod could cost data.
func (p *planner) mustKeep(m *member) bool {
	need := &m.pod.need
	switch {
	case p.takingBack(m):
		return true
	case !need.restarts() && !need.resize:
		return false
	case need.replace && p.restore.underWay && (p.restore.ofWorkload || m.pod.template == nil):
		p.awaitRestore(m.Name)
		return true
	}
	return len(m.pod.deletedClaims) > 0 || p.keptForRestore(m.pod)
}

// admitted reports whether all but the budget allows the pod's need to be met.
func (p *planner) admitted(m *member) bool {
	pod := m.pod
	if !p.successorCanRun(m) || !p.contentMaySpread(m) || !p.hasTurn(pod) {
		return false
	}
	// A pod that was broken before this revision is what it is meant to cure. One that has failed since, or has been
	// made again, may well recover as it is, and a revision that has not shown that it works would end that hope.
	failedSince := !pod.healthy && pod.need.revise && pod.need.restarts() && pod.unreadySince().After(p.revisionTime())
	return !pod.onTrial() && !failedSince || p.trial.admits(pod) && p.canaryAllows(m)
}

// begin plans the next step toward the pod's need, and reports whether the budget allowed one.
func (p *planner) begin(m *member, overdue bool) bool {
	pod := m.pod
	if !pod.interrupts() {
		pod.next = p.changeInPlace(m)
	} else if !p.interrupt(m, overdue) {
		return false
	}
	pod.acting = true
	if pod.onTrial() || !pod.healthy && pod.need.revise && pod.need.restarts() {
		p.trial.unproven++
	}
	p.becomeCanary(m)
	p.takeTurn(pod)
	return true
}

// interrupt moves a pod along the way out of service, and reports whether it may go on.
func (p *planner) interrupt(m *member, overdue bool) bool {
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
	if !overdue && !p.budget.hasRoomFor(pod) {
		return false
	}
	goes := p.takeDown(pod, departure{
		why:       pod.need.why(),
		evicts:    pod.need.replace,
		budgeted:  true,
		forced:    overdue && pod.need.lapsed,
		finish:    func() *Task { return finish(m) },
		rehearsal: func() []Step { return p.rehearse(m) },
	})
	p.budget.taken = p.budget.taken || goes
	return goes
}
