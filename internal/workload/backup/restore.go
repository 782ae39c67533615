package backup

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// restore fills new claims, and gives them to the instances only once the status says that all are filled.
func (p *planner) restore() {
	s := p.s
	switch claims := s.Backups.RestoreClaims(); {
	case p.Status.Restore.Phase == v1alpha1.JobSucceeded && p.Status.Restore.Job != "":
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
	switch unfilled := s.Backups.RestoreClaims(); {
	case deleted >= 0:
		p.Report(plan.Working, v1alpha1.ReasonStarting, "restoreFrom waits for the old claim %s to go", claims[deleted].Name)
	case len(unfilled) == 0 && slices.ContainsFunc(claims, func(claim observe.Claim) bool { return claim.Annotations[record.RestoredFrom] == from }):
		p.Status.Restore = v1alpha1.JobStatus{Phase: v1alpha1.JobSucceeded, Message: "the claims were restored before, so nothing was restored again"}
	default:
		next := "remove restoreFrom to start on its data, or delete the Workload's claims to restore"
		if p.Status.Restore.Phase != "" {
			next = "delete it, or delete the Workload"
		}
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "claim %s exists, and a restore never writes to one that it did not make; %s", claims[0].Name, next)
	}
}

func (p *planner) reportUnfilled(claims []*corev1.PersistentVolumeClaim) {
	if i := slices.IndexFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool { return claim.DeletionTimestamp == nil }); i >= 0 {
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "claim %s was left by a restore that did not finish, so no instance starts; "+
			"delete it to start empty, or create the Workload again with restoreFrom", claims[i].Name)
	}
}

// targets are the instances whose claims are filled. With a leader, the others copy its data.
func (p *planner) targets() []*observe.InstanceState {
	targets := slices.DeleteFunc(slices.Clone(p.s.Wanted), func(each *observe.InstanceState) bool { return len(each.Target.Volumes) == 0 })
	if p.s.Replication.Leader != nil {
		return targets[:min(len(targets), 1)]
	}
	return targets
}

// attempt is the latest Job of one target. job is nil if there is none.
type attempt struct {
	result
	of  *observe.InstanceState
	job *observe.Job
}

func (a attempt) lacking() bool {
	return a.job == nil || a.phase == v1alpha1.JobFailed
}

// fill runs the targets' Jobs together, so that the scheduler spreads their claims. Only those that fail are repeated.
func (p *planner) fill() {
	s, status := p.s, &p.Status.Restore
	stored, claimsOf, latest := *status, map[string][]*corev1.PersistentVolumeClaim{}, map[string]*observe.Job{}
	for _, claim := range s.Backups.RestoreClaims() {
		claimsOf[claim.Labels[v1alpha1.LabelInstance]] = append(claimsOf[claim.Labels[v1alpha1.LabelInstance]], claim)
	}
	for _, job := range s.Backups.Of(v1alpha1.JobRestore) {
		latest[job.Record.Instance] = job
	}
	var attempts []attempt
	for _, of := range p.targets() {
		a := attempt{of: of, job: latest[of.Name]}
		if a.job != nil {
			a.result = p.judgeRestore(a.job, of, claimsOf[of.Name])
		}
		attempts = append(attempts, a)
	}
	if status.Blocked = ""; len(attempts) == 0 {
		p.discardAllBut(nil)
		return
	}
	p.noteRestore(attempts)

	number, ready := max(status.Number, 1), status.Phase != v1alpha1.JobFailed
	// A failure is in the status before its Job goes. Whoever deletes that Job asks for another attempt.
	if !ready && stored.Phase == v1alpha1.JobFailed && stored.Number == status.Number {
		first := attempts[slices.IndexFunc(attempts, attempt.lacking)]
		number, ready = number+1, p.mayRetry(restoreOf(first.of, 0), status) || first.job == nil && s.Clock.Reached(status.EndTime.Add(firstRetry))
	}
	keep := map[string]*observe.Job{}
	for _, a := range attempts {
		switch {
		case a.phase == v1alpha1.JobRunning:
			status.Blocked = cmp.Or(status.Blocked, p.resume(a.job))
			keep[a.of.Name] = a.job
		case a.phase == v1alpha1.JobSucceeded, a.job != nil && !ready:
			keep[a.of.Name] = a.job
		case a.job == nil && ready && len(claimsOf[a.of.Name]) == 0:
			next := restoreOf(a.of, number)
			if missing := p.missingContent(next); missing != "" {
				status.Blocked = missing
			} else {
				p.create(next, record.Job{From: s.Workload.Spec.RestoreFrom})
			}
		}
	}
	leftOver := p.discardAllBut(keep)
	if leftOver == "" && !slices.ContainsFunc(attempts, func(a attempt) bool { return a.phase != v1alpha1.JobSucceeded }) {
		status.Job, status.Instance = attempts[0].job.Name, attempts[0].of.Name
		p.end(status, result{phase: v1alpha1.JobSucceeded})
	}
	p.reportRestore(leftOver)
}

func restoreOf(of *observe.InstanceState, number int64) render.JobFor {
	return render.JobFor{Kind: v1alpha1.JobRestore, Number: number, Instance: of.Instance, Template: of.Target}
}

