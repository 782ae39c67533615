package command

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/exec"

	"github.com/podstead/podstead/internal/workload/plan"
)

// +kubebuilder:rbac:groups="",resources=pods/exec,verbs=get;create

const maxOutput = 2 * corev1.MaxSecretSize

// Executor runs one program in a container.
type Executor interface {
	// Exec returns an exec.CodeExitError if the program ran and failed.
	Exec(ctx context.Context, pod metav1.Object, container string, argv []string, stdin io.Reader, stdout io.Writer) error
}

// execute never quotes the output, which may be secret.
func execute(ctx context.Context, executor Executor, pod metav1.Object, command *plan.Command) (state plan.CommandState, detail string) {
	for _, program := range command.Programs {
		var output capped
		stdout := io.Discard
		if program.Expect != nil {
			stdout = &output
		}
		var stdin io.Reader
		if program.Stdin != nil {
			stdin = bytes.NewReader(program.Stdin)
		}
		if state, detail := Judge(executor.Exec(ctx, pod, command.Container, program.Argv, stdin, stdout)); state != plan.CommandSucceeded {
			return state, detail
		} else if program.Expect != nil && !program.Expect(output) {
			return plan.CommandFailed, "printed something else"
		}
	}
	return plan.CommandSucceeded, ""
}

// Judge says what an Executor's error means.
func Judge(err error) (state plan.CommandState, detail string) {
	// 126 and 127 are the codes for a program that is not executable, or not there.
	if exit, exited := errors.AsType[exec.CodeExitError](err); exited && exit.Code != 126 && exit.Code != 127 {
		return plan.CommandFailed, fmt.Sprintf("failed with exit code %d", exit.Code)
	} else if err != nil {
		return plan.CommandNotRun, fmt.Sprintf("could not be run: %v", err)
	}
	return plan.CommandSucceeded, ""
}

// capped drops what is past maxOutput, so that a container cannot fill the operator's memory.
type capped []byte

func (c *capped) Write(output []byte) (int, error) {
	*c = append(*c, output[:min(len(output), maxOutput-len(*c))]...)
	return len(output), nil
}
