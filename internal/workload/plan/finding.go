package plan

import (
	"fmt"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Note is a stable reason, and a message for people.
type Note struct {
	Reason  string
	Message string
}

// Notef formats the message.
func Notef(reason, format string, args ...any) *Note {
	return &Note{reason, fmt.Sprintf(format, args...)}
}

// Severity says where in the status a finding belongs.
type Severity int

// The severities.
const (
	// Waiting is what blocks the next step for now.
	Waiting Severity = iota
	// Working is something under way that no instance's change stands for.
	Working
	// Held is what the user chose to hold back.
	Held
	// Stalled needs a person.
	Stalled
	// Degraded is wrong, though the instances serve.
	Degraded
	// Stale is something out of date in a running container. It takes Ready away, even once that is reached.
	Stale
)

// Finding is something for the status to say. It shows the first of each severity.
type Finding struct {
	Severity Severity
	Note
}

// Findingf formats the message.
func Findingf(severity Severity, reason, format string, args ...any) Finding {
	return Finding{severity, *Notef(reason, format, args...)}
}

// Output is what one stage adds to a plan. Its tasks are independent of each other.
type Output struct {
	Tasks    []Task
	Findings []Finding
	// Members are the entries of status.members that change. One with no phase is removed.
	Members []v1alpha1.Member
}

// Add leaves out a task that is nil or has no steps.
func (o *Output) Add(task *Task) {
	if task != nil && len(task.Steps) > 0 {
		o.Tasks = append(o.Tasks, *task)
	}
}

// Do adds a task of just these steps.
func (o *Output) Do(steps ...Step) {
	o.Add(&Task{Steps: steps})
}

// Report adds a finding.
func (o *Output) Report(severity Severity, reason, format string, args ...any) {
	o.Findings = append(o.Findings, Findingf(severity, reason, format, args...))
}

// Append adds all of another output.
func (o *Output) Append(more Output) {
	o.Tasks, o.Findings = append(o.Tasks, more.Tasks...), append(o.Findings, more.Findings...)
	o.Members = append(o.Members, more.Members...)
}
