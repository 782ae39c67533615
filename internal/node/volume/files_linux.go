package volume

import (
	corev1 "k8s.io/api/core/v1"
	kubevolume "k8s.io/kubernetes/pkg/volume"
	"k8s.io/kubernetes/pkg/volume/configmap"
	"k8s.io/kubernetes/pkg/volume/downwardapi"
	"k8s.io/kubernetes/pkg/volume/secret"
	volumeutil "k8s.io/kubernetes/pkg/volume/util"
)

// On Linux, files are made by the kubelet's own code.

type projectedFile = volumeutil.FileProjection

func secretPayload(from *corev1.Secret, items []corev1.KeyToPath, mode int32, optional bool) (payload, error) {
	return secret.MakePayload(items, from, &mode, nil, optional)
}

func configMapPayload(from *corev1.ConfigMap, items []corev1.KeyToPath, mode int32, optional bool) (payload, error) {
	return configmap.MakePayload(items, from, &mode, nil, optional)
}

func downwardPayload(pod *corev1.Pod, items []corev1.DownwardAPIVolumeFile, mode int32, allocatable corev1.ResourceList) (payload, error) {
	return downwardapi.CollectData(items, pod, allocatableHost{allocatable: allocatable}, &mode, nil)
}

// allocatableHost is as much of a kubelet as CollectData uses.
type allocatableHost struct {
	kubevolume.VolumeHost
	allocatable corev1.ResourceList
}

func (h allocatableHost) GetNodeAllocatable() (corev1.ResourceList, error) { return h.allocatable, nil }

func soleUser(pod *corev1.Pod) *int64 { return volumeutil.FsUserFrom(pod) }

func makeMountPoints(dir, volume string, pod *corev1.Pod) error {
	return volumeutil.MakeNestedMountpoints(volume, dir, *pod)
}

func writePayload(dir string, files payload, prepare func() error) error {
	writer, err := volumeutil.NewAtomicWriter(dir, dir)
	if err != nil {
		return err
	}
	return writer.Write(files, func(string) error { return prepare() })
}

// giveToGroup applies a pod's fsGroup, if it has one.
func giveToGroup(dir string, fsGroup *int64, policy *corev1.PodFSGroupChangePolicy, readOnly bool) error {
	return kubevolume.NewVolumeOwnership(attributes{readOnly: readOnly}, dir, fsGroup, policy, nil).ChangePermissions()
}

// attributes is as much of a volume plugin as NewVolumeOwnership uses.
type attributes struct {
	kubevolume.Mounter
	readOnly bool
}

func (a attributes) GetAttributes() kubevolume.Attributes {
	return kubevolume.Attributes{ReadOnly: a.readOnly}
}
