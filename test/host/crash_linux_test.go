package host

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/moby/sys/mountinfo"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// Each container writes its name in the pod's journal whenever it runs.
const journalledPod = `
apiVersion: v1
kind: Pod
metadata: {name: %[1]s}
spec:
  restartPolicy: %[4]s
  volumes: [{name: journal, hostPath: {path: %[2]q}}, {name: memory, emptyDir: {medium: Memory}}]
  initContainers:
    - name: init
      image: %[3]s
      command: [sh, -c, "echo init >>/journal/%[1]s"]
      volumeMounts: [{name: journal, mountPath: /journal}]
  containers:
    - name: main
      image: %[3]s
      command: [sh, -c, "trap exit TERM; echo main >>/journal/%[1]s; httpd -f -p 80 & wait"]
      readinessProbe: {tcpSocket: {port: 80}, timeoutSeconds: 60}
      volumeMounts: [{name: journal, mountPath: /journal}, {name: memory, mountPath: /memory, subPath: part}]
`

// A fixture runs journalled pods on a standalone that is about to be mistreated.
type fixture struct {
	*cluster.Standalone
	t       *testing.T
	ns      *cluster.Namespace
	journal string
}

func newFixture(t *testing.T, s *cluster.Standalone) *fixture {
	s.Up(t)
	return &fixture{s, t, s.Namespace(t), t.TempDir()}
}

func (f *fixture) create(name string, policy corev1.RestartPolicy) {
	f.ns.Apply(journalledPod, name, f.journal, f.Busybox(f.t, "1"), policy)
}

func (f *fixture) runs(name string) string {
	runs, _ := os.ReadFile(filepath.Join(f.journal, name)) // There is no file before the first.
	return strings.Join(strings.Fields(string(runs)), " ")
}

func (f *fixture) expectRuns(name, want string) {
	f.t.Helper()
	if got := f.runs(name); got != want {
		f.t.Errorf("%s ran %q, want %q", name, got, want)
	}
}

// idleFootprint runs a pod through its life, and returns what the node then has, and how long the start and stop took.
func (f *fixture) idleFootprint() (idle cluster.Footprint, start, stop time.Duration) {
	var pod corev1.Pod
	// The first pod also pays for the pull.
	for _, name := range []string{"first", "timed"} {
		began := time.Now()
		f.create(name, corev1.RestartPolicyAlways)
		f.ns.AwaitPod(name, cluster.Ready)
		start = time.Since(began)
		f.ns.Delete(name, &pod)
		stop = time.Since(began) - start
	}
	f.ns.Eventually("the pod's files to go", func(context.Context) error {
		idle = f.Footprint(f.t)
		if entries, err := os.ReadDir(filepath.Join(f.DataDir, "node", "pods")); err != nil || len(entries) > 0 || strings.Contains(fmt.Sprint(idle), string(pod.UID)) {
			return fmt.Errorf("the node has %v and %v (%v)", entries, idle, err)
		}
		return nil
	})
	return f.SettledFootprint(f.t), start, stop
}

func (f *fixture) expectNoLeak(idle cluster.Footprint) {
	f.t.Helper()
	check(f.t, f.ns.Client().DeleteAllOf(f.t.Context(), &corev1.Pod{}))
	f.ns.AwaitPods()
	f.AwaitFootprint(f.t, idle)
}

func TestKillsWhilePodsStartAndStopRunNothingTwiceAndLeakNothing(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		const rounds, podsPerRound = 4, 4
		f := newFixture(t, s)
		idle, start, stop := f.idleFootprint()
		random := rand.New(rand.NewPCG(9, 1))
		var running []string
		for round := range rounds {
			// Each pod begins to start or stop its own time before the kill, so one kill meets several stages.
			type change struct {
				lead time.Duration
				make func()
			}
			var changes []change
			lead := func(whole time.Duration) time.Duration { return time.Duration(1.5 * random.Float64() * float64(whole)) }
			for _, name := range running {
				changes = append(changes, change{lead(stop), func() {
					check(t, f.ns.Client().Delete(t.Context(), &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}}))
				}})
			}
			running = nil
			for i := range podsPerRound {
				name := fmt.Sprintf("round-%d-%d", round, i)
				running = append(running, name)
				changes = append(changes, change{lead(start), func() { f.create(name, corev1.RestartPolicyNever) }})
			}
			slices.SortFunc(changes, func(a, b change) int { return int(b.lead - a.lead) })
			kill := time.Now().Add(changes[0].lead)
			for _, c := range changes {
				time.Sleep(time.Until(kill.Add(-c.lead)))
				c.make()
			}
			time.Sleep(time.Until(kill))
			s.Kill(t)
			for _, name := range running {
				t.Logf("at the kill, %s had run %q", name, f.runs(name))
			}

			s.Up(t)
			addresses := map[string]bool{}
			for _, name := range running {
				addresses[f.ns.AwaitPod(name, readyAfter(0)).Status.PodIP] = true
				f.expectRuns(name, "init main")
			}
			if len(addresses) != podsPerRound {
				t.Errorf("%d pods share the addresses %v", podsPerRound, addresses)
			}
			f.ns.AwaitPods(running...)
		}
		f.expectNoLeak(idle)
	})
}

