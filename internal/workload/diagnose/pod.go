package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Pod says why a pod is not available, as the rest of a sentence that starts with its name.
func Pod(s *observe.State, pod *observe.Pod) string {
	if cause := OutsideCause(s, pod); cause != nil {
		return cause.Message
	}
	switch {
	case pod == nil:
		return "has no pod yet"
	case pod.DeletionTimestamp != nil:
		return "is stopping"
	case render.Ended(pod.Pod):
		return Join("has ended", pod.Status.Reason, pod.Status.Message)
	case pod.Spec.NodeName == "":
		return Join("is not scheduled", SchedulerMessage(pod.Pod))
	case pod.OnlyLags() && pod.Role.Wanted == "":
		return Join("has not said whether it leads", pod.Role.Leads.Detail)
	case pod.OnlyLags():
		return Join("is not caught up with "+s.Replication.Leading.Name, pod.Role.CaughtUp.Detail)
	case pod.Draining():
		return Join("is leaving its Services", pod.Condition(v1alpha1.ReadinessGate).Message)
	case pod.Serving:
		return "has not yet served for rollout.minReadySeconds"
	case pod.Healthy && pod.GatesOpen() && !s.Clock.Reached(pod.Condition(v1alpha1.ReadinessGate).LastTransitionTime.Add(diagnoseAfter)):
		return "is about to join its Services"
	case pod.Healthy && pod.GatesOpen():
		return fmt.Sprintf("is not Ready, though its containers were when node %s last reported; if that lasts, check the node", pod.Spec.NodeName)
	}

	statuses := observe.ContainerStatuses(pod.Pod)
	statuses = slices.DeleteFunc(statuses, func(s corev1.ContainerStatus) bool { return s.Ready || pod.IsOptional(s.Name) })
	for i := range statuses {
		if observe.Stuck(&statuses[i]) || statuses[i].State.Terminated != nil && pod.Interrupted(statuses[i].Name) {
			return "is not serving: " + Container(&statuses[i])
		}
	}
	if i := slices.IndexFunc(statuses, func(s corev1.ContainerStatus) bool { return s.State.Running != nil }); i >= 0 {
		return "is not serving: container " + statuses[i].Name + " is running, but not ready"
	}
	return "is starting"
}

// OutsideCause is what keeps a pod from serving if that lies with its node, its volumes or the scheduler, and
// otherwise nil. Its message is as Pod's, and its reason is empty if no particular one applies.
func OutsideCause(s *observe.State, pod *observe.Pod) *plan.Note {
	if pod == nil || pod.Serving || render.Ended(pod.Pod) && pod.DeletionTimestamp == nil {
		return nil
	}
	if cause := nodeCause(s, pod); cause != nil {
		return cause
	}
	if loss := LostVolume(s, pod.Name, pod.Template); loss != "" && pod.Live() && !pod.Healthy {
		return &plan.Note{Reason: v1alpha1.ReasonVolumeUnavailable, Message: "is not serving: " + loss}
	}
	since, waits := waitingSince(pod)
	overdue := waits && s.Clock.Reached(since.Add(diagnoseAfter))
	if overdue {
		s.Clock.RecheckAfter(AnswerLifetime)
	}
	// Why it once could not start says nothing of why it does not stop.
	stopping := pod.DeletionTimestamp != nil
	if failure := s.Failures[pod.UID]; failure != nil && waits && stopping == strings.HasPrefix(failure.Message, cannotStop) {
		return &plan.Note{Reason: failure.Reason, Message: fmt.Sprintf("is stuck on node %s: %s; see `kubectl -n %s events --for pod/%s`",
			pod.Spec.NodeName, failure.Message, pod.Namespace, pod.Name)}
	}
	switch {
	case stopping && overdue && len(pod.Finalizers) > 0:
		return &plan.Note{Message: "is stopping, and waits for whatever should remove its finalizers " + strings.Join(pod.Finalizers, ", ")}
	case stopping && overdue:
		return &plan.Note{Message: fmt.Sprintf("is stopping, and is past its grace period; check node %s", pod.Spec.NodeName)}
	case stopping || pod.Spec.NodeName != "":
		return nil
	}
	if cause := volumeCause(s, pod); cause != nil || !observe.Unschedulable(pod.Pod) {
		return cause
	}
	if cause := pressureCause(s, pod); cause != nil {
		return cause
	}
	return &plan.Note{Reason: v1alpha1.ReasonUnschedulable, Message: fmt.Sprintf("is not scheduled: %s%s; add or free a node, or change the spec",
		SchedulerMessage(pod.Pod), VolumeTopology(s, s.MountedClaims(pod.Name, pod.Template)))}
}

