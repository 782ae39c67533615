package main

const backup = workload + "backup/"

// ofBackups are tried on the seeds that have spec.backup.
var ofBackups = []mutant{
	{"claims-filled", "restored-data", rules, " admit.ClaimsFilled{},", ""},
	{"restored-leads-first", "restored-data", replication + "rebuild.go", "render.IsRestored(s.Workload) &&", "render.IsRestored(s.Workload) && false &&"},
	{"restore-from-changed", "restored-data", backup + "fill.go", "job.Record.From != p.s.Workload.Spec.RestoreFrom", "false"},
	{"restore-lacks-claim", "restored-data", backup + "fill.go", "&& slices.ContainsFunc(of.Target.Volumes, lacking)", "&& slices.ContainsFunc(of.Target.Volumes[:0], lacking)"},
	{"restore-resumed-twice", "restored-data", backup + "result.go", "job.Generation > job.Record.ResumedAs", "false"},
	{"leftover-claim", "restored-data", backup + "restore.go", `case restored && lacking == "":`, "case restored:"},
	{"restore-after-claims", "restore-once", backup + "start.go", "append(steps, plan.Step{Verb: plan.Patch, Base: job.Job, Object: resumed})", "slices.Insert(steps, 0, plan.Step{Verb: plan.Patch, Base: job.Job, Object: resumed})"},
	{"restore-finds-data", "restore-once", backup + "restore.go", "case len(s.ClaimsOf) > 0:", "case len(s.PodOf) > 0:"},
	{"hand-over-forgets-job", "convergence", backup + "restore.go", `record.SetJobOf(&filled.ObjectMeta, "")`, ""},

	{"backup-pod-stops", "one-backup", backup + "series.go", "if p.busy(kind) {", "if false {"},
	{"pod-undisturbed", "results", backup + "result.go", "pod != nil && disrupted(pod)", "false"},
	{"source-runs", "results", backup + "result.go", "!p.sourceRuns(job)", "false"},
	{"backup-holds", "hold", rules, " admit.BackupInProgress{},", ""},
	{"candidate-unread", "hold", replication + "switchover.go", "len(unread) > 0 &&", "false &&"},
	{"hold-ends", "hold", workload + "observe/backups.go", " && !s.Clock.Reached(job.Record.Began.Add(s.Backups.Hold()))", ""},
	{"expiry-before-backup", "hold", workload + "admit/backup.go", " || c.Urgent", ""},
	{"source-stays", "hold", backup + "source.go", " && !going.Has(each.Name)", ""},
	{"one-missed-run", "schedule", backup + "schedule.go", "render.NextRun(text, succeeded)", "render.NextRun(text, next)"},
	{"restored-suspended", "origin", backup + "series.go", "d.firstRequest.IsZero() && Suspended(p.s.Workload)", "false"},
	{"backup-after-restore", "origin", backup + "series.go", "case p.s.AwaitsRestoreJobs():", "case false:"},
	{"retry-waits", "retries", backup + "start.go", "p.s.Clock.Reached(status.EndTime.Add(wait))", "wait > 0"},

	{"kept-jobs", "convergence", backup + "cleanup.go", "i < len(jobs)-keptJobs", "false"},
	{"job-secrets", "convergence", backup + "cleanup.go", "!active.Has(record.JobOf(secret))", "false"},
	{"verify-claims", "convergence", backup + "cleanup.go", "slices.ContainsFunc(p.s.JobPods, hasEnded)", "slices.ContainsFunc(p.s.JobPods[:0], hasEnded)"},
}
