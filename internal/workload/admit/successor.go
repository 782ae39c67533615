package admit

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
)

// SuccessorHasContent waits for the sources of a new pod, or of a new revision's containers.
type SuccessorHasContent struct{}

// Check implements Gate.
func (SuccessorHasContent) Check(s *observe.State, c diff.Change) Verdict {
	if c.Kind == diff.Create || c.Kind == diff.Replace || c.Revises && c.Restarts() {
		// An instance with no pod is better off with one whose sidecar cannot start.
		if missing := s.MissingContent(c.Instance, c.Target, c.Kind == diff.Create); missing != "" {
			return wait(v1alpha1.ReasonWaitingForGrant, "%s", missing)
		}
	}
	return allow()
}

// SuccessorHasVolumes keeps a pod that runs on a volume which a new one could not get.
type SuccessorHasVolumes struct{}

// Check implements Gate.
func (SuccessorHasVolumes) Check(s *observe.State, c diff.Change) Verdict {
	if givesUpPod(s, c) {
		if loss := diagnose.LostVolume(s, c.Instance.Name, c.Target); loss != "" {
			return stall(v1alpha1.ReasonVolumeUnavailable, "%s is kept, as its successor could not start: %s", c.Instance.Name, loss)
		}
	}
	return allow()
}

// givesUpPod is false of a pod that has nothing to lose.
func givesUpPod(s *observe.State, c diff.Change) bool {
	return c.Kind == diff.Replace && (c.Instance.Pod.Started() || aboutToStart(s, c.Instance.Pod))
}

// startTimeout is how long a new pod that shows no fault is expected to start.
const startTimeout = time.Minute

// aboutToStart is true of a pod that has come back on its old revision, and shows no sign that it cannot run on that.
func aboutToStart(s *observe.State, pod *observe.Pod) bool {
	stuck := func(reported corev1.ContainerStatus) bool { return observe.Stuck(&reported) }
	return pod.CreationTimestamp.After(s.RevisionTime()) && !observe.Unschedulable(pod.Pod) &&
		!slices.ContainsFunc(pod.Status.InitContainerStatuses, stuck) && !slices.ContainsFunc(pod.Status.ContainerStatuses, stuck) &&
		!s.Clock.Waited(pod.CreationTimestamp.Time, startTimeout)
}
