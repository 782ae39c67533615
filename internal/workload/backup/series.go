package backup

import (
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// reverifyAfter paces the verifications that keep failing, each of which makes new volumes.
const reverifyAfter = 12 * time.Hour

func (p *planner) backUp(decisions admit.Decisions) {
	status := &p.Status.Backups
	if p.follow(v1alpha1.JobBackup) == v1alpha1.JobSucceeded {
		p.Status.LastSuccess = status.EndTime
	}
	p.followSchedule(status, p.s.Backups.Schedule)
	d := p.due(status, false)
	switch {
	case d.since().IsZero() || !p.idle(v1alpha1.JobBackup):
	case p.s.AwaitsRestoreJobs():
		status.Blocked = "the restore has yet to succeed"
	case d.firstRequest.IsZero() && Suspended(p.s.Workload):
		status.Blocked = HowToResume(p.s.Workload.Name)
	case status.Phase != v1alpha1.JobFailed || p.dueAnew(status, d) || p.mayRetry(v1alpha1.JobBackup):
		p.beginBackup(decisions, d)
	}
	status.Overdue = p.overdue(status, d)
}

func (p *planner) beginBackup(decisions admit.Decisions, d dues) {
	source, blocked := p.source(decisions)
	if source != nil {
		if blocked = p.mayBeEmpty(source, d.lastRequest); blocked != "" {
			p.Report(plan.Degraded, v1alpha1.ReasonBackupOverdue, "%s", blocked)
		}
	}
	if p.Status.Backups.Blocked = blocked; blocked == "" {
		p.begin(render.JobFor{Kind: v1alpha1.JobBackup, Instance: source.Instance, Template: p.templateOf(source), Node: source.Spec.NodeName},
			record.Job{SourceContainer: source.Container(v1alpha1.MainContainer).ContainerID})
	}
}

func (p *planner) verify() {
	status, verify := &p.Status.Verifications, p.s.Backups.Verify
	if verify == nil {
		*status = v1alpha1.JobStatus{}
		return
	}
	if p.follow(v1alpha1.JobVerify) == v1alpha1.JobSucceeded {
		p.Status.LastVerified = status.EndTime
	}
	// Until there is a backup, there is nothing to verify.
	if p.Status.LastSuccess == nil {
		return
	}
	p.followSchedule(status, verify.Schedule)
	d := p.due(status, true)
	switch {
	case d.since().IsZero() || !p.idle(v1alpha1.JobVerify):
	case status.Phase == v1alpha1.JobFailed && !p.dueAnew(status, d) && !p.mayRetry(v1alpha1.JobVerify) && !p.hasNewerBackup(status):
	case len(p.targets()) == 0:
		status.Blocked = "no instance with volumes is wanted"
	case p.backupGoesFirst(d):
		status.Blocked = "a backup goes first"
	default:
		first := p.targets()[0]
		p.begin(render.JobFor{Kind: v1alpha1.JobVerify, Instance: first.Instance, Template: first.Target}, record.Job{})
	}
	status.Overdue = p.overdue(status, d)
}

// hasNewerBackup is true if there is one that a failed verification has not tried.
func (p *planner) hasNewerBackup(status *v1alpha1.JobStatus) bool {
	return p.Status.LastSuccess.After(status.StartTime.Time) && (!exhausted(v1alpha1.JobVerify, status) || p.s.Clock.Reached(status.EndTime.Add(reverifyAfter)))
}

// backupGoesFirst has a verification wait for one backup that is due. It must for one that is to be verified, or it would meet that request.
func (p *planner) backupGoesFirst(verification dues) bool {
	backups := &p.Status.Backups
	d := p.due(backups, false)
	return slices.ContainsFunc(p.s.Workload.Spec.Backups, func(request v1alpha1.BackupRequest) bool {
		return request.Verify && !request.At.Time.Before(d.firstRequest) && !request.At.After(d.lastRequest)
	}) || !d.since().IsZero() && backups.Failures == 0 && !backups.Overdue && timeOf(backups.LastSuccessStartTime).Before(verification.since())
}

// follow brings the status up to date with the latest Job of a kind. It returns the phase that this has just ended in, if it has.
func (p *planner) follow(kind v1alpha1.JobKind) v1alpha1.JobPhase {
	status, jobs := p.Status.Of(kind), p.s.Backups.Of(kind)
	status.Blocked = ""
	switch last := len(jobs) - 1; {
	case last >= 0 && !p.s.HasResult(jobs[last]):
		if p.note(status, jobs[last], p.judge(jobs[last])); status.Phase == v1alpha1.JobRunning {
			status.Blocked = p.resume(jobs[last])
		}
	case status.Phase == v1alpha1.JobRunning:
		p.end(status, failed(status.Job, "was deleted"))
	default:
		return ""
	}
	if status.Phase == v1alpha1.JobFailed {
		p.Status.LastFailure = status.EndTime
	}
	return status.Phase
}

// idle waits until the last result is stored, as a later Job would hide it.
func (p *planner) idle(kind v1alpha1.JobKind) bool {
	stored, status := p.s.Workload.Status.Backup.Of(kind), p.Status.Of(kind)
	if status.Phase == v1alpha1.JobRunning || stored.Number != status.Number || stored.Phase != status.Phase {
		return false
	}
	if p.busy(kind) {
		status.Blocked = earlierPod
	}
	return status.Blocked == ""
}

func (p *planner) begin(job render.JobFor, held record.Job) {
	status := p.Status.Of(job.Kind)
	if status.Blocked = p.missingContent(job); status.Blocked != "" {
		p.Report(plan.Degraded, v1alpha1.ReasonGrantUnavailable, "%s", status.Blocked)
		return
	}
	job.Number = status.Number + 1
	p.create(job, held)
}
