package workload

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
	"k8s.io/client-go/util/exec"

	"github.com/podstead/podstead/internal/rollout"
)

// +kubebuilder:rbac:groups="",resources=pods/exec,verbs=get;create

const commandTimeout = 30 * time.Second

var (
	errCannotRun     = errors.New("could not be run")
	errCommandFailed = errors.New("failed")
)

// executor runs commands in containers. No error of its quotes their output, which may be secret.
type executor struct {
	config *rest.Config
	kube   kubernetes.Interface
}

func (e executor) run(ctx context.Context, pod rollout.Object, command *rollout.Command) error {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	request := e.kube.CoreV1().RESTClient().Get().Namespace(pod.GetNamespace()).Resource("pods").Name(pod.GetName()).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Container: command.Container, Command: command.Argv, Stdout: true, Stderr: true}, scheme.ParameterCodec)
	stream, err := remotecommand.NewWebSocketExecutor(e.config, http.MethodGet, request.URL().String())
	if err != nil {
		return err
	}
	output := &comparer{rest: command.Want}
	err = stream.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: output, Stderr: io.Discard})

	exit, exited := errors.AsType[exec.CodeExitError](err)
	switch {
	// These are the codes for a program that is not there, or not executable.
	case exited && exit.Code != 126 && exit.Code != 127:
		return fmt.Errorf("%w with exit code %d", errCommandFailed, exit.Code)
	case err != nil:
		return fmt.Errorf("%w: %w", errCannotRun, err)
	case command.Compare && (output.differs || len(output.rest) > 0):
		return errCommandFailed
	}
	return nil
}

// comparer holds nothing of what it is given, so a container cannot fill the operator's memory.
type comparer struct {
	rest    []byte
	differs bool
}

func (c *comparer) Write(output []byte) (int, error) {
	var matches bool
	c.rest, matches = bytes.CutPrefix(c.rest, output)
	c.differs = c.differs || !matches
	return len(output), nil
}
