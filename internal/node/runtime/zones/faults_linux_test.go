package zones

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/test/framework/fakezones"
)

// steps returns the programs that work calls.
func (n *testNode) steps(work func()) [][]string {
	before := len(n.host.State().Calls)
	work()
	return n.host.State().Calls[before:]
}

func TestAFailureAtAnyStepUndoesThoseBefore(t *testing.T) {
	for name, fault := range map[string]fakezones.Fault{"before": fakezones.Before, "after": fakezones.After, "killed": fakezones.Killed} {
		t.Run(name, func(t *testing.T) {
			onNode(t, func(t *testing.T, n *testNode) {
				p := n.DescribePod(t, corev1.PodSpec{})
				steps := n.steps(func() { p.Ensure() })
				rt.Must(t, p.RemoveSandbox(t.Context(), p.UID))
				rt.Equal(t, "steps", len(steps), 10)
				for i, step := range steps {
					n.host.Fail(i, fault)
					if _, err := p.EnsureSandbox(t.Context(), p.SandboxSpec()); err == nil {
						t.Fatalf("%s failed unnoticed", step)
					}
					n.checkEmpty(t, fmt.Sprint("after ", step, " failed"))
					records, _ := os.ReadDir(filepath.Join(n.config.Dir, "pods"))
					rt.Equal(t, "sandboxes and records", len(p.Sandboxes())+len(records), 0)
				}
				p.Ensure()
				rt.Equal(t, "output", p.Output(p.Script("echo works")), "works")
			})
		})
	}
}

func TestAZoneWhoseNetworkDoesNotComeUpIsUndone(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		for _, program := range []string{ipmgmtd, ifconfig, route} {
			broken := filepath.Join(t.TempDir(), "broken")
			rt.Must(t, os.WriteFile(broken, []byte("#!/bin/sh\necho out of order >&2; kill -9 $$\n"), 0o755))
			p := n.DescribePod(t, corev1.PodSpec{})
			p.Mounts = []runtime.Mount{{HostPath: broken, ContainerPath: program}}
			_, err := p.EnsureSandbox(t.Context(), p.SandboxSpec())
			wantError(t, err, "out of order")
			n.checkEmpty(t, "after "+program+" failed")
		}
	})
}

func TestATeardownThatFailedCanBeRepeated(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		for i, step := range n.steps(func() { rt.Must(t, p.StopSandbox(t.Context(), p.UID)) }) {
			p.Ensure()
			n.host.Fail(i, []fakezones.Fault{fakezones.Before, fakezones.After}[i%2])
			if err := p.RemoveSandbox(t.Context(), p.UID); err == nil {
				t.Fatalf("%s failed unnoticed", step)
			}
			rt.Equal(t, "ready", p.State().Ready, false)
			rt.Must(t, p.RemoveSandbox(t.Context(), p.UID))
			n.checkEmpty(t, fmt.Sprint("after ", step, " failed once"))
		}
	})
}

func TestAZoneThatWasHalfMadeIsRemovedByTheNextProcess(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		rt.Must(t, n.Close())
		file := filepath.Join(n.config.Dir, "pods", string(p.UID), "sandbox.json")
		var record sandboxRecord
		rt.Must(t, restore(file, &record))
		rt.Must(t, save(file, sandboxRecord{Owner: record.Owner, Place: record.Place, IP: record.IP}))
		p.Runtime = n.reopen(t)
		rt.Equal(t, "sandboxes", len(n.Sandboxes()), 0)
		n.checkEmpty(t, "after taking over")
	})
}

func TestWhatCannotWorkIsRefusedBeforeTheHostIsTouched(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		for want, spoil := range map[string]func(*rt.Pod){
			"illumos userland": func(p *rt.Pod) { p.Archive = archiveOf("bin/sh") },
			"multiple of 10m":  func(p *rt.Pod) { p.Spec.Containers[0] = sized("/15m") },
			"double quotes":    func(p *rt.Pod) { p.Mounts = []runtime.Mount{{HostPath: t.TempDir(), ContainerPath: `/a"b`}} },
			"no such file":     func(p *rt.Pod) { p.Mounts = []runtime.Mount{{HostPath: "/no/such", ContainerPath: "/a"}} },
			"nor a directory":  func(p *rt.Pod) { p.Mounts = []runtime.Mount{{HostPath: t.TempDir(), ContainerPath: "/etc/hosts"}} },
		} {
			p := n.DescribePod(t, corev1.PodSpec{})
			spoil(p)
			calls := n.steps(func() {
				_, err := p.EnsureSandbox(t.Context(), p.SandboxSpec())
				wantError(t, err, want)
			})
			rt.Equal(t, "calls", len(calls), 0)
		}
	})
}

