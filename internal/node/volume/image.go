package volume

import (
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
)

// ImageMount is a container's mount of an image volume. A Manager makes nothing for it: the runtime stacks its layers.
type ImageMount struct {
	Volume                 string
	SubPath, ContainerPath string
}

// ImageSource returns nil unless the named volume is an image.
func ImageSource(pod *corev1.Pod, name string) *corev1.ImageVolumeSource {
	for i := range pod.Spec.Volumes {
		if v := &pod.Spec.Volumes[i]; v.Name == name {
			return v.Image
		}
	}
	return nil
}

// ImageMounts resolves the volumeMounts that Manager.Mounts leaves out. env is for subPathExpr.
func ImageMounts(pod *corev1.Pod, container *corev1.Container, env map[string]string) (mounts []ImageMount, err error) {
	for _, spec := range container.VolumeMounts {
		if ImageSource(pod, spec.Name) == nil {
			continue
		}
		sub, err := subPathOf(spec, env)
		if err != nil {
			return nil, fmt.Errorf("mounting volume %q at %s: %w", spec.Name, spec.MountPath, err)
		}
		mounts = append(mounts, ImageMount{Volume: spec.Name, SubPath: sub, ContainerPath: path.Join("/", spec.MountPath)})
	}
	return mounts, nil
}
