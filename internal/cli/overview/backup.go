package overview

import (
	"cmp"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/backup"
)

// The states of Jobs, beside Running and Waiting.
const (
	// None is before the first has begun.
	None      State = "None"
	Succeeded State = "Succeeded"
	Failed    State = "Failed"
	Overdue   State = "Overdue"
)

// Backup is how the Jobs of spec.backup have gone.
type Backup struct {
	LastSuccess  time.Time `json:"lastSuccess,omitzero"`
	LastVerified time.Time `json:"lastVerified,omitzero"`
	// LastFailure is of a backup or a verification.
	LastFailure time.Time `json:"lastFailure,omitzero"`
	// Suspended says why the schedules start nothing, and how to change that.
	Suspended string `json:"suspended,omitempty"`

	Backups Jobs `json:"backups"`
	// Verifications is nil without backup.verify, and Restore without restoreFrom.
	Verifications *Jobs `json:"verifications,omitempty"`
	Restore       *Jobs `json:"restore,omitempty"`
}

// Jobs describes the latest Job of one kind, and the next.
type Jobs struct {
	State    State  `json:"state"`
	Job      string `json:"job,omitempty"`
	Instance string `json:"instance,omitempty"`
	// From is the backup that a restore reads.
	From    string `json:"from,omitempty"`
	Message string `json:"message,omitempty"`
	// Blocked says why one that is due does not begin.
	Blocked string `json:"blocked,omitempty"`
	// Failures counts those since the last success.
	Failures  int32     `json:"failures,omitempty"`
	Overdue   bool      `json:"overdue,omitempty"`
	StartedAt time.Time `json:"startedAt,omitzero"`
	EndedAt   time.Time `json:"endedAt,omitzero"`
	NextAt    time.Time `json:"nextAt,omitzero"`
}

// describeBackup is nil for a Workload without spec.backup.
func describeBackup(workload *v1alpha1.Workload) *Backup {
	spec, status := workload.Spec.Backup, &workload.Status.Backup
	if spec == nil {
		return nil
	}
	described := &Backup{
		LastSuccess: utc(status.LastSuccess), LastVerified: utc(status.LastVerified), LastFailure: utc(status.LastFailure), Backups: describeJobs(&status.Backups),
	}
	if spec.Verify != nil {
		described.Verifications = new(describeJobs(&status.Verifications))
	}
	if from := workload.Spec.RestoreFrom; from != "" {
		described.Restore = new(describeJobs(&status.Restore))
		described.Restore.From = from
	}
	switch {
	case !backup.Suspended(workload):
	case spec.Suspend != nil:
		described.Suspended = "backup.suspend is true, so nothing runs unless you ask for it"
	case spec.Schedule != "":
		// The operator keeps the time, to report a copy that stays without backups.
		described.Suspended, described.Backups.NextAt = backup.HowToResume(workload.Name), time.Time{}
	}
	return described
}

func describeJobs(status *v1alpha1.JobStatus) Jobs {
	described := Jobs{
		State: cmp.Or(State(status.Phase), None), Job: status.Job, Instance: status.Instance, Message: status.Message, Blocked: status.Blocked,
		Failures: status.Failures, Overdue: status.Overdue, StartedAt: utc(status.StartTime), EndedAt: utc(status.EndTime), NextAt: utc(status.NextTime),
	}
	switch {
	case described.State == Running || described.State == Failed:
	case status.Overdue:
		described.State = Overdue
	case status.Blocked != "":
		described.State = Waiting
	}
	return described
}

func utc(stamp *metav1.Time) time.Time {
	if stamp == nil {
		return time.Time{}
	}
	return stamp.UTC()
}

// restoring is true while no instance may start.
func (b *Backup) restoring() bool {
	return b != nil && b.Restore != nil && b.Restore.State != Succeeded
}

// nodes leave out what has been said, which is usually the Workload's own message.
func (b *Backup) nodes(now time.Time, said func(string) bool) (all []node) {
	ago := func(what string, at time.Time) string { return when(!at.IsZero(), what+" "+span(at, now)+" ago") }
	add := func(label string, jobs *Jobs, history string, more ...string) {
		n := node{label: label, state: string(jobs.State), colour: colourOf(jobs.State)}
		running := jobs.State == Running
		n.detail = join(", ",
			when(jobs.From != "", "from "+strconv.Quote(jobs.From)),
			when(running, join(" for ", "Job "+jobs.Job, jobs.Instance)),
			when(running, ago("began", jobs.StartedAt)),
			when(jobs.Overdue && jobs.State != Overdue, "overdue"),
			when(jobs.Failures > 0, count(int(jobs.Failures), "failure")+" in a row"),
			history,
			when(jobs.NextAt.After(now), "next in "+span(now, jobs.NextAt)),
			when(!running && !jobs.NextAt.After(now), ago("due", jobs.NextAt)),
		)
		previous := ""
		for _, text := range append([]string{jobs.Message, jobs.Blocked}, more...) {
			if text != "" && text != previous && !said(text) {
				n.notes, previous = append(n.notes, note{yellow, text}), text
			}
		}
		all = append(all, n)
	}
	if b.Restore != nil {
		add("restore", b.Restore, when(b.Restore.State != Running, ago("ended", b.Restore.EndedAt)))
	}
	// The status has one time for the failures of both kinds.
	verifyFailed := b.Verifications != nil && b.Verifications.State == Failed && b.Verifications.EndedAt.Equal(b.LastFailure)
	failure := ago("last failure", b.LastFailure)
	add("backup", &b.Backups, join(", ", ago("last success", b.LastSuccess), when(!verifyFailed, failure), when(b.Suspended != "", "suspended")), b.Suspended)
	if b.Verifications != nil {
		add("verify", b.Verifications, join(", ", ago("last success", b.LastVerified), when(verifyFailed, failure)))
	}
	return all
}
