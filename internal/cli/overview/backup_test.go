package overview

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/rollout"
	f "github.com/podstead/podstead/test/framework/fixture"
)

const (
	backedUp = `backup: {image: "tool:1", memory: 1Mi, cpu: 1m, schedule: "@daily", restore: [fill], verify: {command: [count]},
		grants: [{name: repo, secret: repo, mountPath: /repo, keys: [password]}]},`
	restored = backedUp + `restoreFrom: latest,`

	hourAgo, minutesAgo, inAnHour = `"2029-12-31T23:00:00Z"`, `"2029-12-31T23:55:00Z"`, `"2030-01-01T01:00:00Z"`
	reading                       = `backups: {phase: Running, job: w-backup-2, instance: w-1, startTime: ` + minutesAgo + `}`
)

func TestBackupsAreShown(t *testing.T) {
	for status, want := range map[string]string{
		``: "├─ backup None └─ verify None",
		`lastSuccess: ` + minutesAgo + `, lastFailure: ` + hourAgo + `, backups: {phase: Succeeded, nextTime: ` + inAnHour + `}`: "backup Succeeded last success 5m ago, last failure 60m ago, next in 60m",
		reading: "backup Running Job w-backup-2 for w-1, began 5m ago",
		`backups: {phase: Succeeded, blocked: no instance leads, nextTime: ` + minutesAgo + `}`: "backup Waiting due 5m ago │ no instance leads",
		`backups: {overdue: true}`: "backup Overdue",
		`lastVerified: ` + hourAgo + `, lastFailure: ` + minutesAgo + `, verifications: {phase: Failed, failures: 2, message: it exited, endTime: ` + minutesAgo + `}`: "backup None └─ verify Failed 2 failures in a row, last success 60m ago, last failure 5m ago it exited",
	} {
		wantAll(t, described(t, backedUp, f.Status(`backup: {`+status+`}`)).Tree(f.Start, Style{}), want)
	}
	wantAll(t, asJSON(t, described(t, backedUp, f.Status(`backup: {lastSuccess: `+hourAgo+`, `+reading+`}`))),
		`"backup":{"lastSuccess":`+hourAgo+`,"backups":{"state":"Running","job":"w-backup-2","instance":"w-1","startedAt":`+minutesAgo+`},"verifications":{"state":"None"}}`)
	if text := asJSON(t, described(t, "")); strings.Contains(text, "backup") {
		t.Errorf("it has no backup: %s", text)
	}
}

func TestASuspensionSaysHowToResume(t *testing.T) {
	wantAll(t, described(t, backedUp, f.Edit(`backup: {suspend: true}`)).Tree(f.Start, Style{}), "backup None suspended │ backup.suspend is true")
	copied := described(t, backedUp, f.Edit(restored), f.Status(`backup: {restore: {phase: Succeeded, endTime: `+hourAgo+`}, backups: {nextTime: `+inAnHour+`}}`))
	wantAll(t, copied.Tree(f.Start, Style{}), `restore Succeeded from "latest", ended 60m ago ├─ backup None suspended │`, "`podstead backup w`")
}

// restoring has no pods, and has claims if they are a Job's or, with an annotation, an earlier Workload's.
func restoring(t *testing.T, spec, status string, claims func(*metav1.ObjectMeta)) *observe.Snapshot {
	s := f.Snapshot(t, spec, f.Given{f.Edit(restored), f.Status(status)})
	fresh := &observe.Snapshot{Now: s.Now, Workload: s.Workload.DeepCopy(), Catalog: s.Catalog}
	fresh.Workload.Status = v1alpha1.WorkloadStatus{ObservedGeneration: s.Workload.Generation, Backup: s.Workload.Status.Backup}
	if claims != nil {
		fresh.Claims = []*corev1.PersistentVolumeClaim{s.Claims[0].DeepCopy()}
		claims(&fresh.Claims[0].ObjectMeta)
	}
	return fresh
}

