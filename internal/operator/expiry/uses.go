package expiry

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/grant"
)

// use is the part of a Secret or ConfigMap that a pod reads.
type use struct {
	everyKey bool
	keys     sets.Set[string]
}

// usesOf leaves out pull secrets, which no container reads.
func usesOf(pod *corev1.Pod) map[grant.SourceRef]use {
	uses := map[grant.SourceRef]use{}
	add := func(kind grant.SourceKind, name string, items ...corev1.KeyToPath) {
		ref := grant.SourceRef{Kind: kind, Name: name}
		sum := use{everyKey: uses[ref].everyKey || len(items) == 0, keys: uses[ref].keys.Clone()}
		for _, item := range items {
			sum.keys.Insert(item.Key)
		}
		uses[ref] = sum
	}

	for _, container := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		for _, variable := range container.Env {
			switch from := variable.ValueFrom; {
			case from == nil:
			case from.SecretKeyRef != nil:
				add(grant.SourceSecret, from.SecretKeyRef.Name, corev1.KeyToPath{Key: from.SecretKeyRef.Key})
			case from.ConfigMapKeyRef != nil:
				add(grant.SourceConfigMap, from.ConfigMapKeyRef.Name, corev1.KeyToPath{Key: from.ConfigMapKeyRef.Key})
			}
		}
		for _, from := range container.EnvFrom {
			if from.SecretRef != nil {
				add(grant.SourceSecret, from.SecretRef.Name)
			} else if from.ConfigMapRef != nil {
				add(grant.SourceConfigMap, from.ConfigMapRef.Name)
			}
		}
	}
	for _, volume := range pod.Spec.Volumes {
		switch {
		case volume.Secret != nil:
			add(grant.SourceSecret, volume.Secret.SecretName, volume.Secret.Items...)
		case volume.ConfigMap != nil:
			add(grant.SourceConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Items...)
		case volume.Projected != nil:
			for _, part := range volume.Projected.Sources {
				if part.Secret != nil {
					add(grant.SourceSecret, part.Secret.Name, part.Secret.Items...)
				} else if part.ConfigMap != nil {
					add(grant.SourceConfigMap, part.ConfigMap.Name, part.ConfigMap.Items...)
				}
			}
		}
	}
	return uses
}
