package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// applyScript starts a BestEffort pod whatever the node's conditions. It has emptyDirs at /disk and /memory,
// and would take an hour to stop gracefully.
func applyScript(ns *cluster.Namespace, name, image, script string) {
	ns.Apply(pod(name)+`
  tolerations: [{operator: Exists}]
  terminationGracePeriodSeconds: 3600
  volumes: [{name: disk, emptyDir: {}}, {name: memory, emptyDir: {medium: Memory}}]
  containers:
  - name: main
    image: %s
    command: [sh, -c, %q]
    volumeMounts: [{name: disk, mountPath: /disk}, {name: memory, mountPath: /memory}]
`, image, script+"; echo done; sleep inf")
}

func awaitEviction(t *testing.T, ns *cluster.Namespace, name, resource string) {
	t.Helper()
	p := refused(t, ns, name, "Evicted", "The node was low on resource: "+resource+".")
	if _, c := podutil.GetPodCondition(&p.Status, corev1.DisruptionTarget); c == nil || c.Status != corev1.ConditionTrue || c.Reason != "TerminationByKubelet" {
		t.Errorf("pod %s has the DisruptionTarget condition %v", name, c)
	}
}

func awaitCondition(ns *cluster.Namespace, kind corev1.NodeConditionType, want corev1.ConditionStatus) {
	ns.Eventually(fmt.Sprint(kind, " to be ", want), func(ctx context.Context) error {
		node, err := ns.Cluster.Kube.CoreV1().Nodes().Get(ctx, cluster.NodeName, metav1.GetOptions{})
		if err == nil && !slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool { return c.Type == kind && c.Status == want }) {
			return fmt.Errorf("the conditions are %v", node.Status.Conditions)
		}
		return err
	})
}

// undisturbed fails unless the pods' containers are those that first started.
func undisturbed(ns *cluster.Namespace, names ...string) func(context.Context) error {
	return func(ctx context.Context) (err error) {
		for _, name := range names {
			var p corev1.Pod
			err = errors.Join(err, ns.Get(ctx, name, &p), cluster.Ready(&p), runningAfter("main", 0)(&p))
		}
		return err
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPressureOnMemoryAndPIDsEndsOnlyTheHog(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		isolate.Confine(t, 1280<<20, 2000)
		s.Up(t)
		ns, image := s.Namespace(t), s.Busybox(t, "1")
		awaitCondition(ns, corev1.NodeMemoryPressure, corev1.ConditionFalse)
		// It is what the kernel would choose: the largest process, with the highest score.
		applyScript(ns, "neighbour", image, "dd if=/dev/zero bs=100M count=1 | { head -c 1 >/dev/null; echo started; sleep inf; }")
		ns.AwaitLog("neighbour", "main", "started")
		holdsMemory := func() {
			t.Helper()
			must(t, undisturbed(ns, "neighbour")(t.Context()))
			ns.Exec("neighbour", "main", "pidof", "dd")
		}

		for name, script := range map[string]string{
			"files":     "while :; do cat /dev/zero >>/memory/file; done",
			"processes": "cat /dev/zero >/dev/shm/file; while :; do dd if=/dev/zero bs=20M count=1 | sleep inf & usleep 10000; done",
		} {
			applyScript(ns, name, image, script)
			ns.AwaitPod(name, func(p *corev1.Pod) error {
				// On cgroup v2 the kernel ends the whole container, which may come first.
				if end := cluster.ContainerStatus(p, "main").LastTerminationState.Terminated; name == "processes" && end != nil && end.Reason == "OOMKilled" {
					return nil
				}
				return cluster.InPhase(corev1.PodFailed)(p)
			})
			if name == "files" {
				awaitEviction(t, ns, name, "memory")
				awaitCondition(ns, corev1.NodeMemoryPressure, corev1.ConditionTrue)
			}
			must(t, s.Kube.CoreV1().Pods(ns.Name).Delete(t.Context(), name, metav1.DeleteOptions{GracePeriodSeconds: new(int64(1))}))
			ns.AwaitPods("neighbour")
			holdsMemory()
		}

		applyScript(ns, "forks", image, "while :; do sh -c 'while :; do sleep inf & done' 2>/dev/null; done")
		awaitEviction(t, ns, "forks", "pids")
		awaitCondition(ns, corev1.NodePIDPressure, corev1.ConditionTrue)
		holdsMemory()

		// The ceilings hold with nobody to evict.
		applyScript(ns, "unwatched", image, "echo started; until test -e /disk/go; do sleep 0.1; done; dd if=/dev/zero of=/dev/null bs=2G count=1")
		ns.AwaitLog("unwatched", "main", "started")
		dirs, err := filepath.Glob(filepath.Join(s.DataDir, "node/volumes", string(ns.AwaitPod("unwatched", cluster.Ready).UID), "empty/disk"))
		must(t, err)
		own := podCgroup(ns.AwaitPod("unwatched", cluster.Ready))
		s.Stop(t)
		must(t, os.WriteFile(filepath.Join(dirs[0], "go"), nil, 0o644))
		ns.Eventually("the pod to reach its own ceiling", func(context.Context) error {
			if cgroupV2() {
				if events, err := os.ReadFile(own["memory"] + "/memory.events.local"); err != nil || strings.Contains(string(events), "\noom 0\n") {
					return fmt.Errorf("its events are %s, %w", events, err)
				}
			} else if own.number(t, "memory.failcnt") == 0 {
				return errors.New("it has not")
			}
			return nil
		})
		s.Up(t)
		holdsMemory()
	})
}
