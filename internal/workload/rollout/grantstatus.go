package rollout

import (
	"maps"
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
)

// summariseGrants sums up each grant over the instances, and reports those that cannot be rotated.
func (p *planner) summariseGrants() {
	r := &p.plan.report
	sums := map[string]v1alpha1.GrantStatus{}
	for _, m := range p.members {
		if !m.pod.live() {
			continue
		}
		for i := range m.pod.holdings {
			h := &m.pod.holdings[i]
			sum := sums[h.ID()]
			sum.Container, sum.Name = h.Container, h.Name
			if has := &h.held.Has; has.expires() && (sum.ExpiresAt == nil || has.ExpiresAt.Before(sum.ExpiresAt)) {
				sum.ExpiresAt = &has.ExpiresAt
			}
			if at := &h.held.RotatedAt; !at.IsZero() && (sum.LastRotationTime == nil || sum.LastRotationTime.Before(at)) {
				sum.LastRotationTime, sum.LastRotationProof = at, h.held.Proof
			}
			if h.pending() {
				sum.Pending++
				if !p.policy.manual || h.method(m.pod) == v1alpha1.ToleratesReload {
					note(&r.unfinished, v1alpha1.ReasonRotating, "in %s, %s", m.Name, h.cause())
				}
			}
			sums[h.ID()] = sum
			p.findGrantTrouble(m, h)
			p.findOverdue(m, h)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(sums)) {
		r.status.Grants = append(r.status.Grants, sums[id])
	}
}

func (p *planner) findGrantTrouble(m *member, h *holding) {
	degraded, d := &p.plan.report.degraded, h.delivery()
	switch {
	case h.secret != nil && h.Tolerates() == v1alpha1.ToleratesIgnore && !h.held.Has.expires():
	case h.offer.missing != "":
		note(degraded, v1alpha1.ReasonGrantUnavailable, "%s", h.offer.missing)
	case h.pending() && p.hangs(m.pod, h):
		note(degraded, v1alpha1.ReasonRotationFailing, "in %s, rotation.command of grant %s of %s has not ended within %s, and is not run again until it has; end it, or restart the container",
			m.Name, h.Name, h.Container, CommandTimeout)
	case d.Stage == stageArrived && d.Failures > 0:
		note(degraded, v1alpha1.ReasonRotationFailing, "in %s, rotation.command of grant %s of %s keeps failing; the events say how", m.Name, h.Name, h.Container)
	case h.stored.expires() && !h.stale && p.reached(h.stored.renewAt()):
		note(degraded, v1alpha1.ReasonGrantUnavailable, "grant %s of container %s cannot be renewed past %s, when the authority of SecretClass %s expires",
			h.Name, h.Container, expiry.Format(h.stored.ExpiresAt.Time), h.SecretClass)
	}
}