func TestARestoreIsShownWithNoAlarm(t *testing.T) {
	s := restoring(t, f.Replicated, `backup: {restore: {phase: Running, number: 1, job: w-0-restore-1, instance: w-0, startTime: `+minutesAgo+`}}`,
		func(claim *metav1.ObjectMeta) { record.SetJobOf(claim, "job") })
	report := Report{Workloads: []Workload{Describe(s)}}
	wantAll(t, report.Tree(f.Start, Style{}), "w-2 Pending │ has no pod until the restore has succeeded", `restore Running from "latest", Job w-0-restore-1 for w-0, began 5m ago`)
	if warnings := report.Workloads[0].Warnings; len(warnings) > 0 {
		t.Error(warnings)
	}
}

func diffOf(s *observe.Snapshot, live *v1alpha1.Workload, edits rollout.SourceEdits) Diff {
	change := WorkloadChange{Name: "w", InFile: true}
	change.Forecast, change.Contents = rollout.PreviewEdits(s, live, edits)
	return Diff{Workloads: []WorkloadDiff{change.Describe()}}
}

func TestADiffShowsARestoreOrWhyThereIsNone(t *testing.T) {
	tree := func(spec string, claims func(*metav1.ObjectMeta)) string {
		return diffOf(restoring(t, spec, "", claims), nil, rollout.SourceEdits{}).Tree("", Style{})
	}
	wantAll(t, tree("", nil), `3. restore the claims of w-2 from "latest" ├─ w-0 create after the restore`)
	wantAll(t, tree(`replication: {leader: {exec: {command: [leads]}}, join: [add], leave: [remove]},`, nil),
		`1. restore the claims of w-0 from "latest" │ 2. create w-0 │ 3. run replication.join for w-1 │ 4. create w-1`)
	wantAll(t, tree("", func(*metav1.ObjectMeta) {}), "Warning: claim data-w-0 exists", "w-0 nothing │ held by the Workload's claims: create")
	wantAll(t, tree(f.Replicated, func(claim *metav1.ObjectMeta) { metav1.SetMetaDataAnnotation(claim, record.RestoredFrom, "latest") }),
		"nothing is restored again", "├─ w-0 create ├─")
	wantAll(t, tree("", func(claim *metav1.ObjectMeta) { claim.DeletionTimestamp = new(metav1.NewTime(f.Start)) }), "1. restore the claims of w-0")
}

func TestADiffOfBackupsRestartsNothing(t *testing.T) {
	const done = `backup: {restore: {phase: Succeeded}}`
	for _, c := range []struct {
		before f.Given
		edit   string
		want   string
	}{
		{nil, `backup: {image: "tool:2"}`, "applies from the next Job, and restarts nothing ├─ w-0 nothing ├─ w-1 nothing"},
		{nil, `backup: null`, "no more backups are taken; that restarts nothing ├─ w-0 nothing"},
		{nil, `backups: [{at: ` + inAnHour + `}]`, "asks for a backup, which restarts nothing ├─ w-0 nothing"},
		{f.Given{f.Edit(restored), f.Status(done)}, `restoreFrom: ""`, "leaves the data as it is ├─ w-0 nothing"},
		{f.Given{f.Status(`backup: {` + reading + `}`)}, f.NewImage, "w-1 may first wait for Job w-backup-2"},
	} {
		live := f.Snapshot(t, backedUp, c.before).Workload
		wantAll(t, diffOf(f.Snapshot(t, backedUp, append(c.before, f.Edit(c.edit))), live, rollout.SourceEdits{}).Tree("", Style{}), c.want)
	}
}

func TestASecretThatOnlyTheBackupUsesIsNoRotation(t *testing.T) {
	holding := func(key, value string) grant.Contents {
		return grant.Contents{Sources: map[grant.SourceRef]grant.Source{{Kind: grant.SourceSecret, Name: "repo"}: {Data: map[string][]byte{key: []byte(value)}}}}
	}
	s := f.Snapshot(t, backedUp, nil)
	for want, after := range map[string]grant.Contents{
		"grant repo of backup gives the next Job the change to password in Secret repo": holding("password", "2"),
		"no backup, verification or restore can begin without it":                       holding("other", "1"),
		"pw/w unchanged ├─ w-0 nothing":                                                 holding("password", "1"),
	} {
		diff := diffOf(s, s.Workload, rollout.SourceEdits{Before: holding("password", "1"), After: after})
		if wantAll(t, diff.Tree("", Style{}), want); diff.Workloads[0].Rotates() {
			t.Errorf("it rotates: %+v", diff)
		}
	}
}
