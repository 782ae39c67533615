package check

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/check/placement"
	"github.com/podstead/podstead/internal/shared/podfit"
	"github.com/podstead/podstead/internal/shared/quantity"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// checkZones asks the node's own admission about each template that is placed on illumos.
func (s *subject) checkZones() {
	for _, name := range slices.Sorted(maps.Keys(s.workload.Templates)) {
		template := s.workload.Templates[name]
		if !template.OnIllumos() {
			continue
		}
		pod := render.Pod(s.workload.Workload, template, instance.New(s.workload.Workload, name, 0))
		coredefaults.SetObjectDefaults_Pod(pod)
		zones := podfit.Zones()
		// Only the cluster knows a class's handler.
		zones.Classes = []string{orZero(pod.Spec.RuntimeClassName)}
		for _, fault := range podfit.Unsupported(pod, zones) {
			path := s.writtenAt(template, pod, fault.Field)
			s.report(CodeZoneRefused, path, "a zones node would refuse the pod: %s", zoneAdvice(path, fault.Field, fault.Detail))
		}
		s.checkJobsInZone(template, zones)

		osPath := "spec.placement.os"
		if orZero(s.overrides(name).Placement).OS != "" {
			osPath = templatePath(name) + ".placement.os"
		}
		missing := "a zone enforces the user, its groups and non-root, but has a writable root, lets set-user-ID programs work, and has no seccomp"
		if len(template.Containers()) > 1 {
			missing += "; its containers share their files, and one limit that is the sum of theirs"
		}
		s.report(CodeZoneHardening, osPath, "%s", missing)
		s.checkZoneCaps(template, pod)
	}
}

// checkZoneCaps finds the limits that do not hold, because another container has none.
func (s *subject) checkZoneCaps(template *render.Template, pod *corev1.Pod) {
	caps := quantity.PodLimits(pod)
	for _, c := range containersOf(template, pod) {
		for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
			if own := c.rendered.Resources.Limits[name]; !own.IsZero() && !has(caps, name) {
				s.report(CodeZoneUncapped, s.writtenInContainer(template, c, ".resources.limits["+string(name)+"]"),
					"this limit will not hold, as a zone has no %s cap while any container is unlimited; limit each of them", name)
			}
		}
	}
}

var wholeMount = regexp.MustCompile(`\.volumeMounts\[\d+\]$`)

// zoneAdvice words the fix anew for a mount that the Workload cannot give to its other containers.
func zoneAdvice(written, rendered, advice string) string {
	if !wholeMount.MatchString(rendered) {
		return strings.ReplaceAll(advice, ": ", "; ")
	}
	const shared = "all containers of a zone see every mount, and this one is for one container; "
	switch {
	case strings.Contains(written, ".grants"):
		return shared + "give the grant as env, or run one container"
	case strings.Contains(written, ".writablePaths"):
		return shared + "remove it, as a zone's root is writable"
	case written == serviceAccountPath:
		return shared + "set pod.automountServiceAccountToken to false, or run one container"
	}
	return strings.ReplaceAll(advice, ": ", "; ")
}

// checkSystem finds a template for Linux whose tolerations open a zones node to it.
func (s *subject) checkSystem(inventory *placement.Inventory, verdict placement.Verdict) {
	if s.workload.Templates[verdict.Template].OnIllumos() {
		return
	}
	for _, node := range verdict.Eligible {
		if inventory.Labels(node)[corev1.LabelOSStable] == string(v1alpha1.Illumos) {
			s.report(CodeWrongOS, templatePath(verdict.Template), "the scheduler may choose %s, which runs illumos and would refuse the pod; set placement.os to linux", node)
			return
		}
	}
}

// allOnIllumos reports whether no template is for Linux.
func (s *subject) allOnIllumos() bool {
	for _, template := range s.workload.Templates {
		if !template.OnIllumos() {
			return false
		}
	}
	return true
}

// checkZonePorts is checkPorts for a zone, where the only way to a low port is to be root.
func (s *subject) checkZonePorts(pod *corev1.Pod, containers []container) {
	for _, c := range containers {
		if _, mayBeRoot := allowancesUsed(c.rendered.SecurityContext, pod.Spec.SecurityContext)[v1alpha1.AllowRunAsRoot]; mayBeRoot {
			continue
		}
		for _, port := range c.rendered.Ports {
			if port.ContainerPort < firstUnprivilegedPort {
				s.report(CodePrivilegedPort, c.path+".provides."+port.Name,
					"only root can listen on port %d in a zone; listen on %d or above, and map it in service.ports", port.ContainerPort, firstUnprivilegedPort)
			}
		}
	}
}