// judgeRestore also fails a Job whose claims are not, or no longer, what the spec asks for.
func (p *planner) judgeRestore(job *observe.Job, of *observe.InstanceState, claims []*corev1.PersistentVolumeClaim) result {
	r := p.judge(job)
	lacking := func(volume v1alpha1.Volume) bool {
		return !slices.ContainsFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool {
			return claim.Name == render.ClaimName(volume.Name, of.Instance) && record.JobOf(claim) == job.UID && claim.DeletionTimestamp == nil
		})
	}
	switch {
	case r.phase == v1alpha1.JobFailed:
	case job.Record.From != p.s.Workload.Spec.RestoreFrom:
		return failed(job.Name, "is void, as restoreFrom has changed")
	case r.phase == v1alpha1.JobSucceeded && slices.ContainsFunc(of.Target.Volumes, lacking):
		return failed(job.Name, "is void, as %s lacks a claim that it has filled", of.Name)
	}
	return r
}

// noteRestore has the status describe the first Job that has failed, or else that has yet to succeed. It leaves success to fill.
func (p *planner) noteRestore(attempts []attempt) {
	status := &p.Status.Restore
	those := func(phase v1alpha1.JobPhase) int {
		return slices.IndexFunc(attempts, func(a attempt) bool { return a.phase == phase })
	}
	var newest *observe.Job
	for _, a := range attempts {
		if a.job != nil && (newest == nil || a.job.Record.Number > newest.Record.Number) {
			newest = a.job
		}
	}
	if newest != nil && newest.Record.Number > status.Number {
		p.note(status, newest, running)
	}
	// One that was slow to start may have started after all.
	if status.Phase == v1alpha1.JobFailed && !slices.ContainsFunc(attempts, attempt.lacking) {
		status.Phase, status.EndTime = v1alpha1.JobRunning, nil
	}
	vanished := slices.ContainsFunc(attempts, func(a attempt) bool { return a.job == nil && a.of.Name == status.Instance })
	switch failure, unfinished := those(v1alpha1.JobFailed), those(v1alpha1.JobRunning); {
	case status.Phase != v1alpha1.JobRunning:
	case failure >= 0:
		p.note(status, attempts[failure].job, attempts[failure].result)
	case vanished:
		p.end(status, failed(status.Job, "was deleted"))
	case unfinished >= 0:
		p.note(status, attempts[unfinished].job, attempts[unfinished].result)
	}
}

// discardAllBut deletes every other restore, and the claims that those have made. It names a claim that has yet to go, if there is one.
func (p *planner) discardAllBut(keep map[string]*observe.Job) (leftOver string) {
	for _, job := range p.s.Backups.Of(v1alpha1.JobRestore) {
		if keep[job.Record.Instance] != job {
			p.deleteJob(job)
		}
	}
	for _, claim := range p.s.Backups.RestoreClaims() {
		if job := keep[claim.Labels[v1alpha1.LabelInstance]]; job != nil && job.UID == record.JobOf(claim) {
			continue
		}
		if leftOver = claim.Name; claim.DeletionTimestamp == nil {
			p.add(v1alpha1.JobRestore, plan.Notef("DeletedClaim", "Deleted claim %s, which a restore did not finish", claim.Name), plan.Step{Verb: plan.Delete, Object: claim})
		}
	}
	return leftOver
}

func (p *planner) reportRestore(leftOver string) {
	switch status := &p.Status.Restore; {
	case status.Phase == v1alpha1.JobFailed:
		next := "It is tried again, on new claims"
		if exhausted(v1alpha1.JobRestore, status) {
			next = "It is tried again once you delete that Job, or change the spec or the source of a grant"
		}
		if status.Blocked != "" {
			next = "Also, " + status.Blocked
		}
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "nothing starts, as %s. %s", status.Message, next)
	case status.Blocked != "":
		p.Report(plan.Waiting, v1alpha1.ReasonWaitingForGrant, "%s", status.Blocked)
	case leftOver != "":
		p.Report(plan.Working, v1alpha1.ReasonStarting, "restoreFrom waits for the old claim %s to go", leftOver)
	default:
		doing := fmt.Sprintf("the claims are about to be restored from %q", p.s.Workload.Spec.RestoreFrom)
		if status.Job != "" {
			doing = fmt.Sprintf("Job %s is restoring %s from %q", status.Job, status.Instance, p.s.Workload.Spec.RestoreFrom)
		}
		p.Report(plan.Working, v1alpha1.ReasonRestoring, "%s", cmp.Or(status.Message, doing))
	}
}

// handOver makes filled claims the instances' own.
func (p *planner) handOver(claims []*corev1.PersistentVolumeClaim) {
	for _, claim := range claims {
		filled := claim.DeepCopy()
		record.SetJobOf(&filled.ObjectMeta, "")
		metav1.SetMetaDataAnnotation(&filled.ObjectMeta, record.RestoredFrom, p.s.Workload.Spec.RestoreFrom)
		if p.s.Retention().WhenDeleted != v1alpha1.Delete {
			p.s.Disown(filled)
		}
		p.add(v1alpha1.JobRestore, nil, plan.Step{Verb: plan.Patch, Base: claim, Object: filled})
	}
}
