//go:build linux

package runc

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/opencontainers/cgroups"
	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/node/runtime"
)

// NodeStats implements runtime.Runtime.
func (r *Runtime) NodeStats() (runtime.NodeStats, error) {
	var f figures
	own := f.table("/proc/self/status")
	host := f.table("/proc/meminfo")
	stats := runtime.NodeStats{Memory: hostMemory(host), PIDs: f.hostPIDs()}
	stats.Memory.Own, stats.Memory.OwnPeak = own["VmRSS:"]<<10, own["VmHWM:"]<<10
	stats.PIDs.Own, stats.PIDs.OwnPeak = own["Threads:"], own["Threads:"]

	pods := r.cgroups.pods()
	memberships, err := cgroups.ParseCgroupFile("/proc/self/cgroup")
	narrow := func(supply *runtime.Supply, controller, limitFile string, used func(dir string) int64) {
		dir, member := pods.dir(controller), memberships[controller]
		if pods.unified() {
			member = memberships[""]
		}
		supply.Pods = runtime.Usage{Used: used(dir), Limit: f.limit(dir, limitFile)}
		for dir, path := range enclosing(dir) {
			// The top of a hierarchy may have no such file.
			limit := new(figures).limit(dir, limitFile)
			if limit == 0 {
				continue
			}
			supply.Available = max(min(supply.Available, limit-used(dir)), 0)
			if strings.HasPrefix(member+"/", path+"/") {
				supply.Capacity = min(supply.Capacity, limit)
			}
		}
	}
	narrow(&stats.Memory, "memory", memoryLimitFile(), func(dir string) int64 { return f.sharedMemoryUsed(dir, host["SReclaimable:"]<<10) })
	narrow(&stats.PIDs, "pids", pidsLimitFile, f.pidsUsed)
	return stats, errors.Join(err, f.err)
}

// enclosing yields the cgroups above one, from the top, each with its path in the hierarchy.
func enclosing(dir string) iter.Seq2[string, string] {
	return func(yield func(dir, path string) bool) {
		var above []string
		for parent := filepath.Dir(dir); parent != "/" && exists(filepath.Join(parent, "cgroup.procs")); parent = filepath.Dir(parent) {
			above = append([]string{parent}, above...)
		}
		for _, parent := range above {
			if !yield(parent, strings.TrimPrefix(parent, above[0])) {
				return
			}
		}
	}
}

// PodStats implements runtime.Runtime.
func (r *Runtime) PodStats(pod types.UID) (stats runtime.PodStats, err error) {
	err = r.whileReady(pod, func(_ *sandbox, g cgroup) error {
		var f figures
		memory, pids := g.dir("memory"), g.dir("pids")
		stats.Memory = runtime.Usage{Used: f.memoryUsed(memory), Limit: f.limit(memory, memoryLimitFile())}
		stats.PIDs = runtime.Usage{Used: f.pidsUsed(pids), Limit: f.limit(pids, pidsLimitFile)}
		return f.err
	})
	return stats, err
}

// whileReady calls f unless the sandbox is unknown or stopped.
func (r *Runtime) whileReady(pod types.UID, f func(*sandbox, cgroup) error) error {
	r.mu.Lock()
	s := r.sandboxes[pod]
	ready := s != nil && s.ready
	r.mu.Unlock()
	if !ready {
		return nil
	}
	// It takes no lock, since a sandbox can be held for long by a write to a busy disk.
	if err := f(s, r.cgroups.pod(pod)); err != nil && r.isReady(s) {
		return err
	}
	return nil
}

