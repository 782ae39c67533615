package backup

import (
	"cmp"
	"fmt"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// attempt is the latest Job of one target. job is nil if there is none.
type attempt struct {
	result
	of  *observe.InstanceState
	job *observe.Job
}

// fill runs the targets' Jobs together, and repeats them together. They then read the same backup
// under a name such as latest, and the scheduler, which does not see a pod that has ended, spreads their claims.
func (p *planner) fill() {
	status, attempts := &p.Status.Restore, p.attempts()
	status.Blocked = ""
	if len(attempts) == 0 {
		if status.Phase != "" {
			*status = v1alpha1.JobStatus{Number: status.Number, Phase: v1alpha1.JobRunning, Blocked: "no instance with volumes is wanted"}
		}
		p.discardAllBut(nil)
		return
	}
	p.noteRestore(attempts)
	retrying, keep := p.retriesRestore(attempts), map[string]*observe.Job{}
	for _, a := range attempts {
		if a.job == nil || retrying {
			continue
		}
		if keep[a.of.Name] = a.job; a.phase == v1alpha1.JobRunning && status.Phase == v1alpha1.JobRunning {
			status.Blocked = cmp.Or(status.Blocked, p.resume(a.job))
		}
	}
	leftOver := p.discardAllBut(keep)
	switch {
	case leftOver != "" || len(keep) < len(p.s.Backups.Of(v1alpha1.JobRestore)):
	case retrying || status.Job == "":
		p.createRestores(attempts, status.Number+1)
	case status.Phase == v1alpha1.JobFailed:
	case slices.ContainsFunc(attempts, func(a attempt) bool { return a.phase != v1alpha1.JobSucceeded }):
		p.createRestores(attempts, status.Number)
	default:
		status.Job, status.Instance = attempts[0].job.Name, attempts[0].of.Name
		p.end(status, result{phase: v1alpha1.JobSucceeded})
	}
	p.reportRestore(leftOver)
}

func (p *planner) attempts() (attempts []attempt) {
	claimsOf, latest := map[string][]*corev1.PersistentVolumeClaim{}, map[string]*observe.Job{}
	for _, claim := range p.s.Backups.RestoreClaims {
		claimsOf[claim.Labels[v1alpha1.LabelInstance]] = append(claimsOf[claim.Labels[v1alpha1.LabelInstance]], claim)
	}
	for _, job := range p.s.Backups.Of(v1alpha1.JobRestore) {
		latest[job.Record.Instance] = job
	}
	for _, of := range p.targets() {
		a := attempt{of: of, job: latest[of.Name]}
		// One of an earlier attempt is on its way out.
		if a.job != nil && (a.job.Record.Number < p.Status.Restore.Number || a.job.Record.Number == p.Status.Restore.Number && p.Status.Restore.Job == "") {
			a.job = nil
		}
		if a.job != nil {
			a.result = p.judgeRestore(a.job, of, claimsOf[of.Name])
		}
		attempts = append(attempts, a)
	}
	return attempts
}

// retriesRestore has a failure in the status before its Job goes. Whoever deletes that Job asks for another attempt.
func (p *planner) retriesRestore(attempts []attempt) bool {
	stored, status := &p.s.Workload.Status.Backup.Restore, &p.Status.Restore
	if status.Phase != v1alpha1.JobFailed || stored.Phase != v1alpha1.JobFailed || stored.Number != status.Number {
		return false
	}
	deleted := slices.ContainsFunc(attempts, func(a attempt) bool { return a.job == nil })
	return p.mayRetry(v1alpha1.JobRestore) || deleted && p.s.Clock.Reached(status.EndTime.Add(firstRetry))
}

func (p *planner) createRestores(attempts []attempt, number int64) {
	for _, a := range attempts {
		if a.job != nil {
			continue
		}
		job := render.JobFor{Kind: v1alpha1.JobRestore, Number: number, Instance: a.of.Instance, Template: a.of.Target}
		if missing := p.missingContent(job); missing != "" {
			p.Status.Restore.Blocked = missing
		} else {
			p.create(job, record.Job{From: p.s.Workload.Spec.RestoreFrom})
		}
	}
}

// judgeRestore also fails a Job whose claims are not, or no longer, what the spec asks for.
func (p *planner) judgeRestore(job *observe.Job, of *observe.InstanceState, claims []*corev1.PersistentVolumeClaim) result {
	r := p.judge(job)
	lacking := func(volume v1alpha1.Volume) bool {
		if own, handedOver := p.s.Claim(of.Name, volume.Name); handedOver {
			return own.Annotations[record.RestoredFrom] != job.Record.From
		}
		return !slices.ContainsFunc(claims, func(claim *corev1.PersistentVolumeClaim) bool {
			return claim.Name == render.ClaimName(volume.Name, of.Instance) && record.JobOf(claim) == job.UID && claim.DeletionTimestamp == nil
		})
	}
	switch {
	case r.phase == v1alpha1.JobFailed:
	case job.Record.From != p.s.Workload.Spec.RestoreFrom:
		return failed(job.Name, "is void, as restoreFrom has changed")
	case job.Record.Resumed && slices.ContainsFunc(of.Target.Volumes, lacking):
		return failed(job.Name, "is void, as a claim of %s was deleted, or a volume added", of.Name)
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
	for _, claim := range p.s.Backups.RestoreClaims {
		if job := keep[claim.Labels[v1alpha1.LabelInstance]]; job != nil && job.UID == record.JobOf(claim) {
			continue
		}
		if leftOver = claim.Name; claim.DeletionTimestamp == nil && !p.mayYetMount(claim) {
			p.add(v1alpha1.JobRestore, plan.Notef("DeletedClaim", "Deleted claim %s, which a restore did not finish", claim.Name), plan.Step{Verb: plan.Delete, Object: claim})
		}
	}
	return leftOver
}

// mayYetMount is true while the claim's Job could have a pod that is not scheduled. That would not keep the claim, and would take the next of its name.
func (p *planner) mayYetMount(claim *corev1.PersistentVolumeClaim) bool {
	uid := record.JobOf(claim)
	return slices.ContainsFunc(p.s.Backups.Jobs, func(job *observe.Job) bool { return job.UID == uid }) ||
		slices.ContainsFunc(p.s.JobPods, func(pod *corev1.Pod) bool {
			return pod.Labels[batchv1.ControllerUidLabel] == string(uid) && pod.Spec.NodeName == "" && pod.DeletionTimestamp == nil
		})
}

func (p *planner) reportRestore(leftOver string) {
	switch status := &p.Status.Restore; {
	case status.Phase == v1alpha1.JobFailed && status.ObservedGeneration != p.s.Workload.Generation && status.Blocked == "" && p.keptBy() == "":
		// Whoever has mended the spec is about to wait for it.
		p.Report(plan.Working, v1alpha1.ReasonRestoring, "the restore is about to start again, as the spec has changed")
	case status.Phase == v1alpha1.JobFailed:
		next := "It is tried again, on new claims"
		if exhausted(v1alpha1.JobRestore, status) {
			next = "It is tried again once you delete that Job, or change the spec or the source of a grant"
		}
		if status.Blocked != "" {
			next = "Also, " + status.Blocked
		} else if leftOver != "" {
			next = "The next attempt waits for the old claim " + leftOver + " to go" + p.keptBy()
		}
		p.Report(plan.Stalled, v1alpha1.ReasonRestoreFailed, "nothing starts, as %s. %s", status.Message, next)
	case status.Blocked != "":
		reason := v1alpha1.ReasonWaitingForGrant
		if status.Blocked == earlierPod {
			reason = v1alpha1.ReasonStarting
		}
		p.Report(plan.Waiting, reason, "%s", status.Blocked)
	case leftOver != "":
		p.awaitClaim(leftOver)
	default:
		doing := fmt.Sprintf("the claims are about to be restored from %q", p.s.Workload.Spec.RestoreFrom)
		if status.Job != "" {
			doing = fmt.Sprintf("Job %s is restoring %s from %q", status.Job, status.Instance, p.s.Workload.Spec.RestoreFrom)
		}
		p.Report(plan.Working, v1alpha1.ReasonRestoring, "%s", cmp.Or(status.Message, doing))
	}
}
