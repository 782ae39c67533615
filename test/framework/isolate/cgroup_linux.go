package isolate

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/moby/sys/mountinfo"
	"golang.org/x/sys/unix"
)

const cgroupRoot = "/sys/fs/cgroup"

func unifiedCgroups() bool {
	var stat unix.Statfs_t
	return unix.Statfs(cgroupRoot, &stat) == nil && stat.Type == unix.CGROUP2_SUPER_MAGIC
}

func cgroupMounts() ([]*mountinfo.Info, error) {
	return mountinfo.GetMounts(func(m *mountinfo.Info) (skip, stop bool) {
		return !strings.HasPrefix(m.FSType, "cgroup") || !strings.HasPrefix(m.Mountpoint, cgroupRoot), false
	})
}

// makeCgroups makes a cgroup in each hierarchy. It returns those it made, even on failure.
func makeCgroups(name string) (made []string, err error) {
	if unifiedCgroups() {
		// A v2 cgroup that holds processes, as ours does, cannot give its children controllers.
		dir := filepath.Join(cgroupRoot, name)
		if err := delegateControllers(cgroupRoot); err != nil {
			return nil, err
		}
		return []string{dir}, os.Mkdir(dir, 0o755)
	}
	parents, err := ownCgroups()
	if err != nil {
		return nil, err
	}
	for _, parent := range parents {
		dir := filepath.Join(parent, name)
		if err := os.Mkdir(dir, 0o755); err != nil {
			return made, err
		}
		made = append(made, dir)
		// A new cpuset takes no process until it has processors and memory.
		for _, file := range []string{"cpuset.cpus", "cpuset.mems"} {
			value, err := os.ReadFile(filepath.Join(parent, file))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err := errors.Join(err, os.WriteFile(filepath.Join(dir, file), value, 0)); err != nil {
				return made, err
			}
		}
	}
	return made, nil
}

// ownCgroups returns this process's directory in each mounted hierarchy.
func ownCgroups() ([]string, error) {
	mounts, err := cgroupMounts()
	if err != nil {
		return nil, err
	}
	memberships, err := os.ReadFile("/proc/self/cgroup")
	if err != nil {
		return nil, err
	}
	var dirs []string
	for line := range strings.Lines(string(memberships)) {
		fields := strings.SplitN(strings.TrimSpace(line), ":", 3)
		controller, _, _ := strings.Cut(fields[1], ",")
		for _, m := range mounts {
			if controller == "" && m.FSType == "cgroup2" || slices.Contains(strings.Split(m.VFSOptions, ","), controller) {
				dirs = append(dirs, filepath.Join(m.Mountpoint, strings.TrimPrefix(fields[2], m.Root)))
			}
		}
	}
	return dirs, nil
}

func delegateControllers(dir string) error {
	available, err := os.ReadFile(filepath.Join(dir, "cgroup.controllers"))
	if err != nil {
		return err
	}
	enable := "+" + strings.Join(strings.Fields(string(available)), " +")
	return os.WriteFile(filepath.Join(dir, "cgroup.subtree_control"), []byte(enable), 0)
}

func join(dir string) error {
	return os.WriteFile(filepath.Join(dir, "cgroup.procs"), []byte("0"), 0)
}

// enterCgroups joins groups and mounts a new /sys in which they are the roots.
func enterCgroups(groups []string) error {
	unified := unifiedCgroups()
	mounts, err := cgroupMounts()
	if err != nil {
		return err
	}
	for _, dir := range groups {
		if err := join(dir); err != nil {
			return err
		}
	}
	if err := unix.Unshare(unix.CLONE_NEWCGROUP); err != nil {
		return fmt.Errorf("making a cgroup namespace: %w", err)
	}
	if err := replaceMount("/sys", "sysfs"); err != nil {
		return err
	}
	if unified {
		return mountUnified()
	}
	return mountHierarchies(mounts)
}

func mountUnified() error {
	if err := mount("cgroup2", cgroupRoot, "cgroup2", 0, ""); err != nil {
		return err
	}
	leaf := filepath.Join(cgroupRoot, "tests")
	if err := os.Mkdir(leaf, 0o755); err != nil {
		return err
	}
	if err := join(leaf); err != nil {
		return err
	}
	return delegateControllers(cgroupRoot)
}

func mountHierarchies(mounts []*mountinfo.Info) error {
	if err := mount("tmpfs", cgroupRoot, "tmpfs", 0, "mode=755"); err != nil {
		return err
	}
	for _, m := range mounts {
		if err := os.Mkdir(m.Mountpoint, 0o755); err != nil {
			return err
		}
		// Only the real host may name a release agent.
		options := slices.DeleteFunc(strings.Split(m.VFSOptions, ","), func(option string) bool {
			return strings.HasPrefix(option, "release_agent=")
		})
		if err := mount(m.FSType, m.Mountpoint, m.FSType, 0, strings.Join(options, ",")); err != nil {
			return err
		}
		// A shared hierarchy, such as cpu,cpuacct, is also known by each controller's name.
		if shared := filepath.Base(m.Mountpoint); strings.Contains(shared, ",") {
			for controller := range strings.SplitSeq(shared, ",") {
				if err := os.Symlink(shared, filepath.Join(cgroupRoot, controller)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// removeCgroups retries, because a cgroup stays busy for a moment after its last process ends.
func removeCgroups(groups []string) error {
	var errs []error
	deadline := time.Now().Add(30 * time.Second)
	for _, dir := range groups {
		err := removeCgroupTree(dir)
		for errors.Is(err, unix.EBUSY) && time.Now().Before(deadline) {
			time.Sleep(20 * time.Millisecond)
			err = removeCgroupTree(dir)
		}
		errs = append(errs, err)
	}
	return errors.Join(errs...)
}

func removeCgroupTree(dir string) error {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if entry.IsDir() {
			if err := removeCgroupTree(filepath.Join(dir, entry.Name())); err != nil {
				return err
			}
		}
	}
	return os.Remove(dir)
}
