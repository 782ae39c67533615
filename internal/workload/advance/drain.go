package advance

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// unreadyTimeout is how long a node may take to notice a closed readiness gate.
const unreadyTimeout = 10 * time.Second

// CloseGate tries what will follow by dry run while the pod still serves, reserves the disruption budget, and
// closes the readiness gate. Reserving any earlier would fail: Kubernetes forgets a reservation after two minutes.
func CloseGate(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if !op.NeedsDrain() || pod.Draining() || goesUndrained(s, op) {
		return skip()
	}
	reason := "Draining"
	if op.IgnoresBudget() {
		reason = observe.CredentialExpired
	}
	steps := append(reserve(s, pod, op.Budget.Reserve), setGate(s, pod, corev1.ConditionFalse, reason, op.Why()))
	event := plan.Notef("Draining", "Taking %s out of its Services: %s", pod.Name, op.Why())
	return only(op.disturbing(event, append(dryRun(s, op), orWithout(s, pod, record.StepDrain, steps...)...)...))
}

// goesUndrained is true if a drain would be of no use, or in the way. An eviction asks the disruption budget by itself.
func goesUndrained(s *observe.State, op *Operation) bool {
	pod := op.Instance.Pod
	// Another's budget would judge a drained pod as broken, and might never let it be evicted.
	return len(s.Covering(pod)) == 0 && s.Policy.Drain == 0 ||
		op.Evicts() && (pod.Refused(record.StepDrain) || s.UnderForeignBudget(pod) && !op.IgnoresBudget())
}

// AwaitDrain gives clients, and the disruption budget, time to see the pod go.
func AwaitDrain(s *observe.State, op *Operation) (plan.Output, bool) {
	return plan.Output{}, !op.NeedsDrain() || !op.Instance.Pod.Draining() || drained(s, op.Instance.Pod)
}

func drained(s *observe.State, pod *observe.Pod) bool {
	if s.Policy.Drain == 0 && len(s.Covering(pod)) == 0 {
		return true
	}
	if drainsByLabel(s, pod) {
		gone := unrouted(pod) && s.Clock.Waited(pod.Record.UnroutedAt.Time, plan.TimestampPrecision+s.Policy.Drain)
		if !gone || !pod.Gated() {
			return gone
		}
	}
	closed := pod.Condition(v1alpha1.ReadinessGate).LastTransitionTime.Time
	if pod.Ready() {
		return s.Clock.Waited(closed, unreadyTimeout+s.Policy.Drain)
	}
	// The node's clock is believed only as far as our own makes plausible.
	unready := moment.Later(closed, pod.Condition(corev1.PodReady).LastTransitionTime.Time)
	if latest := closed.Add(unreadyTimeout); unready.After(latest) {
		unready = latest
	}
	return s.Policy.Drain == 0 || s.Clock.Waited(unready, plan.TimestampPrecision+s.Policy.Drain)
}

// callOffOnFailure puts a drained pod back in service if the step that it was drained for fails.
func callOffOnFailure(s *observe.State, op *Operation, tasks []plan.Task) {
	if pod := op.Instance.Pod; op.NeedsDrain() && pod.Draining() {
		for i := range tasks {
			tasks[i].Undo = plan.Do(append([]plan.Step{setGate(s, pod, corev1.ConditionTrue, observe.DrainCalledOff, "")}, release(s, pod)...)...)
		}
	}
}

// OpenGate puts a pod in service that is new, has had its change, or may no longer have it.
func OpenGate(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	gate := pod.Condition(v1alpha1.ReadinessGate).Status
	// Opening waits for a node, so that it does not slow the making of many pods.
	if gate == corev1.ConditionTrue || !pod.Live() || pod.Spec.NodeName == "" {
		return skip()
	}
	// A new pod that could serve does so until it is drained, since its eviction may be refused for as long as it does not.
	leaving := op.Allowed() && op.Interrupts() && (gate != "" || !pod.Healthy)
	if leaving || pod.Restarting() && (!pod.Healthy || pod.Refused(record.StepManualEndpoint)) {
		return skip()
	}
	var steps []plan.Step
	// A new pod inherits its predecessor's entry, which nothing else would clear.
	if pod.Budgeted {
		steps = release(s, pod)
	}
	open := setGate(s, pod, corev1.ConditionTrue, "InService", "")
	// The budget counts a pod that is still Ready as soon as it is released, even if the gate then stays closed.
	if pod.Ready() {
		return ifAny(append([]plan.Step{open}, steps...)...)
	}
	return ifAny(append(steps, open)...)
}
