package plan

import (
	"cmp"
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
	// Timeout is CommandTimeout if zero.
	Timeout time.Duration
	// Exclusive commands of one Workload run one at a time, until they time out.
	Exclusive bool
}

// Limit is Timeout, or its default.
func (c *Command) Limit() time.Duration {
	return cmp.Or(c.Timeout, CommandTimeout)
}

// Program is one process.
type Program struct {
	Argv []string
	// Stdin is secret.
	Stdin []byte
	// Expect, if set, judges what it prints, which is secret.
	Expect func(output []byte) bool
}

// CommandID says what a result is evidence of.
type CommandID struct {
	Process
	// Purpose tells one use of a command line from another, as by the version of the content that it is about.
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
	// Ended is zero while it runs.
	Started, Ended time.Time
	State          CommandState
	// Detail says how it failed. It never quotes the output.
	Detail string
}
