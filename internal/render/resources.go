package render

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

func resources(member Member) corev1.ResourceRequirements {
	memory := wholeBytes(member.Memory)
	over := orZero(member.Resources)
	return corev1.ResourceRequirements{
		Requests: union(corev1.ResourceList{corev1.ResourceMemory: memory, corev1.ResourceCPU: member.CPU}, over.Requests),
		Limits:   union(corev1.ResourceList{corev1.ResourceMemory: memory}, over.Limits),
		Claims:   over.Claims,
	}
}

// wholeBytes rounds up, because 4.1Gi would otherwise be shown in thousandths of a byte.
func wholeBytes(size resource.Quantity) resource.Quantity {
	rounded := size.DeepCopy()
	if exact := rounded.RoundUp(0); exact {
		return size
	}
	return *resource.NewDecimalQuantity(*rounded.AsDec(), size.Format)
}