func TestAfterARebootPodsFollowTheirPoliciesAndNothingLeaks(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		clean, bystanders := cluster.TakeFootprint(t), processIDs(t)
		f := newFixture(t, s)
		idle, _, _ := f.idleFootprint()
		f.create("always", corev1.RestartPolicyAlways)
		f.create("never", corev1.RestartPolicyNever)
		f.ns.ApplyStore("store", 1)
		f.ns.Store("store-0", "stored before the reboot")
		f.ns.AwaitPod("always", cluster.Ready)
		f.ns.AwaitPod("never", cluster.Ready)

		f.cutPower(clean, bystanders)
		cluster.ExpectFootprint(t, clean)
		s.Up(t)

		f.ns.AwaitPod("always", readyAfter(1))
		f.expectRuns("always", "init main init main")
		f.ns.AwaitPod("never", cluster.InPhase(corev1.PodFailed))
		f.expectRuns("never", "init main")
		if got := f.ns.Stored("store-0"); got != "stored before the reboot" {
			t.Errorf("the volume holds %q", got)
		}
		f.ns.Delete("store", &v1alpha1.Workload{})
		f.ns.Delete("data-store-0", &corev1.PersistentVolumeClaim{})
		f.expectNoLeak(idle)
	})
}

// processIDs lists the processes of the private host, all of which descend from this test.
func processIDs(t *testing.T) (ids []int) {
	entries, err := os.ReadDir("/proc")
	check(t, err)
	for _, entry := range entries {
		if id, err := strconv.Atoi(entry.Name()); err == nil {
			ids = append(ids, id)
		}
	}
	return ids
}

// cutPower takes from the private host all that a reboot would, and lets no process record another's end.
func (f *fixture) cutPower(clean cluster.Footprint, bystanders []int) {
	t := f.t
	f.Kill(t)
	victims := func() []int {
		return slices.DeleteFunc(processIDs(t), func(id int) bool { return slices.Contains(bystanders, id) })
	}
	signal := func(signal syscall.Signal) {
		for _, id := range victims() {
			_ = syscall.Kill(id, signal) // It may have ended.
		}
	}
	signal(syscall.SIGSTOP)
	f.ns.Eventually("the pods' processes to end", func(context.Context) error {
		signal(syscall.SIGKILL)
		if left := victims(); len(left) > 0 {
			return fmt.Errorf("%v are left", left)
		}
		return nil
	})
	for _, link := range cluster.TakeFootprint(t)["links"] {
		if !slices.Contains(clean["links"], link) {
			f.Run(t, "ip", "link", "delete", filepath.Base(link))
		}
	}
	f.Run(t, "nft", "flush", "ruleset")
	mounts, err := mountinfo.GetMounts(mountinfo.PrefixFilter(f.DataDir))
	check(t, err)
	slices.SortFunc(mounts, func(a, b *mountinfo.Info) int { return len(b.Mountpoint) - len(a.Mountpoint) })
	for _, mount := range mounts {
		check(t, syscall.Unmount(mount.Mountpoint, syscall.MNT_DETACH))
	}
	for _, dir := range slices.Backward(cluster.Cgroups(t)) {
		if !slices.Contains(clean["cgroups"], dir) {
			f.ns.Eventually("the cgroup "+dir+" to go", func(context.Context) error { return os.Remove(dir) })
		}
	}
}
