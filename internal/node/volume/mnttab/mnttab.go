// Package mnttab mounts and unmounts in illumos' global zone, with the system's own programs.
package mnttab

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// System says where the table of mounts and the programs are.
type System struct {
	Table, Mount, Unmount string
}

// Host is an illumos host.
var Host = System{Table: "/etc/mnttab", Mount: "/sbin/mount", Unmount: "/sbin/umount"}

// MountMemory makes sure that a tmpfs is mounted at dir, which is a real path, and that only its owner can enter it.
func (s System) MountMemory(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	points, err := s.mountPoints()
	if err == nil && !slices.Contains(points, dir) {
		err = run(s.Mount, "-F", "tmpfs", "swap", dir)
	}
	if err != nil {
		return err
	}
	return os.Chmod(dir, 0o700)
}

// UnmountBelow removes every mount inside dir, which is a real path.
func (s System) UnmountBelow(dir string) error {
	points, err := s.mountPoints()
	if err != nil {
		return err
	}
	for _, point := range slices.Backward(points) {
		if strings.HasPrefix(point, dir+"/") {
			if err := run(s.Unmount, point); err != nil {
				return err
			}
		}
	}
	return nil
}

// mountPoints are in the order of mounting. Each is the second of its line's fields, which tabs separate.
func (s System) mountPoints() (points []string, err error) {
	table, err := os.ReadFile(s.Table)
	for line := range strings.Lines(string(table)) {
		if fields := strings.Split(line, "\t"); len(fields) > 2 {
			points = append(points, fields[1])
		}
	}
	return points, err
}

func run(program string, args ...string) error {
	command := exec.Command(program, args...)
	if output, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w: %s", command, err, bytes.TrimSpace(output))
	}
	return nil
}
