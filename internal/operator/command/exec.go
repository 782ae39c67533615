package command

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net/http"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	protocols "k8s.io/apimachinery/pkg/util/remotecommand"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/remotecommand"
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

// APIExecutor goes through the API server.
type APIExecutor struct {
	Config *rest.Config
	Kube   kubernetes.Interface
}

// Exec implements Executor.
func (e APIExecutor) Exec(ctx context.Context, pod metav1.Object, container string, argv []string, stdin io.Reader, stdout io.Writer) error {
	request := e.Kube.CoreV1().RESTClient().Get().Namespace(pod.GetNamespace()).Resource("pods").Name(pod.GetName()).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Container: container, Command: argv, Stdin: stdin != nil, Stdout: true, Stderr: true}, scheme.ParameterCodec)
	// The API server passes version 4 on to the node. Version 5 it translates, which costs more, and
	// makes a broken connection to the node look like exit code 0. But only 5 can close stdin.
	protocol := protocols.StreamProtocolV4Name
	if stdin != nil {
		protocol = protocols.StreamProtocolV5Name
	}
	config := rest.CopyConfig(e.Config)
	config.Wrap(resumeTLS)
	stream, err := remotecommand.NewWebSocketExecutorForProtocols(config, http.MethodGet, request.URL().String(), protocol)
	if err != nil {
		return err
	}
	return stream.StreamWithContext(ctx, remotecommand.StreamOptions{Stdin: stdin, Stdout: stdout, Stderr: io.Discard})
}

var tlsSessions = tls.NewLRUClientSessionCache(0)

// resumeTLS spares the API server a signature for each exec, which needs a connection of its own.
func resumeTLS(transport http.RoundTripper) http.RoundTripper {
	// A resumed session would keep a client certificate that has since been replaced.
	if config, err := utilnet.TLSClientConfig(transport); err == nil && config != nil && config.GetClientCertificate == nil {
		config.ClientSessionCache = tlsSessions
	}
	return transport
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
