package replication

import (
	"cmp"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// A command that has failed is run again after firstRetry, and then after twice as long each time.
	firstRetry = time.Second
	lastRetry  = 30 * time.Second
	// maxFailures in a row make the Workload Stalled. It is still tried again.
	maxFailures = 5
)

// Runner is the pod in which a command about another instance runs: the leader or, with no probe for that, the first
// full member that serves. It is nil if there is none for now.
func Runner(s *observe.State, about string) *observe.Pod {
	if s.Replication.Leader != nil {
		// With no command to hand over, a leader that is to leave can only take itself out.
		if leader := s.CurrentLeader(); leader.Live() && (leader.Name != about || len(s.Replication.Switchover) == 0) && !leader.Role.Record.Switchover.Attempting() {
			return leader
		}
		return nil
	}
	for each := range s.Instances {
		if each.Pod != nil && each.Pod.Serving && each.Name != about && s.IsFullMember(each.Name) {
			return each.Pod
		}
	}
	return nil
}

// NewCommand is one that runs while no other of the Workload's does.
func NewCommand(s *observe.State, in *observe.Pod, container, purpose string, program plan.Program) *plan.Command {
	return &plan.Command{
		CommandID: plan.CommandID{
			Process: in.Process(container, program.Argv),
			Purpose: purpose,
		},
		Container: container, Programs: []plan.Program{program}, Exclusive: true,
		Timeout: s.Replication.Timeout(),
	}
}

func expanded(s *observe.State, in *observe.Pod, purpose string, command v1alpha1.Command, variable, name string) *plan.Command {
	argv := render.Expand(command, map[string]string{render.VarLeader: in.Name, variable: name})
	return NewCommand(s, in, cmp.Or(s.Replication.Container, v1alpha1.MainContainer), purpose, plan.Program{Argv: argv})
}

// Start is the task that runs a command.
func Start(in *observe.Pod, command *plan.Command) *plan.Task {
	return &plan.Task{Steps: []plan.Step{{Verb: plan.Exec, Object: in.Pod, Command: command}}, NeedsFreshRead: true, Instance: in.Name}
}

// RetryAt is when a command is due again after so many failures.
func RetryAt(failedAt time.Time, failures int) time.Time {
	return failedAt.Add(min(firstRetry<<min(max(failures-1, 0), 10), lastRetry))
}

// stands is false of a failure from before the spec last changed, which may have been the fix.
func stands(s *observe.State, failure *v1alpha1.CommandFailure) bool {
	return failure != nil && failure.ObservedGeneration == s.Workload.Generation
}

func dueAgain(s *observe.State, failure *v1alpha1.CommandFailure) bool {
	return !stands(s, failure) || s.Clock.Reached(RetryAt(failure.At.Time, int(failure.Count)))
}

func countOf(failure *v1alpha1.CommandFailure) int32 {
	return ptr.Deref(failure, v1alpha1.CommandFailure{}).Count
}

func failedAgain(s *observe.State, before *v1alpha1.CommandFailure, message string) *v1alpha1.CommandFailure {
	return &v1alpha1.CommandFailure{Count: countOf(before) + 1, At: metav1.NewTime(s.Now).Rfc3339Copy(), ObservedGeneration: s.Workload.Generation, Message: message}
}

// reportFailure gives no count, which would rewrite the status at each attempt.
func reportFailure(s *observe.State, out *plan.Output, failure *v1alpha1.CommandFailure, consequence string) {
	if !stands(s, failure) {
		return
	}
	message := fmt.Sprintf("%s, so %s; it is tried again. Run the command there to see its output", failure.Message, consequence)
	out.Report(plan.Waiting, v1alpha1.ReasonCommandFailing, "%s", message)
	out.Report(plan.Degraded, v1alpha1.ReasonCommandFailing, "%s", message)
	if failure.Count >= maxFailures {
		out.Report(plan.Stalled, v1alpha1.ReasonCommandFailing, "%s", message)
	}
}
