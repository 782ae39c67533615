package bench

import (
	"fmt"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/opencontainers/cgroups"
	"github.com/prometheus/procfs"

	"github.com/podstead/podstead/test/framework/cluster"
)

var versionNumber = regexp.MustCompile(`\d+\.\d+\.\d+`)

func describeMachine(b *testing.B) string {
	version := func(program string, args ...string) string {
		out, err := cluster.Output(exec.Command(program, args...))
		check(b, err)
		return versionNumber.FindString(out)
	}
	proc, err := procfs.NewDefaultFS()
	check(b, err)
	processors, err := proc.CPUInfo()
	check(b, err)
	memory, err := proc.Meminfo()
	check(b, err)
	hierarchy := "v1"
	if cgroups.IsCgroup2UnifiedMode() {
		hierarchy = "v2"
	}
	return fmt.Sprintf("Measured on %d cores (%s), %d GiB, Linux %s with cgroup %s, runc %s. Stock is Kubernetes %s on containerd %s.",
		runtime.NumCPU(), strings.TrimSpace(processors[0].ModelName), *memory.MemTotalBytes>>30, version("uname", "-r"), hierarchy,
		version("runc", "--version"), version(cluster.Stock(b, "kubelet"), "--version"), version("containerd", "--version"))
}
