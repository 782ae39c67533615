package rollout

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// QuietPeriod is how long sources must stay the same before a restart, so that changes close together cost one.
	QuietPeriod = 2500 * time.Millisecond
	// maxRotationGrace is how long a rotation in place may keep an expired pod from being evicted.
	maxRotationGrace = 30 * time.Second
)

// holding is one grant of one pod. Content goes from the offer to the Secret to the container.
type holding struct {
	render.Granted
	offer offer
	// secret is nil if the instance has none.
	secret *corev1.Secret
	stored provenance
	held   heldGrant
	// stale is set if the offer supersedes the Secret.
	stale bool
}

func (p *planner) holdings(pod *pod, template *render.Template) []holding {
	if template == nil {
		return nil
	}
	var all []holding
	for _, grant := range template.Grants() {
		h := holding{
			Granted: grant,
			offer:   p.offerFor(template, grant, pod.instance, pod.Spec.NodeName),
			secret:  p.secrets[grant.SecretName(pod.instance)],
			held:    pod.record.Grants[grant.ID()],
		}
		if h.secret != nil {
			h.stored, h.stale = provenanceOf(h.secret), p.supersedes(&h.offer, h.secret)
		}
		all = append(all, h)
	}
	return all
}

func (h *holding) undelivered() bool {
	return h.secret != nil && !h.stored.Written.Equal(&h.held.Has.Written)
}

func (h *holding) pending() bool {
	return (h.stale || h.undelivered()) && h.Tolerates() != v1alpha1.ToleratesIgnore
}

func (h *holding) cause() string {
	if h.renewal() {
		return fmt.Sprintf("grant %s of %s expires at %s", h.Name, h.Container, expiry.Format(h.held.Has.ExpiresAt.Time))
	}
	return fmt.Sprintf("grant %s of %s changed", h.Name, h.Container)
}

// method is the least that makes the container use new content, as things stand.
func (h *holding) method(pod *pod) v1alpha1.Tolerance {
	status := pod.status(h.Container)
	switch tolerates := h.Tolerates(); {
	case pod.Spec.NodeName == "":
		return v1alpha1.ToleratesReload
	case h.Kind == render.KindInit || tolerates == v1alpha1.ToleratesReplace:
		return v1alpha1.ToleratesReplace
	case h.stage() == stageRestarted, status.ContainerID == "",
		status.ContainerID == pod.record.Restarts[h.Container].Container && !pod.running(h.Container):
		// Its next start is on the way already, perhaps with an image that a restart must not undo.
		return v1alpha1.ToleratesReload
	default:
		return tolerates
	}
}

// needRotations adds the rotations that disturb something. The others are left to rotateQuietly.
func (p *planner) needRotations(m *member, n *need, holdings []holding) {
	pod := m.pod
	changed := map[string]time.Time{}
	for _, h := range holdings {
		if h.stage() == stageRestarted && pod.restartUndone(h.Container) {
			n.replace = true
			n.because("%s, and admission took back the restart", h.cause())
		}
		if h.stale && h.pending() {
			changed[h.Container] = later(changed[h.Container], h.offer.changed)
		}
	}
	for _, h := range holdings {
		if !h.pending() || h.method(pod) == v1alpha1.ToleratesReload {
			continue
		}
		if _, restarting := n.images[h.Container]; !restarting && !pod.draining() && !p.reached(changed[h.Container].Add(QuietPeriod)) {
			continue
		}
		if n.because("%s", h.cause()); !h.renewal() {
			n.contents = append(n.contents, contentOf(h.Granted))
		}
		switch {
		case h.method(pod) == v1alpha1.ToleratesReplace:
			n.replace = true
		case !h.stale && h.stage() != stageArrived && h.held.Delivery != nil && p.waited(h.stored.Written.Time, deliveryPatience):
			n.replace = true
			n.because("the node has not delivered it")
		default:
			n.rotations = append(n.rotations, h)
			n.restart(pod, h.Container)
		}
	}
}

// prepareRestart gets new content to the node before the restart that is to read it. It is
// written only now, with the budget granted, so that bad content waits with the restart.
func (p *planner) prepareRestart(m *member) (task *Task, ready bool) {
	rotations := m.pod.need.rotations
	if writes := p.rewrite(m.pod, rotations); len(writes) > 0 {
		return &Task{Steps: writes, Risky: true}, false
	}
	for i := range rotations {
		if task, arrived := p.deliver(m.pod, &rotations[i]); !arrived {
			return task, false
		}
	}
	return nil, true
}

func (p *planner) rewrite(pod *pod, holdings []holding) []Step {
	var steps []Step
	for _, h := range holdings {
		if h.stale {
			steps = append(steps, p.store(h.Granted, pod.instance, h.secret, h.offer, p.nextVersion(h.secret)))
		}
	}
	return steps
}

// rotateQuietly plans the next step of a rotation that stops nothing, and so needs no budget.
func (p *planner) rotateQuietly(pod *pod) *Task {
	// One operation at a time: a node that is stopping a container delivers no files meanwhile.
	if pod.busy() || pod.acting && pod.need.revise && !pod.need.replace {
		return nil
	}
	for i := range pod.holdings {
		h := &pod.holdings[i]
		var task *Task
		switch {
		case !h.pending() || h.method(pod) != v1alpha1.ToleratesReload:
		case p.spared(pod, h):
		case pod.next != nil && pod.need.expired && p.beyondRotation(pod, h):
			// Trying it again must not put off the eviction that it has earned.
		case h.stage() == stageRestarted:
			task = p.checkRestart(pod, h)
		case h.stale:
			task = &Task{Steps: p.rewrite(pod, pod.holdings[i:i+1]), Risky: true}
		default:
			var arrived bool
			if task, arrived = p.deliver(pod, h); arrived {
				task = p.reload(pod, h)
			}
		}
		if task != nil {
			return task
		}
	}
	return nil
}
