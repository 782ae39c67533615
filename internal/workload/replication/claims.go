package replication

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// NewClaim marks a learner's from the start. Unmarked, it would pass for a full member's if the status were lost.
func NewClaim(s *observe.State, volume v1alpha1.Volume, of instance.Instance) *corev1.PersistentVolumeClaim {
	claim := render.Claim(s.Workload, volume, of)
	if s.Member(of.Name).Phase == v1alpha1.MemberAdded && len(s.Replication.Joined) > 0 {
		metav1.SetMetaDataAnnotation(&claim.ObjectMeta, record.MemberAdded, "true")
	}
	// Any claim may outlast the one that was filled, and must then show that the restore is done.
	if from := s.Workload.Spec.RestoreFrom; from != "" {
		metav1.SetMetaDataAnnotation(&claim.ObjectMeta, record.RestoredFrom, from)
	}
	return claim
}

func annotateClaims(s *observe.State, name, annotation string, set bool) (out plan.Output) {
	for _, claim := range s.ClaimsOf[name] {
		if set != (claim.Annotations[annotation] != "") && claim.DeletionTimestamp == nil {
			changed := claim.DeepCopy()
			if metav1.SetMetaDataAnnotation(&changed.ObjectMeta, annotation, "true"); !set {
				delete(changed.Annotations, annotation)
			}
			out.Do(plan.Step{Verb: plan.Patch, Base: claim.PersistentVolumeClaim, Object: changed})
		}
	}
	return out
}
