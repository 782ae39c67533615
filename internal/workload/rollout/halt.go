package rollout

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// This file keeps a change that has halted from reaching other instances by way of a drain, a crash or an expiry.

// returnsTo is the template for an instance that has lost its pod, and last ran previous.
func (p *planner) returnsTo(m *member, previous *render.Template) *render.Template {
	current := m.target
	switch {
	case previous == nil, previous == current, p.policy.manual, p.recorded.Revisions[m.Name] == current.Revision:
		return current
	case m.pod != nil && m.pod.template == current:
		// It may have touched its data already.
		return current
	case p.Workload.Status.Revision != p.revision:
		// It was down before this revision, which may be its cure.
		return current
	case p.works(current):
		m.promoted = true
		return current
	case p.missingContent(&member{Instance: m.Instance, target: previous}, true) != "":
		return current
	}
	return previous
}

// mayCureRefusal is false of a first refusal, which may pass, and of a revision that has yet to work where it runs.
func (p *planner) mayCureRefusal(current *render.Template) bool {
	stalled := meta.FindStatusCondition(p.Workload.Status.Conditions, v1alpha1.ConditionStalled)
	return stalled != nil && stalled.Reason == v1alpha1.ReasonRefused &&
		!slices.ContainsFunc(p.members, func(m *member) bool { return m.pod.live() && m.pod.template == current })
}

// works is true of a revision that one instance has passed, and in which none is failing.
func (p *planner) works(template *render.Template) bool {
	if p.working == nil {
		p.working = map[*render.Template]bool{}
		var failed []*render.Template
		for _, pod := range p.pods {
			switch {
			case !pod.live():
			case !pod.healthy || pod.sidecarUnready() || p.failing(pod, v1alpha1.MainContainer):
				failed = append(failed, pod.template)
			case p.passedCanary(pod, func(string) bool { return false }):
				p.working[pod.template] = true
			}
		}
		for _, each := range failed {
			delete(p.working, each)
		}
	}
	return p.working[template]
}

// contentMaySpread is false if the need brings content that is suspect, and this instance has something to lose.
func (p *planner) contentMaySpread(m *member) bool {
	pod := m.pod
	for _, content := range pod.need.contents {
		c := p.canaryOf(content)
		switch {
		case content.sidecar != "" && c.failed != nil && !p.failing(pod, content.sidecar):
			next := "correct " + content.source.String()
			if c.failed.pod.template != pod.template {
				next += ", or the revision that came with it"
			}
			p.haltAt(c.failed, content.sidecar, next)
			return false
		case content.sidecar == "" && !pod.healthy && slices.ContainsFunc(pod.holdings, func(h holding) bool { return contentOf(h.Granted) == content && p.spared(pod, &h) }):
			return false
		}
	}
	return true
}

// haltAt takes Ready away, since the other instances keep what is out of date until somebody acts.
func (p *planner) haltAt(failed *member, sidecar, next string) {
	r := &p.plan.report
	note(&r.stale, v1alpha1.ReasonRotating, "sidecar restarts are halted, and the other instances keep what they have: in %s, %s; %s",
		failed.Name, containerTrouble(failed.pod.status(sidecar)), next)
	r.waiting = cmp.Or(r.waiting, r.stale)
}

// suspect is true of a copy of a source that works in no instance, and that has broken one or is in its canary's time.
func (p *planner) suspect(grant render.Granted, o *offer) bool {
	if o.issue != nil || p.policy.manual || grant.Tolerates() == v1alpha1.ToleratesReload || grant.Tolerates() == v1alpha1.ToleratesIgnore {
		return false
	}
	content := contentOf(grant)
	c := p.canaryOf(content)
	return !c.passed && (c.failed != nil || content.sidecar == "" && p.policy.canary > 0 && !c.handedOut.IsZero())
}

// spared reports whether a pod that is down is to recover on the content that it has. That is given up if it was
// down before the content changed, or once it shows that it will not recover: the old content may be what ails it.
func (p *planner) spared(pod *pod, h *holding) bool {
	if !h.stale || !p.suspect(h.Granted, &h.offer) {
		return false
	}
	// To an operator that has just started, every source has just changed.
	changed := h.offer.changed
	if handedOut := p.canaryOf(contentOf(h.Granted)).handedOut; !handedOut.IsZero() && handedOut.Before(changed) {
		changed = handedOut
	}
	return !pod.unreadySince().Before(changed.Truncate(timestampGrain)) && !stuck(pod.status(h.Container)) && !p.reached(pod.unreadySince().Add(p.policy.deadline))
}

// keepsCopy reports whether a new pod starts from its instance's Secret as it is, although the source has changed.
func (p *planner) keepsCopy(grant render.Granted, o *offer, stored *corev1.Secret) bool {
	has := provenanceOf(stored)
	return has.Source == o.provenance.Source && !has.expires() && offerCopy(grant, Source{Data: stored.Data}, "").missing == "" && p.suspect(grant, o)
}
