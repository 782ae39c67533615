package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/podstead/podstead/api/v1alpha1"
)

var (
	lastBackup    = describe("podstead_backup_last_success_timestamp_seconds", "When a backup last succeeded.")
	lastVerified  = describe("podstead_backup_last_verified_timestamp_seconds", "When a verification last succeeded.")
	backupFailed  = describe("podstead_backup_failed", "1 from the failure of a Job until one of its kind succeeds.", "kind")
	backupOverdue = describe("podstead_backup_overdue", "1 while a backup or a verification has been due for too long.", "kind")
)

// backup adds series only for the kinds of Job that the spec asks for.
func (s series) backup(workload *v1alpha1.Workload) {
	spec, status := workload.Spec.Backup, &workload.Status.Backup
	if spec == nil {
		return
	}
	kinds := []v1alpha1.JobKind{v1alpha1.JobBackup}
	if status.LastSuccess != nil {
		s.add(lastBackup, prometheus.GaugeValue, status.LastSuccess.Unix())
	}
	if spec.Verify != nil {
		if kinds = append(kinds, v1alpha1.JobVerify); status.LastVerified != nil {
			s.add(lastVerified, prometheus.GaugeValue, status.LastVerified.Unix())
		}
	}
	for _, kind := range kinds {
		s.add(backupFailed, prometheus.GaugeValue, oneIf(status.Of(kind).Failures > 0), string(kind))
		s.add(backupOverdue, prometheus.GaugeValue, oneIf(status.Of(kind).Overdue), string(kind))
	}
	// A restore has no schedule, and so is never overdue.
	if workload.Spec.RestoreFrom != "" {
		s.add(backupFailed, prometheus.GaugeValue, oneIf(status.Restore.Failures > 0), string(v1alpha1.JobRestore))
	}
}
