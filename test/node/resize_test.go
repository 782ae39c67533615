package node

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/test/framework/cluster"
)

// resize patches the spec of pod p, given in YAML, and returns the new generation.
func resize(t *testing.T, ns *cluster.Namespace, format string, args ...any) int64 {
	t.Helper()
	patch, err := yaml.YAMLToJSON(fmt.Appendf(nil, "spec: {"+format+"}", args...))
	if err != nil {
		t.Fatal(err)
	}
	p, err := ns.Cluster.Kube.CoreV1().Pods(ns.Name).Patch(t.Context(), "p", types.StrategicMergePatchType, patch, metav1.PatchOptions{}, "resize")
	if err != nil {
		t.Fatal(err)
	}
	return p.Generation
}

// resizeShows is the condition that a ready pod has just these resize conditions, each as
// "Type/Reason", for a generation.
func resizeShows(generation int64, want string) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		var got []string
		for _, c := range p.Status.Conditions {
			if kind, ok := strings.CutPrefix(string(c.Type), "PodResize"); ok {
				got = append(got, kind+"/"+c.Reason)
				if c.ObservedGeneration != generation {
					return fmt.Errorf("%s is for generation %d, not %d", c.Type, c.ObservedGeneration, generation)
				}
			}
		}
		if p.Status.ObservedGeneration != generation || strings.Join(got, " ") != want {
			return fmt.Errorf("at generation %d it shows %v, not %q at %d", p.Status.ObservedGeneration, got, want, generation)
		}
		return cluster.Ready(p)
	}
}

// memoryShown returns a container's allocated request, the limit in force, and its restarts.
func memoryShown(p *corev1.Pod, container string) string {
	status := cluster.ContainerStatus(p, container)
	return fmt.Sprint(status.AllocatedResources.Memory(), " ", status.Resources.Limits.Memory(), " ", status.RestartCount)
}

func TestResizeIsLiveUnlessThePolicySaysRestart(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  initContainers:
  - {name: side, restartPolicy: Always, image: %[1]s, command: %[2]s, resources: {limits: {cpu: 50m, memory: 32Mi}}}
  containers:
  - name: main
    image: %[1]s
    command: %[2]s
    resources: {limits: {cpu: 100m, memory: 32Mi}}
    resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
`, image, cluster.Idle)
	ns.AwaitPod("p", cluster.Ready)

	p := ns.AwaitPod("p", resizeShows(resize(t, ns, `
  initContainers: [{name: side, resources: {requests: {memory: 48Mi}, limits: {memory: 48Mi}}}],
  containers: [{name: main, resources: {requests: {cpu: 150m}, limits: {cpu: 150m}}}]`), ""))
	equal(t, "the sidecar", memoryShown(p, "side"), "48Mi 48Mi 0")
	equal(t, "main", memoryShown(p, "main"), "32Mi 32Mi 0")
	equal(t, "the pod's status", fmt.Sprint(p.Status.AllocatedResources.Cpu(), p.Status.Resources.Limits.Memory()), "200m 80Mi")
	expectCgroup(t, podCgroup(p), cgroup{204, 20_000, 80 << 20})
	expectCgroup(t, containerCgroup(p, "side"), cgroup{51, 5000, 48 << 20})
	expectCgroup(t, containerCgroup(p, "main"), cgroup{153, 15_000, 32 << 20})

	// Twice, since a second restart would wait ten seconds if it counted as a crash.
	for restarts, size := range []int64{64, 24} {
		generation := resize(t, ns, `containers: [{name: main, resources: {requests: {memory: %[1]dMi}, limits: {memory: %[1]dMi}}}]`, size)
		p = ns.AwaitPod("p", func(p *corev1.Pod) error {
			if waiting("main", "CrashLoopBackOff")(p) == nil {
				t.Fatal("a restart for a resize was backed off")
			}
			return resizeShows(generation, "")(p)
		})
		equal(t, "main", memoryShown(p, "main"), fmt.Sprintf("%[1]dMi %[1]dMi %d", size, restarts+1))
		equal(t, "the sidecar", memoryShown(p, "side"), "48Mi 48Mi 0")
		expectCgroup(t, podCgroup(p), cgroup{204, 20_000, (48 + size) << 20})
		expectCgroup(t, containerCgroup(p, "main"), cgroup{153, 15_000, size << 20})
	}
}

func TestResizeOfPodLevelResources(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  resources: {requests: {cpu: 10m, memory: 16Mi}, limits: {cpu: 500m, memory: 64Mi}}
  containers: [{name: main, image: %s, command: %s, resources: {requests: {cpu: 10m}}}]
`, image, cluster.Idle)
	ns.AwaitPod("p", cluster.Ready)
	for _, to := range []struct{ cpu, memory int64 }{{900, 128}, {300, 32}} {
		p := ns.AwaitPod("p", resizeShows(resize(t, ns, `resources: {requests: {cpu: 20m}, limits: {cpu: %dm, memory: %dMi}}`, to.cpu, to.memory), ""))
		equal(t, "the status", fmt.Sprint(p.Status.AllocatedResources.Cpu(), p.Status.Resources.Limits.Memory()), fmt.Sprintf("20m %dMi", to.memory))
		equal(t, "restarts", cluster.ContainerStatus(p, "main").RestartCount, 0)
		expectCgroup(t, podCgroup(p), cgroup{20, to.cpu * 100, to.memory << 20})
		expectCgroup(t, containerCgroup(p, "main"), cgroup{10, to.cpu * 100, to.memory << 20})
	}
}

