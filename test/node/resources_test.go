package node

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestResourcesReachTheCgroups(t *testing.T) {
	const mi = 1 << 20
	page := int64(os.Getpagesize())
	// IDLE and ONCE stand for an image and a command.
	for name, c := range map[string]struct {
		spec      string
		qos       corev1.PodQOSClass
		pod, main cgroup
	}{
		"none": {`containers: [{name: main, IDLE}]`, corev1.PodQOSBestEffort, cgroup{2, 0, 0}, cgroup{2, 0, 0}},
		"requests alone": {
			`containers: [{name: main, IDLE, resources: {requests: {cpu: 100m, memory: 64Mi}}}]`,
			corev1.PodQOSBurstable, cgroup{102, 0, 0}, cgroup{102, 0, 0},
		},
		"a pod with a claim that cannot exceed its request": {
			`volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],
			containers: [{name: main, IDLE, resources: {requests: {cpu: 50m}, limits: {memory: 32Mi}}}]`,
			corev1.PodQOSBurstable, cgroup{51, 0, 32 * mi}, cgroup{51, 0, 32 * mi},
		},
		"containers add up": {
			`containers: [{name: main, IDLE, resources: {limits: {cpu: 100m, memory: 32Mi}}}, {name: b, IDLE, resources: {limits: {cpu: 50m, memory: 24Mi}}}]`,
			corev1.PodQOSGuaranteed, cgroup{153, 15_000, 56 * mi}, cgroup{102, 10_000, 32 * mi},
		},
		"an unlimited init container leaves the pod unlimited": {
			`initContainers: [{name: init, ONCE}], containers: [{name: main, IDLE, resources: {limits: {cpu: 100m, memory: 32Mi}}}]`,
			corev1.PodQOSBurstable, cgroup{102, 0, 0}, cgroup{102, 10_000, 32 * mi},
		},
		// For cpu, init and the sidecar before it are the most. For memory, main and both sidecars are.
		"an init container counts with the sidecars before it": {
			`initContainers: [
			  {name: before, restartPolicy: Always, IDLE, resources: {requests: {cpu: 10m}, limits: {cpu: 200m, memory: 24Mi}}},
			  {name: init, ONCE, resources: {requests: {cpu: 90m}, limits: {cpu: 900m, memory: 40Mi}}},
			  {name: after, restartPolicy: Always, IDLE, resources: {requests: {cpu: 20m}, limits: {cpu: 300m, memory: 28Mi}}}],
			containers: [{name: main, IDLE, resources: {requests: {cpu: 30m}, limits: {cpu: 400m, memory: 32Mi}}}]`,
			corev1.PodQOSBurstable, cgroup{102, 110_000, 84 * mi}, cgroup{30, 40_000, 32 * mi},
		},
		"overhead goes to the pod, and makes no limit": {
			`runtimeClassName: heavy, containers: [{name: main, IDLE, resources: {requests: {cpu: 50m}, limits: {memory: 32Mi}}}]`,
			corev1.PodQOSBurstable, cgroup{76, 0, 40 * mi}, cgroup{51, 0, 32 * mi},
		},
		"pod-level resources bound containers that have none": {
			`resources: {limits: {cpu: 200m, memory: 48Mi}}, containers: [{name: main, IDLE}, {name: b, IDLE}]`,
			corev1.PodQOSGuaranteed, cgroup{204, 20_000, 48 * mi}, cgroup{204, 20_000, 48 * mi},
		},
		"a quota below the kernel's least is raised": {
			`initContainers: [{name: init, ONCE}], containers: [{name: main, IDLE, resources: {requests: {cpu: 1m}, limits: {cpu: 5m}}}]`,
			corev1.PodQOSBurstable, cgroup{2, 0, 0}, cgroup{2, 1000, 0},
		},
		"hundreds of cores and a fraction of a byte": {
			`containers: [{name: main, IDLE, resources: {requests: {cpu: 10m, memory: 1Mi}, limits: {cpu: 600, memory: 4.1Gi}}}]`,
			corev1.PodQOSBurstable, cgroup{10, 60_000_000, 4402341479 / page * page}, cgroup{10, 60_000_000, 4402341479 / page * page},
		},
	} {
		t.Run(name, func(t *testing.T) {
			ns, image := begin(t)
			if strings.Contains(c.spec, "heavy") {
				ns.Apply(`{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: heavy}, handler: runc, overhead: {podFixed: {cpu: 25m, memory: 8Mi}}}`)
			}
			if strings.Contains(c.spec, "claimName") {
				ns.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data},
  spec: {storageClassName: local-directory, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}`)
			}
			spec := strings.NewReplacer("IDLE", "image: "+image+", command: "+cluster.Idle, "ONCE", "image: "+image+`, command: ["true"]`, "\t", " ").Replace(c.spec)
			ns.Apply(pod("p")+" {%s}", spec)
			p := ns.AwaitPod("p", cluster.Ready)
			equal(t, "the class", p.Status.QOSClass, c.qos)
			expectCgroup(t, podCgroup(p), c.pod)
			main := containerCgroup(p, "main")
			expectCgroup(t, main, c.main)
			// It is lower on a machine with fewer PIDs to spare.
			if limit := podCgroup(p).number(t, "pids.max"); limit < 1000 || limit > 16384 {
				t.Errorf("the pids limit is %d", limit)
			}

			score := readNumber(t, fmt.Sprintf("/proc/%d/oom_score_adj", readNumber(t, main["pids"]+"/cgroup.procs")))
			switch {
			case c.qos == corev1.PodQOSBestEffort:
				equal(t, "oom_score_adj", score, 1000)
			case c.qos == corev1.PodQOSGuaranteed, strings.Contains(c.spec, "claimName"):
				// A node without CAP_SYS_RESOURCE cannot go below its own score.
				if score != -997 && score != readNumber(t, "/proc/self/oom_score_adj") {
					t.Errorf("oom_score_adj is %d", score)
				}
			default:
				node, err := ns.Cluster.Kube.CoreV1().Nodes().Get(t.Context(), cluster.NodeName, metav1.GetOptions{})
				if err != nil {
					t.Fatal(err)
				}
				share := 1000 * p.Spec.Containers[0].Resources.Requests.Memory().Value() / node.Status.Capacity.Memory().Value()
				equal(t, "oom_score_adj", score, min(1000-share, 999))
			}
		})
	}
}

// readNumber returns the first number in a file.
func readNumber(t *testing.T, path string) int64 {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	line, _, _ := strings.Cut(string(text), "\n")
	n, err := strconv.ParseInt(line, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestResourcesOfThePodBindItsContainersTogether(t *testing.T) {
	ns, image := begin(t)
	// Each takes 40 MiB, which is within its own limit of 64.
	ns.Apply(pod("p")+`
  restartPolicy: Never
  resources: {limits: {memory: 64Mi}}
  initContainers: [{name: fills, image: %[1]s, command: [dd, if=/dev/zero, of=/dev/shm/ballast, bs=1M, count=40]}]
  containers: [{name: main, image: %[1]s, command: [dd, if=/dev/zero, of=/dev/null, bs=40M, count=1]}]
`, image)
	ended := cluster.ContainerStatus(ns.AwaitPod("p", cluster.InPhase(corev1.PodFailed)), "main").State.Terminated
	if ended == nil || ended.Reason != "OOMKilled" || ended.ExitCode != 137 {
		t.Errorf("main ended with %v", ended)
	}
}

func TestEphemeralStorageLimitsEvict(t *testing.T) {
	ns, image := begin(t)
	for name, file := range map[string]string{"layer": "/file", "volume": "/scratch/file", "memory": "/dev/shm/file"} {
		ns.Apply(pod(name)+`
  volumes: [{name: scratch, emptyDir: {}}]
  containers:
  - name: main
    image: %s
    command: [sh, -c, "trap exit TERM; dd if=/dev/zero of=%s bs=1M count=3; sleep inf & wait"]
    resources: {limits: {ephemeral-storage: 2Mi}}
    volumeMounts: [{name: scratch, mountPath: /scratch}]
`, image, file)
	}
	refused(t, ns, "layer", "Evicted", "container main has written")
	refused(t, ns, "volume", "Evicted", "the pod has written")
	ns.AwaitPod("memory", cluster.Ready)
}
