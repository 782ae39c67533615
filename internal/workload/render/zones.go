package render

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
)

// OnIllumos reports whether the template's pods are illumos zones, in which nothing is changed in place.
// It is false of no template.
func (t *Template) OnIllumos() bool { return t != nil && t.Placement.OS == v1alpha1.Illumos }

func tolerations(template *Template) []corev1.Toleration {
	if !template.OnIllumos() {
		return template.Pod.Tolerations
	}
	return append(slices.Clone(template.Pod.Tolerations), corev1.Toleration{
		Key: v1alpha1.NodeTaintOS, Operator: corev1.TolerationOpEqual, Value: string(v1alpha1.Illumos), Effect: corev1.TaintEffectNoSchedule,
	})
}

// enforcedByZone keeps what a zone enforces of a container's hardening, so that the pod claims no more than it gets.
func enforcedByZone(context *corev1.SecurityContext) *corev1.SecurityContext {
	return &corev1.SecurityContext{RunAsUser: context.RunAsUser, RunAsGroup: context.RunAsGroup, RunAsNonRoot: context.RunAsNonRoot}
}

// validateZone refuses the exceptions that enforcedByZone would drop and that the container would miss.
func validateZone(template *Template) (problems field.ErrorList) {
	if !template.OnIllumos() {
		return nil
	}
	for i, container := range template.Containers() {
		problems = append(problems, refuseCapabilities(container, containerPath(template, field.NewPath("spec"), i))...)
	}
	return problems
}

func refuseCapabilities(container Container, at *field.Path) (problems field.ErrorList) {
	for i, exception := range orZero(container.Hardening).Exceptions {
		if strings.HasPrefix(string(exception.Allow), string(v1alpha1.AllowCapabilityPrefix)) {
			problems = append(problems, field.Invalid(at.Child("hardening", "exceptions").Index(i).Child("allow"), exception.Allow,
				"illumos has no Linux capabilities; remove it, or allow runAsRoot, which has all of a zone's privileges"))
		}
	}
	return problems
}
