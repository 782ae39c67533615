package check

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/record"
)

const (
	backupPath      = "spec.backup"
	restoreFromPath = "spec.restoreFrom"
)

// checkBackup only notes what is missing, as the data may be backed up by other means, or not be worth it.
func (s *subject) checkBackup() {
	backup, volumes := s.workload.Spec.Backup, ""
	for _, name := range slices.Sorted(maps.Keys(s.workload.Templates)) {
		if volumes == "" && len(s.workload.Templates[name].Volumes) > 0 {
			volumes = templatePath(name) + ".volumes"
		}
	}
	if backup == nil {
		if volumes != "" {
			s.report(CodeNoBackup, volumes, "Podstead takes no backup of this data; add spec.backup, unless it is backed up by other means or can be lost")
		}
		return
	}
	if backup.Schedule == "" {
		s.report(CodeNoSchedule, backupPath, `backups are taken only on request; set backup.schedule, such as "0 3 * * *"`)
	}
	if len(backup.Restore) == 0 && volumes != "" {
		s.report(CodeNoRestore, backupPath, "Podstead can neither restore nor verify these backups; set backup.restore")
	}
}

// checkRestore says what the operator would make of restoreFrom and the claims that the Workload has already.
func (s *subject) checkRestore(live *v1alpha1.Workload, claims []*corev1.PersistentVolumeClaim) {
	from := s.workload.Spec.RestoreFrom
	// The CRD's rules cover a Workload that had no restoreFrom, or whose restore is done.
	if from == "" || live != nil && (live.Spec.RestoreFrom == "" || live.Status.Backup.Restore.Phase == v1alpha1.JobSucceeded) {
		return
	}
	var data string
	var restored, unfilled bool
	for _, claim := range claims {
		switch {
		case claim.DeletionTimestamp != nil || claim.Labels[v1alpha1.LabelInstance] == "":
		case record.JobOf(claim) != "":
			unfilled = true
		default:
			data, restored = min(cmp.Or(data, claim.Name), claim.Name), restored || claim.Annotations[record.RestoredFrom] == from
		}
	}
	switch {
	case data == "":
	case restored && !unfilled:
		s.workload.Status.Backup.Restore.Phase = v1alpha1.JobSucceeded
		s.report(CodeRestoredBefore, restoreFromPath,
			"the claims were restored from %q before, so the instances would start on them as they are; to restore again, delete them first", from)
	default:
		s.report(CodeRestoreOverData, restoreFromPath,
			"claim %s exists, and a restore never writes to one that it did not make; remove restoreFrom to start on its data, or delete the Workload's claims to restore", data)
	}
}
