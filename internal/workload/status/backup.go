package status

import (
	"cmp"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/plan"
)

// findBackups comes last, since any other cause of Degraded is more pressing, and may be why a rollout has halted.
func (r *Report) findBackups() {
	backups := &r.status.Backup
	if restore := &backups.Restore; restore.Failures > 0 {
		r.note(plan.Degraded, v1alpha1.ReasonRestoreFailed, "%s", failure("restore", restore))
	}
	for _, each := range []struct {
		noun, failed, overdue string
		jobs                  *v1alpha1.JobStatus
	}{
		{"backup", v1alpha1.ReasonBackupFailed, v1alpha1.ReasonBackupOverdue, &backups.Backups},
		{"verification", v1alpha1.ReasonVerificationFailed, v1alpha1.ReasonVerificationOverdue, &backups.Verifications},
	} {
		switch jobs := each.jobs; {
		case jobs.Failures > 0:
			r.note(plan.Degraded, each.failed, "%s", failure(each.noun, jobs))
		case jobs.Overdue && jobs.Phase == v1alpha1.JobRunning:
			r.note(plan.Degraded, each.overdue, "%s", diagnose.Join("a "+each.noun+" is overdue",
				cmp.Or(jobs.Message, "Job "+jobs.Job+" has been running since "+jobs.StartTime.UTC().Format(time.RFC3339)+"; see its log")))
		case jobs.Overdue:
			r.note(plan.Degraded, each.overdue, "%s", diagnose.Join("a "+each.noun+" is overdue", jobs.Blocked))
		}
	}
}

func failure(noun string, jobs *v1alpha1.JobStatus) string {
	switch {
	case jobs.Phase == v1alpha1.JobRunning:
		return diagnose.Join("the last "+noun+" failed, and Job "+jobs.Job+" is trying again", jobs.Message)
	case jobs.Blocked != "":
		return jobs.Message + ". Also, " + jobs.Blocked
	}
	return jobs.Message
}

// waitsForJob stops the progress deadline, since a Job has limits of its own.
func (r *Report) waitsForJob() bool {
	cause := cmp.Or(r.outage, r.first[plan.Waiting], r.unfinished)
	return cause.Reason == v1alpha1.ReasonWaitingForBackup || cause.Reason == v1alpha1.ReasonRestoring
}

// blockJob reports a step of a backup or a verification that the cluster did not carry out.
func (r *Report) blockJob(failure plan.StepFailure) {
	r.status.Backup.Of(failure.ForJob).Blocked = cut(failure.Message)
	reason := v1alpha1.ReasonBackupFailed
	if failure.ForJob == v1alpha1.JobVerify {
		reason = v1alpha1.ReasonVerificationFailed
	}
	if degraded := r.first[plan.Degraded]; failure.Final && (degraded == nil || degraded.Reason == v1alpha1.ReasonBackupOverdue || degraded.Reason == v1alpha1.ReasonVerificationOverdue) {
		r.first[plan.Degraded] = &plan.Note{Reason: reason, Message: failure.Message}
	}
}
