package quantity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
)

// PodRequests returns what a node sets aside for the pod, overhead included.
func PodRequests(pod *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})
}

// PodLimits returns the limits of the pod as a whole. A sum that leaves out an unlimited
// container is no limit, and is absent.
func PodLimits(pod *corev1.Pod) corev1.ResourceList {
	limits := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for name := range limits {
			if limit := ContainerLimit(pod.Spec.Resources, c.Resources, name); limit.IsZero() {
				delete(limits, name)
			}
		}
	}
	return limits
}

// ContainerLimit returns a container's own limit, else the pod-level one, else zero.
func ContainerLimit(podLevel *corev1.ResourceRequirements, own corev1.ResourceRequirements, name corev1.ResourceName) resource.Quantity {
	limit := own.Limits[name]
	if limit.IsZero() && podLevel != nil {
		return podLevel.Limits[name]
	}
	return limit
}
