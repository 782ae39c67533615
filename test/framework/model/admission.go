package model

import (
	"bytes"
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"
)

// These are the API server's rules that an operator's decisions can run into. It has many more.

func (c *Cluster) setDefaults(object Object) {
	switch object := object.(type) {
	case *corev1.Pod:
		object.Spec.TerminationGracePeriodSeconds = new(ptr.Deref(object.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds))
		object.Status.Phase = corev1.PodPending
	case *corev1.PersistentVolumeClaim:
		object.Status.Phase = corev1.ClaimBound
	case *corev1.Service:
		object.Spec.ClusterIP = cmp.Or(object.Spec.ClusterIP, "198.51.100.1")
	}
}

func (c *Cluster) admit(object Object) error {
	if c.Admit == nil {
		return nil
	}
	return c.Admit(object)
}

func validateNew(object Object) *field.Error {
	if problems := validation.ValidateOwnerReferences(object.GetOwnerReferences(), field.NewPath("metadata", "ownerReferences")); len(problems) > 0 {
		return problems[0]
	}
	return nil
}

func validateChange(live, updated Object) *field.Error {
	var allowed bool
	switch live := live.(type) {
	case *corev1.Pod:
		allowed = podMayBecome(live, updated.(*corev1.Pod))
	case *corev1.PersistentVolumeClaim:
		allowed = updated.(*corev1.PersistentVolumeClaim).Spec.Resources.Requests.Storage().Cmp(*live.Spec.Resources.Requests.Storage()) >= 0
	case *corev1.Service:
		allowed = updated.(*corev1.Service).Spec.ClusterIP == live.Spec.ClusterIP
	case *appsv1.ControllerRevision:
		allowed = bytes.Equal(updated.(*appsv1.ControllerRevision).Data.Raw, live.Data.Raw)
	default:
		allowed = true
	}
	if !allowed {
		return field.Forbidden(field.NewPath("spec"), "it cannot be changed in this way")
	}
	return validateNew(updated)
}

// podMayBecome allows other images, more tolerations, and other seconds in a toleration.
func podMayBecome(live, updated *corev1.Pod) bool {
	for _, had := range live.Spec.Tolerations {
		if !slices.ContainsFunc(updated.Spec.Tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&had) }) {
			return false
		}
	}
	expected := withContainers(live, updated, func(c, from *corev1.Container) { c.Image = from.Image })
	expected.Spec.Tolerations = updated.Spec.Tolerations
	return equal(&expected.Spec, &updated.Spec)
}

func resized(live, wanted *corev1.Pod) *corev1.Pod {
	return withContainers(live, wanted, func(c, from *corev1.Container) { c.Resources = from.Resources })
}

// withContainers copies a pod, and has each container take something from its like in another.
func withContainers(pod, other *corev1.Pod, take func(c, from *corev1.Container)) *corev1.Pod {
	merge := func(own, others []corev1.Container) []corev1.Container {
		own = slices.Clone(own)
		for i := range min(len(own), len(others)) {
			take(&own[i], &others[i])
		}
		return own
	}
	merged := *pod
	merged.Spec.Containers = merge(pod.Spec.Containers, other.Spec.Containers)
	merged.Spec.InitContainers = merge(pod.Spec.InitContainers, other.Spec.InitContainers)
	return &merged
}
