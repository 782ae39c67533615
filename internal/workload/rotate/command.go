package rotate

import (
	"fmt"
	"slices"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

func newCommand(pod *observe.Pod, g *observe.GrantState, programs ...plan.Program) *plan.Command {
	d := g.Delivery()
	return &plan.Command{
		CommandID: plan.CommandID{
			Process: pod.Process(g.Container, programs[0].Argv),
			Purpose: fmt.Sprint(g.ID(), " ", d.Version.UnixMicro(), " ", d.Stage),
		},
		Container: g.Container, Programs: programs, Attempt: d.Failures,
	}
}

func start(pod *observe.Pod, command *plan.Command) *plan.Task {
	return &plan.Task{Steps: []plan.Step{{Verb: plan.Exec, Object: pod.Pod, Command: command}}}
}

// Hangs reports whether the grant's own command is past its time and still runs.
func Hangs(s *observe.State, pod *observe.Pod, g *observe.GrantState) bool {
	if g.Rotation == nil || len(g.Rotation.Command) == 0 {
		return false
	}
	process := pod.Process(g.Container, g.Rotation.Command)
	return slices.ContainsFunc(s.Commands[pod.UID], func(run plan.CommandRun) bool {
		return run.Process == process && run.State == plan.CommandRunning && s.Clock.Reached(run.Started.Add(plan.CommandTimeout))
	})
}
