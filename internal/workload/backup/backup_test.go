package backup_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/rollout"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// Times are given as the clock shows them on the day of f.Start, which is at midnight.
const (
	hourly    = f.Backup + `backup: {schedule: "0 * * * *"},` + f.Then
	requested = f.Backup + `backups: [{at: "2030-01-01T00:00:00Z"}],`
)

func backups(fields string) f.Step {
	return f.Status(`backup: {backups: {` + strings.NewReplacer("<", `"2030-01-01T`, ">", `:00Z"`).Replace(fields) + `}}`)
}

func nextAt(clock string) f.Step {
	return backups(`schedule: "CRON_TZ=UTC 0 * * * *", nextTime: <` + clock + `>`)
}

type row struct {
	name, spec string
	given      f.Given
	want       string
}

// describe gives what the plan does about Jobs, and what the status then says of backups.
func describe(p *rollout.Plan) string {
	var words []string
	for _, task := range p.Tasks {
		last := task.Steps[len(task.Steps)-1]
		if job, isJob := last.Object.(*batchv1.Job); isJob && last.Verb == plan.Create {
			words = append(words, job.Name+" reads "+record.OfJob(job).Instance)
		} else if isJob {
			words = append(words, string(last.Verb)+" "+job.Name)
		}
	}
	status := p.Status(nil)
	jobs := status.Backup.Backups
	if jobs.NextTime != nil {
		words = append(words, "next "+jobs.NextTime.UTC().Format("15:04"))
	}
	if degraded := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionDegraded); degraded.Reason != v1alpha1.ReasonAsExpected {
		words = append(words, degraded.Reason)
	}
	for _, text := range []string{string(jobs.Phase), jobs.Message, jobs.Blocked} {
		if text != "" {
			words = append(words, text)
		}
	}
	return strings.Join(words, "; ")
}

// check takes a want that ends in "..." for the start of the description.
func check(t *testing.T, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			got := describe(rollout.Decide(f.Snapshot(t, r.spec, r.given)))
			if start, cut := strings.CutSuffix(r.want, "..."); got != r.want && (!cut || !strings.HasPrefix(got, start)) {
				t.Errorf("\n got %s\nwant %s", got, r.want)
			}
		})
	}
}

