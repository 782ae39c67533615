package cluster

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/remotecommand"
)

// Idle is a busybox command, in YAML, that does nothing and ends as soon as it is asked to.
const Idle = `[sh, -c, "trap exit TERM; sleep inf & wait"]`

// AwaitPod returns the named pod once it exists and condition has no complaint about it.
func (ns *Namespace) AwaitPod(name string, condition func(*corev1.Pod) error) *corev1.Pod {
	ns.t.Helper()
	var pod *corev1.Pod
	ns.Eventually("pod "+name, func(ctx context.Context) error {
		pod = new(corev1.Pod)
		if err := ns.Get(ctx, name, pod); err != nil {
			return err
		}
		return condition(pod)
	})
	return pod
}

// AwaitPods waits until the namespace has exactly these pods, which are given in name order.
func (ns *Namespace) AwaitPods(want ...string) {
	ns.t.Helper()
	ns.Eventually(fmt.Sprint("the pods to be ", want), func(ctx context.Context) error {
		var pods corev1.PodList
		if err := ns.Client().List(ctx, &pods); err != nil {
			return err
		}
		var got []string
		for _, pod := range pods.Items {
			got = append(got, pod.Name)
		}
		if !slices.Equal(got, want) {
			return fmt.Errorf("they are %v", got)
		}
		return nil
	})
}

// Ready is the condition that a pod is ready and not being deleted.
func Ready(pod *corev1.Pod) error {
	if pod.DeletionTimestamp != nil {
		return errors.New("it is being deleted")
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady && condition.Status == corev1.ConditionTrue {
			return nil
		}
	}
	return fmt.Errorf("it is %s and not ready", pod.Status.Phase)
}

// InPhase is the condition that a pod is in the given phase.
func InPhase(phase corev1.PodPhase) func(*corev1.Pod) error {
	return func(pod *corev1.Pod) error {
		if pod.Status.Phase != phase {
			return fmt.Errorf("it is %s, not %s", pod.Status.Phase, phase)
		}
		return nil
	}
}

// ContainerStatus returns the status of a container or init container, or the zero status if it has none.
func ContainerStatus(pod *corev1.Pod, container string) corev1.ContainerStatus {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if status.Name == container {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

// Exec runs a command that must succeed in a container, and returns its trimmed standard output.
func (ns *Namespace) Exec(pod, container string, command ...string) string {
	ns.t.Helper()
	out, err := ns.TryExec(ns.t.Context(), pod, container, command...)
	check(ns.t, err)
	return out
}

// TryExec is Exec for a command that may fail. A non-zero exit wraps client-go's exec.CodeExitError.
func (ns *Namespace) TryExec(ctx context.Context, pod, container string, command ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	request := ns.Cluster.Kube.CoreV1().RESTClient().Post().Namespace(ns.Name).Resource("pods").Name(pod).SubResource("exec").
		VersionedParams(&corev1.PodExecOptions{Container: container, Command: command, Stdout: true, Stderr: true}, scheme.ParameterCodec)
	executor, err := remotecommand.NewWebSocketExecutor(ns.Cluster.REST, http.MethodGet, request.URL().String())
	if err != nil {
		return "", err
	}
	var stdout, stderr bytes.Buffer
	if err = executor.StreamWithContext(ctx, remotecommand.StreamOptions{Stdout: &stdout, Stderr: &stderr}); err != nil {
		err = fmt.Errorf("running %q in %s/%s: %w\n%s", command, pod, container, err, &stderr)
	}
	return strings.TrimSpace(stdout.String()), err
}

// Logs returns all that a container has printed.
func (ns *Namespace) Logs(pod, container string) string {
	ns.t.Helper()
	logs, err := ns.TryLogs(ns.t.Context(), pod, corev1.PodLogOptions{Container: container})
	check(ns.t, err)
	return logs
}

// TryLogs reads a container's log with any options.
func (ns *Namespace) TryLogs(ctx context.Context, pod string, options corev1.PodLogOptions) (string, error) {
	result := ns.Cluster.Kube.CoreV1().Pods(ns.Name).GetLogs(pod, &options).Do(ctx)
	logs, _ := result.Raw() // Error has the server's own words.
	return string(logs), result.Error()
}

// AwaitLog waits until a container has printed text.
func (ns *Namespace) AwaitLog(pod, container, text string) {
	ns.t.Helper()
	ns.Eventually(fmt.Sprintf("%s/%s to print %q", pod, container, text), func(ctx context.Context) error {
		logs, err := ns.TryLogs(ctx, pod, corev1.PodLogOptions{Container: container})
		if err == nil && !strings.Contains(logs, text) {
			return fmt.Errorf("its log ends with %q", logs[max(0, len(logs)-200):])
		}
		return err
	})
}

// Each request has its own connection, so that a Service chooses a backend anew.
var direct = &http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}

// Fetch returns the body of a successful GET, from the host to a pod or Service.
func Fetch(ctx context.Context, ip string, port int, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, "http://"+net.JoinHostPort(ip, strconv.Itoa(port))+path, nil)
	if err != nil {
		return "", err
	}
	return Send(request)
}

// Send is Fetch for any request.
func Send(request *http.Request) (string, error) {
	response, err := direct.Do(request)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s: %s", request.URL, response.Status, body)
	}
	return string(body), err
}
