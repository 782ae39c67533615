package node

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/test/framework/cluster"
)

// debug adds a debug container whose target is main.
func debug(t *testing.T, ns *cluster.Namespace, pod, name, image string, args ...string) {
	t.Helper()
	ns.Cluster.Run(t, cluster.Binary(t), append([]string{"kubectl", "-n", ns.Name, "debug", pod, "--target=main", "--container", name, "--image", image}, args...)...)
}

// statusOf finds debug containers too.
func statusOf(p *corev1.Pod, container string) corev1.ContainerStatus {
	if status, ok := podutil.GetContainerStatus(p.Status.EphemeralContainerStatuses, container); ok {
		return status
	}
	return cluster.ContainerStatus(p, container)
}

func containerRuns(name string) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		if state := statusOf(p, name).State; state.Running == nil {
			return fmt.Errorf("%s is %s", name, &state)
		}
		return nil
	}
}

func containerExits(name string, code int32) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		if state := statusOf(p, name).State; state.Terminated == nil || state.Terminated.ExitCode != code {
			return fmt.Errorf("%s is %s", name, &state)
		}
		return nil
	}
}

func pidNamespace(ns *cluster.Namespace, pod, container string) string {
	return ns.Exec(pod, container, "readlink", "/proc/self/ns/pid")
}

func TestADebuggerSeesAHardenedTargetAndLeavesItRunning(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(`
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: w}
spec: {image: %s, command: %s, memory: 64Mi, cpu: 500m, hardening: {user: 1000, group: 1000, writablePaths: [/scratch]}}
`, image, cluster.Idle)
	ns.AwaitWorkload("w")
	before := ns.AwaitPod("w-0", cluster.Ready)
	ns.Exec("w-0", "main", "sh", "-c", "echo files >/scratch/mark")
	sameUser := filepath.Join(t.TempDir(), "user.yaml")
	if err := os.WriteFile(sameUser, []byte("securityContext: {runAsUser: 1000, runAsGroup: 1000}"), 0o600); err != nil {
		t.Fatal(err)
	}
	const look = "grep -aq 'trap exit' /proc/1/cmdline && echo processes; cat /proc/1/root/scratch/mark 2>/dev/null; sleep 4321 &"
	for _, c := range []struct {
		name, want string
		flags      []string
	}{
		{"default", "processes files", nil},
		{"sysadmin", "processes files", []string{"--profile=sysadmin"}},
		{"restricted", "processes files", []string{"--profile=restricted", "--custom", sameUser}},
		{"baseline", "processes", []string{"--profile=baseline"}},
		{"netadmin", "processes", []string{"--profile=netadmin"}},
	} {
		debug(t, ns, "w-0", c.name, image, append(c.flags, "--", "sh", "-c", look)...)
		ns.AwaitPod("w-0", containerExits(c.name, 0))
		equal(t, "what "+c.name+" sees", strings.Join(strings.Fields(ns.Logs("w-0", c.name)), " "), c.want)
	}
	ns.Eventually("what the debuggers left running to end", func(context.Context) error {
		if processes := ns.Exec("w-0", "main", "ps"); strings.Contains(processes, "4321") {
			return errors.New(processes)
		}
		return nil
	})

	// The pod's limit is the only one that it has.
	debug(t, ns, "w-0", "greedy", image, "--", "sh", "-c", "cat /proc/self/oom_score_adj; exec dd if=/dev/zero of=/dev/null bs=128M count=1")
	after := ns.AwaitPod("w-0", containerExits("greedy", 137))
	equal(t, "the debugger's oom_score_adj", ns.Logs("w-0", "greedy"), "1000\n")
	equal(t, "the target", statusOf(after, "main").ContainerID, statusOf(before, "main").ContainerID)
	equal(t, "the target's readiness", cluster.Ready(after), nil)
}

