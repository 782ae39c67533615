package launch

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"
)

// Ephemeral returns nil unless the pod has an ephemeral container of that name.
func Ephemeral(pod *corev1.Pod, name string) *corev1.EphemeralContainer {
	for i := range pod.Spec.EphemeralContainers {
		if c := &pod.Spec.EphemeralContainers[i]; c.Name == name {
			return c
		}
	}
	return nil
}

// Target names the container whose process namespace the named one must join, if any.
// There is none in a pod whose containers all have the same.
func Target(pod *corev1.Pod, name string) string {
	c := Ephemeral(pod, name)
	if c == nil || pod.Spec.HostPID || ptr.Deref(pod.Spec.ShareProcessNamespace, false) {
		return ""
	}
	return c.TargetContainerName
}

// TargetNotRunning is why an ephemeral container waits for its target.
func TargetNotRunning(target string) error {
	return fmt.Errorf("target container %q is not running: wait for it to start, or use kubectl debug --copy-to", target)
}
