package workload

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/util/exec"

	"github.com/podstead/podstead/internal/rollout"
)

// +kubebuilder:rbac:groups="",resources=pods/exec,verbs=get;create

const (
	commandTimeout = 30 * time.Second
	maxOutput      = 2 * corev1.MaxSecretSize
)

var (
	errCannotRun     = errors.New("could not be run")
	errCommandFailed = errors.New("failed")
)

// exec runs a command in a container. No error of its quotes the output, which may be secret.
func (r *Reconciler) exec(ctx context.Context, pod rollout.Object, command *rollout.Command) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	var output capped
	err := r.pods.Exec(ctx, pod, command.Container, command.Argv, &output)

	exit, exited := errors.AsType[exec.CodeExitError](err)
	switch {
	// These are the codes for a program that is not there, or not executable.
	case exited && exit.Code != 126 && exit.Code != 127:
		return fmt.Errorf("%w with exit code %d", errCommandFailed, exit.Code)
	case err != nil:
		return fmt.Errorf("%w: %w", errCannotRun, err)
	case command.Expect != nil && !command.Expect(output):
		return errCommandFailed
	}
	return nil
}

// capped drops what is past maxOutput, so that a container cannot fill the operator's memory.
type capped []byte

func (c *capped) Write(output []byte) (int, error) {
	*c = append(*c, output[:min(len(output), maxOutput-len(*c))]...)
	return len(output), nil
}
