package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// ownDisk moves all that the stack will write onto a new ext4 filesystem, so that its journal counts and nobody else's writes do.
func ownDisk(b *testing.B) {
	dir, err := os.MkdirTemp("", "d")
	check(b, err)
	for _, command := range [][]string{
		// The kernel would otherwise finish the format in the background.
		{isolate.Need(b, "mke2fs"), "-q", "-t", "ext4", "-E", "lazy_itable_init=0,lazy_journal_init=0", dir + ".img", "16G"},
		{"mount", "-o", "loop", dir + ".img", dir},
	} {
		_, err := cluster.Output(exec.Command(command[0], command[1:]...))
		check(b, err)
	}
	b.Setenv("TMPDIR", dir)
}

// rest records what a stack with no pods uses over -idle, once its start is a minute behind it.
func rest(h *host) {
	time.Sleep(*idleFlag / 5)
	written, cpu := h.written(), h.cpu()
	time.Sleep(*idleFlag)
	h.record("cpu", finding{Samples: []float64{h.cpu() - cpu}})
	h.record("disk", finding{Samples: []float64{h.written() - written}, Unit: mebibytes})
	idleMemory(h, func(f finding) { h.record("rested", f) })
}

// cpu is in seconds. It counts programs that have ended, through whoever waited for them.
func (h *host) cpu() (total float64) {
	const ticksPerSecond = 100
	for _, process := range h.others() {
		if stat, err := process.Stat(); err == nil {
			total += stat.CPUTime() + float64(stat.CUTime+stat.CSTime)/ticksPerSecond
		}
	}
	return total
}

// written returns the MiB that have reached ownDisk's device.
func (h *host) written() float64 {
	dir, err := os.Open(os.TempDir())
	check(h.b, err)
	var info unix.Stat_t
	check(h.b, unix.Fstat(int(dir.Fd()), &info))
	check(h.b, unix.Syncfs(int(dir.Fd())))
	check(h.b, dir.Close())
	counters, err := os.ReadFile(filepath.Join("/sys/dev/block", fmt.Sprint(unix.Major(info.Dev), ":", unix.Minor(info.Dev)), "stat"))
	check(h.b, err)
	const sectorBytes = 512
	var other, sectorsWritten uint64
	_, err = fmt.Sscan(string(counters), &other, &other, &other, &other, &other, &other, &sectorsWritten)
	check(h.b, err)
	return float64(sectorsWritten*sectorBytes) / mebibyte
}
