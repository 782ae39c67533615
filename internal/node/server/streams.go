package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/cri-streaming/pkg/streaming/portforward"
	"k8s.io/cri-streaming/pkg/streaming/remotecommand"
	utilexec "k8s.io/utils/exec"

	"github.com/podstead/podstead/internal/node/runtime"
)

// The node does not declare the ExtendWebSocketsToKubelet feature, so the API server
// turns kubectl's WebSockets into the SPDY streams that are served here.
const (
	streamIdleTimeout     = 4 * time.Hour
	streamCreationTimeout = 30 * time.Second
)

// streamTarget returns the running container that a request names, and the streams
// that it asks for.
func (s *Server) streamTarget(r *http.Request, pod *corev1.Pod) (string, *remotecommand.Options, error) {
	name := r.PathValue("container")
	runs, err := s.runs(pod, name)
	if err != nil {
		return "", nil, err
	}
	if len(runs) == 0 || !runs[len(runs)-1].Running() {
		return "", nil, fmt.Errorf("container %q in pod %q is not running", name, pod.Name)
	}
	options, err := remotecommand.NewOptions(r)
	return runs[len(runs)-1].ID, options, err
}

func (s *Server) exec(w http.ResponseWriter, r *http.Request, pod *corev1.Pod) error {
	id, options, err := s.streamTarget(r, pod)
	if err != nil {
		return err
	}
	argv := r.URL.Query()[corev1.ExecCommandParam]
	if len(argv) == 0 {
		return errors.New("no command was given")
	}
	w, r = untilHangUp(w, r)
	remotecommand.ServeExec(w, r, streamer{s.config.Runtime}, pod.Name, string(pod.UID), id, argv, options,
		streamIdleTimeout, streamCreationTimeout, remotecommand.SupportedStreamingProtocols)
	return nil
}

func (s *Server) attach(w http.ResponseWriter, r *http.Request, pod *corev1.Pod) error {
	id, options, err := s.streamTarget(r, pod)
	if err != nil {
		return err
	}
	w, r = untilHangUp(w, r)
	remotecommand.ServeAttach(w, r, streamer{s.config.Runtime}, pod.Name, string(pod.UID), id, options,
		streamIdleTimeout, streamCreationTimeout, remotecommand.SupportedStreamingProtocols)
	return nil
}

func (s *Server) portForward(w http.ResponseWriter, r *http.Request, pod *corev1.Pod) error {
	options, err := portforward.NewV4Options(r)
	if err != nil {
		return err
	}
	w, r = untilHangUp(w, r)
	portforward.ServePortForward(w, r, streamer{s.config.Runtime}, pod.Name, string(pod.UID), options,
		streamIdleTimeout, streamCreationTimeout, portforward.SupportedProtocols)
	return nil
}

// streamer joins Kubernetes' streaming protocols to the runtime.
type streamer struct{ runtime runtime.Runtime }

func (s streamer) ExecInContainer(ctx context.Context, _, _, id string, argv []string, in io.Reader, out, errOut io.WriteCloser, tty bool, resize <-chan remotecommand.TerminalSize, _ time.Duration) error {
	code, err := s.runtime.Exec(ctx, id, argv, streams(ctx, in, out, errOut, tty, resize))
	if err == nil && code != 0 {
		return utilexec.CodeExitError{Err: fmt.Errorf("exit code %d", code), Code: code}
	}
	return err
}

func (s streamer) AttachContainer(ctx context.Context, _, _, id string, in io.Reader, out, errOut io.WriteCloser, tty bool, resize <-chan remotecommand.TerminalSize) error {
	return s.runtime.Attach(ctx, id, streams(ctx, in, out, errOut, tty, resize))
}

func streams(ctx context.Context, in io.Reader, out, errOut io.Writer, tty bool, resize <-chan remotecommand.TerminalSize) runtime.Streams {
	result := runtime.Streams{Stdin: in, Stdout: out, Stderr: errOut, TTY: tty}
	if resize == nil {
		return result
	}
	sizes := make(chan runtime.TerminalSize)
	result.Resize = sizes
	go func() {
		defer close(sizes)
		for size := range resize {
			select {
			case sizes <- runtime.TerminalSize(size):
			case <-ctx.Done():
				return
			}
		}
	}()
	return result
}

func (s streamer) PortForward(ctx context.Context, _, uid string, port int32, stream io.ReadWriteCloser) error {
	conn, err := s.runtime.Dial(ctx, types.UID(uid), port)
	if err != nil {
		return err
	}
	defer func() { _ = conn.Close() }()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	go func() {
		// A client that has finished sending may still await the answer.
		_, err := io.Copy(conn, stream)
		if half, ok := conn.(interface{ CloseWrite() error }); ok && err == nil {
			_ = half.CloseWrite()
		} else {
			_ = conn.Close()
		}
	}()
	// kubectl takes an error as the end of all its connections, not just of this one.
	_, _ = io.Copy(stream, conn)
	return nil
}
