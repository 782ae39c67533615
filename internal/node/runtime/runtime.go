// Package runtime is the contract between the node agent and whatever runs its
// containers.
package runtime

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/shared/podfit"
)

var (
	// ErrNotFound means that the runtime has no record of the sandbox or container.
	ErrNotFound = errors.New("not found")
	// ErrNotRunning means that the sandbox is not ready, or the container has exited.
	ErrNotRunning = errors.New("not running")
	// ErrBusy means that the sandbox is being changed, and the call did not wait for that.
	ErrBusy = errors.New("busy")
	// ErrConfig means that a container cannot be made as specified, such as a root
	// image under runAsNonRoot. Kubernetes calls this CreateContainerConfigError.
	ErrConfig = errors.New("invalid container configuration")
)

// Runtime runs pods, and is the only store of their state. Sandboxes and containers
// outlive the process: a new Runtime on the same directory reports all of them, with
// any exits that happened in between, and holds nothing half-made.
//
// All methods may be called concurrently. Errors wrap the values above.
type Runtime interface {
	// Version names the runtime as the Node's status does, such as "runc://1.1.5".
	Version() string
	// Features describes the runtime for admission. It is given no pod that was refused.
	Features() podfit.Runtime

	// Sandboxes returns every sandbox, from memory.
	Sandboxes() []Sandbox
	// Sandbox returns one pod's sandbox, from memory.
	Sandbox(pod types.UID) (Sandbox, bool)
	// Notify sets the function that is called after one of a pod's containers has
	// exited and Sandbox shows it. It must not block. Call Notify before the first
	// Sandboxes, and no exit is missed.
	Notify(exited func(pod types.UID))

	// AvoidAddress has new sandboxes take every other free address before this one.
	AvoidAddress(ip netip.Addr)
	// EnsureSandbox makes the pod's namespaces, address, host ports and resource
	// limits. A ready sandbox is left alone. One that is not ready is made again,
	// perhaps with another address, and keeps its exited containers and its metadata.
	EnsureSandbox(ctx context.Context, spec SandboxSpec) (Sandbox, error)
	// SetSandboxMetadata replaces the sandbox's metadata.
	SetSandboxMetadata(pod types.UID, metadata map[string]string) error
	// Resize applies the pod's resources to its sandbox and running containers, in an
	// order that never leaves a container's limit above the pod's. A runtime that cannot
	// returns errors.ErrUnsupported, unless there is nothing to change.
	Resize(ctx context.Context, pod *corev1.Pod) error
	// StopSandbox kills what still runs and releases all but the records, so that
	// exits can still be read. It succeeds if the sandbox is stopped or unknown.
	StopSandbox(ctx context.Context, pod types.UID) error
	// RemoveSandbox stops the sandbox and forgets it and its containers. It succeeds
	// if the sandbox is unknown.
	RemoveSandbox(ctx context.Context, pod types.UID) error

	// StartContainer starts a new container in the pod's ready sandbox. If it returns
	// an error, nothing was recorded. A command that cannot be started is no error: the
	// container comes back exited, with code 128 and ReasonStartError.
	StartContainer(ctx context.Context, spec ContainerSpec) (Container, error)
	// StopContainer sends the stop signal, kills the container after grace, and returns
	// once Sandbox shows the exit. If ctx ends first the container is not killed, so a
	// caller may shorten the grace by calling again. It succeeds if the container has
	// exited or is unknown.
	StopContainer(ctx context.Context, id string, grace time.Duration) error
	// RemoveContainer kills the container if need be, and forgets it. Its log is the
	// caller's to remove. It succeeds if the container is unknown.
	RemoveContainer(ctx context.Context, id string) error
	// ReopenLog makes a running container write to a new file at its log path, after
	// the caller has renamed the old one.
	ReopenLog(ctx context.Context, id string) error

	// Exec runs argv in a running container, with its user and environment, and returns
	// the exit code: 128+n after signal n. When ctx ends, the command and its session are
	// killed and ctx's error is returned. Any other error means that it could not be run.
	Exec(ctx context.Context, id string, argv []string, streams Streams) (int, error)
	// Attach connects to a container's own streams until it exits or ctx ends.
	Attach(ctx context.Context, id string, streams Streams) error
	// Dial opens a TCP connection to a port on the pod's own loopback.
	Dial(ctx context.Context, pod types.UID, port int32) (net.Conn, error)

	Meter
	// NodeStats is cheap enough to call many times a second.
	NodeStats() (NodeStats, error)
	// PodStats returns the zero value if the runtime measures no pods, or this one is not ready.
	PodStats(pod types.UID) (PodStats, error)
	// UnlinkedFiles returns the deleted files that a pod keeps open on the runtime's disk,
	// as far as the runtime can tell.
	UnlinkedFiles(pod types.UID) []fs.FileInfo
	// LimitPods bounds all pods together, and each that is made from now on, though never
	// below its request. LimitPod bounds one that is ready, or returns ErrBusy. The bounds outlive
	// the process. Both do nothing about a resource that the runtime does not measure.
	LimitPods(together, each Ceilings) error
	LimitPod(pod types.UID, ceilings Ceilings) error

	// Close releases this process's hold on the runtime. Pods keep running.
	Close() error
}

// Streams are the standard streams of Exec and Attach. Any of them may be nil.
type Streams struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// TTY gives an Exec a terminal, whose output all goes to Stdout.
	TTY    bool
	Resize <-chan TerminalSize
}

// TerminalSize is a terminal's size in characters.
type TerminalSize struct {
	Width, Height uint16
}
