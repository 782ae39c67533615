package replication

import (
	"fmt"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// memberRun is how the command of a member's phase stands.
type memberRun struct {
	member v1alpha1.Member
	done   bool
	// failure is one that the status has yet to count, and start is set if the command is due.
	failure *v1alpha1.CommandFailure
	start   *plan.Task
}

func memberCommand(s *observe.State, m v1alpha1.Member, field string, command v1alpha1.Command) memberRun {
	run := memberRun{member: m, done: len(command) == 0}
	in := Runner(s, m.Name)
	if run.done || in == nil {
		return run
	}
	next := expanded(s, in, fmt.Sprint(field, " ", m.Name, " ", m.Since.Unix()), command, render.VarMember, m.Name)
	next.Attempt = int(countOf(m.Failure))
	switch result, busy := s.ResultOf(next); {
	case result == nil && !busy && dueAgain(s, m.Failure):
		run.start = Start(in, next)
	case result == nil, result.Attempt != next.Attempt && result.State != plan.CommandSucceeded:
	case result.State == plan.CommandSucceeded:
		run.done = true
	default:
		run.failure = failedAgain(s, m.Failure, fmt.Sprintf("in %s, replication.%s of %s %s", in.Name, field, m.Name, result.Detail))
	}
	return run
}

func (r memberRun) output(s *observe.State, next v1alpha1.MemberPhase, doing, meanwhile string) (out plan.Output) {
	m := r.member
	out.Report(plan.Working, v1alpha1.ReasonChangingMembers, "%s %s", m.Name, doing)
	if r.done {
		out.Members = inPhase(s, m.Name, next)
		return out
	}
	reportFailure(s, &out, m.Failure, m.Name+" "+meanwhile)
	if r.failure != nil {
		m.Failure = r.failure
		out.Members = []v1alpha1.Member{m}
	}
	return out
}
