package rollout

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/backup"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// RestoreForecast is what comes before the first pod. It is zero for a Workload that awaits no restore.
type RestoreForecast struct {
	// Filled are the instances whose claims a Job fills.
	Filled []string
	// Obstacle is why nothing would start, and Note why nothing would be restored.
	Obstacle, Note string
}

// PreviewRestore needs only the pods and claims.
func PreviewRestore(s *observe.State) (r RestoreForecast) {
	from := s.Workload.Spec.RestoreFrom
	if !s.AwaitsRestoreJobs() || s.Workload.Status.Backup.Restore.Phase == v1alpha1.JobSucceeded {
		return r
	}
	// A restore waits for claims that are being deleted, and then begins.
	staying := func(claim observe.Claim) bool { return claim.DeletionTimestamp == nil }
	if from != "" && len(s.PodOf) == 0 && !slices.ContainsFunc(slices.Concat(slices.Collect(maps.Values(s.ClaimsOf))...), staying) {
		var wanted []instance.Instance
		for _, each := range s.Wanted {
			wanted = append(wanted, each.Instance)
		}
		for _, of := range render.RestoreTargets(s.Workload, s.Catalog.Current, wanted) {
			r.Filled = append(r.Filled, of.Name)
		}
		return r
	}
	// What the operator makes of claims and pods that exist does not depend on the Jobs, which the snapshot lacks.
	outcome := backup.Plan(s, nil, nil)
	if i := slices.IndexFunc(outcome.Findings, func(f plan.Finding) bool { return f.Severity == plan.Stalled }); i >= 0 {
		r.Obstacle = outcome.Findings[i].Message
	} else if outcome.Status.Restore.Phase == v1alpha1.JobSucceeded {
		r.Note = fmt.Sprintf("the claims were restored from %q before, so nothing is restored again, and the instances start on them as they are", from)
	}
	return r
}

func (r RestoreForecast) steps(from string) (all []Step) {
	for _, name := range r.Filled {
		all = append(all, Step{Action: ActionRestore, Instance: name, From: from})
	}
	return all
}

// backupNotes explain the changed fields that no instance's forecast would mention, and a wait for a backup.
func (v *previewer) backupNotes() (notes []string) {
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	before, after := &v.live.Spec, &v.s.Workload.Spec
	if !equality.Semantic.DeepEqual(before.Backup, after.Backup) {
		note(after.Backup == nil, "without backup, no more backups are taken; that restarts nothing")
		note(after.Backup != nil, "the change to backup applies from the next Job, and restarts nothing")
	}
	note(after.Backup != nil && slices.ContainsFunc(after.Backups, func(request v1alpha1.BackupRequest) bool {
		met := v.live.Status.Backup.Backups.LastSuccessStartTime
		return !request.At.Before(&v.live.CreationTimestamp) && (met == nil || met.Before(&request.At)) &&
			!slices.ContainsFunc(before.Backups, func(old v1alpha1.BackupRequest) bool { return old.At.Equal(&request.At) })
	}), "backups asks for a backup, which restarts nothing")
	note(before.RestoreFrom != "" && after.RestoreFrom == "", "removing restoreFrom restarts nothing, and leaves the data as it is")
	note(v.restore.Note != "", v.restore.Note)

	running := &v.s.Workload.Status.Backup.Backups
	holds := running.Phase == v1alpha1.JobRunning && running.StartTime != nil && v.s.Now.Before(running.StartTime.Add(v.s.Backups.Hold()))
	note(holds && slices.ContainsFunc(v.changes, func(c diff.Change) bool {
		return c.Instance.Name == running.Instance && c.NeedsDrain() && !c.Urgent && !c.Instance.Rebuild
	}), fmt.Sprintf("%s may first wait for Job %s, which is backing it up, for up to backup.holdSeconds", running.Instance, running.Job))
	return notes
}

// jobContents are the grants of spec.backup whose source is edited. Each Job gets a copy of its own, so none is a rotation.
func (e editor) jobContents(edits SourceEdits) (changes []JobContent) {
	if len(e.will.Wanted) == 0 {
		return nil
	}
	of := e.will.Wanted[0]
	before := e.was.GrantsOfJob(of.Target, of.Instance, nil)
	for i, g := range e.will.GrantsOfJob(of.Target, of.Instance, nil) {
		was, change := before[i].Desired, JobContent{Grant: g.Name, Source: grant.SourceOf(g.Granted)}
		switch {
		case edits.Unknown.Has(change.Source):
			change.Uncertain = true
		case was.Exists() && !g.Desired.Exists():
			change.Missing = g.Desired.Missing
		default:
			if change.Keys = grant.ChangedKeys(was.Data, g.Desired.Data); len(change.Keys) == 0 {
				continue
			}
		}
		changes = append(changes, change)
	}
	return changes
}
