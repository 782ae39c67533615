package plan

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/runtime"
)

// Adopt recovers the progress of running containers from what an earlier agent
// reported, so that they stay as they were until a probe says otherwise.
func Adopt(pod *corev1.Pod, sandbox runtime.Sandbox) map[string]Progress {
	progress := map[string]Progress{}
	for _, c := range sandbox.Containers {
		if status := Reported(pod, c.Name); RunID(status) == c.ID && status.State.Running != nil {
			progress[c.ID] = Progress{PostStarted: true, Started: ptr.Deref(status.Started, false), Ready: status.Ready}
		}
	}
	return progress
}

// Orphan rebuilds enough of a pod that the API server has forgotten to stop it in the
// right order, with its grace period.
func Orphan(sandbox runtime.Sandbox, checkpoint Checkpoint) *corev1.Pod {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{UID: sandbox.UID, Namespace: sandbox.Namespace, Name: sandbox.Name},
		Spec:       corev1.PodSpec{TerminationGracePeriodSeconds: checkpoint.GraceSeconds},
	}
	// The sandbox lists runs by age, and a sidecar that has restarted is younger than its place.
	inOrder := func(a, b runtime.Container) int { return OriginOf(a).Position - OriginOf(b).Position }
	for _, c := range slices.SortedStableFunc(slices.Values(sandbox.Containers), inOrder) {
		switch {
		case !c.Running():
		case OriginOf(c).Sidecar:
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, corev1.Container{Name: c.Name, RestartPolicy: ptr.To(corev1.ContainerRestartPolicyAlways)})
		default:
			pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: c.Name})
		}
	}
	return pod
}
