package databases

import (
	"slices"
	"strings"
	"syscall"

	"github.com/prometheus/procfs"
	corev1 "k8s.io/api/core/v1"
)

// freeze stops a pod's processes, as when its machine is paused. Only those of this private host can be seen.
func (f *fixture) freeze(pod *corev1.Pod) (resume func()) {
	f.t.Helper()
	all, err := procfs.AllProcs()
	check(f.t, err)
	own := slices.DeleteFunc(all, func(process procfs.Proc) bool {
		// One that has just ended has none of these.
		groups, _ := process.Cgroups()
		program, _ := process.Comm()
		inPod := slices.ContainsFunc(groups, func(group procfs.Cgroup) bool { return strings.Contains(group.Path, string(pod.UID)) })
		return !inPod || program == "conmon" || strings.HasPrefix(program, "runc")
	})
	if len(own) == 0 {
		f.t.Fatalf("no process is in the cgroup of %s", pod.Name)
	}
	signal := func(signal syscall.Signal) {
		for _, process := range own {
			_ = syscall.Kill(process.PID, signal) // It may have ended.
		}
	}
	signal(syscall.SIGSTOP)
	return func() { signal(syscall.SIGCONT) }
}
