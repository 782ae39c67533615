package render

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

const (
	// AnnotationOptional lists a pod's sidecars that are not essential.
	AnnotationOptional = v1alpha1.Prefix + "optional-containers"

	// reservedVolumePrefix starts the names of derived volumes. No spec may mount one by name.
	reservedVolumePrefix = "podstead-"
)

// Pod renders an instance's pod.
func Pod(workload *v1alpha1.Workload, template *Template, of instance.Instance) *corev1.Pod {
	settings := &template.Pod
	pod := &corev1.Pod{
		ObjectMeta: ownedMeta(workload, of.Name),
		Spec: corev1.PodSpec{
			Hostname:                     of.Name,
			Subdomain:                    template.Headless(workload),
			RestartPolicy:                corev1.RestartPolicyAlways,
			EnableServiceLinks:           new(false),
			AutomountServiceAccountToken: new(false),
			ReadinessGates:               []corev1.PodReadinessGate{{ConditionType: v1alpha1.ReadinessGate}},
			SecurityContext:              podSecurityContext(template),
			Affinity:                     affinity(template),

			PriorityClassName:             string(settings.PriorityClassName),
			SchedulerName:                 string(settings.SchedulerName),
			ServiceAccountName:            string(settings.ServiceAccountName),
			NodeSelector:                  settings.NodeSelector,
			Tolerations:                   tolerations(template),
			TopologySpreadConstraints:     settings.TopologySpreadConstraints,
			HostNetwork:                   settings.HostNetwork,
			HostAliases:                   settings.HostAliases,
			DNSPolicy:                     settings.DNSPolicy,
			DNSConfig:                     settings.DNSConfig,
			ShareProcessNamespace:         settings.ShareProcessNamespace,
			ImagePullSecrets:              settings.ImagePullSecrets,
			TerminationGracePeriodSeconds: settings.TerminationGracePeriodSeconds,
		},
	}
	if settings.RuntimeClassName != "" {
		pod.Spec.RuntimeClassName = new(string(settings.RuntimeClassName))
	}
	for _, volume := range template.Volumes {
		pod.Spec.Volumes = append(pod.Spec.Volumes, claimVolume(volume.Name, of))
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, settings.ExtraVolumes...)

	// Containers lists sidecars before init containers, so the essential ones start first.
	var optional []string
	for _, container := range template.Containers() {
		rendered, volumes := renderContainer(template, container, of)
		pod.Spec.Volumes = append(pod.Spec.Volumes, volumes...)
		switch container.Kind {
		case KindMain:
			pod.Spec.Containers = append(pod.Spec.Containers, rendered)
		case KindOptional:
			pod.Spec.Containers = append(pod.Spec.Containers, rendered)
			optional = append(optional, container.Name)
		case KindEssential:
			rendered.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, rendered)
		case KindInit:
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, rendered)
		}
	}

	// Admission would fill this in. A pod that projects a token is not valid until it has.
	if slices.ContainsFunc(pod.Spec.Volumes, projectsToken) {
		pod.Spec.ServiceAccountName = cmp.Or(pod.Spec.ServiceAccountName, defaultServiceAccount)
	}

	pod.Labels = PodLabels(workload, template, of)
	pod.ObjectMeta = withUserMetadata(pod.ObjectMeta, settings.Metadata)
	if len(optional) > 0 {
		pod.Annotations = union(pod.Annotations, map[string]string{AnnotationOptional: strings.Join(optional, ",")})
	}
	// The copy shares nothing with the template, which belongs to a cache.
	return pod.DeepCopy()
}

// PodLabels are those of a new pod.
func PodLabels(workload *v1alpha1.Workload, template *Template, of instance.Instance) map[string]string {
	labels := union(template.Pod.Labels, of.Labels(workload.Name), map[string]string{
		v1alpha1.LabelRevision: template.Revision,
		v1alpha1.LabelRouted:   "true",
		v1alpha1.LabelBudgeted: "true",
	})
	if template.Pod.StatefulSetLabels {
		labels[appsv1.StatefulSetPodNameLabel], labels[appsv1.PodIndexLabel] = of.Name, labels[v1alpha1.LabelOrdinal]
	}
	return labels
}

func renderContainer(template *Template, container Container, of instance.Instance) (corev1.Container, []corev1.Volume) {
	rendered := corev1.Container{
		Name:            container.Name,
		Image:           string(container.Image),
		ImagePullPolicy: cmp.Or(container.ImagePullPolicy, corev1.PullIfNotPresent),
		Command:         container.Command,
		Args:            container.Args,
		WorkingDir:      string(container.WorkingDir),
		Env:             slices.Concat(grantEnv(container, of), container.Env),
		EnvFrom:         container.EnvFrom,
		Lifecycle:       container.Lifecycle,
		Resources:       resources(container),
		Ports:           containerPorts(&container.Container),
		SecurityContext: securityContext(template, container),
		ReadinessProbe:  container.Probes.Readiness,
		LivenessProbe:   container.Probes.Liveness,
		StartupProbe:    container.Probes.Startup,
	}

	var volumes []corev1.Volume
	for _, private := range privateMounts(template, container, of) {
		private.mount.Name = reservedVolumePrefix + private.purpose + "-" + shortHash(container.Name, private.mount.MountPath)
		volumes = append(volumes, corev1.Volume{Name: private.mount.Name, VolumeSource: private.source})
		rendered.VolumeMounts = append(rendered.VolumeMounts, private.mount)
	}
	rendered.VolumeMounts = append(sharedMounts(template, container), rendered.VolumeMounts...)

	if container.Kind == KindMain {
		rendered.Env = append(rendered.Env, template.Pod.ExtraEnv...)
		rendered.EnvFrom = slices.Concat(rendered.EnvFrom, template.Pod.ExtraEnvFrom)
	}
	return rendered, volumes
}
