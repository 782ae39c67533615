package diff

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// resizeTimeout is how long a node may put off a resize.
const resizeTimeout = time.Minute

// FailedRestart calls for a new pod if a step in place was refused, or the node does not carry it out.
func FailedRestart(s *observe.State, c Change) Change {
	pod := c.Instance.Pod
	if pod.Record.Refused == c.Target.Revision && (c.Kind != None || resizing(c)) || pod.Refused(record.StepDrain) && c.Restarts() {
		c.replace("the cluster refused to change the pod in place")
		return c
	}
	if !pod.Restarting() {
		return c
	}
	grace := time.Duration(min(ptr.Deref(pod.Spec.TerminationGracePeriodSeconds, 0), 1<<31)) * time.Second
	for _, container := range render.LongRunning(&pod.Spec) {
		if pod.Stopping(container.Name) && s.Clock.Waited(pod.Record.Restarts[container.Name].At.Time, grace+observe.RestartTimeout) {
			c.replace("the node has not restarted %s", container.Name)
			break
		}
	}
	return c
}

// FailedResize calls for a new pod if a resize that is under way will not finish.
func FailedResize(s *observe.State, c Change) Change {
	pod := c.Instance.Pod
	if !resizing(c) {
		return c
	}
	// Until the resize is asked for, the node's answer is to an earlier one, which may have been taken back.
	pending, unasked := pod.Condition(corev1.PodResizePending), false
	if pod.Template != nil {
		_, unasked = pod.WithResourcesOf(s.Workload, pod.Template)
	}
	switch {
	case !unasked && pod.Resized():
	case !unasked && pending.Reason == corev1.PodReasonInfeasible && pending.ObservedGeneration == pod.Generation:
		c.replace("the node cannot resize the pod: %s", pending.Message)
	case s.Clock.Waited(pod.Record.ResizingSince.Time, resizeTimeout):
		c.replace("the node has not resized the pod")
	}
	return c
}

// resizing is false once a newer revision supersedes the resize that is under way.
func resizing(c Change) bool {
	return c.Instance.Pod.Record.ResizingSince != nil && !c.Resizes
}
