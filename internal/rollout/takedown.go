package rollout

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	// unreadyPatience is how long a node may take to notice a closed gate.
	unreadyPatience = 10 * time.Second

	// calledOff is the gate's reason once a pod was drained for a step that failed. It then serves for calledOffPause at least.
	calledOff      = "DrainCalledOff"
	calledOffPause = time.Minute
	// pastBudget is the gate's reason in a drain that has asked no disruption budget, as a credential has expired.
	pastBudget = "CredentialExpired"
)

// departure describes why and how a healthy pod leaves service.
type departure struct {
	why    string
	evicts bool
	// budgeted is set if the Workload's own disruption budget has a say.
	budgeted bool
	// forced is set if no disruption budget has.
	forced bool
	// rehearsal tries out what will follow, while the pod still serves.
	rehearsal func() []Step
	finish    func() *Task
}

// takeDown spends from the disruption budget, closes the gate, waits for clients to move, and
// finishes. It plans the next of those, and reports whether the pod may go on.
func (p *planner) takeDown(pod *pod, how departure) bool {
	covering := p.budget.covering(pod)
	if pod.draining() {
		pod.leaving = true
		if p.drained(pod, len(covering) > 0) {
			pod.next = how.finish()
		}
		if pod.next != nil {
			pod.next.Undo = &Task{Steps: append([]Step{p.setGate(pod, corev1.ConditionTrue, calledOff, "")}, p.release(pod)...)}
		}
		return true
	}
	if p.pausing(pod) {
		p.wait(v1alpha1.ReasonRefused, "%s is back in service for a minute, as the step after its drain failed; the events say why", pod.Name)
		return false
	}

	// Another's budget would judge a drained pod as broken, and might never let it be evicted.
	theirs := slices.ContainsFunc(covering, func(b *coveringBudget) bool { return !b.ours })
	direct := theirs && how.evicts && !how.forced || len(covering) == 0 && p.policy.drain == 0 || how.evicts && pod.refused(stepDrain)
	var reservation []Step
	if (how.budgeted || theirs) && !how.forced {
		var allowed bool
		if reservation, allowed = p.reserve(pod, covering, how.why); !allowed {
			return false
		}
	} else if !p.struckOff(pod, covering) {
		return false
	}
	p.budget.spend(pod)
	pod.barred = false

	if direct {
		pod.next = how.finish()
		return true
	}
	reason := "Draining"
	if how.forced {
		reason = pastBudget
	}
	pod.next = &Task{
		Steps: slices.Concat(how.rehearsal(), p.orWithout(pod, stepDrain, append(reservation, p.setGate(pod, corev1.ConditionFalse, reason, how.why))...)),
		Risky: true,
		Event: &Note{"Draining", fmt.Sprintf("Taking %s out of its Services: %s", pod.Name, how.why)},
	}
	return true
}

// pausing is true for a while after a drain was called off.
func (p *planner) pausing(pod *pod) bool {
	gate := pod.condition(v1alpha1.ReadinessGate)
	return gate.Reason == calledOff && !p.reached(gate.LastTransitionTime.Add(calledOffPause))
}

// drained reports whether clients, and the disruption budget, have had time to see the pod go.
func (p *planner) drained(pod *pod, covered bool) bool {
	if p.policy.drain == 0 && !covered {
		return true
	}
	if p.drainsByLabel(pod) {
		gone := pod.unrouted() && p.waited(pod.record.UnroutedAt.Time, timestampGrain+p.policy.drain)
		if !gone || !pod.gated() {
			return gone
		}
	}
	closed := pod.condition(v1alpha1.ReadinessGate).LastTransitionTime.Time
	if pod.ready() {
		return p.waited(closed, unreadyPatience+p.policy.drain)
	}
	// The node's clock is believed only as far as our own makes plausible.
	unready := later(closed, pod.condition(corev1.PodReady).LastTransitionTime.Time)
	if latest := closed.Add(unreadyPatience); unready.After(latest) {
		unready = latest
	}
	return p.policy.drain == 0 || p.waited(unready, timestampGrain+p.policy.drain)
}