func TestSchedule(t *testing.T) {
	const restored = hourly + `restoreFrom: latest,`
	wasRestored := f.Status(`backup: {restore: {phase: Succeeded}}`)
	failedAt := func(failures string) f.Step {
		return backups(`number: 1, phase: Failed, startTime: <00:00>, endTime: <00:00>, observedGeneration: 1, failures: ` + failures)
	}
	check(t, []row{
		{"the first waits for its time", hourly, nil, "next 01:00"},
		{"in its zone", hourly + `backup: {schedule: "0 9 * * *", timeZone: Asia/Kolkata},`, nil, "next 03:30"},
		{"when that comes", hourly, f.Given{nextAt("01:00"), f.After(time.Hour)}, "w-backup-1 reads w-0; next 01:00"},
		{"after many were missed", hourly, f.Given{nextAt("01:00"), f.After(9 * time.Hour)}, "w-backup-1 reads w-0; next 01:00; BackupOverdue"},
		{"one makes up for them", hourly, f.Given{nextAt("01:00"), f.After(9 * time.Hour), backups(`lastSuccessStartTime: <08:30>`)}, "w-backup-1 reads w-0; next 09:00"},
		{"and no more follow", hourly, f.Given{nextAt("01:00"), f.After(9 * time.Hour), backups(`lastSuccessStartTime: <09:00>`)}, "next 10:00"},
		{"a new schedule", hourly + `backup: {schedule: "30 0 * * *"},`, f.Given{nextAt("01:00")}, "next 00:30"},
		{"does not cancel what is due", hourly + `backup: {schedule: "@yearly"},`, f.Given{nextAt("00:00")}, "w-backup-1 reads w-0; next 00:00"},
		{"suspended", hourly + `backup: {suspend: true},`, f.Given{nextAt("00:00"), f.After(time.Hour)}, ""},
		{"but asked", hourly + requested + `backup: {suspend: true},`, nil, "w-backup-1 reads w-0"},
		{"a request that is met", requested, f.Given{backups(`lastSuccessStartTime: <00:00>`)}, ""},
		{"one for later", requested, f.Given{f.After(-time.Second)}, ""},
		{"with no replicas", hourly, f.Given{nextAt("00:00"), f.Edit(`replicas: 0`), f.After(time.Hour)}, "next 00:00; no instance serves, or will go on serving"},
		{"while the rest of the spec is invalid", hourly, f.Given{nextAt("00:00"), f.Edit(`provides: {other: 5432}`)}, "w-backup-1 reads w-0; next 00:00"},
		{"while its own part is", hourly, f.Given{nextAt("00:00"), f.Edit(`backup: {timeZone: Nowhere}`), f.After(time.Hour)}, "next 00:00; BackupOverdue; spec.backup is invalid"},

		{"a restored copy", restored, f.Given{wasRestored, nextAt("00:00"), f.After(time.Hour)}, "next 00:00; BackupOverdue; a restored Workload takes no scheduled backup..."},
		{"that has lost restoreFrom", hourly, f.Given{wasRestored, nextAt("00:00")}, "next 00:00; a restored Workload takes no scheduled backup..."},
		{"once it is asked", restored + requested, f.Given{wasRestored, nextAt("01:00")}, "w-backup-1 reads w-0; next 01:00"},
		{"and after that", restored, f.Given{wasRestored, nextAt("00:00"), f.Status(`backup: {lastSuccess: "2029-01-01T00:00:00Z"}`)}, "w-backup-1 reads w-0; next 00:00"},
		{"or is told to", restored + `backup: {suspend: false},`, f.Given{wasRestored, nextAt("00:00")}, "w-backup-1 reads w-0; next 00:00"},

		{"a failure waits", requested, f.Given{failedAt("3"), f.After(39 * time.Second)}, "BackupFailed; Failed"},
		{"and is repeated", requested, f.Given{failedAt("3"), f.After(40 * time.Second)}, "w-backup-2 reads w-0; BackupFailed; Failed"},
		{"however often it has failed", requested, f.Given{failedAt("500"), f.After(time.Hour)}, "w-backup-2 reads w-0; BackupFailed; Failed"},
		{"at once after an edit", requested, f.Given{failedAt("9"), f.Edit(`backup: {image: "tool:2"}`)}, "w-backup-2 reads w-0; BackupFailed; Failed"},
		{"or a new password", requested + `backup: {grants: [{name: g, secret: s, mountPath: /g}]},`, f.Given{failedAt("9"), f.After(time.Second), f.ChangeSecret}, "w-backup-2 reads w-0; BackupFailed; Failed"},
		{"a Secret that is missing", requested + `backup: {grants: [{name: g, secret: none, mountPath: /g}]},`, nil, "GrantUnavailable; grant g of container backup needs Secret none; create it"},
		{"one at a time", hourly, f.Given{nextAt("00:00"), f.BacksUp("w-0", "", ""), f.After(59 * time.Minute)}, "next 00:00; Running"},
		{"until it is overdue", hourly, f.Given{nextAt("00:00"), f.BacksUp("w-0", "", ""), f.After(time.Hour)}, "next 00:00; BackupOverdue; Running"},
	})
}

