package convert

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	podPath                    = "spec.template.spec"
	annotationDefaultContainer = "kubectl.kubernetes.io/default-container"
)

func (c *converter) pod(spec *corev1.PodSpec) {
	takeIf(&spec.RestartPolicy, corev1.RestartPolicyAlways)
	takeIf(&spec.SchedulerName, corev1.DefaultSchedulerName)
	takeIf(&spec.DNSPolicy, corev1.DNSClusterFirst)
	takeIfSet(&spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds)
	takeIfSet(&spec.HostUsers, true)
	takeIfSet(&spec.SetHostnameAsFQDN, false)
	if spec.OS != nil {
		takeIf(&spec.OS.Name, corev1.Linux)
	}
	if spec.EnableServiceLinks == nil {
		c.note(c.source, podPath+".enableServiceLinks", "containers get no NAME_SERVICE_HOST variables for the namespace's Services; use DNS")
	}
	takeIfSet(&spec.EnableServiceLinks, false)

	pod := c.spec.Pod
	pod.PriorityClassName = v1alpha1.ObjectName(take(&spec.PriorityClassName))
	pod.SchedulerName = v1alpha1.ObjectName(take(&spec.SchedulerName))
	pod.RuntimeClassName = v1alpha1.ObjectName(ptr.Deref(take(&spec.RuntimeClassName), ""))
	pod.NodeSelector, pod.Tolerations = take(&spec.NodeSelector), take(&spec.Tolerations)
	pod.Affinity, pod.TopologySpreadConstraints = unlessEmpty(take(&spec.Affinity)), take(&spec.TopologySpreadConstraints)
	pod.HostNetwork, pod.HostAliases = take(&spec.HostNetwork), take(&spec.HostAliases)
	pod.DNSPolicy, pod.DNSConfig = take(&spec.DNSPolicy), take(&spec.DNSConfig)
	pod.ShareProcessNamespace, pod.SecurityContext = take(&spec.ShareProcessNamespace), unlessEmpty(take(&spec.SecurityContext))
	pod.ImagePullSecrets, pod.ExtraVolumes = take(&spec.ImagePullSecrets), take(&spec.Volumes)
	pod.TerminationGracePeriodSeconds = take(&spec.TerminationGracePeriodSeconds)
	// An fsGroup changes the modes of every file in a volume, and some servers refuse to start after that.
	if pod.KeepVolumeOwnership = pod.SecurityContext == nil || pod.SecurityContext.FSGroup == nil; !pod.KeepVolumeOwnership {
		pod.SecurityContext.FSGroupChangePolicy = cmp.Or(pod.SecurityContext.FSGroupChangePolicy, new(corev1.FSGroupChangeAlways))
	}

	c.account(spec)
	c.containers(spec)
}

// mainIndex chooses the container that is called main, else kubectl's default one, else the one that keeps the data.
func (c *converter) mainIndex(spec *corev1.PodSpec) int {
	for _, name := range []string{v1alpha1.MainContainer, c.spec.Pod.Annotations[annotationDefaultContainer]} {
		if i := slices.IndexFunc(spec.Containers, func(each corev1.Container) bool { return each.Name == name }); i >= 0 {
			return i
		}
	}
	claims := sets.New[string]()
	for _, volume := range c.spec.Volumes {
		claims.Insert(string(volume.Name))
	}
	for _, volume := range slices.Concat(spec.Volumes, c.spec.Pod.ExtraVolumes) {
		if volume.PersistentVolumeClaim != nil {
			claims.Insert(volume.Name)
		}
	}
	// One that only reads a claim is more likely an exporter or a backup.
	writes := func(mount corev1.VolumeMount) bool { return claims.Has(mount.Name) && !mount.ReadOnly }
	return max(0, slices.IndexFunc(spec.Containers, func(each corev1.Container) bool { return slices.ContainsFunc(each.VolumeMounts, writes) }))
}

