package backup

import (
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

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
	default:
		var source *observe.Pod
		if source, status.Blocked = p.source(decisions, d.since()); source != nil {
			p.begin(render.JobFor{Kind: v1alpha1.JobBackup, Instance: source.Instance, Template: p.templateOf(source), Node: source.Spec.NodeName},
				record.Job{SourceContainer: source.Container(v1alpha1.MainContainer).ContainerID}, d, time.Time{})
		}
	}
	status.Overdue = p.overdue(status, d)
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
	d, backups := p.due(status, true), &p.Status.Backups
	switch {
	case d.since().IsZero() || !p.idle(v1alpha1.JobVerify):
	case len(p.s.Wanted) == 0 || p.s.Wanted[0].Target == nil:
		status.Blocked = "there is no instance whose volumes it could have the like of"
	case backups.Phase == v1alpha1.JobRunning && timeOf(backups.LastSuccessStartTime).Before(d.since()) && backups.Failures == 0:
		status.Blocked = "it waits for Job " + backups.Job
	default:
		first := p.s.Wanted[0]
		p.begin(render.JobFor{Kind: v1alpha1.JobVerify, Instance: first.Instance, Template: first.Target}, record.Job{}, d, timeOf(p.Status.LastSuccess))
	}
	status.Overdue = p.overdue(status, d)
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
		status.Blocked = "the pod of an earlier Job has yet to stop"
	}
	return status.Blocked == ""
}

// begin creates the Job that is due, unless it must wait after a failure. One that began before inputChanged need not.
func (p *planner) begin(job render.JobFor, held record.Job, d dues, inputChanged time.Time) {
	status := p.Status.Of(job.Kind)
	if status.Blocked = p.missingContent(job); status.Blocked != "" {
		p.Report(plan.Degraded, v1alpha1.ReasonGrantUnavailable, "%s", status.Blocked)
		return
	}
	if status.Phase != v1alpha1.JobFailed || inputChanged.After(status.StartTime.Time) || p.dueAnew(status, d) || p.mayRetry(job, status) {
		job.Number = status.Number + 1
		p.create(job, held)
	}
}
