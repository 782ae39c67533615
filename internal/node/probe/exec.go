package probe

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	criclient "k8s.io/cri-client/pkg"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
	execprobe "k8s.io/kubernetes/pkg/probe/exec"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	utilexec "k8s.io/utils/exec"
)

func (t Target) checkExec(ctx context.Context, action *corev1.ExecAction, timeout time.Duration) (kubeprobe.Result, string, error) {
	// Only literal values expand, so that no Secret reaches an event by way of argv.
	literals := map[string]string{}
	for _, v := range t.Container.Env {
		literals[v.Name] = v.Value
	}
	argv := make([]string, len(action.Command))
	for i, arg := range action.Command {
		argv[i] = expansion.Expand(arg, expansion.MappingFuncFor(literals))
	}
	return execprobe.New().Probe(&command{run: func(output io.Writer) error {
		ctx, cancel := context.WithTimeout(ctx, timeout)
		defer cancel()
		code, err := t.Exec(ctx, argv, output)
		switch {
		case errors.Is(err, context.DeadlineExceeded):
			return fmt.Errorf("%w: %q timed out after %s", criclient.ErrCommandTimedOut, argv, timeout)
		case err == nil && code != 0:
			return utilexec.CodeExitError{Err: fmt.Errorf("exit code %d", code), Code: code}
		}
		return err
	}})
}

// command is as much of a utilexec.Cmd as Kubernetes' exec prober calls.
type command struct {
	utilexec.Cmd
	run func(output io.Writer) error

	mu     sync.Mutex
	output io.Writer
}

func (c *command) SetStdout(w io.Writer) { c.output = w }
func (c *command) SetStderr(w io.Writer) { c.output = w }
func (c *command) Start() error          { return nil }
func (c *command) Wait() error           { return c.run(c) }

// Write serialises the two streams, and drops what the prober has no room for: a
// short write would end the command with a broken pipe.
func (c *command) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	_, _ = c.output.Write(p)
	return len(p), nil
}
