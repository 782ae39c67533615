package expiry

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	// labelRestore is on every object that Velero restores.
	labelRestore = "velero.io/restore-name"
	// restoreWait is the init container that holds a pod back while Velero fills its volumes.
	restoreWait = "restore-wait"
)

// FromVelero reports whether an object was restored from a backup, with whatever annotations it had then.
func FromVelero(object metav1.Object) bool {
	return object.GetLabels()[labelRestore] != ""
}

// BeingRestored reports whether a pod's init containers may still be filling its volumes. Its successor's would not.
func BeingRestored(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodPending && len(pod.Spec.InitContainers) > 0 &&
		(FromVelero(pod) || slices.ContainsFunc(pod.Spec.InitContainers, func(c corev1.Container) bool { return c.Name == restoreWait }))
}
