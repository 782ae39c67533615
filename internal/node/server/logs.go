package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apiserver/pkg/util/flushwriter"
	cri "k8s.io/cri-api/pkg/apis"
	criv1 "k8s.io/cri-api/pkg/apis/runtime/v1"
	"k8s.io/cri-client/pkg/logs"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	corev1conversion "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

func (s *Server) logs(w http.ResponseWriter, r *http.Request, pod *corev1.Pod) error {
	var asked corev1.PodLogOptions
	query := r.URL.Query()
	if err := corev1conversion.Convert_url_Values_To_v1_PodLogOptions(&query, &asked, nil); err != nil {
		return fmt.Errorf("reading the log options: %w", err)
	}
	name := r.PathValue("container")
	runs, err := s.runs(pod, name)
	if err != nil {
		return err
	}
	run, err := loggedRun(pod, name, runs, asked.Previous)
	if err != nil {
		return err
	}

	options := &logs.LogOptions{TailLines: asked.TailLines, LimitBytes: asked.LimitBytes, Follow: asked.Follow, Timestamp: asked.Timestamps}
	switch {
	case asked.SinceSeconds != nil:
		options.Since = time.Unix(time.Now().Unix()-*asked.SinceSeconds, 0)
	case asked.SinceTime != nil:
		options.Since = asked.SinceTime.Time
	}
	w.Header().Set("Content-Type", "text/plain")
	out := flushwriter.Wrap(w)
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if container.Name == name && container.TTY {
			out = plainLines{out}
		}
	}
	// The client waits for the headers, even if the container never says a word.
	_, _ = out.Write(nil)
	err = logs.ReadLogs(r.Context(), run.LogPath, run.ID, options, runState{runtime: s.config.Runtime, pod: pod.UID}, out, out)
	if err != nil && r.Context().Err() == nil {
		klog.FromContext(r.Context()).Error(err, "Could not read a log", "pod", klog.KObj(pod), "container", name)
		_, _ = fmt.Fprintf(out, "unable to retrieve container logs: %v\n", err)
	}
	return nil
}

// plainLines takes one log record at a time, and drops the carriage return that a
// terminal puts before its newline, as containerd does.
type plainLines struct{ io.Writer }

func (w plainLines) Write(record []byte) (int, error) {
	if _, err := w.Writer.Write(bytes.ReplaceAll(record, []byte("\r\n"), []byte("\n"))); err != nil {
		return 0, err
	}
	return len(record), nil
}

// loggedRun picks the run whose log is meant. "Previous" is the one that the status
// shows as the last state: the latest, for a container that waits to restart.
func loggedRun(pod *corev1.Pod, name string, runs []runtime.Container, previous bool) (runtime.Container, error) {
	waiting := plan.Reported(pod, name).State.Waiting
	i := len(runs) - 1
	if previous && i >= 0 && (runs[i].Running() || waiting == nil) {
		i--
	}
	switch {
	case i >= 0:
		return runs[i], nil
	case previous:
		return runtime.Container{}, fmt.Errorf("previous terminated container %q in pod %q not found", name, pod.Name)
	case waiting != nil:
		return runtime.Container{}, fmt.Errorf("container %q in pod %q is waiting to start: %s", name, pod.Name, waiting.Reason)
	}
	return runtime.Container{}, fmt.Errorf("container %q in pod %q is not available", name, pod.Name)
}

// runState answers the one question that following a log asks of a CRI runtime.
type runState struct {
	cri.RuntimeService
	runtime runtime.Runtime
	pod     types.UID
}

func (s runState) ContainerStatus(_ context.Context, id string, _ bool) (*criv1.ContainerStatusResponse, error) {
	state := criv1.ContainerState_CONTAINER_EXITED
	sandbox, _ := s.runtime.Sandbox(s.pod)
	for _, c := range sandbox.Containers {
		if c.ID == id && c.Running() {
			state = criv1.ContainerState_CONTAINER_RUNNING
		}
	}
	return &criv1.ContainerStatusResponse{Status: &criv1.ContainerStatus{State: state}}, nil
}
