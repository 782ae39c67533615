package check

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/pod"
	"k8s.io/kubernetes/pkg/apis/core"
	coreconversion "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/apis/core/validation"
	"k8s.io/kubernetes/pkg/capabilities"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/input"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

const serviceAccountPath = "spec.pod.serviceAccountName"

// checkObjects runs Kubernetes' own validation on what the operator would create, and reports whether the pods pass.
func (s *subject) checkObjects() bool {
	refuse := func(kind, path string, fault *field.Error) {
		s.report(CodeObjectRefused, path, "Kubernetes would refuse the %s: %s", kind, input.Describe(fault))
	}
	// A template's instances differ only in name, and the last has the longest.
	samples := map[string]instance.Instance{}
	for name := range s.workload.Templates {
		samples[name] = instance.New(s.workload.Workload, name, 0)
	}
	for _, of := range s.workload.Instances.Wanted {
		samples[of.Template] = of
	}

	accepted := true
	for name, of := range samples {
		template := s.workload.Templates[name]
		pod := render.Pod(s.workload.Workload, template, of)
		faults := validatePod(pod)
		for _, fault := range faults {
			refuse("pod", s.writtenAt(template, pod, fault.Field), fault)
		}
		accepted = len(faults) == 0 && s.checkJobPods(template, of) && accepted
		for _, volume := range template.Volumes {
			for _, fault := range validateClaim(render.Claim(s.workload.Workload, volume, of)) {
				refuse("claim", s.volumePath(name, volume.Name)+strings.TrimPrefix(strings.TrimPrefix(fault.Field, "spec"), "metadata"), fault)
			}
		}
	}
	for _, service := range render.Services(s.workload.Workload, nil) {
		for _, fault := range validateService(service) {
			refuse("Service", "spec.service", withField(fault))
		}
	}
	return accepted
}

// withField keeps a field's name in a message that is reported at its parent.
func withField(fault *field.Error) *field.Error {
	return field.Forbidden(nil, fault.Field+": "+input.Describe(fault))
}

func validatePod(rendered *corev1.Pod) field.ErrorList {
	// As --allow-privileged does, which nearly every cluster sets.
	capabilities.Setup(true, 0)
	defaulted, pod := rendered.DeepCopy(), &core.Pod{}
	coreconversion.SetObjectDefaults_Pod(defaulted)
	utilruntime.Must(coreconversion.Convert_v1_Pod_To_core_Pod(defaulted, pod, nil))
	podutil.DropDisabledPodFields(pod, nil)
	options := podutil.GetValidationOptionsFromPodSpecAndMeta(&pod.Spec, nil, &pod.ObjectMeta, nil)
	options.ResourceIsPod = true
	return validation.ValidatePodCreate(pod, options)
}

func validateClaim(rendered *corev1.PersistentVolumeClaim) field.ErrorList {
	claim := &core.PersistentVolumeClaim{}
	coreconversion.SetObjectDefaults_PersistentVolumeClaim(rendered)
	utilruntime.Must(coreconversion.Convert_v1_PersistentVolumeClaim_To_core_PersistentVolumeClaim(rendered, claim, nil))
	return validation.ValidatePersistentVolumeClaim(claim, validation.ValidationOptionsForPersistentVolumeClaim(claim, nil))
}

func validateService(rendered *corev1.Service) field.ErrorList {
	// The API server fills these in as it allocates addresses and ports.
	if rendered.Spec.Type == corev1.ServiceTypeLoadBalancer && rendered.Spec.ExternalTrafficPolicy == corev1.ServiceExternalTrafficPolicyLocal {
		rendered.Spec.HealthCheckNodePort = firstNodePort
	}
	if rendered.Spec.ClusterIP != "" {
		rendered.Spec.ClusterIPs = []string{rendered.Spec.ClusterIP}
	}
	service := &core.Service{}
	coreconversion.SetObjectDefaults_Service(rendered)
	utilruntime.Must(coreconversion.Convert_v1_Service_To_core_Service(rendered, service, nil))
	return validation.ValidateServiceCreate(service)
}

var (
	// podField splits spec.containers[1].env[2].name into containers, 1 and .env[2].name.
	podField = regexp.MustCompile(`^spec\.(\w+)(?:\[(\d+)\])?(.*)$`)
	// containerField splits .env[2].name in the same way.
	containerField = regexp.MustCompile(`^\.(\w+)(?:\[(\d+)\])?(.*)$`)
)

func splitField(pattern *regexp.Regexp, path string) (name string, index int, rest string) {
	parts := pattern.FindStringSubmatch(path)
	if parts == nil {
		return "", -1, ""
	}
	index, err := strconv.Atoi(parts[2])
	if err != nil {
		index = -1
	}
	return parts[1], index, parts[3]
}

