package host

import (
	"errors"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestDownLeavesOnlyTheData(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		clean := cluster.TakeFootprint(t)
		s.Up(t)
		ns := s.Namespace(t)
		ns.ApplyStore("store", 2)
		ns.Store("store-1", "outlives down")
		address := ns.AwaitPod("store-1", cluster.Ready).Status.PodIP

		s.Stop(t)
		if _, err := cluster.Fetch(t.Context(), address, 8080, "/value"); err != nil {
			t.Errorf("stopping up stopped a pod: %v", err)
		}
		for kind, found := range cluster.TakeFootprint(t) {
			if slices.Equal(found, clean[kind]) {
				t.Errorf("running pods add no %s, so this test cannot tell whether down removes them", kind)
			}
		}
		s.Down(t)
		cluster.ExpectFootprint(t, clean)

		s.Up(t)
		if got := ns.Stored("store-1"); got != "outlives down" {
			t.Errorf("the volume holds %q", got)
		}
		restarted := ns.AwaitPod("store-1", func(pod *corev1.Pod) error {
			if cluster.ContainerStatus(pod, "main").RestartCount == 0 {
				return errors.New("its status is from before down")
			}
			return cluster.Ready(pod)
		})
		end := cluster.ContainerStatus(restarted, "main").LastTerminationState.Terminated
		if tree := s.Run(t, cluster.Binary(t), "status", "-n", ns.Name); end.Reason != "NodeShutdown" || strings.Contains(tree, "Failing") {
			t.Errorf("it last ended with %s, and status says:\n%s", end.Reason, tree)
		}
		if top := s.Run(t, cluster.Binary(t), "kubectl", "top", "pod", "store-1", "-n", ns.Name); !strings.Contains(top, "store-1") {
			t.Errorf("the first kubectl top says:\n%s", top)
		}

		s.Kill(t)
		s.Down(t)
		cluster.ExpectFootprint(t, clean)
		s.Down(t)
		cluster.ExpectFootprint(t, clean)
	})
}
