package render

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// ClaimName is the name that a StatefulSet would give.
func ClaimName(volume v1alpha1.VolumeName, of instance.Instance) string {
	return string(volume) + "-" + of.Name
}

func claimVolume(volume v1alpha1.VolumeName, of instance.Instance) corev1.Volume {
	return corev1.Volume{Name: string(volume), VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: ClaimName(volume, of)},
	}}
}

// Claim renders an instance's claim for one volume. A retained claim has no owner, so that
// nothing collects it, and is found again by its labels.
func Claim(workload *v1alpha1.Workload, volume v1alpha1.Volume, of instance.Instance) *corev1.PersistentVolumeClaim {
	meta := ownedMeta(workload, ClaimName(volume.Name, of))
	meta.Labels = of.Labels(workload.Name)
	if orZero(workload.Spec.VolumeRetention).WhenDeleted != v1alpha1.Delete {
		meta.OwnerReferences = nil
	}
	claim := &corev1.PersistentVolumeClaim{
		ObjectMeta: withUserMetadata(meta, volume.Metadata),
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes:      AccessModes(volume),
			StorageClassName: volume.StorageClassName,
			Resources:        corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: wholeBytes(volume.Size)}},
		},
	}
	// An owned claim needs it too, since a restore or an orphaning deletion takes the owner away.
	ProtectFromPruning(claim)
	return claim.DeepCopy()
}

// AccessModes are a volume's modes, sorted.
func AccessModes(volume v1alpha1.Volume) []corev1.PersistentVolumeAccessMode {
	if len(volume.AccessModes) == 0 {
		return []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	}
	return slices.Compact(slices.Sorted(slices.Values(volume.AccessModes)))
}
