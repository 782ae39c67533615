//go:build linux

package runc

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

func TestCounters(t *testing.T) {
	const mi = 1 << 20
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		busy, idle := p.StartIdle(), p.StartIdle()
		p.AwaitExit(p.Start(p.Script("true")))
		// The kernel ends the loop after a second of CPU time, which it counts roughly, by ticks.
		p.Shell(busy, "dd if=/dev/zero of=/dev/shm/kept bs=1M count=16 2>&1; (ulimit -t 1; while :; do :; done) 2>&1; true")
		pod, err := n.PodCounters(p.UID)
		rt.Must(t, err)
		node, err := n.NodeCounters()
		rt.Must(t, err)

		rt.Equal(t, "running containers", len(pod.Containers), 2)
		used, unused := pod.Containers[busy.ID], pod.Containers[idle.ID]
		if used.CPU < 200*time.Millisecond || used.CPU > time.Minute || used.CPU <= unused.CPU || pod.CPU < used.CPU || node.Pods.CPU < pod.CPU || node.CPU < used.CPU {
			t.Errorf("CPU: %s busy, %s idle, %s in the pod, %s in all pods and %s on the node", used.CPU, unused.CPU, pod.CPU, node.Pods.CPU, node.CPU)
		}
		if used.WorkingSet < 16*mi || used.WorkingSet > used.Memory || used.RSS > 8*mi || used.PageFaults == 0 || unused.WorkingSet > 8*mi || node.WorkingSet < pod.WorkingSet {
			t.Errorf("memory: %+v busy, %+v idle and %+v on the node", used, unused, node.Counters)
		}

		rt.Must(t, n.StopSandbox(t.Context(), p.UID))
		pod, err = n.PodCounters(p.UID)
		rt.Must(t, err)
		rt.Equal(t, "a stopped pod has no reading", pod.At.IsZero(), true)
	})
}
