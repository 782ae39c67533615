package record

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const annotationIdle = v1alpha1.Prefix + "idle"

// ClaimUse says why a claim's instance does not run. It is decided once, when the instance
// leaves, so that a later change of volumeRetention deletes nothing that was retained.
type ClaimUse string

// The uses. A claim that is MarkedForDeletion is deleted once its instance's pod has gone.
const (
	InUse             ClaimUse = ""
	Offline           ClaimUse = "offline"
	Retained          ClaimUse = "retained"
	MarkedForDeletion ClaimUse = "doomed"
)

// UseOf reads it from a claim.
func UseOf(claim metav1.Object) ClaimUse {
	return ClaimUse(claim.GetAnnotations()[annotationIdle])
}

// HasUse is true of a claim with the annotation, even an empty one.
func HasUse(claim metav1.Object) bool {
	_, has := claim.GetAnnotations()[annotationIdle]
	return has
}

// SetUse changes a claim that is not shared with a snapshot.
func SetUse(claim *corev1.PersistentVolumeClaim, use ClaimUse) {
	if metav1.SetMetaDataAnnotation(&claim.ObjectMeta, annotationIdle, string(use)); use == InUse {
		delete(claim.Annotations, annotationIdle)
	}
}
