//go:build linux

package runc

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"
	"time"

	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

// clockTick is the unit of /proc/stat, on every architecture that Go supports.
const clockTick = 10 * time.Millisecond

// NodeCounters implements runtime.Meter. It counts as the kernel does for the root cgroup, which a kubelet reports.
func (r *Runtime) NodeCounters() (runtime.NodeCounters, error) {
	var f figures
	memory, faults := f.table("/proc/meminfo"), f.table("/proc/vmstat")
	used := (memory["AnonPages:"] + memory["Cached:"] + memory["Buffers:"]) << 10
	node := runtime.NodeCounters{Counters: runtime.Counters{
		Memory: used, WorkingSet: max(used-memory["Inactive(file):"]<<10, 0), RSS: memory["AnonPages:"] << 10, MemoryLimit: memory["MemTotal:"] << 10,
		PageFaults: faults["pgfault"], MajorPageFaults: faults["pgmajfault"], At: time.Now(),
	}}
	for line := range strings.Lines(f.text("/proc/stat")) {
		switch words := strings.Fields(line); {
		case len(words) > 7 && words[0] == "cpu":
			// User, nice, system, interrupts and soft interrupts.
			for _, column := range []int{1, 2, 3, 6, 7} {
				node.CPU += time.Duration(f.parse(words[column])) * clockTick
			}
		case len(words) == 2 && words[0] == "btime":
			node.BootedAt = time.Unix(f.parse(words[1]), 0)
		}
	}
	if f.err != nil {
		return runtime.NodeCounters{}, f.err
	}
	// The main thread may be visiting a pod's network.
	node.Interfaces = interfaces("/proc/thread-self/net/dev")
	var err error
	node.Pods, err = r.cgroups.pods().counters()
	return node, err
}

// PodCounters implements runtime.Meter.
func (r *Runtime) PodCounters(uid types.UID) (pod runtime.PodCounters, err error) {
	err = r.whileReady(uid, func(s *sandbox, g cgroup) (failure error) {
		pod.Counters, failure = g.counters()
		pod.Processes = new(figures).pidsUsed(g.dir("pids"))
		pod.Containers = map[string]runtime.Counters{}
		for _, c := range r.containersOf(s) {
			if c.Reaper || c.hasExited() {
				continue
			}
			switch counters, err := c.cgroup.counters(); {
			case err == nil:
				pod.Containers[c.id] = counters
			case errors.Is(err, fs.ErrNotExist), errors.Is(err, unix.ENODEV):
				continue // it has just exited
			default:
				failure = errors.Join(failure, fmt.Errorf("container %s: %w", c.id, err))
			}
			if pod.Interfaces == nil {
				pod.Interfaces = interfaces(fmt.Sprintf("/proc/%d/net/dev", c.monitor.Init.PID))
			}
		}
		return failure
	})
	return pod, err
}

func (g cgroup) counters() (runtime.Counters, error) {
	var f figures
	memory := g.dir("memory")
	stat := f.table(filepath.Join(memory, "memory.stat"))
	c := runtime.Counters{MemoryLimit: f.limit(memory, memoryLimitFile())}
	prefix := ""
	if g.unified() {
		c.Memory, c.RSS = f.number(filepath.Join(memory, "memory.current")), stat["anon"]
		c.CPU = time.Duration(f.table(filepath.Join(g.dir("cpu"), "cpu.stat"))["usage_usec"]) * time.Microsecond
	} else {
		prefix = "total_"
		c.Memory, c.RSS = f.number(filepath.Join(memory, "memory.usage_in_bytes")), stat["total_rss"]
		c.CPU = time.Duration(f.number(filepath.Join(g.dir("cpuacct"), "cpuacct.usage")))
	}
	if f.err != nil {
		return runtime.Counters{}, f.err
	}
	c.At, c.WorkingSet = time.Now(), max(c.Memory-stat[prefix+"inactive_file"], 0)
	c.PageFaults, c.MajorPageFaults = stat[prefix+"pgfault"], stat[prefix+"pgmajfault"]
	return c, nil
}

// interfaces reads a net/dev file, without loopback and the host's ends of pods' links. It is nil if the process has gone.
func interfaces(path string) (found []runtime.Interface) {
	var f figures
	for line := range strings.Lines(f.text(path)) {
		name, rest, _ := strings.Cut(strings.TrimSpace(line), ":")
		if columns := strings.Fields(rest); len(columns) > 10 && name != "lo" && !strings.HasPrefix(name, "veth") {
			found = append(found, runtime.Interface{
				Name: name, RxBytes: f.parse(columns[0]), RxErrors: f.parse(columns[2]), TxBytes: f.parse(columns[8]), TxErrors: f.parse(columns[10]),
			})
		}
	}
	return found
}