func (p *planner) setGate(pod *pod, status corev1.ConditionStatus, reason, message string) Step {
	gated := pod.DeepCopy()
	gated.Status.Conditions = append(
		slices.DeleteFunc(gated.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == v1alpha1.ReadinessGate }),
		corev1.PodCondition{Type: v1alpha1.ReadinessGate, Status: status, Reason: reason, Message: message, LastTransitionTime: metav1.NewTime(p.Now)},
	)
	return Step{Verb: PatchStatus, Base: pod.Pod, Object: gated}
}

// evict first takes a pod that is out of service out of our budget, which would otherwise protect it as unhealthy.
func (p *planner) evict(pod *pod) []Step {
	evict := Step{Verb: Evict, Object: pod.Pod}
	if p.beyondEviction(pod) && !pod.serving {
		return []Step{{Verb: Delete, Object: pod.Pod}}
	}
	if pod.serving || !pod.budgeted() || len(p.budget.covering(pod)) == 0 {
		return []Step{evict}
	}
	return []Step{relabel(pod, v1alpha1.LabelBudgeted, false), evict}
}

// beyondEviction is true of a pod whose credential has expired under a budget that it cannot be labelled out of.
func (p *planner) beyondEviction(pod *pod) bool {
	return pod.need.lapsed && slices.ContainsFunc(p.budget.covering(pod), func(b *coveringBudget) bool { return !b.ours })
}

func (p *planner) replace(m *member) *Task {
	steps := append(p.rehearseCreation(m), p.evict(m.pod)...)
	steps[len(steps)-1].Rotations = m.pod.rotationsByEviction()
	return &Task{
		Steps: steps,
		Risky: true,
		Event: &Note{"Replacing", fmt.Sprintf("Evicted %s: %s", m.Name, m.pod.need.why())},
	}
}

// removeSurplus takes away the pods of instances that are no longer wanted.
func (p *planner) removeSurplus() {
	if p.frozen || p.restore.underWay {
		return
	}
	var available, failed, standingIn int
	for _, m := range p.members {
		if m.pod != nil && m.pod.available {
			available++
		} else if m.pod != nil && m.pod.started() {
			failed++
		}
	}
	for _, pod := range p.surplus {
		if pod.serving {
			standingIn++
		}
	}

	for i, pod := range p.surplus {
		if p.policy.ordered && i > 0 {
			return
		}
		// What becomes of the claims is recorded first, so that a quick return cannot outrun it.
		if !pod.live() || !p.claimsRetired(pod.instance) || len(pod.deletedClaims) > 0 || p.keptForRestore(pod) {
			continue
		}
		why, offline := fmt.Sprintf("it is no longer wanted, with replicas at %d", len(p.members)), slices.Contains(p.Workload.Spec.OfflineInstances, pod.Name)
		if offline {
			why = "it is offline"
		}
		remove := func() *Task {
			return &Task{Steps: p.evict(pod), Risky: true, Event: &Note{"Removing", fmt.Sprintf("Evicted %s: %s", pod.Name, why)}}
		}
		if !pod.healthy {
			pod.leaving, pod.next = true, remove()
			continue
		}

		left := available + standingIn
		if pod.serving {
			left--
		}
		if left < len(p.members)-p.policy.maxUnavailable || offline && failed >= p.policy.maxUnavailable {
			p.wait(v1alpha1.ReasonWaitingForBudget, "%s stays until more of the wanted instances are available", pod.Name)
			continue
		}
		// With no replicas left a budget allows nothing, even one that needs no pod.
		needed := offline && slices.ContainsFunc(p.budget.covering(pod), func(b *coveringBudget) bool { return b.Status.DesiredHealthy > 0 })
		how := departure{
			why:    why,
			evicts: true,
			// A budget sized for more replicas must not block scaling down. It holds for a pod that stands in for another, or will be back.
			budgeted:  available < len(p.members) || needed,
			rehearsal: func() []Step { return []Step{{Verb: Evict, Object: pod.Pod, Rehearsal: true}} },
			finish:    remove,
		}
		if p.takeDown(pod, how) && pod.serving {
			standingIn--
		}
	}
}
