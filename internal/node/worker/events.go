package worker

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/plan"
)

// announceBackOffs records an event when a container begins to wait out a back-off.
func (w *worker) announceBackOffs(status corev1.PodStatus) {
	pod, told := w.snapshot.Pod, w.backOffs
	w.backOffs = map[string]string{}
	for _, c := range slices.Concat(status.InitContainerStatuses, status.ContainerStatuses, status.EphemeralContainerStatuses) {
		var kind, message string
		switch ptr.Deref(c.State.Waiting, corev1.ContainerStateWaiting{}).Reason {
		case plan.ReasonCrashLoopBackOff:
			kind, message = corev1.EventTypeWarning, fmt.Sprintf("Back-off restarting failed container %s in pod %s_%s(%s)", c.Name, pod.Name, pod.Namespace, pod.UID)
		case plan.ReasonImagePullBackOff:
			container, _ := plan.FindContainer(pod, c.Name)
			kind, message = corev1.EventTypeNormal, plan.PullBackOffMessage(cmp.Or(w.snapshot.StepFailures[c.Name].VolumeImage, container.Image))
		default:
			continue
		}
		if w.backOffs[c.Name] = c.ContainerID + message; told[c.Name] != w.backOffs[c.Name] {
			w.config.Events.Record(pod, &corev1.Container{Name: c.Name}, kind, events.BackOffStartContainer, message)
		}
	}
}
