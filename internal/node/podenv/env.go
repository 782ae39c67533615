// Package podenv works out what a container sees of its pod and cluster: its
// variables, its command line, its host name and its resolver files.
package podenv

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podresource "k8s.io/kubernetes/pkg/api/v1/resource"
	"k8s.io/kubernetes/pkg/fieldpath"
	"k8s.io/kubernetes/pkg/kubelet/envvars"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	"k8s.io/utils/ptr"
)

// Objects reads the Secrets and ConfigMaps that variables come from.
type Objects interface {
	Secret(ctx context.Context, namespace, name string) (*corev1.Secret, error)
	ConfigMap(ctx context.Context, namespace, name string) (*corev1.ConfigMap, error)
}

// Sources is all that a pod's variables can be drawn from.
type Sources struct {
	Pod           *corev1.Pod
	PodIP, HostIP string
	Allocatable   corev1.ResourceList
	// Services need hold only those of the pod's namespace and the API server's own.
	Services []*corev1.Service
	Objects  Objects
	// FileValue returns the value of a key in an env file on one of the pod's volumes,
	// or "" if there is none.
	FileValue func(ctx context.Context, ref *corev1.FileKeySelector) (string, error)
}

// Resolve returns a container's variables, without those of its image.
func (s Sources) Resolve(ctx context.Context, container *corev1.Container) (map[string]string, error) {
	r := resolver{Sources: s, read: map[object]map[string]string{}}
	env := map[string]string{}
	for _, from := range container.EnvFrom {
		var data map[string]string
		var err error
		switch {
		case from.ConfigMapRef != nil:
			data, err = r.data(ctx, object{kindConfigMap, from.ConfigMapRef.Name}, from.ConfigMapRef.Optional)
		case from.SecretRef != nil:
			data, err = r.data(ctx, object{kindSecret, from.SecretRef.Name}, from.SecretRef.Optional)
		}
		if err != nil {
			return nil, err
		}
		for key, value := range data {
			env[from.Prefix+key] = value
		}
	}

	links := s.serviceLinks()
	earlier := expansion.MappingFuncFor(env, links)
	for _, v := range container.Env {
		if v.ValueFrom == nil {
			env[v.Name] = expansion.Expand(v.Value, earlier)
			continue
		}
		value, found, err := r.valueFrom(ctx, container, v.ValueFrom)
		if err != nil {
			return nil, err
		}
		if found {
			env[v.Name] = value
		}
	}
	maps.Copy(links, env)
	for name, value := range links {
		// Refused here, because a runtime's error would quote the value.
		if strings.ContainsRune(value, 0) {
			return nil, fmt.Errorf("the value of variable %s holds a NUL byte; mount it as a file instead", name)
		}
	}
	return links, nil
}

func (s Sources) serviceLinks() map[string]string {
	byName := map[string]*corev1.Service{}
	for _, service := range s.Services {
		switch {
		case service.Spec.ClusterIP == "" || service.Spec.ClusterIP == corev1.ClusterIPNone:
		case service.Namespace == s.Pod.Namespace && ptr.Deref(s.Pod.Spec.EnableServiceLinks, true):
			byName[service.Name] = service
		case service.Namespace == metav1.NamespaceDefault && service.Name == "kubernetes" && byName[service.Name] == nil:
			byName[service.Name] = service
		}
	}
	links := map[string]string{}
	for _, v := range envvars.FromServices(slices.Collect(maps.Values(byName))) {
		links[v.Name] = v.Value
	}
	return links
}

const (
	kindSecret    = "Secret"
	kindConfigMap = "ConfigMap"
)

type object struct{ kind, name string }

// resolver reads each object once, so that a user name and its password come from the
// same version of a Secret.
type resolver struct {
	Sources
	read map[object]map[string]string
}

func (r resolver) data(ctx context.Context, o object, optional *bool) (map[string]string, error) {
	if data, ok := r.read[o]; ok {
		return data, nil
	}
	data, err := r.fetch(ctx, o)
	switch {
	case err == nil:
		r.read[o] = data
	case apierrors.IsNotFound(err) && ptr.Deref(optional, false):
		return nil, nil
	case apierrors.IsNotFound(err):
		// As the kubelet words it.
		return nil, fmt.Errorf("%s %q not found", strings.ToLower(o.kind), o.name)
	}
	return data, err
}

func (r resolver) fetch(ctx context.Context, o object) (map[string]string, error) {
	if o.kind == kindConfigMap {
		configMap, err := r.Objects.ConfigMap(ctx, r.Pod.Namespace, o.name)
		if err != nil {
			return nil, err
		}
		return configMap.Data, nil
	}
	secret, err := r.Objects.Secret(ctx, r.Pod.Namespace, o.name)
	if err != nil {
		return nil, err
	}
	data := make(map[string]string, len(secret.Data))
	for key, value := range secret.Data {
		data[key] = string(value)
	}
	return data, nil
}

func (r resolver) key(ctx context.Context, o object, key string, optional *bool) (string, bool, error) {
	data, err := r.data(ctx, o, optional)
	value, found := data[key]
	if err == nil && !found && !ptr.Deref(optional, false) {
		err = fmt.Errorf("couldn't find key %s in %s %s/%s", key, o.kind, r.Pod.Namespace, o.name)
	}
	return value, found, err
}

func (r resolver) valueFrom(ctx context.Context, container *corev1.Container, from *corev1.EnvVarSource) (value string, found bool, err error) {
	switch {
	case from.SecretKeyRef != nil:
		ref := from.SecretKeyRef
		return r.key(ctx, object{kindSecret, ref.Name}, ref.Key, ref.Optional)
	case from.ConfigMapKeyRef != nil:
		ref := from.ConfigMapKeyRef
		return r.key(ctx, object{kindConfigMap, ref.Name}, ref.Key, ref.Optional)
	case from.FileKeyRef != nil:
		ref := from.FileKeyRef
		value, err = r.FileValue(ctx, ref)
		if err == nil && value == "" && !ptr.Deref(ref.Optional, false) {
			err = fmt.Errorf("couldn't find key %s in file %s of volume %s", ref.Key, ref.Path, ref.VolumeName)
		}
		return value, value != "", err
	case from.FieldRef != nil:
		value, err = r.field(from.FieldRef.FieldPath)
	case from.ResourceFieldRef != nil:
		value, err = r.resource(container.Name, from.ResourceFieldRef)
	}
	return value, true, err
}

func (s Sources) field(path string) (string, error) {
	switch path {
	case "spec.nodeName":
		return s.Pod.Spec.NodeName, nil
	case "spec.serviceAccountName":
		return s.Pod.Spec.ServiceAccountName, nil
	case "status.hostIP", "status.hostIPs":
		return s.HostIP, nil
	case "status.podIP", "status.podIPs":
		return s.PodIP, nil
	}
	return fieldpath.ExtractFieldPathAsString(s.Pod, path)
}

// resource gives an absent limit as the pod's, or else as all that the node has.
func (s Sources) resource(container string, ref *corev1.ResourceFieldSelector) (string, error) {
	if ref.ContainerName != "" {
		container = ref.ContainerName
	}
	ceiling := corev1.ResourceList{}
	maps.Copy(ceiling, s.Allocatable)
	if s.Pod.Spec.Resources != nil {
		maps.Copy(ceiling, s.Pod.Spec.Resources.Limits)
	}
	return podresource.ExtractResourceValueByContainerNameAndNodeAllocatable(ref, s.Pod, container, ceiling)
}
