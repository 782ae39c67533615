package conformance

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/test/framework/cluster"
)

// summary puts a pod's status on one line, such as "Running; a: ready, restarts 1, last 7 Error; b: exited 0 Completed".
func summary(pod *corev1.Pod) string {
	parts := []string{strings.TrimSpace(string(pod.Status.Phase) + " " + pod.Status.Reason)}
	for _, c := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses, pod.Status.EphemeralContainerStatuses) {
		var state string
		switch {
		case c.State.Waiting != nil:
			state = c.State.Waiting.Reason
		case c.State.Terminated != nil:
			state = fmt.Sprintf("exited %d %s", c.State.Terminated.ExitCode, c.State.Terminated.Reason)
		case c.Ready:
			state = "ready"
		case ptr.Deref(c.Started, false):
			state = "unready"
		default:
			state = "starting"
		}
		if c.RestartCount > 0 {
			state += fmt.Sprint(", restarts ", c.RestartCount)
		}
		if last := c.LastTerminationState.Terminated; last != nil {
			state += fmt.Sprintf(", last %d %s", last.ExitCode, last.Reason)
		}
		parts = append(parts, c.Name+": "+state)
	}
	return strings.Join(parts, "; ")
}

func is(got, want string) error {
	if got != want {
		return fmt.Errorf("\n got %q\nwant %q", got, want)
	}
	return nil
}

// becomes waits for the pod to have a summary.
func (f *fixture) becomes(want string) *corev1.Pod {
	f.t.Helper()
	return f.AwaitPod("p", func(pod *corev1.Pod) error { return is(summary(pod), want) })
}

// stays is becomes for a state that must then last through a few probes.
func (f *fixture) stays(want string) {
	f.t.Helper()
	f.becomes(want)
	f.Cluster.Consistently(f.t, "the status", 3*time.Second, func(ctx context.Context) error {
		var now corev1.Pod
		return cmp.Or(f.Get(ctx, "p", &now), is(summary(&now), want))
	})
}

// crash triggers a crash once the pod is ready: a kubelet can lose the record of a run that it never saw running.
func (f *fixture) crash() {
	f.t.Helper()
	f.AwaitPod("p", cluster.Ready)
	f.trigger("crash")
}

// conditions waits for the pod's conditions that are not simply true, each as "Type=Status Reason: message".
func (f *fixture) conditions(want ...string) {
	f.t.Helper()
	f.AwaitPod("p", func(pod *corev1.Pod) error {
		var got []string
		for _, c := range pod.Status.Conditions {
			if c.Status != corev1.ConditionTrue || c.Reason != "" {
				got = append(got, strings.TrimRight(fmt.Sprintf("%s=%s %s: %s", c.Type, c.Status, c.Reason, c.Message), ": "))
			}
		}
		slices.Sort(got)
		return is(strings.Join(got, "\n"), strings.Join(want, "\n"))
	})
}

// journal waits until the containers have noted exactly these words, in this order.
func (f *fixture) journal(want string) {
	f.t.Helper()
	f.Eventually("the journal", func(context.Context) error {
		return is(strings.Join(strings.Fields(f.read("journal")), " "), want)
	})
}

// events waits for events with these types and reasons, first seen in this order. Others may come between.
func (f *fixture) events(want ...string) {
	f.t.Helper()
	f.Eventually("events", func(ctx context.Context) error {
		var list corev1.EventList
		if err := f.Client().List(ctx, &list); err != nil {
			return err
		}
		// An event's name ends in the time of its first occurrence, and lists are in name order.
		var got []string
		for _, e := range list.Items {
			if event := e.Type + " " + e.Reason; slices.Contains(want, event) && !slices.Contains(got, event) {
				got = append(got, event)
			}
		}
		return is(strings.Join(got, ", "), strings.Join(want, ", "))
	})
}

// answers waits until a script in the container main prints want.
func (f *fixture) answers(script, want string) {
	f.t.Helper()
	f.Eventually(script, func(ctx context.Context) error {
		got, err := f.TryExec(ctx, "p", "main", "sh", "-c", script)
		return cmp.Or(err, is(got, want))
	})
}

// serves waits until a port has the image's /version.
func (f *fixture) serves(ip string, port int) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("an answer from %s:%d", ip, port), func(ctx context.Context) error {
		got, err := cluster.Fetch(ctx, ip, port, "/version")
		return cmp.Or(err, is(got, "1\n"))
	})
}

func ended(pod *corev1.Pod, container string) *corev1.ContainerStateTerminated {
	return cluster.ContainerStatus(pod, container).State.Terminated
}