func TestSource(t *testing.T) {
	const replicated = requested + f.Replicated
	lags := func(pod string) f.Step { return f.Says(pod, plan.AskCaughtUp, plan.No, time.Minute) }
	failedOn := func(failures string) f.Step {
		return backups(`number: 1, instance: w-1, phase: Failed, startTime: <00:00>, endTime: <00:00>, failures: ` + failures)
	}
	backedUp := backups(`lastSuccessStartTime: <00:00>, schedule: "CRON_TZ=UTC 0 * * * *", nextTime: <00:01>`)
	newClaim := func(name string) f.Step {
		return f.All(f.Patch(f.Claim, "data-"+name, `metadata: {creationTimestamp: "2030-01-01T00:00:30Z"}`), f.After(time.Minute))
	}
	noLeader := f.Given{f.Leads("w-1"), f.Says("w-1", plan.AskLeader, plan.No, time.Second)}
	check(t, []row{
		{"the first that serves", requested, f.Given{f.Unready("w-0")}, "w-backup-1 reads w-1"},
		{"none does", requested + `replicas: 1,`, f.Given{f.Unready("w-0")}, "no instance can be read: w-0 is not serving..."},
		{"not one that is about to restart", requested + `replicas: 1,`, f.Given{f.Edit(f.NewImage)}, "no instance serves, or will go on serving"},
		{"but one that waits for a window", requested + `replicas: 1, rollout: {windows: [{from: "02:00", to: "03:00"}]},`, f.Given{f.Edit(f.NewImage)}, "w-backup-1 reads w-0"},
		{"not one that has lost its claims", requested, f.Given{newClaim("w-0")}, "w-backup-1 reads w-1"},
		{"or only if asked", hourly + `replicas: 1,`, f.Given{backedUp, newClaim("w-0")}, "next 00:01; BackupOverdue; claim data-w-0 is newer than the last backup..."},
		{"after it has", hourly + `replicas: 1, backups: [{at: "2030-01-01T00:01:00Z"}],`, f.Given{backedUp, newClaim("w-0")}, "w-backup-1 reads w-0..."},
		{"or has copied the data", hourly + f.Replicated, f.Given{backedUp, newClaim("w-1"), f.Leads("w-0")}, "w-backup-1 reads w-1..."},
		{"a follower", replicated, f.Given{f.Leads("w-0")}, "w-backup-1 reads w-1"},
		{"that is caught up", replicated, f.Given{f.Leads("w-0"), lags("w-1")}, "w-backup-1 reads w-2"},
		{"and whose node stays", replicated, f.Given{f.Leads("w-0"), f.OnNode("w-1", `spec: {unschedulable: true}`)}, "w-backup-1 reads w-2"},
		{"else the leader", replicated, f.Given{f.Leads("w-1"), lags("w-0"), lags("w-2")}, "w-backup-1 reads w-1"},
		{"on answers that are fresh", replicated, f.Given{f.Leads("w-0"), f.After(9 * time.Second)}, "it waits for the probes of w-1"},
		{"however long it has been due", replicated, f.Given{f.Leads("w-0"), f.After(5 * time.Minute)}, "it waits for the probes of w-1"},
		{"unless none can be had", replicated, f.Given{f.Leads("w-0"), f.After(time.Minute), f.Says("w-0", plan.AskLeader, plan.Unknown, 0)}, "w-backup-1 reads w-1"},
		{"another follower after a failure", replicated, f.Given{failedOn("1"), f.Leads("w-0")}, "w-backup-2 reads w-2..."},
		{"the only one again", replicated, f.Given{failedOn("2"), f.Leads("w-0"), lags("w-2")}, "w-backup-2 reads w-1..."},
		{"and in the end the leader", replicated, f.Given{failedOn("3"), f.Leads("w-0"), lags("w-2")}, "w-backup-2 reads w-0..."},
		{"in spite of a step that has stalled", requested + `replicas: 1,`, f.Given{f.Edit(f.NewImage), f.Status(`conditions: [{type: Stalled, status: "True", reason: Refused, observedGeneration: 2}]`)}, "w-backup-1 reads w-0"},
		{"none that lags behind a leader that is lost", replicated, f.Given{f.Leads("w-1"), lags("w-0"), lags("w-2"), f.Remove(f.Pod, "w-1"), f.After(time.Minute)}, "NoLeader; no instance can be read..."},
		{"not in a switchover", replicated, f.Given{f.Leads("w-0"), f.HandsOver("w-0", "w-1")}, "the leader is about to change"},
		{"or an election", replicated, noLeader, "no instance leads"},
		{"unless that lasts", replicated, append(noLeader[:2:2], f.After(time.Minute)), "w-backup-1 reads w-1; NoLeader"},
		{"never one of two leaders", replicated, f.Given{f.Leads("w-0"), f.Says("w-1", plan.AskLeader, plan.Yes, time.Minute), f.After(time.Hour)}, "MultipleLeaders; several instances say that they lead"},
	})
}

