package rollout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// trouble says why a pod is not available, as the rest of a sentence that starts with its name.
func (p *planner) trouble(pod *pod) string {
	if cause := p.outsideCause(pod); cause != nil {
		return cause.Message
	}
	switch {
	case pod == nil:
		return "has no pod yet"
	case pod.DeletionTimestamp != nil:
		return "is stopping"
	case pod.ended():
		return joinDetail("has ended", pod.Status.Reason, pod.Status.Message)
	case pod.Spec.NodeName == "":
		return joinDetail("is not scheduled", verdict(pod.Pod))
	case pod.draining():
		return joinDetail("is leaving its Services", pod.condition(v1alpha1.ReadinessGate).Message)
	case pod.serving:
		return "has not yet served for rollout.minReadySeconds"
	case pod.healthy && pod.gatesOpen():
		return fmt.Sprintf("is not Ready, though its containers were when node %s last reported; if that lasts, check the node", pod.Spec.NodeName)
	}

	statuses := slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
	statuses = slices.DeleteFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Ready || pod.isOptional(s.Name) })
	for i := range statuses {
		if stuck(&statuses[i]) || statuses[i].State.Terminated != nil && pod.crashed(statuses[i].Name) {
			return "is not serving: " + containerTrouble(&statuses[i])
		}
	}
	if i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil }); i >= 0 {
		return "is not serving: container " + statuses[i].Name + " is running, but not ready"
	}
	return "is starting"
}

// outsideCause is what keeps a pod from serving if that lies with its node, its volumes or the scheduler, and
// otherwise nil. Its message is as trouble's, and its reason is empty if no particular one applies.
func (p *planner) outsideCause(pod *pod) *Note {
	if pod == nil || pod.serving || pod.ended() && pod.DeletionTimestamp == nil {
		return nil
	}
	if cause := p.nodeTrouble(pod); cause != nil {
		return cause
	}
	if loss := p.lostVolume(pod.Name, pod.template); loss != "" && pod.live() && !pod.healthy {
		return &Note{v1alpha1.ReasonVolumeUnavailable, "is not serving: " + loss}
	}
	since, waits := pod.waitingSince()
	overdue := waits && p.reached(since.Add(troublePatience))
	if overdue {
		p.askAgain()
	}
	// Why it once could not start says nothing of why it does not stop.
	stopping := pod.DeletionTimestamp != nil
	if failure := p.Failures[pod.UID]; failure != nil && waits && stopping == strings.HasPrefix(failure.Message, cannotStop) {
		return &Note{failure.Reason, fmt.Sprintf("is stuck on node %s: %s; see `kubectl -n %s events --for pod/%s`",
			pod.Spec.NodeName, failure.Message, pod.Namespace, pod.Name)}
	}
	switch {
	case stopping && overdue && len(pod.Finalizers) > 0:
		return &Note{Message: "is stopping, and waits for whatever should remove its finalizers " + strings.Join(pod.Finalizers, ", ")}
	case stopping && overdue:
		return &Note{Message: fmt.Sprintf("is stopping, and is past its grace period; check node %s", pod.Spec.NodeName)}
	case stopping || pod.Spec.NodeName != "":
		return nil
	}
	if cause := p.volumeTrouble(pod); cause != nil || !rejected(pod.Pod) {
		return cause
	}
	return &Note{v1alpha1.ReasonUnschedulable, fmt.Sprintf("is not scheduled: %s%s; add or free a node, or change the spec",
		verdict(pod.Pod), p.ties(p.mountedClaims(pod.Name, pod.template)))}
}

// needsPerson is true of a pod that nothing in the cluster will bring back, or make way for another.
func (p *planner) needsPerson(pod *pod) bool {
	if pod.DeletionTimestamp != nil {
		return p.nodeNeedsPerson(pod.Spec.NodeName) && p.reached(pod.DeletionTimestamp.Time)
	}
	return !pod.healthy && p.lostVolume(pod.Name, pod.template) != ""
}

// containerTrouble leaves out a container's own last words and a hook's output, which could hold a secret.
func containerTrouble(status *corev1.ContainerStatus) string {
	subject := "container " + status.Name
	if stuck(status) && status.State.Waiting.Reason == "PostStartHookError" {
		return subject + " cannot start: its postStart hook failed"
	}
	if stuck(status) && status.State.Waiting.Reason != "CrashLoopBackOff" {
		return joinDetail(subject+" cannot start", status.State.Waiting.Reason, status.State.Waiting.Message)
	}
	if end := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); end != nil {
		crash := fmt.Sprintf("%s exited with code %d (%s)", subject, end.ExitCode, end.Reason)
		if stuck(status) {
			crash += " and is in CrashLoopBackOff"
		}
		return crash
	}
	return subject + " is not running"
}

// hopeless is a cause that no amount of waiting will cure, or nil.
func hopeless(pod *pod) *Note {
	if pod == nil {
		return nil
	}
	if pod.ended() && pod.Status.Reason == v1alpha1.ReasonUnsupportedPodSpec {
		return &Note{v1alpha1.ReasonUnsupportedPodSpec, fmt.Sprintf("node %s refuses %s: %s", pod.Spec.NodeName, pod.Name, pod.Status.Message)}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if advice := rootAdvice(&status); advice != "" && !pod.isOptional(status.Name) {
			return &Note{v1alpha1.ReasonRunsAsRoot, pod.Name + " cannot start: " + advice}
		}
	}
	return nil
}

// rootAdvice says what to set if the node refused to run a container's image as its own user.
func rootAdvice(status *corev1.ContainerStatus) string {
	if waiting := status.State.Waiting; waiting == nil || !strings.Contains(waiting.Message, "runAsNonRoot") && !strings.Contains(waiting.Message, "non-root policy") {
		return ""
	}
	return fmt.Sprintf("the image of container %s runs as root, or names its user instead of numbering it; "+
		"set that container's hardening.user, or add to hardening.exceptions one that allows runAsRoot", status.Name)
}

func joinDetail(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}
