// Package podevent addresses events to a pod, or to one of its containers, as the kubelet does.
package podevent

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/record"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/plan"
)

// Recorder records events about pods and their containers.
type Recorder struct{ sink record.EventRecorder }

// NewRecorder returns a Recorder that writes to sink.
func NewRecorder(sink record.EventRecorder) Recorder { return Recorder{sink} }

// Record records an event about a container, or about the pod if container is nil.
func (r Recorder) Record(pod *corev1.Pod, container *corev1.Container, kind, reason, message string) {
	about := &corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID}
	if container != nil {
		list := "containers"
		switch _, kind := plan.FindContainer(pod, container.Name); kind {
		case podutil.InitContainers:
			list = "initContainers"
		case podutil.EphemeralContainers:
			list = "ephemeralContainers"
		}
		about.FieldPath = fmt.Sprintf("spec.%s{%s}", list, container.Name)
	}
	r.sink.Event(about, kind, reason, message)
}
