// Package files makes the files of a volume as the kubelet does, for systems where the kubelet's own
// packages do not compile: they all import k8s.io/mount-utils. Its tests compare the two on Linux.
package files

import (
	"cmp"
	"fmt"
	"path"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/kubernetes/pkg/api/v1/resource"
	"k8s.io/kubernetes/pkg/fieldpath"
	"k8s.io/utils/ptr"
)

// File is one file of a volume.
type File struct {
	Data []byte
	Mode int32
	// FsUser owns the file, or else root does.
	FsUser *int64
}

// Set is a volume's files by path.
type Set = map[string]File

// FromSecret returns the listed keys as files, or all keys if none is listed.
func FromSecret(secret *corev1.Secret, items []corev1.KeyToPath, mode int32, optional bool) (Set, error) {
	return fromKeys(secret.Data, items, mode, optional)
}

// FromConfigMap is as FromSecret.
func FromConfigMap(configMap *corev1.ConfigMap, items []corev1.KeyToPath, mode int32, optional bool) (Set, error) {
	values := map[string][]byte{}
	for key, text := range configMap.Data {
		values[key] = []byte(text)
	}
	for key, data := range configMap.BinaryData {
		values[key] = data
	}
	return fromKeys(values, items, mode, optional)
}

func fromKeys(values map[string][]byte, items []corev1.KeyToPath, mode int32, optional bool) (Set, error) {
	if len(items) == 0 {
		for key := range values {
			items = append(items, corev1.KeyToPath{Key: key, Path: key})
		}
	}
	set := Set{}
	for _, item := range items {
		if data, found := values[item.Key]; found {
			set[item.Path] = File{Data: data, Mode: ptr.Deref(item.Mode, mode)}
		} else if !optional {
			return nil, fmt.Errorf("it has no key %s", item.Key)
		}
	}
	return set, nil
}

// FromPod returns the files of the downward API. allocatable stands in for limits that the pod does not set.
func FromPod(pod *corev1.Pod, items []corev1.DownwardAPIVolumeFile, mode int32, allocatable corev1.ResourceList) (Set, error) {
	set := Set{}
	for _, item := range items {
		var text string
		var err error
		if ref := item.ResourceFieldRef; ref != nil {
			text, err = resource.ExtractResourceValueByContainerNameAndNodeAllocatable(ref, pod, ref.ContainerName, allocatable)
		} else if item.FieldRef != nil {
			text, err = fieldpath.ExtractFieldPathAsString(pod, item.FieldRef.FieldPath)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", item.Path, err)
		}
		set[path.Clean(item.Path)] = File{Data: []byte(text), Mode: ptr.Deref(item.Mode, mode)}
	}
	return set, nil
}

// SoleUser returns the user that all of a pod's containers are set to run as, if there is one.
func SoleUser(pod *corev1.Pod) (sole *int64) {
	shared := ptr.Deref(pod.Spec.SecurityContext, corev1.PodSecurityContext{})
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		user := cmp.Or(ptr.Deref(container.SecurityContext, corev1.SecurityContext{}).RunAsUser, shared.RunAsUser)
		if user == nil || sole != nil && *sole != *user {
			return nil
		}
		sole = user
	}
	return sole
}
