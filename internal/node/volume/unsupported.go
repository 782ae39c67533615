package volume

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
)

const (
	unsupportedKind   = "this node has only emptyDir, secret, configMap, downwardAPI, projected, hostPath, persistentVolumeClaim and ephemeral volumes"
	unsupportedSource = "this node projects only secret, configMap, downwardAPI and serviceAccountToken"
)

// Unsupported lists what a pod asks of its volumes that a Manager cannot do.
func Unsupported(pod *corev1.Pod) field.ErrorList {
	var refused field.ErrorList
	for i := range pod.Spec.Volumes {
		refused = append(refused, unsupportedInVolume(&pod.Spec.Volumes[i], field.NewPath("spec", "volumes").Index(i))...)
	}
	lists := map[podutil.ContainerType]string{
		podutil.InitContainers: "initContainers", podutil.Containers: "containers", podutil.EphemeralContainers: "ephemeralContainers",
	}
	seen := map[podutil.ContainerType]int{}
	for container, kind := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		path := field.NewPath("spec", lists[kind]).Index(seen[kind])
		seen[kind]++
		if len(container.VolumeDevices) > 0 {
			refused = append(refused, field.Forbidden(path.Child("volumeDevices"), "this node has no block volumes: use volumeMounts"))
		}
		for i, mount := range container.VolumeMounts {
			if len(mount.BindMountOptions) > 0 {
				refused = append(refused, field.Forbidden(path.Child("volumeMounts").Index(i).Child("bindMountOptions"), "this node does not set mount options"))
			}
		}
	}
	return refused
}

func unsupportedInVolume(v *corev1.Volume, path *field.Path) field.ErrorList {
	var refused field.ErrorList
	if files := asProjected(v); files != nil && setsOwners(files) {
		refused = append(refused, field.Forbidden(path, "this node does not set `user` or `defaultUser` on files: use securityContext.fsGroup"))
	}
	switch {
	case v.Projected != nil:
		for i, source := range v.Projected.Sources {
			source.Secret, source.ConfigMap, source.DownwardAPI, source.ServiceAccountToken = nil, nil, nil, nil
			if source != (corev1.VolumeProjection{}) {
				refused = append(refused, field.Forbidden(path.Child("projected", "sources").Index(i), unsupportedSource))
			}
		}
	case v.EmptyDir != nil:
		if medium := v.EmptyDir.Medium; medium != corev1.StorageMediumDefault && medium != corev1.StorageMediumMemory {
			refused = append(refused, field.NotSupported(path.Child("emptyDir", "medium"), medium, []string{"", "Memory"}))
		}
		if v.EmptyDir.Mode != nil {
			refused = append(refused, field.Forbidden(path.Child("emptyDir", "mode"), "this node does not set an emptyDir's mode"))
		}
	case asProjected(v) == nil && v.HostPath == nil && v.PersistentVolumeClaim == nil && v.Ephemeral == nil:
		refused = append(refused, field.Forbidden(path, unsupportedKind))
	}
	return refused
}

func setsOwners(files *corev1.ProjectedVolumeSource) bool {
	keyOwned := func(item corev1.KeyToPath) bool { return item.User != nil }
	fieldOwned := func(item corev1.DownwardAPIVolumeFile) bool { return item.User != nil }
	return files.DefaultUser != nil || slices.ContainsFunc(files.Sources, func(s corev1.VolumeProjection) bool {
		return s.Secret != nil && slices.ContainsFunc(s.Secret.Items, keyOwned) ||
			s.ConfigMap != nil && slices.ContainsFunc(s.ConfigMap.Items, keyOwned) ||
			s.DownwardAPI != nil && slices.ContainsFunc(s.DownwardAPI.Items, fieldOwned) ||
			s.ServiceAccountToken != nil && s.ServiceAccountToken.User != nil
	})
}
