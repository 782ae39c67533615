package node

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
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

// findContainer returns nil if the pod has no container of that name.
func findContainer(pod *corev1.Pod, name string) (*corev1.Container, podutil.ContainerType) {
	for container, kind := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if container.Name == name {
			return container, kind
		}
	}
	return nil, 0
}