func TestResult(t *testing.T) {
	const (
		complete  = `status: {conditions: [{type: Complete, status: "True", lastTransitionTime: "2030-01-01T00:00:00Z"}]},`
		succeeded = `status: {phase: Succeeded},`
		unpulled  = `status: {phase: Pending, containerStatuses: [{state: {running: null, waiting: {reason: ImagePullBackOff}}}]},`
		failure   = "BackupFailed; Failed; Job w-backup-1 "
	)
	job := func(job, pod string) f.Step { return f.BacksUp("w-0", job, pod) }
	exits := func(how string) f.Step {
		return job("", `status: {phase: Failed, containerStatuses: [{state: {running: null, terminated: {message: hunter2, `+how+`}}}]}`)
	}
	check(t, []row{
		{"a success", requested, f.Given{job(complete, succeeded)}, "Succeeded"},
		{"that the pod does not show yet", requested, f.Given{job(complete, "")}, "Running"},
		{"a failure", requested, f.Given{exits(`exitCode: 3, reason: Error`)}, failure + "failed: container backup exited with code 3 (Error); see `kubectl -n ns logs job/w-backup-1 -c backup`"},
		{"for lack of memory", requested, f.Given{exits(`exitCode: 137, reason: OOMKilled`)}, failure + "failed: container backup exited with code 137 (OOMKilled); raise backup.memory"},
		{"out of time", requested, f.Given{job(`status: {conditions: [{type: FailureTarget, status: "True", reason: DeadlineExceeded}]}`, "")}, failure + "did not end within 24h0m0s..."},
		{"which the Job has yet to say", requested, f.Given{job(`status: {startTime: "2029-12-31T00:00:00Z"}`, `metadata: {deletionTimestamp: "2030-01-01T00:00:00Z"}`)}, failure + "did not end within..."},
		{"exit code 0 once deleted", requested, f.Given{job(complete, succeeded+`metadata: {deletionTimestamp: "2030-01-01T00:00:00Z"}`)}, failure + "was interrupted..."},
		{"or evicted", requested, f.Given{job(complete, `status: {phase: Succeeded, conditions: [{type: DisruptionTarget, status: "True"}]}`)}, failure + "was interrupted..."},
		{"or run twice", requested, f.Given{job(complete, `status: {phase: Succeeded, containerStatuses: [{restartCount: 1}]}`)}, failure + "was interrupted..."},
		{"or its source has stopped", requested, f.Given{job(complete, succeeded), f.Crash("w-0", "main")}, failure + "was interrupted, as w-0 stopped..."},
		{"or is a new pod", requested, f.Given{job(complete, succeeded), f.Recreate("w-0")}, failure + "was interrupted, as w-0 stopped..."},
		{"a pod that is missing", requested, f.Given{job(complete, succeeded), f.LoseJobPods}, "Running"},
		{"for good", requested, f.Given{job(complete, succeeded), f.LoseJobPods, f.After(10 * time.Second)}, failure + "may have been interrupted..."},
		{"suspended", requested, f.Given{job(`spec: {suspend: true}`, "")}, failure + "was interrupted, as somebody suspended it"},
		{"deleted", requested, f.Given{backups(`job: w-backup-1, number: 1, phase: Running, startTime: <00:00>`)}, failure + "was deleted"},
		{"slow to start", requested, f.Given{job("", unpulled)}, "Running; Job w-backup-1 has yet to start: container backup cannot start: ImagePullBackOff"},
		{"too slow", requested, f.Given{job("", unpulled), f.After(10 * time.Minute)}, failure + "did not start within..."},
		{"overtaken by the fix", requested, f.Given{job("", unpulled), f.Edit(`backup: {image: "tool:2"}`)}, failure + "was stopped before it started..."},
		{"which stops none that runs", requested, f.Given{job("", ""), f.Edit(`backup: {image: "tool:2"}`)}, "Running"},
		{"one that has failed is stopped first", requested, f.Given{job("", ""), backups(`phase: Failed, endTime: <00:00>`), f.After(time.Minute)},
			"delete w-backup-1; Failed; the pod of an earlier Job has yet to stop"},
	})
}

