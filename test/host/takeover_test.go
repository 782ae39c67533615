package host

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// Each readiness attempt adds a line to a file named after the pod, and passes if the pod is called "ready".
// The sidecar's startup probe can pass only once, so running it again would restart the sidecar.
const probedPod = `
apiVersion: v1
kind: Pod
metadata: {name: %[1]s}
spec:
  volumes: [{name: journal, hostPath: {path: %[2]q}}]
  initContainers:
    - name: sidecar
      image: %[3]s
      restartPolicy: Always
      command: %[4]s
      startupProbe: {exec: {command: [mkdir, /tmp/once]}, periodSeconds: 1, timeoutSeconds: 60, failureThreshold: 1}
  containers:
    - name: main
      image: %[3]s
      command: [sh, -c, "httpd -p 8080 -h /tmp; while ! [ -e /tmp/crash ]; do n=$((n + 1)); echo $n; echo $n >/tmp/n; sleep 0.2; done; exit 1"]
      volumeMounts: [{name: journal, mountPath: /journal}]
      readinessProbe:
        exec: {command: [sh, -c, "echo >>/journal/%[1]s; [ %[1]s = ready ]"]}
        periodSeconds: 1
        timeoutSeconds: 60
        successThreshold: 2
`

// The quitter ends with code 42 once a file named after it appears.
const quitterPod = `
apiVersion: v1
kind: Pod
metadata: {name: %[1]s}
spec:
  restartPolicy: Never
  volumes: [{name: journal, hostPath: {path: %[2]q}}]
  containers:
    - name: main
      image: %[3]s
      command: [sh, -c, "until [ -e /journal/%[1]s ]; do sleep 0.2; done; exit 42"]
      volumeMounts: [{name: journal, mountPath: /journal}]
`

func TestStoppingKillingOrUpgradingUpChangesNoPod(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		journal, err := os.MkdirTemp("", "journal") // Pods write here until the host ends.
		check(t, err)
		s.Program = filepath.Join(t.TempDir(), "podstead")
		install := func() {
			s.Run(t, "cp", cluster.Binary(t), s.Program+".new")
			check(t, os.Rename(s.Program+".new", s.Program))
		}
		install()
		s.Up(t)
		ns := s.Namespace(t)
		for _, name := range []string{"ready", "unready"} {
			ns.Apply(probedPod, name, journal, s.Busybox(t, "1"), cluster.Idle)
		}
		awaitAttempts(ns, journal, "unready")
		pods := []*corev1.Pod{ns.AwaitPod("ready", cluster.Ready), ns.AwaitPod("unready", cluster.InPhase(corev1.PodRunning))}

		for i, interruption := range []struct {
			name string
			end  func(testing.TB)
		}{
			{"an upgrade", func(t testing.TB) { install(); s.Stop(t) }},
			{"a kill", s.Kill},
		} {
			quitter := fmt.Sprint("quitter-", i)
			ns.Apply(quitterPod, quitter, journal, s.Busybox(t, "1"))
			ns.AwaitPod(quitter, cluster.Ready)
			interruption.end(t)
			check(t, os.WriteFile(filepath.Join(journal, quitter), nil, 0o600))
			programs, err := filepath.Glob("/proc/[0-9]*/exe")
			check(t, err)
			var left string
			for _, link := range programs {
				if program, _ := os.Readlink(link); strings.HasPrefix(program, s.Program) {
					name, _ := os.ReadFile(filepath.Join(filepath.Dir(link), "comm"))
					left += string(name)
				}
			}
			if left != "podstead-dns\n" {
				t.Errorf("after %s, only the DNS server should run the program, and these do:\n%s", interruption.name, left)
			}
			tick := awaitTick(ns, pods[0], awaitTick(ns, pods[0], 0)+2)
			s.Up(t)
			ns.AwaitLog("ready", "main", fmt.Sprintf("\n%d\n%d\n", tick-1, tick))
			if end := cluster.ContainerStatus(ns.AwaitPod(quitter, cluster.InPhase(corev1.PodFailed)), "main").State.Terminated; end.ExitCode != 42 {
				t.Errorf("after %s, the quitter's exit code is %d", interruption.name, end.ExitCode)
			}
			awaitAttempts(ns, journal, "ready", "unready")
			// A flip of readiness, however brief, would have been a write.
			for _, before := range pods {
				if after := ns.AwaitPod(before.Name, cluster.InPhase(corev1.PodRunning)); after.ResourceVersion != before.ResourceVersion {
					t.Fatalf("%s changed the pod %s (-before +after):\n%s", interruption.name, before.Name, cmp.Diff(before.Status, after.Status))
				}
			}
		}

		// The crash may cut the command short.
		_, _ = ns.TryExec(t.Context(), "ready", "main", "touch", "/tmp/crash")
		restarted := ns.AwaitPod("ready", readyAfter(1))
		if sidecar := cluster.ContainerStatus(restarted, "sidecar"); sidecar.RestartCount != 0 {
			t.Errorf("the sidecar has restarted %d times", sidecar.RestartCount)
		}
	})
}

// awaitAttempts waits until each pod has been probed twice more.
func awaitAttempts(ns *cluster.Namespace, journal string, pods ...string) {
	attempts := func(pod string) int {
		lines, _ := os.ReadFile(filepath.Join(journal, pod)) // There is no file before the first.
		return len(lines)
	}
	before := map[string]int{}
	for _, pod := range pods {
		before[pod] = attempts(pod)
	}
	ns.Eventually("readiness to be probed", func(context.Context) error {
		for _, pod := range pods {
			if more := attempts(pod) - before[pod]; more < 2 {
				return fmt.Errorf("%s has had %d more attempts", pod, more)
			}
		}
		return nil
	})
}

// readyAfter is the condition that a pod is ready, and its main container has restarted so many times.
func readyAfter(restarts int32) func(*corev1.Pod) error {
	return func(pod *corev1.Pod) error {
		if got := cluster.ContainerStatus(pod, "main").RestartCount; got != restarts {
			return fmt.Errorf("it has restarted %d times, not %d", got, restarts)
		}
		return cluster.Ready(pod)
	}
}