func TestADebuggerWaitsForItsTargetAndEndsWithIt(t *testing.T) {
	ns, image := begin(t)
	ns.Apply(pod("p")+`
  terminationGracePeriodSeconds: 1
  containers: [{name: main, image: %s, command: %s, envFrom: [{secretRef: {name: s}}]}]
`, image, cluster.Idle)
	debug(t, ns, "p", "early", image, "--", "sleep", "inf")
	ns.AwaitPod("p", waitingWith("early", `target container "main" is not running`))
	ns.Apply(secret, "value")
	ns.AwaitPod("p", containerRuns("early"))
	equal(t, "the process namespace", pidNamespace(ns, "p", "early"), pidNamespace(ns, "p", "main"))

	// The command may be killed before it can report.
	_, _ = ns.TryExec(t.Context(), "p", "early", "kill", "1")
	ns.AwaitPod("p", containerExits("early", 137))
	ns.AwaitPod("p", runningAfter("main", 1))
	debug(t, ns, "p", "late", image, "--", "sleep", "inf")
	ns.AwaitPod("p", containerRuns("late"))
	equal(t, "the process namespace after a restart", pidNamespace(ns, "p", "late"), pidNamespace(ns, "p", "main"))
	ns.Delete("p", &corev1.Pod{})
}

func TestADebuggerNeedsNoRunningTargetWhereProcessesAreShared(t *testing.T) {
	ns, image := begin(t)
	for name, field := range map[string]string{"shared": "shareProcessNamespace", "host": "hostPID"} {
		ns.Apply(pod(name)+`
  %s: true
  restartPolicy: Never
  containers: [{name: main, image: %[2]s, command: ["true"]}, {name: other, image: %[2]s, command: %s}]
`, field, image, cluster.Idle)
		ns.AwaitPod(name, containerExits("main", 0))
		ns.AwaitPod(name, runningAfter("other", 0))
		debug(t, ns, name, "debug", image, "--", "sleep", "inf")
		ns.AwaitPod(name, containerRuns("debug"))
		equal(t, "the process namespace with "+field, pidNamespace(ns, name, "debug"), pidNamespace(ns, name, "other"))
	}
}

func TestADebuggerLeavesNoChildrenToItsTarget(t *testing.T) {
	ns, image := begin(t)
	// This PID 1 reaps nothing, so whatever passes to it stays in sight.
	ns.Apply(pod("p")+` {terminationGracePeriodSeconds: 1, containers: [{name: main, image: %s, command: [sleep, inf]}]}`, image)
	ns.AwaitPod("p", cluster.Ready)
	const litter = `trap 'exit 3' TERM; sh -c 'sleep 100 & sleep 100' & setsid sleep 100 & `
	debug(t, ns, "p", "ends", image, "--", "sh", "-c", litter+"sleep 0.2; exit 2")
	debug(t, ns, "p", "stopped", image, "--", "sh", "-c", litter+"kill $PPID; wait")
	debug(t, ns, "p", "missing", image, "--", "no-such-command")
	// Fields 5 and 8 are the process group, and the one in the terminal's foreground.
	debug(t, ns, "p", "terminal", image, "-it", "--attach=false", "--", "sh", "-c", `set -- $(cat /proc/$$/stat); test $5 = $8`)
	debug(t, ns, "p", "suspended", image, "-it", "--attach=false", "--", "sh", "-c", "kill -TSTP 0; exit 4")
	debug(t, ns, "p", "realtime", image, "--", "sh", "-c", "trap 'exit 5' 37; sleep 100 & kill -37 $PPID; wait")
	debug(t, ns, "p", "mount", image, "--", "grep", "-q", " /.podstead-subreaper ro,", "/proc/self/mountinfo")
	for name, code := range map[string]int32{"suspended": 4, "realtime": 5, "mount": 0, "ends": 2, "stopped": 3, "missing": 128, "terminal": 0} {
		ns.AwaitPod("p", containerExits(name, code))
	}
	ns.AwaitLog("p", "missing", `"no-such-command": executable file not found`)
	equal(t, "the target's children", ns.Exec("p", "main", "sh", "-c", "ps -o ppid,comm | awk '$1 == 1'"), "")
}
