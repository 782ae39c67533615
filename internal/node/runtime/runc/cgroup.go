//go:build linux

package runc

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/opencontainers/cgroups"
	"github.com/opencontainers/cgroups/fs"
	"github.com/opencontainers/cgroups/fs2"
	"github.com/opencontainers/cgroups/fscommon"
	"github.com/opencontainers/runtime-spec/specs-go"
	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/shared/quantity"
)

// killTimeout bounds the wait for killed processes, which a dead disk can hold for ever.
const killTimeout = time.Minute

// cgroup is one control group, in every hierarchy.
type cgroup struct {
	// dirs holds its directory for each v1 controller, and under "" for v2.
	dirs map[string]string
	// ociPath is how runc is told of it.
	ociPath string
	// weight converts shares for v2. Kubernetes has one rule for pods and one for containers.
	weight func(shares uint64) uint64
}

func (cgroup) unified() bool { return cgroups.IsCgroup2UnifiedMode() }

func (g cgroup) child(name string) cgroup {
	child := cgroup{dirs: map[string]string{}, ociPath: filepath.Join(g.ociPath, name), weight: cgroups.ConvertCPUSharesToCgroupV2Value}
	for controller, dir := range g.dirs {
		child.dirs[controller] = filepath.Join(dir, name)
	}
	return child
}

func (g cgroup) dir(controller string) string {
	if g.unified() {
		return g.dirs[""]
	}
	return g.dirs[controller]
}

// members is where its processes are listed. On v1, runc insists on this controller.
func (g cgroup) members() string { return g.dir("devices") }

func (g cgroup) exists() bool { return exists(g.members()) }

func (g cgroup) manager() (cgroups.Manager, error) {
	config := &cgroups.Cgroup{Resources: &cgroups.Resources{}}
	if g.unified() {
		return fs2.NewManager(config, g.dirs[""])
	}
	return fs.NewManager(config, maps.Clone(g.dirs))
}

// add moves a process in, making the cgroup if need be. -1 only makes it.
func (g cgroup) add(pid int) error {
	manager, err := g.manager()
	if err != nil {
		return err
	}
	return manager.Apply(pid)
}

func (g cgroup) create(l limits) error {
	if err := g.add(-1); err != nil {
		return err
	}
	return g.set(l)
}

func (g cgroup) set(l limits) error {
	const unlimited = -1
	resources := &cgroups.Resources{
		SkipDevices: true,
		CpuPeriod:   quantity.CPUPeriod,
		CpuQuota:    cmp.Or(l.CPUQuota, unlimited),
		Memory:      l.Memory,
	}
	if g.unified() {
		resources.CpuWeight = g.weight(l.CPUShares)
	} else {
		resources.CpuShares = l.CPUShares
	}
	if accountsSwap(g.dir("memory")) {
		resources.MemorySwap = l.Memory
	}
	if l.Pids > 0 {
		resources.PidsLimit = &l.Pids
	}
	manager, err := g.manager()
	if err != nil {
		return err
	}
	return manager.Set(resources)
}

// resize refuses a memory limit that the kernel could only meet by killing.
func (g cgroup) resize(l limits) error {
	usageFile, limitFile := "memory.usage_in_bytes", "memory.limit_in_bytes"
	if g.unified() {
		usageFile, limitFile = "memory.current", "memory.max"
	}
	if l.Memory > 0 {
		usage, usageErr := fscommon.GetCgroupParamUint(g.dir("memory"), usageFile)
		limit, limitErr := fscommon.GetCgroupParamUint(g.dir("memory"), limitFile)
		if err := errors.Join(usageErr, limitErr); err != nil {
			return err
		}
		if uint64(l.Memory) < limit && uint64(l.Memory) <= usage {
			// Clients know this error by the kubelet's words.
			return fmt.Errorf("cannot set a memory limit (%d) below current usage (%d)", l.Memory, usage)
		}
	}
	return g.set(l)
}

// accountsSwap reports whether swap can be limited, so that it is no way around a limit.
func accountsSwap(dir string) bool {
	return exists(filepath.Join(dir, "memory.memsw.limit_in_bytes")) || exists(filepath.Join(dir, "memory.swap.max"))
}

// oomGroup has the kernel kill all of a cgroup's processes when it picks one.
const oomGroup = "memory.oom.group"

// ociResources is set's counterpart for a cgroup that runc is yet to make.
func (g cgroup) ociResources(l limits) *specs.LinuxResources {
	resources := &specs.LinuxResources{CPU: &specs.LinuxCPU{}}
	if g.unified() {
		// Versions of runc differ in how they convert shares.
		resources.Unified = map[string]string{"cpu.weight": strconv.FormatUint(g.weight(l.CPUShares), 10), oomGroup: "1"}
	} else {
		resources.CPU.Shares = &l.CPUShares
	}
	if l.CPUQuota > 0 {
		resources.CPU.Quota, resources.CPU.Period = &l.CPUQuota, new(uint64(quantity.CPUPeriod))
	}
	if l.Memory > 0 {
		resources.Memory = &specs.LinuxMemory{Limit: &l.Memory}
		if accountsSwap(filepath.Dir(g.dir("memory"))) {
			resources.Memory.Swap = &l.Memory
		}
	}
	return resources
}

func (g cgroup) oomKilled() bool {
	file := "memory.oom_control"
	if g.unified() {
		file = "memory.events"
	}
	kills, err := fscommon.GetValueByKey(g.dir("memory"), file, "oom_kill")
	return err == nil && kills > 0
}

// pids lists the processes in and below the cgroup.
func (g cgroup) pids() ([]int, error) {
	if !g.exists() {
		return nil, nil
	}
	pids, err := cgroups.GetAllPids(g.members())
	// Those of another PID namespace are listed as 0, which kill takes for our own group.
	return slices.DeleteFunc(pids, func(pid int) bool { return pid <= 0 }), ignoreMissing(err)
}

// killMatching kills the cgroup's processes that match, until none is left.
func (g cgroup) killMatching(ctx context.Context, matches func(pid int) bool) error {
	err := wait.PollUntilContextTimeout(ctx, 2*time.Millisecond, killTimeout, true, func(context.Context) (bool, error) {
		pids, err := g.pids()
		done := true
		for _, pid := range pids {
			if matches(pid) {
				_, done = unix.Kill(pid, unix.SIGKILL), false
			}
		}
		return done, err
	})
	if err != nil {
		return fmt.Errorf("killing the processes of %s: %w", g.members(), err)
	}
	return nil
}

func (g cgroup) kill(ctx context.Context) error {
	// Forking must not outrun the killing. The cgroup may be gone already.
	if dir := g.dir("pids"); dir != "" {
		_ = cgroups.WriteFile(dir, "pids.max", "0")
	}
	return g.killMatching(ctx, func(int) bool { return true })
}

func (g cgroup) destroy(ctx context.Context) error {
	if err := g.kill(ctx); err != nil {
		return err
	}
	return cgroups.RemovePaths(maps.Clone(g.dirs))
}