// UnlinkedFiles implements runtime.Runtime.
func (r *Runtime) UnlinkedFiles(pod types.UID) (files []fs.FileInfo) {
	var disk unix.Statfs_t
	pids, err := r.cgroups.pod(pod).pids()
	if err != nil || unix.Statfs(r.dir.root, &disk) != nil {
		return nil
	}
	seen := map[uint64]bool{}
	for _, pid := range pids {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fd/*", pid))
		for _, path := range descriptors {
			if name, _ := os.Readlink(path); !strings.HasSuffix(name, " (deleted)") {
				continue
			}
			// An overlay has a device of its own, but the size of the filesystem under it.
			var holder unix.Statfs_t
			info, err := os.Stat(path)
			if err != nil || unix.Statfs(path, &holder) != nil || holder.Blocks != disk.Blocks || holder.Type == unix.TMPFS_MAGIC {
				continue
			}
			if stat := info.Sys().(*syscall.Stat_t); stat.Nlink == 0 && !seen[stat.Ino] {
				files, seen[stat.Ino] = append(files, info), true
			}
		}
	}
	return files
}

// figures reads the kernel's small files, and collects the errors.
type figures struct{ err error }

func (f *figures) text(path string) string {
	data, err := os.ReadFile(path)
	f.err = errors.Join(f.err, err)
	return strings.TrimSpace(string(data))
}

func (f *figures) parse(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	f.err = errors.Join(f.err, err)
	return n
}

func (f *figures) number(path string) int64 { return f.parse(f.text(path)) }

// table maps the first word of each line to the last number on it.
func (f *figures) table(path string) map[string]int64 {
	table := map[string]int64{}
	for line := range strings.Lines(f.text(path)) {
		if words := strings.Fields(strings.TrimSuffix(strings.TrimSpace(line), "kB")); len(words) > 1 {
			table[words[0]], _ = strconv.ParseInt(words[len(words)-1], 10, 64)
		}
	}
	return table
}

// limit returns zero for none, which v1 spells as a huge number.
func (f *figures) limit(dir, file string) int64 {
	if text := f.text(filepath.Join(dir, file)); text != "max" {
		if n := f.parse(text); n < math.MaxInt64/2 {
			return n
		}
	}
	return 0
}

// hostMemory takes the table of /proc/meminfo.
func hostMemory(info map[string]int64) runtime.Supply {
	// ZFS gives its cache up on demand, but the kernel does not count it as available. Most hosts have none.
	arc := new(figures).table("/proc/spl/kstat/zfs/arcstats")
	return runtime.Supply{Capacity: info["MemTotal:"] << 10, Available: info["MemAvailable:"]<<10 + max(arc["size"]-arc["c_min"], 0)}
}

func (f *figures) hostPIDs() runtime.Supply {
	capacity := min(f.number("/proc/sys/kernel/pid_max"), f.number("/proc/sys/kernel/threads-max"))
	// As in "0.20 0.18 0.12 1/80 11206", where 80 threads exist.
	_, rest, _ := strings.Cut(f.text("/proc/loadavg"), "/")
	threads, _, _ := strings.Cut(rest, " ")
	return runtime.Supply{Capacity: capacity, Available: max(capacity-f.parse(threads), 0)}
}

func (f *figures) pidsUsed(dir string) int64 { return f.number(filepath.Join(dir, "pids.current")) }

// memoryUsed differs from the kubelet's working set in leaving out active page cache too, of
// which a database keeps as much as it can.
func (f *figures) memoryUsed(dir string) int64 {
	stat := f.table(filepath.Join(dir, "memory.stat"))
	if cgroups.IsCgroup2UnifiedMode() {
		return max(f.number(filepath.Join(dir, "memory.current"))-stat["active_file"]-stat["inactive_file"]-stat["slab_reclaimable"], 0)
	}
	return max(f.number(filepath.Join(dir, "memory.usage_in_bytes"))-stat["total_active_file"]-stat["total_inactive_file"], 0)
}

// sharedMemoryUsed is memoryUsed for a figure that can declare pressure. v1 does not say how much of
// the kernel's own memory is cache, so it is taken to be as much as the host has.
func (f *figures) sharedMemoryUsed(dir string, hostCache int64) int64 {
	if cgroups.IsCgroup2UnifiedMode() {
		return f.memoryUsed(dir)
	}
	kernel := new(figures).number(filepath.Join(dir, "memory.kmem.usage_in_bytes"))
	return max(f.memoryUsed(dir)-min(kernel, hostCache), 0)
}
