package observe

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/record"
)

func TestAContainerThatEndedWithItsNodeIsNotFailing(t *testing.T) {
	for _, c := range []struct {
		reason, waiting string
		code            int32
		failing         bool
	}{
		{"Error", "PodInitializing", 143, true},
		{"Completed", "PodInitializing", 0, true},
		{"NodeShutdown", "PodInitializing", 143, false},
		{"Unknown", "PodInitializing", 255, false},
		{"NodeShutdown", "ErrImagePull", 143, true},
	} {
		pod := &Pod{Record: &record.Pod{}, Pod: &corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{
			Name:                 "main",
			State:                corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: c.waiting}},
			LastTerminationState: corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{ContainerID: "old", Reason: c.reason, ExitCode: c.code}},
		}}}}}
		if got := new(State).Failing(pod, "main"); got != c.failing {
			t.Errorf("%+v: got %t", c, got)
		}
		if wait := stableAfter(pod, "main"); (wait > 0) != (c.reason == "Error" || c.reason == "Completed") || !pod.Interrupted("main") {
			t.Errorf("%+v: it must run for %s to count as stable, and Interrupted is %t", c, wait, pod.Interrupted("main"))
		}
	}
}
