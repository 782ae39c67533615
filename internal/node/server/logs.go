package server

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiserver/pkg/util/flushwriter"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	corev1conversion "k8s.io/kubernetes/pkg/apis/core/v1"

	"github.com/podstead/podstead/internal/node/logrotate"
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

	options := logrotate.ReadOptions{TailLines: asked.TailLines, LimitBytes: asked.LimitBytes, Timestamps: asked.Timestamps}
	if asked.Follow {
		options.Follow = func() bool {
			sandbox, _ := s.config.Runtime.Sandbox(pod.UID)
			return slices.ContainsFunc(sandbox.Containers, func(c runtime.Container) bool { return c.ID == run.ID && c.Running() })
		}
	}
	switch {
	case asked.SinceSeconds != nil:
		options.Since = time.Unix(time.Now().Unix()-*asked.SinceSeconds, 0)
	case asked.SinceTime != nil:
		options.Since = asked.SinceTime.Time
	}
	w.Header().Set("Content-Type", "text/plain")
	out := flushwriter.Wrap(w)
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if container.Name == name {
			options.Terminal = container.TTY
		}
	}
	// The client waits for the headers, even if the container never says a word.
	_, _ = out.Write(nil)
	err = logrotate.Read(r.Context(), run.LogPath, options, out)
	if err != nil && r.Context().Err() == nil {
		klog.FromContext(r.Context()).Error(err, "Could not read a log", "pod", klog.KObj(pod), "container", name)
		_, _ = fmt.Fprintf(out, "unable to retrieve container logs: %v\n", err)
	}
	return nil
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
