package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
)

// changeMark is put on a pod whose sources have changed. Nothing in it is about to expire.
var changeMark = expiry.Key(v1alpha1.LabelRestartOnChange)

// renewal is true if the new content differs only in its dates.
func (h *holding) renewal() bool {
	return h.held.Has.expires() && h.held.Has.Request == h.offer.provenance.Request
}

func (p *planner) pastMark(h *holding) bool {
	return h.held.Has.expires() && p.reached(h.held.Has.markAt())
}

// needExpiry is the backstop. The expiry controller leaves a Workload's pods to this, so that
// their eviction is drained, draws on the one budget, and is spared where it could not help.
func (p *planner) needExpiry(m *member, n *need) {
	marks, _ := expiry.Marks(m.pod.Annotations)
	for _, mark := range marks {
		if !p.reached(mark.At) {
			return
		}
		i := slices.IndexFunc(m.pod.holdings, func(h holding) bool { return expiry.Key(h.ID()) == mark.Key })
		switch {
		case i < 0:
			n.replace, n.expired = true, true
			n.because("its mark %s passed at %s", mark.Key, expiry.Format(mark.At))
			if mark.Key == changeMark {
				n.contents = append(n.contents, usedSources)
				continue
			}
		case !m.pod.holdings[i].pending():
			continue
		default:
			h := &m.pod.holdings[i]
			if n.replace || p.beyondRotation(m.pod, h) {
				n.replace, n.expired = true, true
				n.because("%s", h.cause())
			} else if h.method(m.pod) == v1alpha1.ToleratesReload {
				continue
			}
			n.lapsed = n.lapsed || p.reached(h.held.Has.ExpiresAt.Time)
		}
		n.overdueSince = cmp.Or(n.overdueSince, mark.At)
	}
}

func (p *planner) beyondRotation(pod *pod, h *holding) bool {
	if p.policy.manual && h.method(pod) != v1alpha1.ToleratesReload {
		return true
	}
	grace := min(maxRotationGrace, h.held.Has.ExpiresAt.Sub(h.held.Has.markAt()))
	// A node that is merely slow would be no quicker to start a new pod.
	if h.stage() != stageArrived {
		grace = maxRotationGrace
	}
	return !h.stale && h.stage() != stageRestarted && p.waited(h.stored.Written.Time, grace)
}

// overdueNeed is the least that renews what is past its mark. It brings nothing else along, since that may be what has halted.
func (p *planner) overdueNeed(stay *member) (n need) {
	p.needRotations(stay, &n, slices.DeleteFunc(slices.Clone(stay.pod.holdings), func(h holding) bool { return !p.pastMark(&h) }))
	if p.needExpiry(stay, &n); !n.overdue() {
		return need{}
	}
	if problem := p.inPlaceFailure(stay, &n); problem != "" {
		n.replace = true
		n.because("%s", problem)
	}
	p.chooseMeans(stay.pod, &n)
	n.expired = n.replace
	return n
}

// mayRenew lets overdue instances go one at a time, whoever else is down.
func (p *planner) mayRenew(stay *member) bool {
	pod := stay.pod
	switch {
	case pod.busy() && !pod.need.replace, !p.successorCanRun(stay):
		return false
	case !pod.interrupts():
		return !p.restartsWorkingSidecar(pod) || p.turnIsFree(pod)
	case !pod.healthy:
		return true
	case pod.need.replace && p.policy.ordered && p.budget.firstDown != nil && stay.after(p.budget.firstDown):
		p.wait(v1alpha1.ReasonStarting, "%s keeps its pod, as under startOrder: Ordered it would get no other until %s is available", stay.Name, p.budget.firstDown.Name)
		return false
	}
	if p.budget.returning == nil {
		p.budget.returning = new(slices.ContainsFunc(p.members, p.returning))
	}
	return !p.budget.taken && !*p.budget.returning
}

// returning is true of an instance that is down for a renewal, or whose pod is making way for the next.
func (p *planner) returning(m *member) bool {
	switch pod := m.pod; {
	case pod == nil:
		renewal := p.renewalOf(m)
		return renewal != nil && !p.waited(renewal.Since.Time, p.policy.deadline)
	case pod.DeletionTimestamp != nil:
		return !p.outOfReach(pod)
	default:
		return !pod.record.RenewingSince.IsZero() && !pod.available && !p.waited(pod.record.RenewingSince.Time, p.policy.deadline+p.policy.minReady)
	}
}

// renewalOf is nil unless the status lists one.
func (p *planner) renewalOf(m *member) *v1alpha1.Renewal {
	renewals := p.Workload.Status.Renewals
	if i := slices.IndexFunc(renewals, func(r v1alpha1.Renewal) bool { return r.Instance == m.Name }); i >= 0 {
		return &renewals[i]
	}
	return nil
}

// renewals carry over an eviction what a pod's record would.
func (p *planner) renewals() (all []v1alpha1.Renewal) {
	for _, m := range p.members {
		pod := m.pod
		going := pod.live() && pod.healthy && pod.acting && pod.need.replace && pod.need.overdue()
		if listed := p.renewalOf(m); listed != nil && (going || !pod.live()) {
			all = append(all, *listed)
		} else if going {
			all = append(all, v1alpha1.Renewal{Instance: m.Name, Since: metav1.NewTime(p.Now).Rfc3339Copy()})
		}
	}
	return all
}

// noteRenewal tells a pod that is down for a renewal from one that is broken. The pod is not shared with the snapshot.
func (p *planner) noteRenewal(pod *corev1.Pod) {
	editRecord(pod, func(r *record) { r.RenewingSince = metav1.NewTime(p.Now) })
}

func (p *planner) closeRenewal(pod *pod) []Step {
	if pod.record.RenewingSince.IsZero() || !pod.available {
		return nil
	}
	return []Step{recording(pod, func(r *record) { r.RenewingSince = metav1.Time{} })}
}

// findOverdue reports content that should have been renewed by now.
func (p *planner) findOverdue(m *member, h *holding) {
	has, r := h.held.Has, &p.plan.report
	if !has.expires() || !m.pod.running(h.Container) || h.stage() == stageRestarted {
		return
	}
	state := "expires"
	if p.reached(has.ExpiresAt.Time) {
		state = "expired"
		note(&r.stale, v1alpha1.ReasonRenewalOverdue, "%s", p.overdueMessage(m, h, state))
	}
	// A renewal that merely waits its turn is no news.
	overdue := slices.MinFunc([]time.Time{has.markAt(), has.renewAt().Add(p.policy.deadline)}, time.Time.Compare)
	if h.pending() && p.reached(overdue) && (r.degraded == nil || r.degraded.Reason == v1alpha1.ReasonSidecarFailing) {
		r.degraded = &Note{v1alpha1.ReasonRenewalOverdue, p.overdueMessage(m, h, state)}
	}
}

func (p *planner) overdueMessage(m *member, h *holding, state string) string {
	r := &p.plan.report
	cause := h.offer.missing
	if other := cmp.Or(r.stalled, r.waiting, r.held); cause == "" && other != nil {
		cause = other.Message
	} else if down := p.budget.firstDown; cause == "" && down != nil && down != m {
		cause = down.Name + " " + p.trouble(down.pod)
	}
	return joinDetail(fmt.Sprintf("in %s, grant %s of %s %s at %s, and its renewal is overdue", m.Name, h.Name, h.Container, state, expiry.Format(h.held.Has.ExpiresAt.Time)), cause)
}