func TestZonesOfOthersAreLeftAlone(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.StartIdle()

		copied := n.config
		copied.Dir = t.TempDir()
		rt.Must(t, os.CopyFS(filepath.Join(copied.Dir, "pods"), os.DirFS(filepath.Join(n.config.Dir, "pods"))))
		other, err := New(t.Context(), copied)
		rt.Must(t, err)
		rt.Equal(t, "ready in a copy of the directory", other.Sandboxes()[0].Ready, false)
		rt.Must(t, errors.Join(other.RemoveSandbox(t.Context(), p.UID), other.Close()))
		rt.Equal(t, "the original", p.Shell(c, "echo alive"), "alive")

		foreign := n.DescribePod(t, corev1.PodSpec{})
		r := n.Runtime.(*Runtime)
		taken := hostResourcesFor(foreign.Pod, string(r.dir), n.config.Dataset, r.mountpoint)
		rt.Must(t, r.host.do(t.Context(), "zfs", "create", "-o", "sharenfs=off", "-o", "sharesmb=off", taken.Dataset))
		_, err = foreign.EnsureSandbox(t.Context(), foreign.SandboxSpec())
		wantError(t, err, "no record of it")
		rt.Must(t, r.host.do(t.Context(), "zfs", "destroy", "-r", taken.Dataset))
	})
}

func TestARebootLeavesUnknownExitsAndASandboxToRemake(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.StartIdle()
		rt.Must(t, n.Close())
		n.host.Crash()
		p.Runtime = n.reopen(t)
		exit := p.AwaitExit(c)
		rt.Equal(t, "exit", fmt.Sprint(exit.Code, " ", exit.Reason, " ", p.State().Ready), "255 Unknown false")
		n.checkEmpty(t, "after taking over")

		// With no container to lose, the next start finds out.
		p.Ensure()
		n.host.Crash()
		rt.Equal(t, "reason", p.AwaitExit(p.Start(p.Script("true"))).Reason, runtime.ReasonStartError)
		rt.Equal(t, "ready", p.State().Ready, false)
		p.Ensure()
		rt.Equal(t, "output", p.Output(p.Script("echo back")), "back")
	})
}

// findProcess returns the only process of this private host whose command line starts so.
func findProcess(t *testing.T, prefix string) (pid int) {
	t.Helper()
	rt.Eventually(t, "one process is "+prefix, func() bool {
		found := 0
		files, _ := filepath.Glob("/proc/[0-9]*/cmdline")
		for _, file := range files {
			if line, _ := os.ReadFile(file); strings.HasPrefix(string(line), prefix) {
				_, _ = fmt.Sscanf(file, "/proc/%d/", &pid)
				found++
			}
		}
		return found == 1
	})
	return pid
}

func TestALostContainerIsNoSuccessAndDoesNotRunOn(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.DescribePod(t, corev1.PodSpec{})
		for _, victim := range []string{"/.podstead/bin/podstead-helper\x00launch", "podstead-zone-monitor"} {
			p.Ensure()
			c := p.StartIdle()
			rt.Must(t, syscall.Kill(findProcess(t, victim), syscall.SIGKILL))
			exit := p.AwaitExit(c)
			_, zone := n.zone(t)
			rt.Equal(t, victim, fmt.Sprint(exit.Code, " ", exit.Reason, " ", p.State().Ready, " ", zone.State), "255 Unknown false installed")
		}

		p.Ensure()
		c := p.StartIdle()
		if code, err := p.Exec(t.Context(), c.ID, []string{"sh", "-c", "kill -9 $PPID"}, runtime.Streams{}); err == nil {
			t.Errorf("an exec that lost its launcher gave %d", code)
		}
		n.host.Fail(0, fakezones.Killed)
		rt.Equal(t, "a start whose shell was killed", p.AwaitExit(p.Start(p.Script("true"))).Code, 128)
		rt.Equal(t, "a command that was killed", p.AwaitExit(p.Start(p.Script("kill -TERM $$"))).Code, 143)
		rt.Equal(t, "the neighbour runs", p.Latest(c).Running(), true)
	})
}

func TestDownStopsPodsGracefullyAndKeepsTheirExits(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		p := n.NewPod(t, corev1.PodSpec{})
		c := p.StartIdle()
		rt.Must(t, n.Close())
		moved := n.config
		moved.PodCIDR = netip.MustParsePrefix("10.245.0.0/24")
		_, err := New(t.Context(), moved)
		wantError(t, err, "keep the old range")
		rt.Must(t, Down(context.Background(), n.config.Dir, n.config.Programs))
		n.checkEmpty(t, "after Down")
		p.Runtime = n.reopen(t)
		rt.Equal(t, "reason", p.Latest(c).Exit.Reason, runtime.ReasonNodeShutdown)
	})
}
