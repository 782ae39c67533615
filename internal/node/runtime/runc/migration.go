//go:build linux

package runc

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/opencontainers/cgroups"
)

// prepareMigration has the kernel ready to move processes between cgroups by the time that a new pod's
// conmon is moved. The first move after a pause waits for an RCU grace period, which is 10 to 20 ms,
// and those that follow soon do not. So this process moves to where it is, while the sandbox is made.
func (r *Runtime) prepareMigration() {
	if !r.migrating.TryLock() {
		return
	}
	defer r.migrating.Unlock()
	// On v1, this is a hierarchy that systemd leaves alone.
	controller, mountpoint := "freezer", "/sys/fs/cgroup/freezer"
	if cgroups.IsCgroup2UnifiedMode() {
		controller, mountpoint = "", "/sys/fs/cgroup"
	}
	// A failure costs only time.
	memberships, _ := cgroups.ParseCgroupFile("/proc/self/cgroup")
	if path, found := memberships[controller]; found && isMember(filepath.Join(mountpoint, path)) {
		_ = cgroups.WriteCgroupProc(filepath.Join(mountpoint, path), os.Getpid())
	}
}

// isMember guards against a mount that shows another part of the hierarchy than this process's paths refer to.
func isMember(dir string) bool {
	pids, _ := cgroups.GetPids(dir)
	return slices.Contains(pids, os.Getpid())
}