// writtenAt leads from a field of a rendered pod back to the field of the Workload that it came from.
func (s *subject) writtenAt(template *render.Template, pod *corev1.Pod, path string) string {
	name, index, rest := splitField(podField, path)
	switch extra := index - len(template.Volumes); {
	case index >= 0 && (name == "containers" || name == "initContainers"):
		list := pod.Spec.Containers
		if name == "initContainers" {
			list = pod.Spec.InitContainers
		}
		all := containersOf(template, pod)
		return s.writtenInContainer(template, all[slices.IndexFunc(all, func(c container) bool { return c.Name == list[index].Name })], rest)
	case name == "volumes" && extra >= 0 && extra < len(template.Pod.ExtraVolumes):
		return fmt.Sprintf("spec.pod.extraVolumes[%d]%s", extra, rest)
	case slices.Contains([]string{"volumes", "containers", "initContainers"}, name):
		return "spec"
	}
	return "spec.pod" + strings.TrimPrefix(strings.TrimPrefix(path, "spec"), "metadata")
}

func (s *subject) writtenInContainer(template *render.Template, c container, path string) string {
	name, index, rest := splitField(containerField, path)
	isMain := c.Kind == render.KindMain
	switch {
	case strings.HasSuffix(name, "Probe"):
		return c.path + ".probes." + strings.TrimSuffix(name, "Probe") + rest
	case name == "securityContext" && isMain && template.Pod.ContainerSecurityContext != nil:
		return mainContextPath + rest
	case name == "securityContext":
		return c.path + ".hardening"
	case name == "resources" && rest == ".limits[memory]" && !has(orZero(c.Resources).Limits, corev1.ResourceMemory):
		return overridable(template, c, "memory", s.overrides(template.Name).Memory != nil)
	case name == "resources" && rest == ".requests[cpu]" && !has(orZero(c.Resources).Requests, corev1.ResourceCPU):
		return overridable(template, c, "cpu", s.overrides(template.Name).CPU != nil)
	case name == "resources" && isMain:
		return "spec.pod" + path
	case index < 0:
		return c.path + path
	case name == "ports":
		return c.path + ".hostPorts." + c.rendered.Ports[index].Name
	case name == "envFrom" && index >= len(c.EnvFrom):
		return fmt.Sprintf("spec.pod.extraEnvFrom[%d]%s", index-len(c.EnvFrom), rest)
	case name == "env":
		variable := c.rendered.Env[index].Name
		named := func(v corev1.EnvVar) bool { return v.Name == variable }
		return cmp.Or(
			itemPath(isMain, "spec.pod.extraEnv", template.Pod.ExtraEnv, named, rest),
			itemPath(isMain, templatePath(template.Name)+".env", s.overrides(template.Name).Env, named, rest),
			itemPath(true, c.path+".env", c.Env, named, rest),
			c.path+".grants")
	case name == "volumeMounts":
		return s.mountWrittenAt(template, c, c.rendered.VolumeMounts[index].MountPath, rest)
	}
	return c.path + path
}

func (s *subject) mountWrittenAt(template *render.Template, c container, target, rest string) string {
	isMain := c.Kind == render.KindMain
	there := func(m corev1.VolumeMount) bool { return m.MountPath == target }
	for _, volume := range template.Volumes {
		if isMain && string(volume.MountPath) == target {
			return s.volumePath(template.Name, volume.Name) + ".mountPath"
		}
	}
	written := cmp.Or(
		itemPath(isMain, "spec.pod.extraVolumeMounts", template.Pod.ExtraVolumeMounts, there, rest),
		itemPath(true, c.path+".volumeMounts", c.VolumeMounts, there, rest),
		itemPath(true, c.path+".hardening.writablePaths", orZero(c.Hardening).WritablePaths, func(p v1alpha1.AbsolutePath) bool { return string(p) == target }, ""),
		itemPath(true, c.path+".grants", c.Grants, func(g v1alpha1.Grant) bool { return string(g.MountPath) == target }, rest))
	// What is left is the service account's token.
	return cmp.Or(written, serviceAccountPath)
}

// overridable is where a field that a template may set for main was written.
func overridable(template *render.Template, c container, name string, overridden bool) string {
	if c.Kind == render.KindMain && overridden {
		return templatePath(template.Name) + "." + name
	}
	return c.path + "." + name
}

func has(list corev1.ResourceList, name corev1.ResourceName) bool {
	_, found := list[name]
	return found
}

// itemPath is empty unless the list applies and has a matching item.
func itemPath[T any](applies bool, list string, items []T, matches func(T) bool, rest string) string {
	if i := slices.IndexFunc(items, matches); applies && i >= 0 {
		return fmt.Sprintf("%s[%d]%s", list, i, rest)
	}
	return ""
}

// overrides is empty for the default template.
func (s *subject) overrides(template string) v1alpha1.InstanceTemplate {
	for _, over := range s.workload.Spec.Instances {
		if over.Name == template {
			return over
		}
	}
	return v1alpha1.InstanceTemplate{}
}

func (s *subject) volumePath(template string, volume v1alpha1.VolumeName) string {
	if !slices.ContainsFunc(s.overrides(template).Volumes, func(v v1alpha1.VolumeOverride) bool { return v.Name == volume }) {
		template = ""
	}
	return templatePath(template) + ".volumes[" + string(volume) + "]"
}
