package render

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// LongRunning points to a pod's containers and native sidecars.
func LongRunning(spec *corev1.PodSpec) []*corev1.Container {
	// With a constant capacity, the slice of a usual pod stays on the stack.
	containers := make([]*corev1.Container, 0, 8)
	for i := range spec.Containers {
		containers = append(containers, &spec.Containers[i])
	}
	for i := range spec.InitContainers {
		if orZero(spec.InitContainers[i].RestartPolicy) == corev1.ContainerRestartPolicyAlways {
			containers = append(containers, &spec.InitContainers[i])
		}
	}
	return containers
}

// FindContainer points to a long-running container, or is nil.
func FindContainer(spec *corev1.PodSpec, name string) *corev1.Container {
	for _, container := range LongRunning(spec) {
		if container.Name == name {
			return container
		}
	}
	return nil
}

// DownwardFiles are the files that a volume makes from the pod's own fields.
func DownwardFiles(volume corev1.Volume) []corev1.DownwardAPIVolumeFile {
	files := orZero(volume.DownwardAPI).Items
	for _, source := range orZero(volume.Projected).Sources {
		files = slices.Concat(files, orZero(source.DownwardAPI).Items)
	}
	return files
}

// Ended reports whether a pod's containers will never run again.
func Ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
