package check

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	podContextPath  = "spec.pod.securityContext"
	mainContextPath = "spec.pod.containerSecurityContext"

	firstUnprivilegedPort = 1024
	unprivilegedPortsFrom = "net.ipv4.ip_unprivileged_port_start"
)

// container is one of a template, as it is rendered.
type container struct {
	render.Container
	path     string
	rendered *corev1.Container
}

// containersOf pairs a pod's containers with where they were written.
func containersOf(template *render.Template, pod *corev1.Pod) []container {
	rendered := slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers)
	var all []container
	for i, declared := range template.Containers() {
		path := "spec"
		if declared.Kind == render.KindInit {
			path = fmt.Sprintf("spec.initContainers[%d]", i-1-len(template.Sidecars))
		} else if declared.Kind != render.KindMain {
			path = fmt.Sprintf("spec.sidecars[%d]", i-1)
		}
		at := slices.IndexFunc(rendered, func(c corev1.Container) bool { return c.Name == declared.Name })
		all = append(all, container{declared, path, &rendered[at]})
	}
	return all
}

// basePod stands for every template in what none of them can override. It is for Linux, where all hardening shows.
// The containers include the backup's, whose pod has the same security context.
func (s *subject) basePod() (*corev1.Pod, []container) {
	template := new(*s.workload.Templates[""])
	template.Placement.OS = v1alpha1.Linux
	first := instance.New(s.workload.Workload, "", 0)
	pod := render.Pod(s.workload.Workload, template, first)
	containers := containersOf(template, pod)
	if jobs := s.jobPods(template, first); len(jobs) > 0 {
		containers = append(containers, s.jobContainer(template, jobs[0]))
	}
	return pod, containers
}

func (s *subject) checkHardening(pod *corev1.Pod, containers []container) {
	for _, c := range containers {
		exceptions := orZero(c.Hardening).Exceptions
		for i, exception := range exceptions {
			path := fmt.Sprintf("%s.hardening.exceptions[%d]", c.path, i)
			s.checkCapability(exception.Allow, path+".allow")
			s.report(CodeHardeningException, path, "%s is allowed %s: %s", c.Name, exception.Allow, strings.Join(strings.Fields(exception.Reason), " "))
		}
		for allowance, path := range allowancesUsed(c.rendered.SecurityContext, pod.Spec.SecurityContext) {
			if !slices.ContainsFunc(exceptions, func(e v1alpha1.Exception) bool { return e.Allow == allowance }) {
				s.checkCapability(allowance, path)
				s.report(CodeHardeningOverride, path, "gives %s %s with no reason; remove it, or add {allow: %q, reason: ...} to %s.hardening.exceptions", c.Name, allowance, allowance, c.path)
			}
		}
		s.checkRoot(c, pod.Spec.SecurityContext)
	}
	settings := s.workload.Templates[""].Pod
	if s.allOnIllumos() {
		// A zone with several containers must set it, so there is nothing to mend.
		settings.ShareProcessNamespace = nil
	}
	for path, effect := range weakenedIsolation(settings, render.BackupOf(s.workload.Workload)) {
		s.report(CodeHardeningOverride, path, "%s; remove it unless the service cannot run without", effect)
	}
}

// allowancesUsed are those that a container has in effect, each with the field of spec.pod that gave it if no exception did.
func allowancesUsed(own *corev1.SecurityContext, shared *corev1.PodSecurityContext) map[v1alpha1.Allowance]string {
	used := map[v1alpha1.Allowance]string{}
	if !orZero(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot)) {
		used[v1alpha1.AllowRunAsRoot] = contextPath(own.RunAsNonRoot) + ".runAsNonRoot"
	}
	if cmp.Or(own.SeccompProfile, shared.SeccompProfile).Type == corev1.SeccompProfileTypeUnconfined {
		used[v1alpha1.AllowSeccompUnconfined] = contextPath(own.SeccompProfile) + ".seccompProfile"
	}
	if !orZero(own.ReadOnlyRootFilesystem) {
		used[v1alpha1.AllowWritableRootFilesystem] = mainContextPath + ".readOnlyRootFilesystem"
	}
	if orZero(own.AllowPrivilegeEscalation) {
		used[v1alpha1.AllowPrivilegeEscalation] = mainContextPath + ".allowPrivilegeEscalation"
	}
	for i, added := range own.Capabilities.Add {
		used[v1alpha1.AllowCapabilityPrefix+v1alpha1.Allowance(capabilityName(added))] = fmt.Sprintf("%s.capabilities.add[%d]", mainContextPath, i)
	}
	return used
}

// contextPath is the security context that decides a setting, given the container's own.
func contextPath[T any](own *T) string {
	if own == nil {
		return podContextPath
	}
	return mainContextPath
}

