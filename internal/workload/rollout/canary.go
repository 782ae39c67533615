package rollout

import (
	"cmp"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// maxCrashProof bounds how long a container that crashed must outlast the run that it crashed in.
	maxCrashProof = 5 * time.Minute
	// readyPatience is how long new content may keep a pod unready before it counts as failed.
	readyPatience = time.Minute
)

// change is something new that instances take one after another: a revision, or the content of a grant.
type change struct {
	revision string
	grant    string
	source   SourceRef
	// sidecar is the grant's container, if that is not essential.
	sidecar string
}

var (
	// anyRevision stands for those of all templates, which one edit often changes alike.
	anyRevision = change{}
	// usedSources is what a pod that is labelled restart-on-change reads.
	usedSources = change{grant: v1alpha1.LabelRestartOnChange}
)

func contentOf(grant render.Granted) change {
	content := change{grant: grant.ID(), source: sourceOf(grant)}
	if grant.Kind == render.KindOptional {
		content.sidecar = grant.Container
	}
	return content
}

// canary is what the instances that have a change show of it.
type canary struct {
	passed bool
	// trying is one that has yet to pass, and failed one that new content seems to have broken.
	trying, failed *member
	// handedOut is when new content was first written to an instance's Secret, which outlasts both its pod and the operator's memory.
	handedOut time.Time
}

// canaryOf looks at the instances once, and only in a pass that has a change to spread.
func (p *planner) canaryOf(c change) *canary {
	if p.canaries == nil {
		p.canaries = map[change]*canary{}
		p.findCanaries()
	}
	if p.canaries[c] == nil {
		p.canaries[c] = &canary{}
	}
	return p.canaries[c]
}

func (p *planner) findCanaries() {
	brokenAlready := sets.New[string]()
	for _, m := range p.members {
		if m.pod.live() && m.target != nil && !m.onTarget() {
			brokenAlready.Insert(slices.DeleteFunc(slices.Clone(m.pod.optional), func(name string) bool { return !p.failing(m.pod, name) })...)
		}
	}
	members := slices.DeleteFunc(slices.Clone(p.members), func(m *member) bool { return m.target == nil || p.outOfReach(m.pod) })
	for _, m := range slices.Backward(members) {
		if m.onTarget() {
			c := p.canaryOf(change{revision: m.target.Revision})
			c.passed, c.trying = c.passed || p.passedCanary(m.pod, brokenAlready.Has), cmp.Or(c.trying, m)
		}
		p.findHandedOut(m)
		for _, content := range m.contents() {
			c := p.canaryOf(content)
			switch {
			case c.passed && content.sidecar == "":
			case p.worksWith(m.pod, content):
				c.passed = true
			case p.brokenBy(m.pod, content):
				c.trying, c.failed = m, m
			default:
				c.trying = cmp.Or(c.trying, m)
			}
		}
	}
	for _, m := range members {
		if m.onTarget() && m.target == p.Catalog.Current[m.Template] && !p.canaryOf(change{revision: m.target.Revision}).passed &&
			(!m.pod.live() || !m.pod.revisedAt().Before(p.revisionTime())) {
			p.canaryOf(anyRevision).trying = m
		}
	}
}

func (p *planner) findHandedOut(m *member) {
	var holdings []holding
	if m.pod.live() {
		holdings = m.pod.holdings
	} else {
		holdings = p.holdings(&pod{Pod: &corev1.Pod{}, instance: m.Instance}, m.target)
	}
	for i := range holdings {
		h := &holdings[i]
		if h.secret == nil || !h.offer.exists() || h.stale {
			continue
		}
		c := p.canaryOf(contentOf(h.Granted))
		if c.handedOut.IsZero() || h.stored.Written.Time.Before(c.handedOut) {
			c.handedOut = h.stored.Written.Time
		}
		// Its restart was called off, but any other would start it on the new content.
		if m.pod.live() && p.pausing(m.pod) {
			c.trying = cmp.Or(c.trying, m)
		}
	}
}

// onTarget is also true of an instance whose next pod will be.
func (m *member) onTarget() bool {
	return !m.pod.live() || m.pod.Labels[v1alpha1.LabelRevision] == m.target.Revision
}

// contents are those that the instance has the latest of, or is about to start with.
func (m *member) contents() (all []change) {
	if !m.pod.live() {
		for _, grant := range m.target.Grants() {
			all = append(all, contentOf(grant))
		}
		return append(all, usedSources)
	}
	for i := range m.pod.holdings {
		if h := &m.pod.holdings[i]; !h.pending() || h.stage() == stageRestarted {
			all = append(all, contentOf(h.Granted))
		}
	}
	if _, marked := m.pod.Annotations[changeMark]; !marked {
		all = append(all, usedSources)
	}
	return all
}

