//go:build linux

package runc

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/opencontainers/cgroups"
	"github.com/opencontainers/cgroups/fs2"
)

// CheckControllers reports the cgroup controllers that pods' limits need and the host lacks.
func CheckControllers() error {
	have, err := hostControllers()
	if err != nil {
		return fmt.Errorf("finding the cgroup controllers: %w: mount cgroup2 on %s", err, fs2.UnifiedMountpoint)
	}
	var problems []error
	for _, name := range []string{"cpu", "memory", "pids"} {
		if slices.Contains(have, name) {
			continue
		}
		fix := fmt.Sprintf("boot a kernel that has it, without cgroup_disable=%s", name)
		if name == "memory" {
			fix = "add cgroup_enable=memory to the kernel's command line, and reboot " +
				"(on a Raspberry Pi, at the end of the one line in /boot/firmware/cmdline.txt, or /boot/cmdline.txt on older systems)"
		}
		problems = append(problems, fmt.Errorf("running pods needs the %s cgroup controller, which this host lacks: %s. In a container, have the controller delegated to it", name, fix))
	}
	return errors.Join(problems...)
}

func hostControllers() ([]string, error) {
	if cgroups.IsCgroup2UnifiedMode() {
		list, err := os.ReadFile(fs2.UnifiedMountpoint + "/cgroup.controllers")
		return strings.Fields(string(list)), err
	}
	dirs, err := cgroupDirs("self", "")
	return slices.Collect(maps.Keys(dirs)), err
}
