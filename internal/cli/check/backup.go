package check

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/rollout"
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

// checkRestore asks the operator's own code what it would make of restoreFrom and the claims that the Workload has already.
func (s *subject) checkRestore(live *v1alpha1.Workload, claims []*corev1.PersistentVolumeClaim, pods []corev1.Pod) {
	// The CRD's rules cover adding it.
	if s.workload.Spec.RestoreFrom == "" || len(claims) == 0 || live != nil && live.Spec.RestoreFrom == "" {
		return
	}
	snapshot := &observe.Snapshot{Now: time.Now(), Workload: s.workload.DeepCopy(), Claims: claims}
	if live != nil {
		snapshot.Workload.UID, snapshot.Workload.Status = live.UID, live.Status
	}
	for i := range pods {
		if pod := &pods[i]; pod.Namespace == s.workload.Namespace && pod.Labels[v1alpha1.LabelWorkload] == s.workload.Name {
			snapshot.Pods = append(snapshot.Pods, pod)
		}
	}
	snapshot.Catalog = observe.NewCatalog(snapshot)
	switch forecast := rollout.PreviewRestore(observe.Observe(snapshot)); {
	case forecast.Obstacle != "":
		s.report(CodeRestoreOverData, restoreFromPath, "%s", forecast.Obstacle)
	case forecast.Note != "":
		s.workload.Status.Backup.Restore.Phase = v1alpha1.JobSucceeded
		s.report(CodeRestoredBefore, restoreFromPath, "%s; to restore again, delete them first", forecast.Note)
	}
}