func TestResizeBelowUsageWaitsAndKillsNothing(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  containers:
  - {name: gains, image: %[1]s, command: %[2]s, resources: {requests: {memory: 8Mi}, limits: {memory: 32Mi}}}
  - {name: main, image: %[1]s, command: %[2]s, resources: {limits: {memory: 64Mi}}}
`, image, cluster.Idle)
	ns.AwaitPod("p", cluster.Ready)
	ns.Exec("p", "main", "dd", "if=/dev/zero", "of=/dev/shm/ballast", "bs=1M", "count=40")
	generation := resize(t, ns, `containers: [
    {name: gains, resources: {limits: {memory: 64Mi}}},
    {name: main, resources: {requests: {memory: 32Mi}, limits: {memory: 32Mi}}}]`)
	p := ns.AwaitPod("p", resizeShows(generation, "InProgress/Error"))
	equal(t, "main", memoryShown(p, "main"), "32Mi 64Mi 0")
	equal(t, "the container that waits for main's memory", memoryShown(p, "gains"), "8Mi 32Mi 0")
	expectCgroup(t, containerCgroup(p, "main"), cgroup{2, 0, 64 << 20})

	ns.Exec("p", "main", "rm", "/dev/shm/ballast")
	p = ns.AwaitPod("p", resizeShows(generation, ""))
	equal(t, "main", memoryShown(p, "main"), "32Mi 32Mi 0")
	expectCgroup(t, containerCgroup(p, "main"), cgroup{2, 0, 32 << 20})
	expectCgroup(t, containerCgroup(p, "gains"), cgroup{2, 0, 64 << 20})
}

func TestResizeWaitsForRoomAndOutlivesTheNode(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		leave := func(milli int) string {
			return fmt.Sprintf("--reserved=memory=100Mi,cpu=%dm", runtime.NumCPU()*1000-milli)
		}
		s.Up(t, leave(500), "--pod-max-pids=40")
		node, err := s.Kube.CoreV1().Nodes().Get(t.Context(), cluster.NodeName, metav1.GetOptions{})
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "allocatable cpu", node.Status.Allocatable.Cpu().String(), "500m")
		equal(t, "reserved memory", node.Status.Capacity.Memory().Value()-node.Status.Allocatable.Memory().Value(), 100<<20)

		ns, image := s.Namespace(t), s.Busybox(t, "1")
		for _, name := range []string{"p", "neighbour"} {
			ns.Apply(pod(name)+` {containers: [{name: main, image: %s, command: %s, resources: {requests: {cpu: 200m}, limits: {memory: 64Mi}}}]}`, image, cluster.Idle)
			ns.AwaitPod(name, cluster.Ready)
		}
		if _, err := ns.TryExec(t.Context(), "neighbour", "main", "sh", "-c", "for i in $(seq 50); do sleep inf >/dev/null 2>&1 & done"); err == nil || !strings.Contains(err.Error(), "can't fork") {
			t.Errorf("50 processes under a limit of 40: %v", err)
		}
		ask := func(resources string) int64 {
			return resize(t, ns, `containers: [{name: main, resources: {%s}}]`, resources)
		}
		expect := func(generation int64, conditions string, milli int64) {
			t.Helper()
			p := ns.AwaitPod("p", resizeShows(generation, conditions))
			main := cluster.ContainerStatus(p, "main")
			equal(t, "allocated", main.AllocatedResources.Cpu().MilliValue(), milli)
			equal(t, "in force", main.Resources.Requests.Cpu().MilliValue(), milli)
			equal(t, "restarts", main.RestartCount, 0)
			expectCgroup(t, podCgroup(p), cgroup{milli * 1024 / 1000, 0, 64 << 20})
			expectCgroup(t, containerCgroup(p, "main"), cgroup{milli * 1024 / 1000, 0, 64 << 20})
		}
		expect(ask(`requests: {cpu: 300m}`), "", 300)
		expect(ask(`requests: {cpu: 301m}`), "Pending/Deferred", 300)
		expect(ask(`limits: {memory: 10E}`), "Pending/Infeasible", 300)
		expect(ask(`requests: {cpu: 300m}, limits: {memory: 64Mi}`), "", 300)
		generation := ask(`requests: {cpu: 450m}`)
		expect(generation, "Pending/Deferred", 300)

		s.Kill(t)
		s.Up(t, leave(400))
		expect(generation, "Pending/Infeasible", 300)
		generation = ask(`requests: {cpu: 400m}`)
		expect(generation, "Pending/Deferred", 300)
		ns.Delete("neighbour", &corev1.Pod{})
		expect(generation, "", 400)
	})
}
