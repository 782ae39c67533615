package observe

import (
	"fmt"

	"github.com/podstead/podstead/internal/workload/plan"
)

// Process is a program in the present run of one of the pod's containers.
func (p *Pod) Process(container string, argv []string) plan.Process {
	return plan.Process{Pod: p.UID, ContainerID: p.Container(container).ContainerID, CommandLine: fmt.Sprintf("%q", argv)}
}

// CannotRunCommands is true of a pod whose replication.container is a sidecar that is down, and is not essential.
func (s *State) CannotRunCommands(pod *Pod) bool {
	container := s.Replication.Container
	return pod.Live() && pod.IsOptional(container) && !pod.Running(container) && s.Failing(pod, container)
}

// ResultOf is nil unless there is news of the command: a success, or a failure that has yet to be counted in its Attempt.
// busy is set while it must not be started, and one that hangs is reported for as long as it does.
func (s *State) ResultOf(command *plan.Command) (result *plan.CommandRun, busy bool) {
	for _, run := range s.Commands[command.Pod] {
		switch {
		case run.Process != command.Process:
		case run.State == plan.CommandRunning && s.Clock.Reached(run.Started.Add(command.Limit())):
			run.State, run.Detail = plan.CommandNotRun, fmt.Sprintf("has not ended within %s", command.Limit())
			return &run, true
		case run.State == plan.CommandRunning:
			return nil, true
		case run.Purpose == command.Purpose && (run.State == plan.CommandSucceeded || run.Attempt == command.Attempt):
			result = &run
		}
	}
	return result, false
}