func TestNoDeadlineRunsWhileARolloutWaitsForABackup(t *testing.T) {
	given := f.Given{f.BacksUp("w-0", "", ""), f.Edit(f.NewImage), f.Status(`observedGeneration: 2, replicas: 1, availableReplicas: 1, lastProgressTime: "2030-01-01T00:00:00Z"`), f.After(30 * time.Minute)}
	status := rollout.Decide(f.Snapshot(t, requested+`replicas: 1,`, given)).Status(nil)
	if ready := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady); ready.Reason != v1alpha1.ReasonWaitingForBackup {
		t.Errorf("Ready is %v", ready)
	}
}

func TestARequestLeavesReadyAloneWhileARotationIsHeld(t *testing.T) {
	const spec = f.Backup + f.Password + `rollout: {windows: [{from: "02:00", to: "03:00"}]},`
	stored, err := json.Marshal(rollout.Decide(f.Snapshot(t, spec, nil)).Status(nil))
	if err != nil {
		t.Fatal(err)
	}
	for edit, want := range map[string]bool{`backups: [{at: "2030-01-01T00:00:00Z"}]`: true, `restarts: [{at: "2040-01-01T00:00:00Z"}]`: false} {
		given := f.Given{f.Status(string(stored[1 : len(stored)-1])), f.ChangeSecret, f.After(time.Minute), f.Edit(edit)}
		if status := rollout.Decide(f.Snapshot(t, spec, given)).Status(nil); meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady) != want {
			t.Errorf("after %s, the conditions are %v", edit, status.Conditions)
		}
	}
}

func TestAVerificationWaitsForTheBackupThatItIsAbout(t *testing.T) {
	const spec = f.Backup + `backup: {verify: {schedule: "@daily", command: [count]}}, backups: [{at: "2030-01-01T00:00:00Z", verify: true}],`
	failing := f.Status(`backup: {lastSuccess: "2029-12-31T00:00:00Z", verifications: {number: 1, phase: Failed, failures: 1, schedule: "CRON_TZ=UTC @daily",
		nextTime: "2029-12-31T00:00:00Z", startTime: "2029-12-31T00:00:00Z", endTime: "2029-12-31T00:00:00Z"}}`)
	check(t, []row{
		{"before it", spec, f.Given{failing}, "w-backup-1 reads w-0; VerificationFailed"},
		{"after it", spec, f.Given{failing, backups(`lastSuccessStartTime: <00:00>`)}, "w-verify-2 reads w-0; VerificationFailed"},
	})
}

func TestClaimsThatWereRestoredBefore(t *testing.T) {
	const spec = f.Backup + `restoreFrom: latest, replicas: 2,`
	left := f.Given{f.Remove(f.Pod, "w-0"), f.Remove(f.Pod, "w-1"), f.Patch(f.Claim, "data-w-1", `metadata: {annotations: {`+record.RestoredFrom+`: latest}}`)}
	onlyOne := f.Given{f.All(left...), f.Remove(f.Claim, "data-w-0")}
	for _, r := range []row{
		{"all are there", spec, left, ""},
		{"one is not", spec, onlyOne, "w-0 lacks a claim and would start empty, but claim data-w-1 exists"},
		{"but can copy a leader's", spec + f.Replicated, onlyOne, ""},
		{"from another backup", spec, append(left[:3:3], f.Edit(`restoreFrom: older`)), "a restore never writes to one that it did not make"},
	} {
		status := rollout.Decide(f.Snapshot(t, r.spec, r.given)).Status(nil)
		stalled := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionStalled).Message
		if done := status.Backup.Restore.Phase == v1alpha1.JobSucceeded; done != (r.want == "") || !strings.Contains(stalled, r.want) {
			t.Errorf("%s: the restore is %+v, and Stalled says %q", r.name, status.Backup.Restore, stalled)
		}
	}
}
