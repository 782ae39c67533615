//go:build linux

package runc

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/moby/sys/mountinfo"
	"github.com/opencontainers/cgroups"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
)

// hostState lists the host's processes, mounts, links, rules and cgroups.
func hostState(t *testing.T) []string {
	state := strings.Split(run(t, "nft", "list", "ruleset"), "\n")
	names, err := filepath.Glob("/proc/[0-9]*/comm")
	rt.Must(t, err)
	for _, path := range names {
		if name, err := os.ReadFile(path); err == nil {
			state = append(state, path+" "+string(name))
		}
	}
	mounts, err := mountinfo.GetMounts(nil)
	rt.Must(t, err)
	for _, m := range mounts {
		state = append(state, "mount "+m.Mountpoint)
	}
	links, err := net.Interfaces()
	rt.Must(t, err)
	for _, link := range links {
		state = append(state, "link "+link.Name)
	}
	rt.Must(t, filepath.WalkDir("/sys/fs/cgroup", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() != hostLeaf {
			state = append(state, path)
		}
		return ignoreMissing(err)
	}))
	return state
}

// awaitHostState allows init a while to reap orphans.
func awaitHostState(t *testing.T, want []string) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(20 * time.Millisecond) {
		diff := cmp.Diff(want, hostState(t))
		if diff == "" {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the host changed (-before +after):\n%s", diff)
		}
	}
}

const victimVar = "PODSTEAD_TEST_VICTIM"

type victimJob struct {
	Config Config
	Image  runtime.Image
	// Runs gets a file for each command that is run, named by its container's metadata.
	Runs string
}

func TestMain(m *testing.M) {
	if job := os.Getenv(victimVar); job != "" {
		fmt.Fprintln(os.Stderr, churn(job))
		os.Exit(1)
	}
	os.Exit(m.Run())
}

