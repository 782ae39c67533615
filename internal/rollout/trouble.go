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
	switch {
	case pod == nil:
		return "has no pod yet"
	case pod.DeletionTimestamp != nil:
		return "is stopping"
	case pod.ended():
		return joinDetail("has ended", pod.Status.Reason, pod.Status.Message)
	case pod.Spec.NodeName == "":
		return joinDetail("is not scheduled", pod.condition(corev1.PodScheduled).Message)
	case pod.draining():
		return joinDetail("is leaving its Services", pod.condition(v1alpha1.ReadinessGate).Message)
	case pod.serving:
		return "has not yet served for rollout.minReadySeconds"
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

// containerTrouble leaves out a container's own last words, which could hold a secret.
func containerTrouble(status *corev1.ContainerStatus) string {
	subject := "container " + status.Name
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
