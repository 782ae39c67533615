package render

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/workload/instance"
)

const (
	// ServiceAccountPath is where in-cluster clients look for their token.
	ServiceAccountPath    = "/var/run/secrets/kubernetes.io/serviceaccount"
	defaultServiceAccount = "default"
)

// privateMount is a volume that is made for one container, and mounted in no other.
type privateMount struct {
	purpose string
	source  corev1.VolumeSource
	mount   corev1.VolumeMount
}

func privateMounts(template *Template, container Container, of instance.Instance) []privateMount {
	var mounts []privateMount
	for _, path := range orZero(container.Hardening).WritablePaths {
		mounts = append(mounts, privateMount{
			purpose: "writable",
			source:  corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
			mount:   corev1.VolumeMount{MountPath: string(path)},
		})
	}
	for _, grant := range container.Grants {
		if grant.MountPath != "" {
			mounts = append(mounts, grantMount(Granted{Container: container.Name, Grant: grant}, of))
		}
	}
	if container.Kind == KindMain && ptr.Deref(template.Pod.AutomountServiceAccountToken, template.Pod.ServiceAccountName != "") {
		mounts = append(mounts, serviceAccountMount())
	}
	return mounts
}

// sharedMounts mount volumes that the user named.
func sharedMounts(template *Template, container Container) []corev1.VolumeMount {
	if container.Kind != KindMain {
		return slices.Clone(container.VolumeMounts)
	}
	var claims []corev1.VolumeMount
	for _, volume := range template.Volumes {
		if volume.MountPath != "" {
			claims = append(claims, corev1.VolumeMount{Name: string(volume.Name), MountPath: string(volume.MountPath)})
		}
	}
	return slices.Concat(claims, container.VolumeMounts, template.Pod.ExtraVolumeMounts)
}

// serviceAccountMount holds the files that in-cluster clients expect. Automounting would give them to every container.
func serviceAccountMount() privateMount {
	return privateMount{
		purpose: "account",
		mount:   corev1.VolumeMount{MountPath: ServiceAccountPath, ReadOnly: true},
		source: corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: []corev1.VolumeProjection{
			{ServiceAccountToken: &corev1.ServiceAccountTokenProjection{Path: corev1.ServiceAccountTokenKey}},
			{ConfigMap: &corev1.ConfigMapProjection{
				LocalObjectReference: corev1.LocalObjectReference{Name: "kube-root-ca.crt"},
				Items:                []corev1.KeyToPath{{Key: corev1.ServiceAccountRootCAKey, Path: corev1.ServiceAccountRootCAKey}},
			}},
			{DownwardAPI: &corev1.DownwardAPIProjection{Items: []corev1.DownwardAPIVolumeFile{{
				Path:     corev1.ServiceAccountNamespaceKey,
				FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.namespace"},
			}}}},
		}}},
	}
}

func projectsToken(volume corev1.Volume) bool {
	return slices.ContainsFunc(orZero(volume.Projected).Sources, func(source corev1.VolumeProjection) bool { return source.ServiceAccountToken != nil })
}
