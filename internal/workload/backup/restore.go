package backup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// restore fills new claims, and gives them to the instances only once the status says that all are filled.
func (p *planner) restore() {
	s := p.s
	switch claims := s.Backups.RestoreClaims; {
	case p.Status.Restore.Phase == v1alpha1.JobSucceeded && p.Status.Restore.Job != "":
		// With no Job, the claims are those that an earlier Workload restored.
		p.handOver(claims)
	case s.Workload.Spec.RestoreFrom == "" || p.Status.Restore.Phase == v1alpha1.JobSucceeded:
		p.reportUnfilled(claims)
	case s.SpecInvalid():
	case s.Restore.UnderWay:
		p.Report(plan.Working, v1alpha1.ReasonRestoring, "restoreFrom waits until no object has come from Velero for a minute, as the claims may be among the rest")
	case len(s.ClaimsOf) > 0:
		p.findData()
	case len(s.PodOf) > 0:
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "pod %s exists, and a restore comes before any pod; delete it", slices.Min(slices.Collect(maps.Keys(s.PodOf))))
	default:
		p.fill()
	}
}

// findData tells claims that an earlier Workload has restored, as when a manifest keeps restoreFrom, from data that the user may not expect.
func (p *planner) findData() {
	s, from := p.s, p.s.Workload.Spec.RestoreFrom
	var claims []observe.Claim
	for _, name := range slices.Sorted(maps.Keys(s.ClaimsOf)) {
		claims = append(claims, s.ClaimsOf[name]...)
	}
	deleted := slices.IndexFunc(claims, func(claim observe.Claim) bool { return claim.DeletionTimestamp != nil })
	handedOver := slices.ContainsFunc(claims, func(claim observe.Claim) bool { return claim.Annotations[record.RestoredFrom] == from })
	restored := handedOver && len(s.Backups.RestoreClaims) == 0
	next := "remove restoreFrom to start on its data, or delete the Workload's claims to restore"
	if p.Status.Restore.Phase != "" {
		next = "delete it, or delete the Workload"
	}
	switch lacking := p.lacksData(); {
	case deleted >= 0:
		p.awaitClaim(claims[deleted].Name)
	case handedOver && !restored:
		p.resumeHandOver(claims[0].Name)
	case restored && len(s.Wanted) == 0:
		// Only the instances that are wanted later will show whether these claims are enough.
	case restored && lacking == "":
		p.Status.Restore = v1alpha1.JobStatus{Phase: v1alpha1.JobSucceeded, Message: "the claims were restored before, so nothing was restored again"}
	case restored:
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "%s lacks a claim and would start empty, but claim %s exists, so nothing is restored; %s", lacking, claims[0].Name, next)
	default:
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "claim %s exists, and a restore never writes to one that it did not make; %s", claims[0].Name, next)
	}
}

// resumeHandOver is for a status that was lost when only some of the filled claims had been handed over. The Jobs still show that all are whole.
func (p *planner) resumeHandOver(handedOver string) {
	attempts, succeeded := p.attempts(), sets.New[types.UID]()
	for _, a := range attempts {
		if a.phase != v1alpha1.JobSucceeded || a.job.Record.Number != attempts[0].job.Record.Number {
			break
		}
		succeeded.Insert(a.job.UID)
	}
	unproven := slices.ContainsFunc(p.s.Backups.RestoreClaims, func(claim *corev1.PersistentVolumeClaim) bool {
		return claim.DeletionTimestamp != nil || !succeeded.Has(record.JobOf(claim))
	})
	if unproven || len(succeeded) < len(attempts) {
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "claim %s holds restored data, but no Job shows that the restore finished for every instance, so none starts; "+
			"to restore them all again, delete the Workload and its claims, and create it again", handedOver)
		return
	}
	p.note(&p.Status.Restore, attempts[0].job, running)
	p.end(&p.Status.Restore, result{phase: v1alpha1.JobSucceeded})
}

// lacksData names an instance that has neither a pod nor all its claims, unless it can copy a leader's data.
func (p *planner) lacksData() (name string) {
	for _, each := range p.s.Wanted {
		lacks := each.Pod == nil && slices.ContainsFunc(each.Target.Volumes, func(volume v1alpha1.Volume) bool {
			_, exists := p.s.Claim(each.Name, volume.Name)
			return !exists
		})
		if lacks {
			name = cmp.Or(name, each.Name)
		} else if p.s.Replication.Leader != nil {
			return ""
		}
	}
	return name
}

func (p *planner) awaitClaim(name string) {
	p.Report(plan.Working, v1alpha1.ReasonStarting, "restoreFrom waits for the old claim %s to go%s", name, p.keptBy())
}

// keptBy ends a sentence about a claim that does not go. It is empty unless a lost node is the cause.
func (p *planner) keptBy() string {
	for _, pod := range p.s.JobPods {
		if p.s.Unreachable(&observe.Pod{Pod: pod}) {
			return fmt.Sprintf(", which pod %s keeps until node %s answers; bring that back, or delete it", pod.Name, pod.Spec.NodeName)
		}
	}
	return ""
}

func (p *planner) reportUnfilled(claims []*corev1.PersistentVolumeClaim) {
	if i := slices.IndexFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool { return claim.DeletionTimestamp == nil }); i >= 0 {
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "claim %s was left by a restore that did not finish, so no instance starts; "+
			"delete it to start empty, or create the Workload again with restoreFrom", claims[i].Name)
	}
}

// targets are the instances whose claims are filled. With a leader, the others copy its data.
func (p *planner) targets() []*observe.InstanceState {
	p.s.NeedAll()
	targets := slices.DeleteFunc(slices.Clone(p.s.Wanted), func(each *observe.InstanceState) bool { return each.Target == nil || len(each.Target.Volumes) == 0 })
	if p.s.Replication.Leader != nil {
		return targets[:min(len(targets), 1)]
	}
	return targets
}

// handOver makes filled claims the instances' own.
func (p *planner) handOver(claims []*corev1.PersistentVolumeClaim) {
	for _, claim := range claims {
		filled := claim.DeepCopy()
		record.SetJobOf(&filled.ObjectMeta, "")
		metav1.SetMetaDataAnnotation(&filled.ObjectMeta, record.RestoredFrom, p.s.Workload.Spec.RestoreFrom)
		if p.s.HasMembers() {
			metav1.SetMetaDataAnnotation(&filled.ObjectMeta, record.MemberFounding, "true")
		}
		if p.s.Retention().WhenDeleted != v1alpha1.Delete {
			p.s.Disown(filled)
		}
		p.add(v1alpha1.JobRestore, nil, plan.Step{Verb: plan.Patch, Base: claim, Object: filled})
	}
}
