package command

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"
	"k8s.io/utils/exec"

	"github.com/podstead/podstead/internal/workload/plan"
)

// node does what the program's input says.
type node struct{ connection chan net.Conn }

func (n node) ExecInContainer(_ context.Context, _, _, _ string, _ []string, in io.Reader, _, _ io.WriteCloser, _ bool, _ <-chan remotecommand.TerminalSize, _ time.Duration) error {
	connection := <-n.connection
	input, err := io.ReadAll(in)
	switch string(input) {
	case "fail":
		return exec.CodeExitError{Err: errors.New("it failed"), Code: 3}
	case "break":
		return connection.Close()
	}
	return err
}

func TestOnlyAStatusFromTheNodeIsAnExitCode(t *testing.T) {
	n := node{make(chan net.Conn, 1)}
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		remotecommand.ServeExec(w, r, n, "", "", "", nil, &remotecommand.Options{Stdin: true, Stdout: true, Stderr: true}, time.Minute, time.Minute, remotecommand.SupportedStreamingProtocols)
	}))
	server.Config.ConnState = func(connection net.Conn, state http.ConnState) {
		if state == http.StateHijacked {
			n.connection <- connection
		}
	}
	server.Start()
	defer server.Close()
	config := &rest.Config{Host: server.URL}
	executor, pod := APIExecutor{config, kubernetes.NewForConfigOrDie(config)}, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: "n", Name: "p"}}

	for input, want := range map[string]plan.CommandState{"succeed": plan.CommandSucceeded, "fail": plan.CommandFailed, "break": plan.CommandNotRun} {
		if got, detail := Judge(executor.Exec(t.Context(), pod, "main", []string{"program"}, strings.NewReader(input), io.Discard)); got != want {
			t.Errorf("told to %s, it gives %v: %s", input, got, detail)
		}
	}
}
