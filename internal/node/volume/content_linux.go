package volume

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	kubevolume "k8s.io/kubernetes/pkg/volume"
	"k8s.io/kubernetes/pkg/volume/configmap"
	"k8s.io/kubernetes/pkg/volume/downwardapi"
	"k8s.io/kubernetes/pkg/volume/secret"
	volumeutil "k8s.io/kubernetes/pkg/volume/util"
	"k8s.io/utils/ptr"
)

// payload is a volume's files by path.
type payload = map[string]volumeutil.FileProjection

func (f *projection) objects() []objectRef {
	var refs []objectRef
	namespace := f.pod.Load().Namespace
	for _, source := range f.source.Sources {
		if source.Secret != nil {
			refs = append(refs, objectRef{secretKind, namespace, source.Secret.Name})
		}
		if source.ConfigMap != nil {
			refs = append(refs, objectRef{configMapKind, namespace, source.ConfigMap.Name})
		}
	}
	return refs
}

// collect reads every source. Where two give the same path, the later wins.
func (f *projection) collect(ctx context.Context, pod *corev1.Pod) (payload, error) {
	all := payload{}
	for _, source := range f.source.Sources {
		var files payload
		var err error
		switch {
		case source.Secret != nil:
			files, err = f.secretFiles(ctx, source.Secret, pod)
		case source.ConfigMap != nil:
			files, err = f.configMapFiles(ctx, source.ConfigMap, pod)
		case source.DownwardAPI != nil:
			files, err = f.downwardFiles(source.DownwardAPI, pod)
		case source.ServiceAccountToken != nil:
			files, err = f.tokenFile(ctx, source.ServiceAccountToken, pod)
		case source != corev1.VolumeProjection{}:
			err = errors.New("this node cannot project such a source")
		}
		if err != nil {
			return nil, err
		}
		maps.Copy(all, files)
	}
	return all, nil
}

func (f *projection) secretFiles(ctx context.Context, source *corev1.SecretProjection, pod *corev1.Pod) (payload, error) {
	optional := ptr.Deref(source.Optional, false)
	object, err := f.manager.Secret(ctx, pod.Namespace, source.Name)
	if optional && apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	files, err := secret.MakePayload(source.Items, object, f.source.DefaultMode, nil, optional)
	if err != nil {
		return nil, fmt.Errorf("secret %q: %w", source.Name, err)
	}
	return files, nil
}

func (f *projection) configMapFiles(ctx context.Context, source *corev1.ConfigMapProjection, pod *corev1.Pod) (payload, error) {
	optional := ptr.Deref(source.Optional, false)
	object, err := f.manager.ConfigMap(ctx, pod.Namespace, source.Name)
	if optional && apierrors.IsNotFound(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	files, err := configmap.MakePayload(source.Items, object, f.source.DefaultMode, nil, optional)
	if err != nil {
		return nil, fmt.Errorf("configmap %q: %w", source.Name, err)
	}
	return files, nil
}

func (f *projection) downwardFiles(source *corev1.DownwardAPIProjection, pod *corev1.Pod) (payload, error) {
	host := allocatableHost{allocatable: f.manager.config.Allocatable}
	return downwardapi.CollectData(source.Items, pod, host, f.source.DefaultMode, nil)
}

// allocatableHost is as much of a kubelet as CollectData uses.
type allocatableHost struct {
	kubevolume.VolumeHost
	allocatable corev1.ResourceList
}

func (h allocatableHost) GetNodeAllocatable() (corev1.ResourceList, error) { return h.allocatable, nil }