func (c *converter) containers(spec *corev1.PodSpec) {
	if len(spec.Containers) == 0 {
		return
	}
	main := c.mainIndex(spec)
	c.mainName = spec.Containers[main].Name
	c.renameMain(spec, main)
	shared := ptr.Deref(c.spec.Pod.ShareProcessNamespace, false) && c.mayShareAUser(spec)

	at := fmt.Sprintf("%s.containers[%d]", podPath, main)
	taken := c.container(&spec.Containers[main], at, shared)
	c.spec.Container, c.spec.Pod.Resources = taken.Container, taken.Resources
	c.spec.Probes = probes(&spec.Containers[main])
	c.spec.Pod.ContainerSecurityContext = unlessEmpty(take(&spec.Containers[main].SecurityContext))
	c.foldMounts()

	for i := range spec.InitContainers {
		container, at := &spec.InitContainers[i], fmt.Sprintf("%s.initContainers[%d]", podPath, i)
		if ptr.Deref(container.RestartPolicy, "") != corev1.ContainerRestartPolicyAlways {
			c.spec.InitContainers = append(c.spec.InitContainers, c.container(container, at, false))
			continue
		}
		container.RestartPolicy = nil
		if len(c.spec.InitContainers) > 0 {
			c.Notes = append(c.Notes, Note{c.source, at, true, fmt.Sprintf("%s will start before the init container %s, not after it", container.Name, c.spec.InitContainers[0].Name)})
			c.explain(c.source, podPath+".initContainers"+orderSuffix)
		}
		c.spec.Sidecars = append(c.spec.Sidecars, v1alpha1.Sidecar{NamedContainer: c.container(container, at, shared), Essential: true, Probes: probes(container)})
	}

	for i := range spec.Containers {
		if i == main {
			continue
		}
		container, at := &spec.Containers[i], fmt.Sprintf("%s.containers[%d]", podPath, i)
		const advice = "only an essential sidecar has this probe; set essential: true if %s can start before the other containers"
		if take(&container.ReadinessProbe) != nil {
			c.lose(c.source, at+".readinessProbe", advice, container.Name)
		}
		if take(&container.StartupProbe) != nil {
			c.lose(c.source, at+".startupProbe", advice, container.Name)
		}
		c.addNote(c.source, at, "the instance stays in service when %s fails; set essential: true if it must not", container.Name)
		c.spec.Sidecars = append(c.spec.Sidecars, v1alpha1.Sidecar{NamedContainer: c.container(container, at, shared), Probes: probes(container)})
	}
}

// mayShareAUser is false only if each long-running container is known to have a user of its own.
func (c *converter) mayShareAUser(spec *corev1.PodSpec) bool {
	running, users := render.LongRunning(spec), sets.New[int64]()
	for _, container := range running {
		own, shared := cmp.Or(container.SecurityContext, &corev1.SecurityContext{}), cmp.Or(c.spec.Pod.SecurityContext, &corev1.PodSecurityContext{})
		if user := cmp.Or(own.RunAsUser, shared.RunAsUser); user != nil {
			users.Insert(*user)
		}
	}
	return len(running) > 1 && len(users) < len(running)
}

// renameMain follows the main container's new name wherever the pod refers to it.
func (c *converter) renameMain(spec *corev1.PodSpec, main int) {
	old := spec.Containers[main].Name
	if old == v1alpha1.MainContainer {
		return
	}
	c.note(c.source, fmt.Sprintf("%s.containers[%d].name", podPath, main), "%s is now called main; change what selects its logs or metrics by that name", old)
	explain := func(key string) { c.explain(c.source, "spec.template.metadata.annotations["+key+"]") }
	for key, value := range c.spec.Pod.Annotations {
		if key == annotationDefaultContainer && value == old {
			c.spec.Pod.Annotations[key] = v1alpha1.MainContainer
			explain(key)
		} else if key == corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix+old {
			renamed := corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + v1alpha1.MainContainer
			delete(c.spec.Pod.Annotations, key)
			c.spec.Pod.Annotations[renamed] = value
			explain(key)
			explain(renamed)
		}
	}

	for _, reference := range resourceReferences(&corev1.PodSpec{Containers: spec.Containers, InitContainers: spec.InitContainers, Volumes: c.spec.Pod.ExtraVolumes}) {
		if reference.ContainerName == old {
			reference.ContainerName = v1alpha1.MainContainer
		}
	}
}

// resourceReferences point to each place where a variable or a file is made from a container's resources.
func resourceReferences(spec *corev1.PodSpec) (references []*corev1.ResourceFieldSelector) {
	for _, container := range slices.Concat(spec.Containers, spec.InitContainers) {
		for _, variable := range container.Env {
			references = append(references, ptr.Deref(variable.ValueFrom, corev1.EnvVarSource{}).ResourceFieldRef)
		}
	}
	for _, volume := range spec.Volumes {
		for _, file := range render.DownwardFiles(volume) {
			references = append(references, file.ResourceFieldRef)
		}
	}
	return slices.DeleteFunc(references, func(reference *corev1.ResourceFieldSelector) bool { return reference == nil })
}

// revisionLabel reports a use of the label by which the original tells its revisions apart, as in matchLabelKeys or a fieldRef.
func (c *converter) revisionLabel(spec *corev1.PodSpec, label string) {
	if strings.Contains(encode(reflect.ValueOf(spec)), label) {
		c.lose(c.source, "spec.template.metadata.labels["+label+"]", "the pod refers to this label, which it will not have; refer to %s", v1alpha1.LabelRevision)
	}
}
