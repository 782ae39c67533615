package storage

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// VolumeName is for the tests that use a cluster, whose package imports this one.
var VolumeName = volumeName

func TestOnlyOurReleasedVolumesAreErased(t *testing.T) {
	type pv = corev1.PersistentVolume
	deleted := &metav1.Time{}
	for name, c := range map[string]struct {
		edit func(*pv)
		want reclaimAction
	}{
		"released":                    {func(*pv) {}, erase},
		"bound":                       {func(v *pv) { v.Status.Phase = corev1.VolumeBound }, leave},
		"bound and deleted":           {func(v *pv) { v.Status.Phase, v.DeletionTimestamp = corev1.VolumeBound, deleted }, leave},
		"retained":                    {func(v *pv) { v.Spec.PersistentVolumeReclaimPolicy = "Retain" }, leave},
		"retained and deleted":        {func(v *pv) { v.Spec.PersistentVolumeReclaimPolicy, v.DeletionTimestamp = "Retain", deleted }, removeFinalizer},
		"freed for another claim":     {func(v *pv) { v.Spec.ClaimRef = nil }, leave},
		"reserved for another claim":  {func(v *pv) { v.Spec.ClaimRef.UID = "" }, leave},
		"freed and deleted":           {func(v *pv) { v.Spec.ClaimRef, v.DeletionTimestamp = nil, deleted }, removeFinalizer},
		"another node's":              {func(v *pv) { v.Annotations[nodeAnnotation] = "other" }, leave},
		"made by hand or by a driver": {func(v *pv) { delete(v.Annotations, "pv.kubernetes.io/provisioned-by") }, leave},
	} {
		meta := metav1.ObjectMeta{Name: "node", UID: "uid"}
		v := newVolume(&corev1.PersistentVolumeClaim{ObjectMeta: meta}, Class(), &corev1.Node{ObjectMeta: meta}, "/path", File)
		v.Status.Phase = corev1.VolumeReleased
		if c.edit(v); reclaimActionFor(v, "node") != c.want {
			t.Errorf("%s: got %d, want %d", name, reclaimActionFor(v, "node"), c.want)
		}
	}
}
