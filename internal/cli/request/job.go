package request

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
)

// blockedTimeout outlasts what passes by itself, such as a switchover or an election.
const blockedTimeout = 75 * time.Second

// JobProgress is how the Job that a command waits for stands. Job is empty until there is one.
type JobProgress struct {
	Job, Line string
	Done      bool
}

// Job follows a request in spec.backups through its backup, or through its verification.
type Job struct {
	Kind v1alpha1.JobKind
	At   time.Time

	blockedSince time.Time
}

// Next fails with the first Job that does. The operator tries again all the same.
func (r *Job) Next(workload *v1alpha1.Workload, now time.Time) (JobProgress, error) {
	status, noun := workload.Status.Backup.Of(r.Kind), "backup"
	if r.Kind == v1alpha1.JobVerify {
		noun = "verification"
	}
	ours := status.StartTime != nil && !status.StartTime.Time.Before(r.At)
	asked := slices.ContainsFunc(workload.Spec.Backups, func(each v1alpha1.BackupRequest) bool { return !each.At.Time.Before(r.At) })
	// A verification waits for a backup that runs, however long that takes.
	if status.Blocked == "" || r.blockedSince.IsZero() || r.Kind == v1alpha1.JobVerify && workload.Status.Backup.Backups.Phase == v1alpha1.JobRunning {
		r.blockedSince = now
	}
	switch {
	case ours && status.Phase == v1alpha1.JobSucceeded:
		return JobProgress{Job: status.Job, Line: fmt.Sprintf("the %s succeeded in %s", noun, status.EndTime.Sub(status.StartTime.Time)), Done: true}, nil
	case status.LastSuccessStartTime != nil && !status.LastSuccessStartTime.Time.Before(r.At):
		return JobProgress{Line: "the " + noun + " succeeded", Done: true}, nil
	case ours && status.Phase == v1alpha1.JobFailed:
		return JobProgress{Job: status.Job}, fmt.Errorf("%s\n%s", status.Message, StaysAsked)
	case workload.Spec.Backup == nil || !asked && !ours:
		return JobProgress{}, errors.New("the request has left spec.backups, or spec.backup has been removed")
	case now.Sub(r.blockedSince) > blockedTimeout:
		return JobProgress{}, fmt.Errorf("the %s cannot begin: %s\n%s", noun, status.Blocked, StaysAsked)
	case status.Blocked != "":
		return JobProgress{Line: "waiting: " + status.Blocked}, nil
	case ours:
		return JobProgress{Job: status.Job, Line: running(status)}, nil
	case status.Phase == v1alpha1.JobRunning:
		return JobProgress{Line: "waiting for Job " + status.Job + ", which began earlier"}, nil
	case workload.Status.ObservedGeneration != workload.Generation:
		return JobProgress{Line: "waiting for the operator to see the request"}, nil
	}
	return JobProgress{}, nil
}

// StaysAsked is for a command that ends before its request is met.
const StaysAsked = "The operator goes on trying. To stop that, remove the request from spec.backups."

func running(status *v1alpha1.JobStatus) string {
	switch {
	case status.Message != "":
		return status.Message
	case status.Instance != "":
		return "Job " + status.Job + " is backing up " + status.Instance
	}
	return "Job " + status.Job + " is verifying the latest backup"
}
