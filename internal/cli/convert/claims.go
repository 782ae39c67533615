package convert

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
)

func (c *converter) claims(spec *appsv1.StatefulSetSpec) {
	selector := ptr.Deref(take(&spec.Selector), metav1.LabelSelector{})
	for i := range spec.VolumeClaimTemplates {
		claim := &spec.VolumeClaimTemplates[i]
		name := claim.Name
		claim.TypeMeta, claim.Status = metav1.TypeMeta{}, corev1.PersistentVolumeClaimStatus{}
		clearBookkeeping(&claim.ObjectMeta)
		// A StatefulSet writes these on every claim, over the template's own.
		for key, value := range selector.MatchLabels {
			metav1.SetMetaDataLabel(&claim.ObjectMeta, key, value)
		}
		takeIfSet(&claim.Spec.VolumeMode, corev1.PersistentVolumeFilesystem)
		c.spec.Volumes = append(c.spec.Volumes, v1alpha1.Volume{
			Name: v1alpha1.VolumeName(name),
			Size: *claim.Spec.Resources.Requests.Storage(),
			VolumeOptions: v1alpha1.VolumeOptions{
				StorageClassName: take(&claim.Spec.StorageClassName),
				AccessModes:      take(&claim.Spec.AccessModes),
				Metadata:         v1alpha1.Metadata{Labels: take(&claim.Labels), Annotations: take(&claim.Annotations)},
			},
		})
		delete(claim.Spec.Resources.Requests, corev1.ResourceStorage)
		// A StatefulSet ignores a pod's volume that has a claim template's name.
		volumes := &spec.Template.Spec.Volumes
		*volumes = slices.DeleteFunc(*volumes, func(v corev1.Volume) bool { return v.Name == name })
	}
	if policy := spec.PersistentVolumeClaimRetentionPolicy; policy != nil {
		takeIf(&policy.WhenScaled, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
		takeIf(&policy.WhenDeleted, appsv1.RetainPersistentVolumeClaimRetentionPolicyType)
		c.spec.VolumeRetention = unlessEmpty(&v1alpha1.VolumeRetention{
			WhenScaled:  v1alpha1.Retention(take(&policy.WhenScaled)),
			WhenDeleted: v1alpha1.Retention(take(&policy.WhenDeleted)),
		})
	}
}

// foldMounts writes the main container's plain mounts of claims beside their volumes.
func (c *converter) foldMounts() {
	for i := range c.spec.Volumes {
		volume := &c.spec.Volumes[i]
		at := slices.IndexFunc(c.spec.VolumeMounts, func(m corev1.VolumeMount) bool {
			return take(&m.Name) == string(volume.Name) && take(&m.MountPath) != "" && unlessEmpty(&m) == nil
		})
		if at >= 0 && c.spec.VolumeMounts[at].MountPath[0] == '/' {
			volume.MountPath = v1alpha1.AbsolutePath(c.spec.VolumeMounts[at].MountPath)
			c.spec.VolumeMounts = slices.Delete(c.spec.VolumeMounts, at, at+1)
		}
	}
}
