package backup

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// keptJobs is how many of each kind stay, for their logs.
	keptJobs        = 3
	claimProtection = "kubernetes.io/pvc-protection"
)

// cleanUp removes the Jobs that are old or must stop, and what was made for those that are over.
func (p *planner) cleanUp() {
	s, active := p.s, sets.New[types.UID]()
	for _, kind := range render.JobKinds {
		jobs := s.Backups.Of(kind)
		for i, job := range jobs {
			switch {
			case kind == v1alpha1.JobRestore && len(s.ClaimsOf) > 0 && p.holdsDeletedClaim(job):
				p.deleteJob(job)
			case kind == v1alpha1.JobRestore && s.Workload.Spec.RestoreFrom != "" && s.Workload.Status.Backup.Restore.Phase != v1alpha1.JobSucceeded:
				// These are left to fill.
			case kind == v1alpha1.JobRestore && s.Workload.Spec.RestoreFrom != "" && p.Status.Restore.Job != "" && len(s.Backups.RestoreClaims) > 0:
				// Until the last claim is handed over, they are the proof that it is whole if the status is lost.
			case s.Workload.Spec.Backup == nil || kind == v1alpha1.JobVerify && s.Backups.Verify == nil:
				p.deleteJob(job)
			case kind != v1alpha1.JobRestore && !s.HasResult(job) && i == len(jobs)-1:
			case !job.Finished() && !slices.ContainsFunc(job.Pods, render.Ended), i < len(jobs)-keptJobs, p.holdsDeletedClaim(job):
				p.deleteJob(job)
			}
			if job.Active() {
				active.Insert(job.UID)
			}
		}
	}
	for _, secret := range s.Backups.Secrets {
		if !active.Has(record.JobOf(secret)) && secret.DeletionTimestamp == nil {
			p.add(v1alpha1.JobBackup, nil, plan.Step{Verb: plan.Delete, Object: secret})
		}
	}
	for _, claim := range s.Backups.Claims {
		if claim.Labels[v1alpha1.LabelJob] == string(v1alpha1.JobVerify) && !active.Has(record.JobOf(claim)) {
			p.removeVerifyClaim(claim)
		}
	}
	// A client that deletes a Job leaves its pod, unless it asks otherwise.
	for _, pod := range s.JobPods {
		if pod.Labels[batchv1.JobNameLabel] != "" && len(pod.OwnerReferences) == 0 && pod.DeletionTimestamp == nil && !s.Restore.UnderWay {
			p.add(v1alpha1.JobBackup, nil, plan.Step{Verb: plan.Delete, Object: pod})
		}
	}
}

func (p *planner) deleteJob(job *observe.Job) {
	if job.DeletionTimestamp == nil {
		p.add(job.Kind, nil, plan.Step{Verb: plan.Delete, Object: job.Job})
	}
}

// holdsDeletedClaim is true if the Job's pod would keep one of the Workload's for ever. Kubernetes counts a pod that has ended as a user.
func (p *planner) holdsDeletedClaim(job *observe.Job) bool {
	return slices.ContainsFunc(p.s.Claims, func(claim *corev1.PersistentVolumeClaim) bool {
		return claim.DeletionTimestamp != nil && claim.Labels[v1alpha1.LabelJob] == "" && slices.ContainsFunc(job.Spec.Template.Spec.Volumes, func(volume corev1.Volume) bool {
			return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == claim.Name
		})
	})
}

// removeVerifyClaim lifts the claim's protection once its one pod has ended, since that pod stays for its log.
func (p *planner) removeVerifyClaim(claim *corev1.PersistentVolumeClaim) {
	if claim.DeletionTimestamp == nil {
		p.add(v1alpha1.JobVerify, nil, plan.Step{Verb: plan.Delete, Object: claim})
		return
	}
	hasEnded := func(pod *corev1.Pod) bool {
		owner := metav1.GetControllerOfNoCopy(pod)
		return owner != nil && owner.UID == record.JobOf(claim) && render.Ended(pod)
	}
	if slices.Contains(claim.Finalizers, claimProtection) && slices.ContainsFunc(p.s.JobPods, hasEnded) {
		freed := claim.DeepCopy()
		freed.Finalizers = slices.DeleteFunc(freed.Finalizers, func(name string) bool { return name == claimProtection })
		p.add(v1alpha1.JobVerify, nil, plan.Step{Verb: plan.Patch, Base: claim, Object: freed})
	}
}
