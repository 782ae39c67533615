//go:build linux

package runc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/internal/shared/quantity"
)

func guaranteed(cpu, memory string) corev1.ResourceRequirements {
	list := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
	return corev1.ResourceRequirements{Requests: list, Limits: list}
}

func TestAPodIsCappedOnlyIfAllOfItIs(t *testing.T) {
	small, unlimited := corev1.Container{Resources: guaranteed("100m", "1Mi")}, corev1.Container{}
	type list = []corev1.Container
	for name, c := range map[string]struct {
		spec       corev1.PodSpec
		pod, first limits
	}{
		"best effort":            {corev1.PodSpec{Containers: list{unlimited}}, limits{CPUShares: 2}, limits{CPUShares: 2}},
		"a sum":                  {corev1.PodSpec{Containers: list{small, small}}, limits{204, 20_000, 2 << 20, 0}, limits{102, 10_000, 1 << 20, 0}},
		"an unlimited init step": {corev1.PodSpec{Containers: list{small}, InitContainers: list{unlimited}}, limits{CPUShares: 102}, limits{102, 10_000, 1 << 20, 0}},
		"pod-level limits":       {corev1.PodSpec{Containers: list{unlimited}, Resources: new(guaranteed("1", "4Mi"))}, limits{1024, 100_000, 4 << 20, 0}, limits{1024, 100_000, 4 << 20, 0}},
	} {
		pod, podErr := podLimits(&corev1.Pod{Spec: c.spec}, 0)
		first, firstErr := containerLimits(&corev1.Pod{Spec: c.spec}, &c.spec.Containers[0])
		rt.Must(t, errors.Join(podErr, firstErr))
		rt.Equal(t, name, [2]limits{pod, first}, [2]limits{c.pod, c.first})
	}
	huge := corev1.Container{Resources: guaranteed("1", "5E")}
	_, err := podLimits(&corev1.Pod{Spec: corev1.PodSpec{Containers: list{huge, huge}}}, 0)
	rt.Equal(t, "a sum of 10E is too large", errors.Is(err, quantity.ErrTooLarge), true)
}

// enforced returns a cgroup's memory limit and CPU quota, as the kernel has them.
func enforced(t *testing.T, g cgroup) string {
	if g.unified() {
		return setting(t, g, "memory.max") + " " + setting(t, g, "cpu.max")
	}
	return setting(t, g, "memory.limit_in_bytes") + " " + setting(t, g, "cpu.cfs_quota_us")
}

func setting(t *testing.T, g cgroup, file string) string {
	controller, _, _ := strings.Cut(file, ".")
	text, err := os.ReadFile(filepath.Join(g.dir(controller), file))
	rt.Must(t, err)
	return strings.Fields(string(text))[0]
}

func TestLimits(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		r := n.Runtime.(*Runtime)
		t.Run("are enforced, and resized live", func(t *testing.T) {
			p := n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{
				{Name: "main", Resources: guaranteed("1", "64Mi")}, {Name: "side", Resources: guaranteed("500m", "32Mi")},
			}})
			side := p.Script(rt.Idle)
			side.Container = &p.Spec.Containers[1]
			main := p.StartIdle()
			groups := []cgroup{r.cgroups.pod(p.UID), n.container(t, main).cgroup, n.container(t, p.Start(side)).cgroup}
			check := func(want ...string) {
				t.Helper()
				for i, g := range groups {
					rt.Equal(t, fmt.Sprint("cgroup ", i), enforced(t, g), want[i])
				}
			}
			check("100663296 150000", "67108864 100000", "33554432 50000")
			rt.Equal(t, "pids", setting(t, groups[0], "pids.max"), "200")
			if groups[0].unified() {
				rt.Equal(t, "weights", setting(t, groups[0], "cpu.weight")+" "+setting(t, groups[1], "cpu.weight"), "59 100")
			} else {
				rt.Equal(t, "shares", setting(t, groups[0], "cpu.shares")+" "+setting(t, groups[1], "cpu.shares"), "1536 1024")
			}
			rt.Equal(t, "oom_score_adj", p.Shell(main, "cat /proc/1/oom_score_adj"), fmt.Sprint(max(-997, r.host.minOOMScore)))

			p.Spec.Containers[0].Resources = guaranteed("3", "256Mi")
			rt.Must(t, p.Resize(t.Context(), p.Pod))
			check("301989888 350000", "268435456 300000", "33554432 50000")
			p.Spec.Containers[0].Resources, p.Spec.Containers[1].Resources = guaranteed("600m", "48Mi"), guaranteed("5m", "40Mi")
			rt.Must(t, p.Resize(t.Context(), p.Pod))
			check("92274688 60500", "50331648 60000", "41943040 1000")

			p.Spec.Containers[0].Resources = guaranteed("600m", "4Ki")
			if err := p.Resize(t.Context(), p.Pod); err == nil || !strings.Contains(err.Error(), "below current usage") {
				t.Errorf("a limit below what is in use got %v", err)
			}
			latest := p.Latest(main)
			rt.Equal(t, "limit in force", latest.Resources.Limits.Memory().String(), "48Mi")
			rt.Equal(t, "running", latest.Running(), true)
		})
		t.Run("beyond the kernel's range are clamped", func(t *testing.T) {
			p := n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: guaranteed("1P", "7Ei")}}})
			for _, g := range []cgroup{n.container(t, p.StartIdle()).cgroup, r.cgroups.pod(p.UID)} {
				rt.Equal(t, "enforced", enforced(t, g), fmt.Sprint(int64(7<<60), int64(1<<44-1)))
				if g.unified() {
					rt.Equal(t, "weight", setting(t, g, "cpu.weight"), "10000")
				} else {
					rt.Equal(t, "shares", setting(t, g, "cpu.shares"), "262144")
				}
			}
		})
		t.Run("kill a container that takes too much memory", func(t *testing.T) {
			p := n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Resources: guaranteed("1", "32Mi")}}})
			exit := p.AwaitExit(p.Start(p.Script("exec dd if=/dev/zero of=/dev/null bs=64M count=1")))
			rt.Equal(t, "exit", fmt.Sprint(exit.Code, " ", exit.Reason), "137 "+runtime.ReasonOOMKilled)
		})
		t.Run("leave best effort first to be killed, and conmon out of our cgroup and session", func(t *testing.T) {
			p := n.NewPod(t, corev1.PodSpec{})
			c := p.StartIdle()
			rt.Equal(t, "oom_score_adj", p.Shell(c, "cat /proc/1/oom_score_adj"), "1000")
			conmon := fmt.Sprint(n.container(t, c).monitor.Conmon.PID)
			for line := range strings.Lines(run(t, "cat", "/proc/"+conmon+"/cgroup")) {
				rt.Equal(t, line, strings.Contains(line, "/podstead-"+r.dir.id), true)
			}
			rt.Equal(t, "session", strings.Fields(run(t, "cat", "/proc/"+conmon+"/stat"))[5], conmon)
		})
	})
}
