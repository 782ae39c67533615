// Package backup plans the Jobs of spec.backup. The user's tool moves the data: this decides when, from where and into what.
//
// A Job is created suspended, gets its Secrets and claims, and is then resumed. Its result goes into the status before
// anything is done about it. So any operator can go on from where another stopped.
package backup

import (
	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Outcome is what backups add to a plan.
type Outcome struct {
	plan.Output
	Status v1alpha1.BackupStatus
	// AwaitsAnswers is set while a backup waits for the probes to confirm its source.
	AwaitsAnswers bool
}

type planner struct {
	Outcome
	s *observe.State
	// steps are what this pass does to the instances.
	steps []plan.Task
}

// Plan is given the decisions on the instances and their steps, so that no backup begins on one that is about to be disturbed.
func Plan(s *observe.State, decisions admit.Decisions, steps []plan.Task) Outcome {
	p := &planner{s: s, steps: steps, Outcome: Outcome{Status: s.Workload.Status.Backup}}
	switch {
	case s.Workload.Spec.Backup == nil:
		p.Status = v1alpha1.BackupStatus{Restore: p.Status.Restore}
		p.restore()
	case s.SpecInvalid() && len(render.ValidateBackup(s.Workload, s.Catalog.Current)) > 0:
		// What runs goes on, and is judged once the spec is mended.
		p.Status.Backups.Blocked = "spec.backup is invalid"
		p.Status.Backups.Overdue = p.overdue(&p.Status.Backups, p.due(&p.Status.Backups, false))
	default:
		p.restore()
		p.backUp(decisions)
		p.verify()
	}
	if workload := s.Workload; workload.Spec.Backup != nil && (p.Status.SpecHash == "" || workload.Status.ObservedGeneration != workload.Generation) {
		p.Status.SpecHash = render.HashWithoutBackups(workload)
	}
	p.cleanUp()
	return p.Outcome
}

// Suspended is true while the schedules start nothing. A restored copy has its origin's repository, and would overwrite the backups there.
func Suspended(workload *v1alpha1.Workload) bool {
	if chosen := render.BackupOf(workload).Suspend; chosen != nil {
		return *chosen
	}
	return render.IsRestored(workload) && workload.Status.Backup.LastSuccess == nil
}

// HowToResume is for a Workload that is Suspended only because it was restored.
func HowToResume(name string) string {
	return "a restored Workload takes no scheduled backup, which could overwrite its origin's, until you run `podstead backup " + name + "`; to have it take none, set backup.suspend: true"
}