// weakenedIsolation returns the fields that weaken isolation in ways that no exception stands for, and what each does.
func weakenedIsolation(pod v1alpha1.Pod, backup v1alpha1.Backup) map[string]string {
	found := map[string]string{}
	note := func(applies bool, path, effect string) {
		if applies {
			found[path] = effect
		}
	}
	main, shared := orZero(pod.ContainerSecurityContext), orZero(pod.SecurityContext)
	drop := orZero(main.Capabilities).Drop
	note(orZero(main.Privileged), mainContextPath+".privileged", "gives main every capability and device of the node")
	note(len(drop) > 0 && !hasCapability(drop, "ALL"), mainContextPath+".capabilities.drop", "replaces drop: [ALL], so main keeps the runtime's other capabilities")
	note(orZero(main.ProcMount) == corev1.UnmaskedProcMount, mainContextPath+".procMount", "unmasks /proc")
	note(pod.HostNetwork, "spec.pod.hostNetwork", "puts every container on the node's own network")
	note(orZero(pod.ShareProcessNamespace), "spec.pod.shareProcessNamespace", "lets the containers see each other's processes")

	confinement := func(path string, appArmor *corev1.AppArmorProfile, seLinux *corev1.SELinuxOptions, seccomp *corev1.SeccompProfile) {
		note(orZero(appArmor).Type == corev1.AppArmorProfileTypeUnconfined, path+".appArmorProfile", "turns AppArmor off")
		labels := orZero(seLinux)
		confined := labels.Type == "" || strings.HasPrefix(labels.Type, "container_") && labels.Type != "container_runtime_t"
		note(!confined || labels.User != "" || labels.Role != "", path+".seLinuxOptions", "replaces the SELinux confinement of a container")
		note(orZero(seccomp).Type == corev1.SeccompProfileTypeLocalhost, path+".seccompProfile", "replaces the runtime's seccomp profile with one that may allow more")
	}
	confinement(mainContextPath, main.AppArmorProfile, main.SELinuxOptions, main.SeccompProfile)
	confinement(podContextPath, shared.AppArmorProfile, shared.SELinuxOptions, shared.SeccompProfile)

	for i, volume := range pod.ExtraVolumes {
		note(volume.HostPath != nil, fmt.Sprintf("spec.pod.extraVolumes[%d].hostPath", i), fmt.Sprintf("opens the node's %q to the pod", orZero(volume.HostPath).Path))
	}
	for path, annotations := range map[string]map[string]string{"spec.pod": pod.Annotations, backupPath: backup.Annotations} {
		for key, value := range annotations {
			note(strings.HasPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix) && value == corev1.DeprecatedAppArmorBetaProfileNameUnconfined,
				path+".annotations["+key+"]", "turns AppArmor off")
		}
	}
	return found
}

// checkRoot finds a user 0 that spec.pod slips past the CRD's rule, and which the node would refuse to start.
func (s *subject) checkRoot(c container, shared *corev1.PodSecurityContext) {
	own := c.rendered.SecurityContext
	if ptr.Equal(cmp.Or(own.RunAsUser, shared.RunAsUser), new(int64(0))) && orZero(cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot)) {
		s.report(CodeRunsAsRoot, contextPath(own.RunAsUser)+".runAsUser",
			"%s would run as root, which it may not; choose another user, or add an exception that allows runAsRoot to %s.hardening", c.Name, c.path)
	}
}

func (s *subject) checkPorts(pod *corev1.Pod, containers []container) {
	lowest := firstUnprivilegedPort
	for _, sysctl := range pod.Spec.SecurityContext.Sysctls {
		if from, err := strconv.Atoi(sysctl.Value); err == nil && strings.ReplaceAll(sysctl.Name, "/", ".") == unprivilegedPortsFrom {
			lowest = from
		}
	}
	for _, c := range containers {
		context := c.rendered.SecurityContext
		// It is among the capabilities that runtimes give by default.
		if orZero(context.Privileged) || hasCapability(context.Capabilities.Add, "NET_BIND_SERVICE", "ALL") || !hasCapability(context.Capabilities.Drop, "NET_BIND_SERVICE", "ALL") {
			continue
		}
		for _, port := range c.rendered.Ports {
			if int(port.ContainerPort) >= lowest {
				continue
			}
			fix := "add an exception that allows capability:NET_BIND_SERVICE, or listen on a higher port and map it in service.ports"
			if !pod.Spec.HostNetwork {
				fix += ", or set the sysctl " + unprivilegedPortsFrom + " in " + podContextPath
			}
			s.report(CodePrivilegedPort, c.path+".provides."+port.Name, "%s has no capability to listen on port %d, which some nodes require below %d; %s", c.Name, port.ContainerPort, lowest, fix)
		}
	}
}

func orZero[T any](pointer *T) (value T) { return ptr.Deref(pointer, value) }