// NeedsPerson is true of a pod that nothing in the cluster will bring back, or make way for another.
func NeedsPerson(s *observe.State, pod *observe.Pod) bool {
	if pod.DeletionTimestamp != nil {
		return nodeNeedsPerson(s.Snapshot, pod.Spec.NodeName) && s.Clock.Reached(pod.DeletionTimestamp.Time)
	}
	return !pod.Healthy && LostVolume(s, pod.Name, pod.Template) != ""
}

// Container leaves out a container's own last words and a hook's output, which could hold a secret.
func Container(status *corev1.ContainerStatus) string {
	subject := "container " + status.Name
	if observe.Stuck(status) && status.State.Waiting.Reason == "PostStartHookError" {
		return subject + " cannot start: its postStart hook failed"
	}
	if observe.Stuck(status) && status.State.Waiting.Reason != "CrashLoopBackOff" {
		return Join(subject+" cannot start", status.State.Waiting.Reason, status.State.Waiting.Message)
	}
	if end := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated); end != nil {
		crash := fmt.Sprintf("%s exited with code %d (%s)", subject, end.ExitCode, end.Reason)
		if observe.Stuck(status) {
			crash += " and is in CrashLoopBackOff"
		}
		return crash
	}
	return subject + " is not running"
}

var rejectedForItsSpec = []string{v1alpha1.ReasonUnsupportedPodSpec, v1alpha1.PodReasonOSNotSupported, v1alpha1.PodReasonSysctlForbidden}

// Permanent is a cause that no amount of waiting will cure, or nil.
func Permanent(pod *observe.Pod) *plan.Note {
	if pod == nil {
		return nil
	}
	if render.Ended(pod.Pod) && slices.Contains(rejectedForItsSpec, pod.Status.Reason) {
		return &plan.Note{Reason: v1alpha1.ReasonUnsupportedPodSpec, Message: fmt.Sprintf("node %s refuses %s: %s", pod.Spec.NodeName, pod.Name, pod.Status.Message)}
	}
	for _, status := range observe.ContainerStatuses(pod.Pod) {
		if advice := RootAdvice(&status); advice != "" && !pod.IsOptional(status.Name) {
			return &plan.Note{Reason: v1alpha1.ReasonRunsAsRoot, Message: pod.Name + " cannot start: " + advice}
		}
	}
	return nil
}

// RootAdvice says what to set if the node refused to run a container's image as its own user.
func RootAdvice(status *corev1.ContainerStatus) string {
	if waiting := status.State.Waiting; waiting == nil || !strings.Contains(waiting.Message, "runAsNonRoot") && !strings.Contains(waiting.Message, "non-root policy") {
		return ""
	}
	return fmt.Sprintf("the image of container %s runs as root, or names its user instead of numbering it; "+
		"set that container's hardening.user, or add to hardening.exceptions one that allows runAsRoot", status.Name)
}

// Join leaves out the parts that are empty.
func Join(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ": ")
}

// SchedulerMessage is the scheduler's account of the nodes, without that of its attempts to make room.
func SchedulerMessage(found *corev1.Pod) string {
	message := (&observe.Pod{Pod: found}).Condition(corev1.PodScheduled).Message
	for _, rest := range []string{"no new claims to deallocate", "preemption:"} {
		message, _, _ = strings.Cut(message, rest)
	}
	return strings.TrimRight(message, ". ")
}

// OverlappingBudgets is the message for a pod that several select.
func OverlappingBudgets(pod *observe.Pod, covering []*observe.Budget) string {
	var names []string
	for _, found := range covering {
		names = append(names, found.Name)
	}
	return "PodDisruptionBudgets " + strings.Join(names, " and ") + " each select " + pod.Name + ", so Kubernetes will evict nothing; keep one"
}

const maxClaimsShown = 5

// DeletedClaims is about those that pods keep alive. It is empty if there are none.
func DeletedClaims(s *observe.State) string {
	var held []string
	for _, pod := range s.PodOf {
		for _, name := range pod.DeletedClaims {
			held = append(held, fmt.Sprintf("%s (%s)", name, pod.Name))
		}
	}
	if len(held) == 0 {
		return ""
	}
	if slices.Sort(held); len(held) > maxClaimsShown {
		held = append(held[:maxClaimsShown], fmt.Sprintf("and %d more", len(held)-maxClaimsShown))
	}
	return fmt.Sprintf("these claims were deleted, and their data lasts only as long as their pods, which are therefore neither restarted nor removed: %s; "+
		"to save the data, first set persistentVolumeReclaimPolicy: Retain on each volume (see \"A claim deleted by mistake\" in docs/guides/volumes.md); deleting the pod or the Workload gives it up",
		strings.Join(held, ", "))
}
