package rollout

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// restartPatience is how long past its grace period a node may take to begin a restart.
	restartPatience = 2 * time.Minute
	// resizePatience is how long a node may put off a resize.
	resizePatience = time.Minute
	maxFieldsShown = 4
)

// need is what a pod lacks, and the least that would supply it.
type need struct {
	// revise is set if the pod is to take its instance's target.
	revise bool
	// images are the containers to restart, and the image that each gets.
	images  map[string]string
	resize  bool
	replace bool
	// rotations are the grants whose new content must be on the node before the restart.
	rotations []holding
	// contents are the grants whose new content is more than a renewal.
	contents []change
	// askedAt is the time of the latest request for a restart.
	askedAt time.Time
	// expired is set if the replacement is for a mark, and so is not held by rollout.manual.
	expired bool
	// overdueSince is the earliest mark that has passed, and lapsed is set once what it warned of has.
	overdueSince time.Time
	lapsed       bool
	causes       []string
}

func (n *need) because(format string, args ...any) {
	if cause := fmt.Sprintf(format, args...); !slices.Contains(n.causes, cause) {
		n.causes = append(n.causes, cause)
	}
}

func (n *need) why() string {
	return strings.Join(n.causes, "; ")
}

func (n *need) any() bool {
	return n.revise || n.restarts()
}

func (n *need) restarts() bool {
	return n.replace || len(n.images) > 0
}

func (n *need) overdue() bool {
	return !n.overdueSince.IsZero()
}

// interrupts reports whether meeting the need takes the instance out of service.
func (p *pod) interrupts() bool {
	for container := range p.need.images {
		if !p.isOptional(container) || p.refused(stepPin) && !p.sidecarUnready() {
			return true
		}
	}
	return p.need.replace
}

func (p *planner) needOf(m *member) need {
	pod := m.pod
	n := need{}
	if pod.Labels[v1alpha1.LabelRevision] != m.target.Revision {
		p.needRevision(m, &n)
	}
	p.needRequestedRestarts(m, &n)
	if !n.revise {
		p.needRotations(m, &n, pod.holdings)
	} else if !n.replace {
		p.needRotations(m, &n, p.holdings(pod, m.target))
	}
	p.needExpiry(m, &n)

	if problem := cmp.Or(p.inPlaceFailure(m, &n), p.resizeFailure(pod, &n)); problem != "" {
		n.replace = true
		n.because("%s", problem)
	}
	p.chooseMeans(pod, &n)
	return n
}

// chooseMeans leaves either a replacement or steps in place.
func (p *planner) chooseMeans(pod *pod, n *need) {
	// A pod that has not started has nothing to lose, and may be stuck on what it was made from.
	if (len(n.images) > 0 || n.resize) && (!p.policy.inPlace || !pod.started()) {
		n.replace = true
	}
	if n.replace {
		n.images, n.resize, n.rotations = nil, false, nil
	}
}

func (p *planner) needRevision(m *member, n *need) {
	n.revise = true
	if m.pod.template == nil {
		n.replace = true
		n.because("its revision is not in the history")
		return
	}
	key := [2]string{m.pod.template.Revision, m.target.Revision}
	change, known := p.changes[key]
	if !known {
		change = render.Compare(p.Workload, m.pod.template, m.target)
		p.changes[key] = change
	}
	n.replace, n.resize, n.images = change.Replace, change.Resize, maps.Clone(change.Images)
	fields := change.Fields
	if len(fields) > maxFieldsShown {
		fields = append(slices.Clone(fields[:maxFieldsShown]), "more")
	}
	n.because("%s changed", strings.Join(fields, ", "))
}

func (p *planner) needRequestedRestarts(m *member, n *need) {
	for _, request := range p.Workload.Spec.Restarts {
		if m.askedBy(request) && p.reached(request.At.Time) {
			p.needRequestedRestart(m, request, n)
		}
	}
}

func (m *member) askedBy(request v1alpha1.Restart) bool {
	return (request.Instance == "" || request.Instance == m.Name) && m.pod.CreationTimestamp.Before(&request.At)
}

func (p *planner) needRequestedRestart(m *member, request v1alpha1.Restart, n *need) {
	pod := m.pod
	for _, member := range m.target.Containers() {
		// The record is on the operator's clock. Without it, a node whose clock is behind would restart for ever.
		last := pod.record.Restarts[member.Name].At
		if member.Kind == render.KindInit || request.Container != "" && request.Container != member.Name || !last.Before(&request.At) {
			continue
		}
		if pod.running(member.Name) && !pod.record.Restarts[member.Name].StandIn && pod.runningSince(member.Name).Before(request.At.Time) {
			n.because("a restart was asked for at %s", request.At.UTC().Format(time.RFC3339))
			n.restart(pod, member.Name)
			n.askedAt = later(n.askedAt, request.At.Time)
		}
	}
}

// inPlaceFailure says why a step in place has not worked or will not, or is empty.
func (p *planner) inPlaceFailure(m *member, n *need) string {
	pod := m.pod
	// A newer revision supersedes a resize that is under way.
	resizing := pod.record.ResizingSince != nil && !n.resize
	if pod.record.Refused == m.target.Revision && (n.any() || resizing) || pod.refused(stepDrain) && n.restarts() {
		return "the cluster refused to change the pod in place"
	}
	grace := time.Duration(min(ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0), 1<<31)) * time.Second
	for _, container := range render.LongRunning(&pod.Spec) {
		if pod.stopping(container.Name) && p.waited(pod.record.Restarts[container.Name].At.Time, grace+restartPatience) {
			return "the node has not restarted " + container.Name
		}
	}
	return ""
}

// resizeFailure says why a resize that is under way will not finish, or is empty.
func (p *planner) resizeFailure(pod *pod, n *need) string {
	if pod.record.ResizingSince == nil || n.resize {
		return ""
	}
	// Until the resize is asked for, the node's answer is to an earlier one, which may have been taken back.
	pending, asked := pod.condition(corev1.PodResizePending), !p.awaitsResize(pod)
	switch {
	case asked && pod.resized():
	case asked && pending.Reason == corev1.PodReasonInfeasible && pending.ObservedGeneration == pod.Generation:
		return "the node cannot resize the pod: " + pending.Message
	case p.waited(pod.record.ResizingSince.Time, resizePatience):
		return "the node has not resized the pod"
	}
	return ""
}

func (p *planner) awaitsResize(pod *pod) bool {
	if pod.template == nil {
		return false
	}
	_, differs := p.resizedPod(pod, pod.template)
	return differs
}

// busy is true while a node has yet to act on a restart. A second change of image could undo the
// first before the node saw it, and the restart would never come.
func (p *pod) busy() bool {
	for container := range p.record.Restarts {
		if p.stopping(container) {
			return true
		}
	}
	return false
}
