package admit

import (
	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/replication"
)

// ClaimsFilled makes no pod until the restore that restoreFrom asks for has succeeded.
type ClaimsFilled struct{}

// Check implements Gate.
func (ClaimsFilled) Check(s *observe.State, c diff.Change) Verdict {
	return allowIf(c.Kind != diff.Create && c.Kind != diff.Replace || !s.AwaitsRestoreJobs())
}

// BackupInProgress begins no planned disruption that would interrupt a backup, for up to backup.holdSeconds.
type BackupInProgress struct{}

// Check implements Gate.
func (BackupInProgress) Check(s *observe.State, c diff.Change) Verdict {
	pod := c.Instance.Pod
	if len(s.Backups.Jobs) == 0 || !c.NeedsDrain() || c.Urgent || c.Instance.Rebuild || pod.Draining() || pod.Lagging() {
		return allow()
	}
	job := s.ReadBy(pod.Name)
	if s.Leads(pod) && len(s.Replication.Switchover) > 0 {
		if s.Replication.Candidate() != "" {
			return allow()
		}
		job = replication.BackupInTheWay(s, "")
	} else if len(s.Workload.Status.Members) > 0 && !s.IsFullMember(pod.Name) {
		return allow()
	}
	if job == nil {
		return allow()
	}
	return wait(v1alpha1.ReasonWaitingForBackup, "%s", diagnose.AwaitsBackup(s, pod.Name, job, c.Why()))
}