// revisedAt is when the pod was last given something else to run.
func (p *pod) revisedAt() time.Time {
	return later(p.CreationTimestamp.Time, p.record.RevisedAt.Time)
}

// passedCanary reports whether the pod has served on its revision for rollout.canarySeconds, with no crash but in the excused sidecars.
func (p *planner) passedCanary(pod *pod, excused func(sidecar string) bool) bool {
	if !pod.live() || pod.record.ResizingSince != nil {
		return false
	}
	// Frequent renewals would otherwise keep it from ever passing.
	return p.hasServed(pod, pod.revisedAt(), excused, func(container string) bool {
		return pod.record.Restarts[container].At.After(pod.revisedAt()) && !pod.crashed(container)
	})
}

func (p *planner) worksWith(pod *pod, content change) bool {
	switch {
	case !pod.live():
		return false
	case content.sidecar == "":
		return p.hasServed(pod, time.Time{}, pod.isOptional, func(string) bool { return false })
	}
	sidecar := render.FindContainer(&pod.Spec, content.sidecar)
	return sidecar != nil && p.steady(pod, sidecar.Name) && p.settled(pod, sidecar)
}

// hasServed counts from since, or from the last start of a container if that is later and not forgiven.
func (p *planner) hasServed(pod *pod, since time.Time, excused, forgiven func(container string) bool) bool {
	if !pod.available {
		return false
	}
	period, interrupted := p.policy.canary, false
	for _, container := range render.LongRunning(&pod.Spec) {
		switch {
		case pod.isOptional(container.Name) && excused(container.Name):
			interrupted = interrupted || pod.status(container.Name).RestartCount > 0
		case !p.steady(pod, container.Name) || !p.settled(pod, container):
			return false
		case forgiven(container.Name):
			interrupted = true
		default:
			since, period = later(since, pod.runningSince(container.Name)), max(period, p.crashProof(pod, container.Name))
		}
	}
	// The restart of any container resets the pod's time of becoming ready.
	if !interrupted {
		since = later(since, pod.servingSince())
	}
	return p.policy.canary == 0 || p.reached(since.Add(timestampGrain+period))
}

// crashProof is how long a container must run to show that it will not crash as it did the last time.
func (p *planner) crashProof(pod *pod, container string) time.Duration {
	end := pod.status(container).LastTerminationState.Terminated
	if end == nil || !pod.crashed(container) || end.StartedAt.Time.Before(pod.revisedAt()) {
		return 0
	}
	return min(end.FinishedAt.Sub(end.StartedAt.Time), maxCrashProof) + crashMemory
}

// brokenBy does not hold an image that cannot be pulled against the content.
func (p *planner) brokenBy(pod *pod, content change) bool {
	broken := func(container string) bool {
		return p.failing(pod, container) && !p.retrying(pod, container) && !unpullable(pod.status(container)) && !pod.record.Restarts[container].StandIn
	}
	switch {
	case !pod.live():
		return false
	case content.sidecar != "":
		return broken(content.sidecar) && !pod.record.Restarts[content.sidecar].FailedBefore
	}
	for _, container := range render.LongRunning(&pod.Spec) {
		if !pod.isOptional(container.Name) && broken(container.Name) {
			return true
		}
	}
	return !pod.healthy && pod.Spec.NodeName != "" && p.reached(pod.unreadySince().Add(readyPatience))
}

// changes are those of the need that the first instance must pass before another gets them.
func (m *member) changes() []change {
	need := &m.pod.need
	changes := slices.DeleteFunc(slices.Clone(need.contents), func(c change) bool { return c.sidecar != "" })
	if need.revise && (need.restarts() || need.resize) {
		changes = append(changes, change{revision: m.target.Revision})
	}
	return changes
}

// canaryAllows lets the member have what another has passed, or be the first to try it.
func (p *planner) canaryAllows(m *member) bool {
	if p.policy.canary == 0 {
		return true
	}
	for _, each := range m.changes() {
		c := p.canaryOf(each)
		first, reason := c.trying, v1alpha1.ReasonRotating
		if each.revision != "" {
			first, reason = cmp.Or(first, p.canaryOf(anyRevision).trying), v1alpha1.ReasonRollingOut
		}
		if c.passed || first == nil || first.Name == m.Name {
			continue
		}
		if first.pod.live() && first.pod.available && !first.pod.acting && !first.pod.sidecarUnready() {
			p.wait(reason, "%s must serve for %s without a crash (rollout.canarySeconds) before %s follows: %s", first.Name, p.policy.canary, m.Name, m.pod.need.why())
		}
		return false
	}
	return true
}

func (p *planner) becomeCanary(m *member) {
	for _, each := range m.changes() {
		if c := p.canaryOf(each); !c.passed {
			if c.trying = cmp.Or(c.trying, m); each.revision != "" {
				p.canaryOf(anyRevision).trying = m
			}
		}
	}
}
