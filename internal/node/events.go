package node

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/kubelet/events"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/plan"
)

// event records an event about a container, or about the pod if container is nil.
func (a *agent) event(pod *corev1.Pod, container *corev1.Container, kind, reason, message string) {
	about := &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID}
	if container != nil {
		list := "containers"
		switch _, kind := findContainer(pod, container.Name); kind {
		case podutil.InitContainers:
			list = "initContainers"
		case podutil.EphemeralContainers:
			list = "ephemeralContainers"
		}
		about.FieldPath = fmt.Sprintf("spec.%s{%s}", list, container.Name)
	}
	a.recorder.Event(about, kind, reason, message)
}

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
			container, _ := findContainer(pod, c.Name)
			kind, message = corev1.EventTypeNormal, fmt.Sprintf("Back-off pulling image %q", container.Image)
		default:
			continue
		}
		if w.backOffs[c.Name] = c.ContainerID + message; told[c.Name] != w.backOffs[c.Name] {
			w.event(pod, &corev1.Container{Name: c.Name}, kind, events.BackOffStartContainer, message)
		}
	}
}

// findContainer returns nil if the pod has no container of that name.
func findContainer(pod *corev1.Pod, name string) (*corev1.Container, podutil.ContainerType) {
	for container, kind := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if container.Name == name {
			return container, kind
		}
	}
	return nil, 0
}
