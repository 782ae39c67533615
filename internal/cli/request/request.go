// Package request says how far the operator has come with a switchover or a rebuild. It does no I/O.
package request

import (
	"errors"
	"fmt"
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/overview"
)

// oldStallGrace outlasts the operator's longest pause between two runs of a command that has failed.
const oldStallGrace = 40 * time.Second

// Request is one that is in the spec.
type Request interface {
	// Check is given each newer view of the Workload. An error means that the request will not be met.
	Check(spec *v1alpha1.WorkloadSpec, seen *overview.Workload) (Progress, error)
	// Withdrawal says how to take the request back.
	Withdrawal(workload string) string
}

// Progress is a line for a person.
type Progress struct {
	Line string
	Done bool
}

// Follower checks a Request until it is done, or its Workload is stalled or keeps several leaders.
type Follower struct {
	Request
	// WasStalled is set if the Workload was when the request was made. That may have another cause, or
	// the request may be the cure, so it gets time to show progress.
	WasStalled bool

	line    string
	since   time.Time
	rivalry overview.Rivalry
}

// Next adds to the request's own progress what the operator waits for.
func (f *Follower) Next(spec *v1alpha1.WorkloadSpec, seen *overview.Workload, now time.Time) (Progress, error) {
	if seen.State == overview.Deleting {
		return Progress{}, errors.New(seen.Name + " is being deleted")
	}
	progress, err := f.Check(spec, seen)
	if err != nil || progress.Done {
		return progress, err
	}
	if progress.Line != f.line {
		f.line, f.since = progress.Line, now
	}
	if seen.State == overview.Stalled && (!f.WasStalled || now.Sub(f.since) >= oldStallGrace) {
		return Progress{}, errors.New(seen.Name + " is stalled: " + seen.Why() + "\n" + f.Withdrawal(seen.Name))
	}
	if err := f.rivalry.Check(seen, now); err != nil {
		return Progress{}, fmt.Errorf("%w\n%s", err, f.Withdrawal(seen.Name))
	}
	if seen.State != overview.Ready {
		progress.Line += "; " + seen.Why()
	}
	return progress, nil
}