func TestAKillAtAnyPointLosesAndLeaksNothing(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		empty := hostState(t)
		random := rand.New(rand.NewPCG(1, 2))
		for round := range 3 * churnSteps {
			rt.Must(t, n.Close())
			job := victimJob{Config: n.config, Image: n.Image, Runs: t.TempDir()}
			killDuring(t, job, round%churnSteps, random.Float64())
			n.reopen(t)

			recorded := map[string]bool{}
			for _, s := range n.Sandboxes() {
				for _, c := range s.Containers {
					recorded[c.Metadata["run"]] = true
					checkSurvivor(t, n, s, c, job.Runs)
				}
				rt.Must(t, n.RemoveSandbox(t.Context(), s.UID))
			}
			runs, err := os.ReadDir(job.Runs)
			rt.Must(t, err)
			for _, run := range runs {
				if !recorded[run.Name()] && !exists(filepath.Join(job.Runs, run.Name(), "removing")) {
					t.Errorf("round %d: a command ran, and there is no record of it", round)
				}
			}
			awaitHostState(t, empty)
			left, err := filepath.Glob(filepath.Join(strings.ReplaceAll(n.config.Dir, `\`, `\\`), "*", "*", "*"))
			rt.Must(t, err)
			rt.Equal(t, "files left", strings.Join(left, " "), "")
		}
	})
}

// checkSurvivor checks that a recorded container runs exactly once, to its own exit code.
func checkSurvivor(t *testing.T, n *testNode, s runtime.Sandbox, c runtime.Container, runs string) {
	rt.Eventually(t, "the container exits", func() bool {
		s, _ = n.Sandbox(s.UID)
		return !s.Containers[0].Running()
	})
	rt.Equal(t, "code", s.Containers[0].Exit.Code, 7)
	rt.Equal(t, "log", rt.Log(t, c.LogPath), "ran")
	rt.Equal(t, "ran", exists(filepath.Join(runs, c.Metadata["run"])), true)
}

// killDuring starts a churning process, and kills it a fraction of the way into a step.
// The first pass through the steps measures them.
func killDuring(t *testing.T, job victimJob, step int, fraction float64) {
	text, err := json.Marshal(job)
	rt.Must(t, err)
	victim := exec.Command(os.Args[0])
	victim.Env, victim.Stderr = append(os.Environ(), victimVar+"="+string(text)), os.Stderr
	out, err := victim.StdoutPipe()
	rt.Must(t, err)
	rt.Must(t, victim.Start())
	var began []time.Time
	for lines := bufio.NewScanner(out); len(began) <= churnSteps+step; began = append(began, time.Now()) {
		if !lines.Scan() {
			t.Fatal("the victim died by itself")
		}
	}
	time.Sleep(time.Duration(fraction * float64(began[step+1].Sub(began[step]))))
	rt.Must(t, victim.Process.Kill())
	_ = victim.Wait()
}

func TestARebootKeepsExitsAndEndsTheRest(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		finished, lost := p.StartIdle(), p.StartIdle()
		r, finishing, losing := n.Runtime.(*Runtime), n.container(t, finished), n.container(t, lost)
		rt.Must(t, n.Close())

		rt.Must(t, finishing.monitor.Init.signal(unix.SIGTERM))
		rt.Must(t, finishing.monitor.Conmon.wait(t.Context()))
		rt.Must(t, losing.monitor.Conmon.signal(unix.SIGKILL))
		rt.Must(t, losing.monitor.Conmon.wait(t.Context()))
		rt.Must(t, r.cgroups.destroy(t.Context()))
		rt.Must(t, unmount(r.dir.run()))

		p.Runtime = n.reopen(t)
		rt.Equal(t, "ready", p.State().Ready, false)
		rt.Equal(t, "finished", p.Latest(finished).Exit.Reason, runtime.ReasonCompleted)
		rt.Equal(t, "lost", fmt.Sprint(p.Latest(lost).Exit.Code, " ", p.Latest(lost).Exit.Reason), "255 Unknown")
		p.Ensure()
		rt.Equal(t, "output", p.Output(p.Script("echo back")), "back")
	})
}

func TestDownStopsPodsGentlyAndKeepsTheirExits(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.StartIdle()
		job := n.NewPod(t, corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever})
		finished, interrupted := job.Start(job.Script("true")), job.StartIdle()
		job.AwaitExit(finished)
		rt.Must(t, n.Close())

		n.config.PodCIDR = netip.MustParsePrefix("10.245.0.0/24")
		if _, err := New(t.Context(), n.config); err == nil || !strings.Contains(err.Error(), "pods still run") {
			t.Errorf("changing the range under a pod got %v", err)
		}
		for range 2 {
			rt.Must(t, Down(t.Context(), n.config.Dir))
		}
		if state := strings.Join(hostState(t), "\n"); strings.Contains(state, "podstead-"+n.Runtime.(*Runtime).dir.id) || strings.Contains(state, "conmon") {
			t.Errorf("Down left something:\n%s", state)
		}
		n.config.CgroupParent = "/"
		p.Runtime = n.reopen(t)
		rt.Equal(t, "reason", p.Latest(c).Exit.Reason, runtime.ReasonNodeShutdown)
		job.Runtime = p.Runtime
		rt.Equal(t, "exit codes of a Job", fmt.Sprint(job.Latest(finished).Exit.Code, job.Latest(interrupted).Exit.Code), "0 143")
		rt.Equal(t, "in the new range", n.config.PodCIDR.Contains(p.Ensure().IP), true)
	})
}

func TestAContainerWithoutItsConmonIsEnded(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.StartIdle()
		monitor := n.container(t, c).monitor
		rt.Must(t, monitor.Conmon.signal(unix.SIGKILL))
		rt.Equal(t, "reason", p.AwaitExit(c).Reason, runtime.ReasonUnknown)
		rt.Must(t, monitor.Init.wait(t.Context()))
	})
}

func TestAFullDiskLosesNoExitCode(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		rt.Must(t, n.Close())
		disk := filepath.Join(n.config.Dir, "pods")
		rt.Must(t, os.Mkdir(disk, 0o700))
		rt.Must(t, mount("small", disk, "tmpfs", 0, "size=1m"))
		t.Cleanup(func() { rt.Must(t, unmount(disk)) })
		n.reopen(t)
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.Start(p.Script("trap 'exit 7' TERM; echo idle; while :; do sleep 1000 & wait; done"))
		p.AwaitLog(c, "idle")

		filler := filepath.Join(disk, "filler")
		rt.Equal(t, "the disk is full", errors.Is(os.WriteFile(filler, make([]byte, 2<<20), 0o600), unix.ENOSPC), true)
		_, err := p.StartContainer(t.Context(), p.Script("true"))
		rt.Equal(t, "a start is refused", errors.Is(err, unix.ENOSPC), true)
		rt.Must(t, p.StopContainer(t.Context(), c.ID, rt.Timeout))
		rt.Equal(t, "code", p.Latest(c).Exit.Code, 7)

		rt.Must(t, n.Close())
		p.Runtime = n.reopen(t)
		rt.Equal(t, "code after a restart", p.Latest(c).Exit.Code, 7)
		rt.Must(t, os.Remove(filler))
		rt.Equal(t, "output", p.Output(p.Script("echo back")), "back")
		rt.Equal(t, "containers", len(p.State().Containers), 2)
	})
}

func TestALogThatCannotBeReopenedEndsNoContainer(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		disk := t.TempDir()
		rt.Must(t, mount("small", disk, "tmpfs", 0, "nr_inodes=8"))
		t.Cleanup(func() { rt.Must(t, unmount(disk)) })
		p := n.NewPod(t, corev1.PodSpec{})
		spec := p.Script("while :; do echo alive; sleep 0.1; done")
		spec.LogPath = filepath.Join(disk, "log")
		c := p.Start(spec)
		p.AwaitLog(c, "alive")
		for i := 0; os.Mkdir(filepath.Join(disk, fmt.Sprint(i)), 0o700) == nil; {
			i++
		}

		rt.Must(t, os.Rename(c.LogPath, c.LogPath+".1"))
		if err := p.ReopenLog(t.Context(), c.ID); !errors.Is(err, unix.ENOSPC) {
			t.Fatalf("reopening the log gave %v", err)
		}
		rt.Must(t, errors.Join(os.Remove(filepath.Join(disk, "0")), p.ReopenLog(t.Context(), c.ID)))
		p.AwaitLog(c, "alive")
	})
}

func TestPodsStayBelowTheCgroupOfTheFirstStart(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		own := n.Runtime.(*Runtime).cgroups.Parents
		rt.Must(t, errors.Join(n.Close(), Down(t.Context(), n.config.Dir)))
		// On v1 this is one hierarchy only, so the parent differs between them.
		home := cgroup{dirs: own}.dir("memory")
		first := filepath.Join(home, "first")
		if (cgroup{}).unified() {
			home = filepath.Join(home, hostLeaf)
		}
		rt.Must(t, moveSelfTo(first))
		t.Cleanup(func() {
			rt.Must(t, errors.Join(n.Close(), Down(context.Background(), n.config.Dir), cgroups.RemovePath(first)))
		})
		n.reopen(t)
		rt.Must(t, errors.Join(n.Close(), moveSelfTo(home)))
		n.reopen(t)

		p := n.NewPod(t, corev1.PodSpec{})
		c := n.container(t, p.StartIdle())
		rt.Equal(t, "below "+first, strings.HasPrefix(c.cgroup.dir("memory"), first+"/"), true)
		for controller, dir := range c.cgroup.dirs {
			pids, err := cgroups.GetPids(dir)
			rt.Must(t, err)
			rt.Equal(t, "a member in "+controller, slices.Contains(pids, c.monitor.Init.PID), true)
		}
	})
}

func moveSelfTo(dir string) error {
	return errors.Join(os.MkdirAll(dir, 0o755), cgroups.WriteCgroupProc(dir, os.Getpid()))
}
