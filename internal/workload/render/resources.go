package render

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/api/v1alpha1"
)

func resources(container Container) corev1.ResourceRequirements {
	memory := wholeBytes(container.Memory)
	over := orZero(container.Resources)
	wanted := corev1.ResourceRequirements{
		Requests: union(corev1.ResourceList{corev1.ResourceMemory: memory, corev1.ResourceCPU: container.CPU}, over.Requests),
		Limits:   union(corev1.ResourceList{corev1.ResourceMemory: memory}, over.Limits),
		Claims:   over.Claims,
	}
	if container.allows(v1alpha1.AllowUnlimitedMemory) {
		wanted.Limits = union(over.Limits)
	}
	// The API server rounds so too, and a pod would otherwise never equal what was asked for.
	for _, amounts := range []corev1.ResourceList{wanted.Requests, wanted.Limits} {
		for name, amount := range amounts {
			amount = amount.DeepCopy()
			amount.RoundUp(resource.Milli)
			amounts[name] = amount
		}
	}
	return wanted
}

// wholeBytes rounds up, because 4.1Gi would otherwise be shown in thousandths of a byte.
func wholeBytes(size resource.Quantity) resource.Quantity {
	rounded := size.DeepCopy()
	if exact := rounded.RoundUp(0); exact {
		return size
	}
	return *resource.NewDecimalQuantity(*rounded.AsDec(), size.Format)
}
