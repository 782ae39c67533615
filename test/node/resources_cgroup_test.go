package node

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

const cgroupRoot = "/sys/fs/cgroup"

// cgroup holds settings in the terms of cgroup v1. A limit of zero is none.
type cgroup struct{ shares, quota, memory int64 }

// cgroupDirs holds a cgroup's directory for each controller.
type cgroupDirs map[string]string

func cgroupV2() bool {
	_, err := os.Stat(filepath.Join(cgroupRoot, "cgroup.controllers"))
	return err == nil
}

// findCgroup searches the hierarchies, so that it relies on no account of the node's own.
func findCgroup(name string) cgroupDirs {
	dirs := cgroupDirs{}
	for _, controller := range []string{"cpu", "memory", "pids"} {
		top := cgroupRoot
		if !cgroupV2() {
			top = filepath.Join(cgroupRoot, controller)
		}
		// Other tests' cgroups vanish during the walk.
		_ = filepath.WalkDir(top+"/", func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Name() == name {
				dirs[controller] = path
				return fs.SkipAll
			}
			return nil
		})
	}
	return dirs
}

func podCgroup(p *corev1.Pod) cgroupDirs { return findCgroup("pod" + string(p.UID)) }

func containerCgroup(p *corev1.Pod, container string) cgroupDirs {
	_, id, _ := strings.Cut(cluster.ContainerStatus(p, container).ContainerID, "://")
	return findCgroup(id)
}

// number returns the first figure in one of the cgroup's files, or 0 for "no limit".
func (dirs cgroupDirs) number(t *testing.T, file string) int64 {
	t.Helper()
	controller, _, _ := strings.Cut(file, ".")
	text, err := os.ReadFile(filepath.Join(dirs[controller], file))
	if err != nil {
		t.Fatal(err)
	}
	first := strings.Fields(string(text))[0]
	if first == "max" || first == "-1" {
		return 0
	}
	n, err := strconv.ParseInt(first, 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	if n > math.MaxInt64-int64(os.Getpagesize()) {
		return 0
	}
	return n
}

func expectCgroup(t *testing.T, dirs cgroupDirs, want cgroup) {
	t.Helper()
	files := [3]string{"cpu.shares", "cpu.cfs_quota_us", "memory.limit_in_bytes"}
	if cgroupV2() {
		files = [3]string{"cpu.weight", "cpu.max", "memory.max"}
		want.shares = weight(want.shares, strings.HasPrefix(filepath.Base(dirs["cpu"]), "pod"))
	}
	got := cgroup{dirs.number(t, files[0]), dirs.number(t, files[1]), dirs.number(t, files[2])}
	// A pod with no limit, or a large one, has the node's ceiling, which depends on the machine.
	const leastCeiling = 256 << 20
	if strings.HasPrefix(filepath.Base(dirs["cpu"]), "pod") && got.memory >= leastCeiling && (want.memory == 0 || got.memory < want.memory) {
		want.memory = got.memory
	}
	equal(t, dirs["cpu"], got, want)
}

// weight converts shares as the kubelet does for a pod, and as runtimes do for a container.
func weight(shares int64, ofPod bool) int64 {
	if ofPod || shares == 2 || shares == 1<<18 {
		return 1 + (shares-2)*9999/(1<<18-2)
	}
	l := math.Log2(float64(shares))
	return int64(math.Ceil(math.Pow(10, (l*l+125*l)/612-7.0/34)))
}
