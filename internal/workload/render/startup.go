package render

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/kubectl/pkg/util/fieldpath"
	resourcefield "k8s.io/kubectl/pkg/util/resource"
)

// startupInput is something that a node works out for a container once, from parts of the pod that can change in place.
// A $(VAR) needs no entry, since it can refer only to a variable of the same container.
type startupInput struct {
	container string
	// volume is empty for a variable.
	volume string
	// At most one of these is set. With neither, the input is the volume's size.
	fieldPath, resource string
}

type startupInputs map[startupInput]string

// stale reports whether a container would keep an old value, even though those with new images restart.
//
// A restart is known to bring only variables from metadata, which is written together with the image. A node starts a
// container with the resources that it has granted so far, and refreshes files in its own time.
func (before startupInputs) stale(after startupInputs, images map[string]string) bool {
	for input, value := range after {
		_, restarts := images[input.container]
		if before[input] != value && (!restarts || input.volume != "" || input.fieldPath == "") {
			return true
		}
	}
	return false
}

func startupInputsOf(pod *corev1.Pod) startupInputs {
	inputs, containers := startupInputs{}, slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
	// A reference that cannot be resolved reads as empty. The API server refuses such a pod.
	read := func(input startupInput, field *corev1.ObjectFieldSelector, amount *corev1.ResourceFieldSelector) {
		switch {
		case field != nil:
			input.fieldPath = field.FieldPath
			inputs[input], _ = fieldpath.ExtractFieldPathAsString(pod, field.FieldPath)
		case amount != nil:
			name := cmp.Or(amount.ContainerName, input.container)
			if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 {
				input.resource = name + "." + amount.Resource + "/" + amount.Divisor.String()
				inputs[input], _ = resourcefield.ExtractContainerResourceValue(amount, &containers[i])
			}
		}
	}

	volumes := map[string]corev1.Volume{}
	for _, volume := range pod.Spec.Volumes {
		volumes[volume.Name] = volume
	}
	for i, container := range containers {
		for _, variable := range container.Env {
			if from := variable.ValueFrom; from != nil {
				read(startupInput{container: container.Name}, from.FieldRef, from.ResourceFieldRef)
			}
		}
		runsOnce := i < len(pod.Spec.InitContainers) && container.RestartPolicy == nil
		for _, mount := range container.VolumeMounts {
			volume, input := volumes[mount.Name], startupInput{container: container.Name, volume: mount.Name}
			if volume.EmptyDir != nil && volume.EmptyDir.Medium == corev1.StorageMediumMemory {
				inputs[input] = tmpfsSize(pod, volume.EmptyDir)
			}
			for _, file := range DownwardFiles(volume) {
				if runsOnce && mount.SubPath == "" || inSubPath(file.Path, mount) {
					read(input, file.FieldRef, file.ResourceFieldRef)
				}
			}
		}
	}
	return inputs
}

// inSubPath reports whether a mount may hold the file by a subPath, which never sees a new version.
func inSubPath(file string, mount corev1.VolumeMount) bool {
	return mount.SubPathExpr != "" || mount.SubPath != "" && strings.HasPrefix(path.Clean(file)+"/", path.Clean(mount.SubPath)+"/")
}

// tmpfsSize is the lesser of the volume's limit and the pod's, or empty if only the node's memory bounds it.
func tmpfsSize(pod *corev1.Pod, volume *corev1.EmptyDirVolumeSource) string {
	limits := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})
	unlimited := slices.ContainsFunc(slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers), func(c corev1.Container) bool {
		return c.Resources.Limits.Memory().IsZero()
	})
	switch own := orZero(volume.SizeLimit); {
	case own.Sign() > 0 && (unlimited || own.Cmp(*limits.Memory()) <= 0):
		return strconv.FormatInt(own.Value(), 10)
	case unlimited:
		return ""
	default:
		return strconv.FormatInt(limits.Memory().Value(), 10)
	}
}

// PatchedAnnotations are the keys of a pod's annotations that can change without any container starting again.
func PatchedAnnotations(pod *corev1.Pod) []string {
	patched := maps.Clone(pod.Annotations)
	maps.DeleteFunc(patched, needsNewPod)
	for input := range startupInputsOf(pod) {
		if field, key, one := fieldpath.SplitMaybeSubscriptedPath(input.fieldPath); field == "metadata.annotations" && one {
			delete(patched, key)
		} else if field == "metadata.annotations" {
			return nil
		}
	}
	return sortedKeys(patched)
}
