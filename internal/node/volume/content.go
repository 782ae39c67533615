package volume

import (
	"context"
	"errors"
	"fmt"
	"maps"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
)

// payload is a volume's files by path.
type payload = map[string]projectedFile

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
	for index, source := range f.source.Sources {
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
		case source.PodCertificate != nil:
			files, err = f.certificateFiles(ctx, source.PodCertificate, index, pod)
		case source.ClusterTrustBundle != nil:
			files, err = f.trustBundleFile(ctx, source.ClusterTrustBundle, pod)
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
	files, err := secretPayload(object, source.Items, f.mode(), optional)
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
	files, err := configMapPayload(object, source.Items, f.mode(), optional)
	if err != nil {
		return nil, fmt.Errorf("configmap %q: %w", source.Name, err)
	}
	return files, nil
}

func (f *projection) downwardFiles(source *corev1.DownwardAPIProjection, pod *corev1.Pod) (payload, error) {
	return downwardPayload(pod, source.Items, f.mode(), f.manager.config.Allocatable)
}

// credentialFile has the owner and mode that the kubelet gives to tokens, certificates and trust bundles.
func (f *projection) credentialFile(data []byte, pod *corev1.Pod) projectedFile {
	// A debug container's user must not take the file from the pod's own at the next renewal.
	own := *pod
	own.Spec.EphemeralContainers = nil
	file := projectedFile{Data: data, Mode: f.mode(), FsUser: soleUser(&own)}
	if file.FsUser != nil || fsGroupOf(pod) != nil {
		file.Mode = 0o600 // The readers are known. An fsGroup then adds its own read bit.
	}
	return file
}

func (f *projection) mode() int32 {
	return ptr.Deref(f.source.DefaultMode, corev1.ProjectedVolumeSourceDefaultMode)
}
