package rollout

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// A pod that ends without ever starting is tried again after as long as the trouble has lasted,
// which doubles the wait each time, within these bounds.
const (
	minRetryDelay = 5 * time.Second
	maxRetryDelay = 5 * time.Minute
)

// startMissing makes the pods of the wanted instances that have none.
func (p *planner) startMissing() {
	for _, m := range p.members {
		if m.pod == nil && m.target != nil {
			p.start(m)
		}
		if p.policy.ordered && (m.pod == nil || !m.pod.available) {
			return
		}
	}
}

func (p *planner) start(m *member) {
	claims, ok := p.claimsFor(m)
	if !ok {
		return
	}
	if p.restore.underWay && (len(claims) > 0 || p.restore.ofWorkload) {
		p.awaitRestore(m.Name)
		return
	}
	if missing := p.missingContent(m, true); missing != "" {
		p.wait(v1alpha1.ReasonWaitingForGrant, "%s", missing)
		return
	}
	pod := render.Pod(p.Workload, m.target, m.identity())
	if p.renewalOf(m) != nil {
		p.noteRenewal(pod)
	}
	task := p.provision(m, pod)
	if previous := p.previousTemplate(m.Name); previous != nil && previous != m.target {
		// The cache may not show yet why it should return to the revision that it had.
		task.Risky = true
	}
	create := Step{Verb: Create, Object: pod, DefaultFSGroup: m.target.HasDefaultFSGroup()}
	if current := p.Catalog.Current[m.Template]; m.target != current && !m.partitioned && !p.policy.paused && !p.frozen && p.mayCureRefusal(current) {
		// The new revision may be the cure for a refusal of the old. Its claims and Secrets follow the pod.
		create.IfRefused = &Step{Verb: Create, Object: render.Pod(p.Workload, current, m.Instance), DefaultFSGroup: current.HasDefaultFSGroup()}
		create.Warning = &Note{v1alpha1.ReasonRefused, m.Name + " cannot return to the revision that it had"}
	}
	task.Steps = append(append(claims, task.Steps...), create)
	task.Starts, m.starting = m.Name, true
	p.add(task)
}

// keepPods gives each pod at most one task, since two writes to it would conflict. Keeping
// its gate, labels and endpoints true comes before changing it.
func (p *planner) keepPods() {
	for _, m := range p.members {
		if m.pod != nil {
			p.keepPod(m.pod, m)
		}
	}
	for _, pod := range p.surplus {
		p.keepPod(pod, nil)
	}
}

// keepPod is given no member for a surplus pod.
func (p *planner) keepPod(pod *pod, m *member) {
	if !p.owns(pod) && pod.DeletionTimestamp == nil {
		adopted := pod.DeepCopy()
		if p.adopt(adopted); pod.restoring != "" {
			editRecord(adopted, func(r *record) { r.Restored = true })
		}
		p.add(Task{Steps: []Step{{Verb: Patch, Base: pod.Pod, Object: adopted}}, Risky: true, Event: &Note{"Adopted", "Adopted " + pod.Name}})
		return
	}
	steps := p.route(pod)
	if len(steps) == 0 && pod.live() {
		steps = p.keepGateAndLabel(pod)
	}
	if len(steps) == 0 && pod.live() && m != nil && m.target != nil {
		steps = p.restoreDependencies(m)
		if len(steps) == 0 {
			steps = p.continueResize(m)
		}
		if len(steps) == 0 && pod.next == nil {
			steps = p.tidy(pod)
		}
	}
	// An eviction can be refused for ever, and must not keep certificates from being renewed.
	if len(steps) == 0 && pod.live() && !pod.draining() && (pod.next == nil || pod.need.replace || m == nil) {
		pod.next = cmp.Or(p.rotateQuietly(pod), pod.next)
	}
	switch {
	case len(steps) > 0:
		p.do(steps...)
	case pod.next != nil:
		p.add(*pod.next)
	case pod.ended() && pod.DeletionTimestamp == nil:
		p.clearAway(pod, m)
	}
}

// tidy is the first of the repairs that give way to any change.
func (p *planner) tidy(seen *pod) []Step {
	for _, repair := range []func(*pod) []Step{p.restoreImage, p.standIn, p.closeRenewal, p.forgetRefusals} {
		if steps := repair(seen); len(steps) > 0 {
			return steps
		}
	}
	return nil
}

func (p *planner) keepGateAndLabel(pod *pod) []Step {
	// Opening waits for a node, so that it does not slow the making of many pods.
	gate := pod.condition(v1alpha1.ReadinessGate).Status
	// A new pod that could serve does so until it is drained, since its eviction may be refused for as long as it does not.
	staying := !pod.leaving || gate == "" && pod.healthy
	if gate != corev1.ConditionTrue && pod.Spec.NodeName != "" && staying && (!pod.busy() || pod.healthy && !pod.refused(stepPin)) {
		var steps []Step
		// A new pod inherits its predecessor's entry, which nothing else would clear.
		if pod.budgeted() {
			steps = p.release(pod)
		}
		return append(steps, p.setGate(pod, corev1.ConditionTrue, "InService", ""))
	}

	// The label follows readiness, never leads it: the disruption controller does not notice a pod leaving its selector.
	switch {
	case pod.serving && !pod.budgeted():
		return append(p.release(pod), relabel(pod, v1alpha1.LabelBudgeted, true))
	case !pod.serving && !pod.ready() && pod.budgeted() && pod.next == nil && pod.Status.Phase == corev1.PodRunning && len(p.budget.covering(pod)) > 0:
		return []Step{relabel(pod, v1alpha1.LabelBudgeted, false)}
	}
	return nil
}

func relabel(pod *pod, label string, value bool) Step {
	relabelled := pod.DeepCopy()
	relabelled.Labels[label] = strconv.FormatBool(value)
	return Step{Verb: Patch, Base: pod.Pod, Object: relabelled}
}

// clearAway deletes a pod that has ended, which frees its name for the next one.
func (p *planner) clearAway(pod *pod, m *member) {
	if m == nil && !p.frozen && !p.claimsRetired(pod.instance) || len(pod.deletedClaims) > 0 || p.keptForRestore(pod) {
		return
	}
	ready := meta.FindStatusCondition(p.Workload.Status.Conditions, v1alpha1.ConditionReady)
	if m != nil && m.target == pod.template && !pod.started() && ready != nil {
		delay := min(max(pod.CreationTimestamp.Sub(ready.LastTransitionTime.Time), minRetryDelay), maxRetryDelay)
		if !p.reached(pod.CreationTimestamp.Add(delay)) {
			return
		}
	}
	p.add(Task{
		Steps: []Step{{Verb: Delete, Object: pod.Pod}},
		// The cache may not show yet that one of them is being deleted.
		Risky: len(p.claimsOf(pod)) > 0,
		Event: &Note{"Replacing", fmt.Sprintf("Deleted %s, which %s", pod.Name, p.trouble(pod))},
	})
}
