package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/prometheus/procfs"
)

const mebibyte = 1 << 20

// program is the memory of all the processes that run one executable.
type program struct {
	Name      string
	Processes int
	// PSS is in MiB. Anonymous is the part that no file backs, and that the kernel therefore cannot drop.
	PSS, Anonymous float64
}

// nodePrograms do a node's work. Neither side's containers count, and so not the kubelet's pause containers either.
var nodePrograms = []string{"podstead-node", "conmon", "kubelet", "containerd", "containerd-shim-runc-v2"}

// idleMemory counts every process of the private host but the benchmark's own.
func idleMemory(h *host, record func(finding)) {
	self, err := os.Executable()
	check(h.b, err)
	record(h.memory(func(name string) bool { return name != filepath.Base(self) }))
}

func nodeMemory(h *host, record func(finding)) {
	ns := h.Namespace(h.b)
	h.startPods(ns, plainPod(h.image("1"), nil), 50)
	record(h.memory(func(name string) bool { return slices.Contains(nodePrograms, name) }))
	h.clear(ns)
}

// memory takes its samples over the last quarter of the rest.
func (h *host) memory(counts func(name string) bool) (f finding) {
	const samples = 5
	f.Unit = mebibytes
	time.Sleep(*restFlag * 3 / 4)
	for range samples {
		time.Sleep(*restFlag / 4 / samples)
		f.Programs = h.programs(counts)
		var sum float64
		for _, p := range f.Programs {
			sum += p.PSS
		}
		f.Samples = append(f.Samples, sum)
	}
	return f
}

func (h *host) programs(counts func(name string) bool) (programs []program) {
	processes, err := procfs.AllProcs()
	check(h.b, err)
	for _, process := range processes {
		// One that has ended since the listing holds no memory.
		path, err := process.Executable()
		name := filepath.Base(path)
		if err != nil || path == "" || !counts(name) {
			continue
		}
		memory, err := process.ProcSMapsRollup()
		if err != nil {
			continue
		}
		i := slices.IndexFunc(programs, func(p program) bool { return p.Name == name })
		if i < 0 {
			i, programs = len(programs), append(programs, program{Name: name})
		}
		programs[i].Processes++
		programs[i].PSS += float64(memory.Pss) / mebibyte
		programs[i].Anonymous += float64(memory.Anonymous) / mebibyte
	}
	slices.SortFunc(programs, func(a, b program) int { return cmp.Compare(b.PSS, a.PSS) })
	return programs
}
