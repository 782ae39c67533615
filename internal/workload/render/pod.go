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
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: string(volume.Name), VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: ClaimName(volume.Name, of)},
		}})
	}
	pod.Spec.Volumes = append(pod.Spec.Volumes, settings.ExtraVolumes...)

	// Members lists sidecars before init containers, so the essential ones start first.
	var optional []string
	for _, member := range template.Members() {
		container, volumes := renderContainer(template, member, of)
		pod.Spec.Volumes = append(pod.Spec.Volumes, volumes...)
		switch member.Role {
		case RoleMain:
			pod.Spec.Containers = append(pod.Spec.Containers, container)
		case RoleOptional:
			pod.Spec.Containers = append(pod.Spec.Containers, container)
			optional = append(optional, member.Name)
		case RoleEssential:
			container.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, container)
		case RoleInit:
			pod.Spec.InitContainers = append(pod.Spec.InitContainers, container)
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

func renderContainer(template *Template, member Member, of instance.Instance) (corev1.Container, []corev1.Volume) {
	container := corev1.Container{
		Name:            member.Name,
		Image:           string(member.Image),
		ImagePullPolicy: cmp.Or(member.ImagePullPolicy, corev1.PullIfNotPresent),
		Command:         member.Command,
		Args:            member.Args,
		WorkingDir:      string(member.WorkingDir),
		Env:             slices.Concat(grantEnv(member, of), member.Env),
		EnvFrom:         member.EnvFrom,
		Lifecycle:       member.Lifecycle,
		Resources:       resources(member),
		Ports:           containerPorts(&member.Container),
		SecurityContext: securityContext(template, member),
		ReadinessProbe:  member.Probes.Readiness,
		LivenessProbe:   member.Probes.Liveness,
		StartupProbe:    member.Probes.Startup,
	}

	var volumes []corev1.Volume
	for _, private := range privateMounts(template, member, of) {
		private.mount.Name = reservedVolumePrefix + private.purpose + "-" + shortHash(member.Name, private.mount.MountPath)
		volumes = append(volumes, corev1.Volume{Name: private.mount.Name, VolumeSource: private.source})
		container.VolumeMounts = append(container.VolumeMounts, private.mount)
	}
	container.VolumeMounts = append(sharedMounts(template, member), container.VolumeMounts...)

	if member.Role == RoleMain {
		container.Env = append(container.Env, template.Pod.ExtraEnv...)
		container.EnvFrom = slices.Concat(container.EnvFrom, template.Pod.ExtraEnvFrom)
	}
	return container, volumes
}
