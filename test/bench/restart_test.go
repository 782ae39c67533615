package bench

import (
	"context"
	"fmt"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// needsNoAPI are the programs that start at once. The others wait for the API server, as they would back off without it.
var needsNoAPI = []string{"podstead", "etcd", "kube-apiserver", "containerd"}

// restart kills everything, containers too, and starts the stack again. Each run has a new pod, which no back-off delays.
func restart(h *host, record func(finding)) {
	var f finding
	for range 3 {
		ns := h.Namespace(h.b)
		check(h.b, ns.Client().Create(h.b.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "server"}, Spec: plainPod(h.image("1"), nil)}))
		ns.AwaitPod("server", cluster.Ready)
		time.Sleep(3 * time.Second) // The last start may still be at work.
		parts := h.killAll()

		began := time.Now()
		start := func(first bool) {
			for _, part := range parts {
				if slices.Contains(needsNoAPI, part.Name()) == first {
					h.StartAgain(h.b, part)
				}
			}
		}
		start(true)
		if h.stack == stock {
			h.Eventually(h.b, "the API server", func(ctx context.Context) error {
				return h.Kube.Discovery().RESTClient().Get().AbsPath("/readyz").MaxRetries(0).Do(ctx).Error()
			})
			start(false)
		}
		h.Eventually(h.b, "the pod to serve again", func(ctx context.Context) error {
			// A refusal asks for a second's patience, which would be measured.
			var pod corev1.Pod
			if err := h.Kube.CoreV1().RESTClient().Get().Namespace(ns.Name).Resource("pods").Name("server").MaxRetries(0).Do(ctx).Into(&pod); err != nil {
				return err
			}
			if err := cluster.Ready(&pod); err != nil || pod.Status.ContainerStatuses[0].RestartCount == 0 {
				return fmt.Errorf("it has not become ready again: %+v", pod.Status)
			}
			_, err := cluster.Fetch(ctx, pod.Status.PodIP, port, "/version")
			return err
		})
		f.Samples = append(f.Samples, time.Since(began).Seconds())
		h.clear(ns)
	}
	record(f)
}

// others returns the processes of the private host but the benchmark's own. All descend from it.
func (h *host) others() procfs.Procs {
	processes, err := procfs.AllProcs()
	check(h.b, err)
	return slices.DeleteFunc(processes, func(p procfs.Proc) bool { return p.PID == 1 || p.PID == os.Getpid() })
}

// killAll lets no process record another's end, and returns the stack's programs in the order of their starts.
func (h *host) killAll() []*cluster.Process {
	parts := h.Running()
	for _, part := range parts {
		part.MayEnd()
	}
	signal := func(signal syscall.Signal) int {
		others := h.others()
		for _, p := range others {
			_ = syscall.Kill(p.PID, signal) // It may have ended.
		}
		return len(others)
	}
	signal(syscall.SIGSTOP)
	h.Eventually(h.b, "every process to end", func(context.Context) error {
		if left := signal(syscall.SIGKILL); left > 0 {
			return fmt.Errorf("%d are left", left)
		}
		return nil
	})
	return parts
}
