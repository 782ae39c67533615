//go:build linux

package runc

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

func TestStatsAndCeilings(t *testing.T) {
	const mi = 1 << 20
	onNode(t, func(t *testing.T, n *testNode) {
		rt.Must(t, n.LimitPods(runtime.Ceilings{Memory: 256 * mi, PIDs: 500}, runtime.Ceilings{Memory: 128 * mi, PIDs: 300}))
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.StartIdle()
		p.Shell(c, "dd if=/dev/zero of=/dev/shm/kept bs=1M count=32 2>&1; dd if=/dev/zero of=/cached bs=1M count=48 2>&1; cat /cached /cached >/dev/null")
		measure := func() runtime.PodStats {
			stats, err := n.PodStats(p.UID)
			rt.Must(t, err)
			return stats
		}
		pod := measure()
		node, err := n.NodeStats()
		rt.Must(t, err)
		for _, used := range []int64{pod.Memory.Used, node.Memory.Pods.Used} {
			if used < 30*mi || used > 48*mi {
				t.Errorf("%d bytes are in use, with 32 MiB in /dev/shm and 48 MiB of page cache", used)
			}
		}
		rt.Equal(t, "the limits of all", [2]int64{node.Memory.Pods.Limit, node.PIDs.Pods.Limit}, [2]int64{256 * mi, 500})
		rt.Equal(t, "the lower of the ceiling and the pod's own limit", [2]int64{pod.Memory.Limit, pod.PIDs.Limit}, [2]int64{128 * mi, 200})

		rt.Must(t, n.LimitPod(p.UID, runtime.Ceilings{PIDs: 50}))
		pod = measure()
		rt.Equal(t, "one ceiling lifted and one lowered", [2]int64{pod.Memory.Limit, pod.PIDs.Limit}, [2]int64{0, 50})

		large := n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: corev1.ResourceRequirements{Requests: guaranteed("10m", "200Mi").Requests}}}})
		pod, err = n.PodStats(large.UID)
		rt.Must(t, err)
		rt.Equal(t, "the ceiling of a pod that requests more", pod.Memory.Limit, 200*mi)
	})
}
