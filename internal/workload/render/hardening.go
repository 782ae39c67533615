package render

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// defaultFSGroup is the conventional "nonroot" group.
const defaultFSGroup = 65532

func podSecurityContext(template *Template) *corev1.PodSecurityContext {
	if template.Pod.KeepVolumeOwnership {
		return overlay(&corev1.PodSecurityContext{}, template.Pod.SecurityContext)
	}
	return overlay(&corev1.PodSecurityContext{
		FSGroup:             new(ptr.Deref(orZero(template.Hardening).Group, defaultFSGroup)),
		FSGroupChangePolicy: new(corev1.FSGroupChangeOnRootMismatch),
	}, template.Pod.SecurityContext)
}

// HasDefaultFSGroup reports whether the pods' fsGroup is ours, and not one that the spec gives or implies.
func (t *Template) HasDefaultFSGroup() bool {
	return !t.Pod.KeepVolumeOwnership && orZero(t.Hardening).Group == nil && orZero(t.Pod.SecurityContext).FSGroup == nil
}

func (c Container) allows(allowance v1alpha1.Allowance) bool {
	return slices.ContainsFunc(orZero(c.Hardening).Exceptions, func(e v1alpha1.Exception) bool { return e.Allow == allowance })
}

func securityContext(template *Template, container Container) *corev1.SecurityContext {
	hardening := orZero(container.Hardening.DeepCopy())
	context := &corev1.SecurityContext{
		RunAsUser:                hardening.User,
		RunAsGroup:               hardening.Group,
		RunAsNonRoot:             new(true),
		ReadOnlyRootFilesystem:   new(true),
		AllowPrivilegeEscalation: new(false),
		Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
	}
	// A container's setting hides the pod's, so a mere default must make way for what the user wrote there.
	shared := orZero(template.Pod.SecurityContext)
	if shared.RunAsNonRoot != nil {
		context.RunAsNonRoot = nil
	}
	if shared.SeccompProfile != nil {
		context.SeccompProfile = nil
	}

	for _, exception := range hardening.Exceptions {
		switch exception.Allow {
		case v1alpha1.AllowRunAsRoot:
			context.RunAsNonRoot = new(false)
		case v1alpha1.AllowWritableRootFilesystem:
			context.ReadOnlyRootFilesystem = new(false)
		case v1alpha1.AllowPrivilegeEscalation:
			context.AllowPrivilegeEscalation = new(true)
		case v1alpha1.AllowSeccompUnconfined:
			context.SeccompProfile = &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeUnconfined}
		case v1alpha1.AllowUnlimitedMemory, v1alpha1.AllowSharedUser:
		default:
			capability := strings.TrimPrefix(string(exception.Allow), string(v1alpha1.AllowCapabilityPrefix))
			context.Capabilities.Add = append(context.Capabilities.Add, corev1.Capability(capability))
		}
	}
	slices.Sort(context.Capabilities.Add)
	if template.OnIllumos() {
		context = enforcedByZone(context)
	}

	if container.Kind != KindMain {
		return context
	}
	// The API server refuses a privileged container that may not gain privileges.
	if orZero(orZero(template.Pod.ContainerSecurityContext).Privileged) {
		context.AllowPrivilegeEscalation = nil
	}
	return overlay(context, template.Pod.ContainerSecurityContext)
}
