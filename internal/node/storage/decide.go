package storage

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"
)

const volumePrefix = "pvc-"

// volumeName names a claim's volume and directory, so that provisioning twice makes one of each.
func volumeName(claim *corev1.PersistentVolumeClaim) string { return volumePrefix + string(claim.UID) }

// awaitsVolume reports whether Kubernetes has handed the claim to this provisioner, and not to another node.
func awaitsVolume(claim *corev1.PersistentVolumeClaim, node string) bool {
	selected := claim.Annotations[volumehelper.AnnSelectedNode]
	return claim.Spec.VolumeName == "" && claim.DeletionTimestamp == nil &&
		claim.Annotations[volumehelper.AnnStorageProvisioner] == Provisioner && (selected == node || selected == "")
}

func awaitsExpansion(claim *corev1.PersistentVolumeClaim) bool {
	return claim.Status.Phase == corev1.ClaimBound && claim.Annotations[volumehelper.AnnStorageProvisioner] == Provisioner &&
		(claim.Spec.Resources.Requests.Storage().Cmp(*claim.Status.Capacity.Storage()) > 0 || slices.ContainsFunc(claim.Status.Conditions, isAboutExpansion))
}

// refusal says why a volume cannot be what the claim asks for. It is empty if it can.
func refusal(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass) string {
	kind, named := class.Parameters[backendParameter]
	switch {
	case ptr.Deref(claim.Spec.VolumeMode, "") == corev1.PersistentVolumeBlock:
		return "spec.volumeMode is Block, and this class makes filesystems: use Filesystem"
	case claim.Spec.DataSource != nil || claim.Spec.DataSourceRef != nil:
		return "spec.dataSource is set, and this class can neither clone nor restore: remove it and copy the data in"
	case claim.Spec.Selector != nil:
		return "spec.selector is set, which only an existing volume can match: remove it"
	case ptr.Deref(claim.Spec.VolumeAttributesClassName, "") != "":
		return "spec.volumeAttributesClassName is set, and this class has no such attributes: remove it"
	case len(class.MountOptions) > 0:
		return "the StorageClass has mountOptions, and this provisioner takes none: remove them"
	case len(class.Parameters) > 1 || len(class.Parameters) == 1 && !named || named && backends[Backend(kind)] == nil:
		return "the StorageClass has parameters other than `backend: file` or `backend: directory`: make it again without them"
	case claim.Annotations[volumehelper.AnnSelectedNode] == "":
		return "no node has been chosen for the claim: the StorageClass needs volumeBindingMode WaitForFirstConsumer"
	}
	return ""
}

func newVolume(claim *corev1.PersistentVolumeClaim, class *storagev1.StorageClass, node *corev1.Node, path string, kind Backend) *corev1.PersistentVolume {
	annotations := map[string]string{volumehelper.AnnDynamicallyProvisioned: Provisioner, nodeAnnotation: node.Name}
	if kind != Directory {
		annotations[BackendAnnotation] = string(kind)
	}
	return &corev1.PersistentVolume{
		ObjectMeta: metav1.ObjectMeta{
			Name:        volumeName(claim),
			Annotations: annotations,
			Finalizers:  []string{finalizer},
		},
		Spec: corev1.PersistentVolumeSpec{
			PersistentVolumeSource:        corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: path}},
			Capacity:                      corev1.ResourceList{corev1.ResourceStorage: *claim.Spec.Resources.Requests.Storage()},
			AccessModes:                   claim.Spec.AccessModes,
			StorageClassName:              class.Name,
			PersistentVolumeReclaimPolicy: ptr.Deref(class.ReclaimPolicy, corev1.PersistentVolumeReclaimDelete),
			ClaimRef: &corev1.ObjectReference{
				APIVersion: "v1", Kind: "PersistentVolumeClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID,
			},
			NodeAffinity: &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
				MatchExpressions: []corev1.NodeSelectorRequirement{{
					Key: corev1.LabelHostname, Operator: corev1.NodeSelectorOpIn, Values: []string{node.Labels[corev1.LabelHostname]},
				}},
			}}}},
		},
	}
}

func provisionedOn(pv *corev1.PersistentVolume, node string) bool {
	return pv.Annotations[volumehelper.AnnDynamicallyProvisioned] == Provisioner && pv.Annotations[nodeAnnotation] == node
}

// reclaimAction is what is to happen to a volume now.
type reclaimAction int

const (
	leave reclaimAction = iota
	// removeFinalizer lets the object be deleted, and keeps the data.
	removeFinalizer
	// erase deletes the object and the data.
	erase
)

func reclaimActionFor(pv *corev1.PersistentVolume, node string) reclaimAction {
	switch {
	case !provisionedOn(pv, node):
		return leave
	case pv.Status.Phase == corev1.VolumeReleased && pv.Spec.ClaimRef != nil && pv.Spec.ClaimRef.UID != "" &&
		pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete:
		return erase
	case pv.DeletionTimestamp == nil || !slices.Contains(pv.Finalizers, finalizer):
		return leave
	case pv.Spec.PersistentVolumeReclaimPolicy != corev1.PersistentVolumeReclaimDelete || pv.Spec.ClaimRef == nil || pv.Spec.ClaimRef.UID == "":
		return removeFinalizer
	}
	return leave // Its claim is still there.
}
