package rollout

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// CommandTimeout is how long a command may run before it counts as failed. An exec cannot be killed, so it may run on.
const CommandTimeout = 30 * time.Second

// Command is run in the background, in a container, with no shell. A later snapshot has its result.
type Command struct {
	CommandID
	Container string
	// Programs run in order, until one does not succeed.
	Programs []Program
	// Attempt is how many have failed before.
	Attempt int
}

// Program is one process.
type Program struct {
	Argv []string
	// Expect, if set, judges what it prints, which is secret.
	Expect func(output []byte) bool
}

// CommandID says what a result is evidence of.
type CommandID struct {
	Process
	// Purpose names the grant, the version of its content and the stage of its delivery.
	Purpose string
}

// Process is what must not run twice at once.
type Process struct {
	Pod         types.UID
	ContainerID string
	CommandLine string
}

// CommandState is how far a command has come.
type CommandState int

// The states. CommandNotRun covers a program that is not there, and a node that cannot be reached.
const (
	CommandRunning CommandState = iota
	CommandSucceeded
	CommandFailed
	CommandNotRun
)

// CommandRun is the latest run of a command.
type CommandRun struct {
	CommandID
	Attempt int
	Started time.Time
	State   CommandState
	// Detail says how it failed. It never quotes the output.
	Detail string
}

func (h *holding) command(pod *pod, programs ...Program) *Command {
	d := h.delivery()
	return &Command{
		CommandID: CommandID{
			Process: Process{Pod: pod.UID, ContainerID: pod.status(h.Container).ContainerID, CommandLine: fmt.Sprintf("%q", programs[0].Argv)},
			Purpose: fmt.Sprint(h.ID(), " ", d.Version.UnixMicro(), " ", d.Stage),
		},
		Container: h.Container, Programs: programs, Attempt: d.Failures,
	}
}

// resultOf is nil unless there is news of the command: a success, or a failure that the record has yet to count.
// busy is set while it must not be started, and one that hangs is reported for as long as it does.
func (p *planner) resultOf(command *Command) (result *CommandRun, busy bool) {
	for _, run := range p.Commands[command.Pod] {
		switch {
		case run.Process != command.Process:
		case run.State == CommandRunning && p.reached(run.Started.Add(CommandTimeout)):
			run.State, run.Detail = CommandNotRun, fmt.Sprintf("has not ended within %s", CommandTimeout)
			return &run, true
		case run.State == CommandRunning:
			return nil, true
		case run.Purpose == command.Purpose && (run.State == CommandSucceeded || run.Attempt == command.Attempt):
			result = &run
		}
	}
	return result, false
}

func startCommand(pod *pod, command *Command) *Task {
	return &Task{Steps: []Step{{Verb: Exec, Object: pod.Pod, Command: command}}}
}

// hangs reports whether the grant's own command is past its time and still runs.
func (p *planner) hangs(pod *pod, h *holding) bool {
	if h.Rotation == nil || len(h.Rotation.Command) == 0 {
		return false
	}
	process := h.command(pod, Program{Argv: h.Rotation.Command}).Process
	return slices.ContainsFunc(p.Commands[pod.UID], func(run CommandRun) bool {
		return run.Process == process && run.State == CommandRunning && p.reached(run.Started.Add(CommandTimeout))
	})
}
