//go:build linux

package runc

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	goruntime "runtime"
	"strings"

	systemd "github.com/coreos/go-systemd/v22/dbus"
	"github.com/godbus/dbus/v5"
	"github.com/opencontainers/cgroups"
	"github.com/opencontainers/cgroups/fs2"
	"golang.org/x/sys/unix"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/shared/quantity"
	"github.com/podstead/podstead/internal/shared/scope"
)

const (
	// hybridMountpoint is where a v1 host keeps a v2 hierarchy without controllers.
	hybridMountpoint = "/sys/fs/cgroup/unified"
	// hostLeaf is the leaf for the processes of a v2 parent, which may have either
	// processes or controlled children.
	hostLeaf = "podstead-host"
)

// cgroupTree is where a runtime's cgroups are:
//
//	PARENT/podstead-ID/                          conmon on v1
//	PARENT/podstead-ID/monitors/                 conmon on v2
//	PARENT/podstead-ID/pods-ID/podUID/CONTAINER/
//
// On v1 the parent may differ between hierarchies. The only path that runc can be given
// for that is one relative to its own cgroup, which is conmon's.
type cgroupTree struct {
	id string
	// Parents holds a directory for each v1 controller, and under "" for v2.
	Parents map[string]string `json:"parents"`
}

func loadCgroupTree(path, id string) (cgroupTree, error) {
	tree, _, err := readRecord[cgroupTree](path)
	tree.id = id
	return tree, err
}

func (t cgroupTree) root() cgroup { return cgroup{dirs: t.Parents}.child("podstead-" + t.id) }

func (t cgroupTree) monitors() cgroup {
	if root := t.root(); !root.unified() {
		return root
	}
	return t.root().child("monitors")
}

func (t cgroupTree) pods() cgroup {
	name := "pods-" + t.id
	pods := t.root().child(name)
	if pods.unified() {
		pods.ociPath = strings.TrimPrefix(pods.dirs[""], fs2.UnifiedMountpoint)
		return pods
	}
	pods.ociPath = name
	// In this one hierarchy runc takes a relative path from the top.
	if pods.dirs[""] != "" {
		pods.dirs[""] = filepath.Join(hybridMountpoint, name)
	}
	return pods
}

func (t cgroupTree) pod(uid types.UID) cgroup {
	pod := t.pods().child("pod" + string(uid))
	pod.weight = quantity.CPUWeight
	return pod
}

// ensure keeps the recorded parent for as long as the tree exists there.
func (t *cgroupTree) ensure(ctx context.Context, recordPath, parent string) (err error) {
	placeholder := -1
	if !t.root().exists() {
		// systemd may have removed the tree from only the hierarchies that it manages.
		if err := t.destroy(ctx); err != nil {
			return err
		}
		member := "self"
		if parent == "" && exists("/run/systemd/system") {
			if placeholder, err = startScope(ctx, "podstead-"+t.id+".scope"); err != nil {
				return fmt.Errorf("asking systemd for a scope: %w", err)
			}
			member = fmt.Sprint(placeholder)
		}
		if t.Parents, err = cgroupDirs(member, parent); err != nil {
			return err
		}
		if err := writeRecord(recordPath, t); err != nil {
			return err
		}
	}
	// The order matters on v2: with a process still in the parent, the library's enabling
	// of controllers would turn it into a threaded cgroup, which cannot limit memory.
	if t.root().unified() {
		if err := delegateControllers(t.Parents[""]); err != nil {
			return err
		}
	}
	if err := t.monitors().add(placeholder); err != nil {
		return err
	}
	// Under contention, pods together weigh as much as one busy process on each core.
	everyCore := limits{CPUShares: quantity.CPUShares(int64(goruntime.NumCPU()) * 1000)}
	root := t.root()
	root.weight = quantity.CPUWeight
	if err := root.create(everyCore); err != nil {
		return err
	}
	return t.pods().create(everyCore)
}

func (t cgroupTree) destroy(ctx context.Context) error {
	if err := t.pods().destroy(ctx); err != nil {
		return err
	}
	return t.root().destroy(ctx)
}

// cgroupDirs returns the directories of the cgroups that a process is in, or if parent
// is set, of that cgroup in each hierarchy.
func cgroupDirs(pid, parent string) (map[string]string, error) {
	paths, err := cgroups.ParseCgroupFile("/proc/" + pid + "/cgroup")
	if err != nil {
		return nil, err
	}
	dirs := map[string]string{}
	for controller, path := range paths {
		mountpoint, root := "", "/"
		switch {
		case cgroups.IsCgroup2UnifiedMode():
			if controller == "" {
				mountpoint, path = fs2.UnifiedMountpoint, strings.TrimSuffix(path, "/"+hostLeaf)
			}
		case controller == "":
			if cgroups.IsCgroup2HybridMode() {
				mountpoint = hybridMountpoint
			}
		default:
			if mountpoint, root, err = cgroups.FindCgroupMountpointAndRoot("", controller); err != nil && !cgroups.IsNotFound(err) {
				return nil, err
			}
		}
		if path = strings.TrimPrefix(path, root); parent != "" {
			path = parent
		}
		if mountpoint != "" {
			dirs[controller] = filepath.Join(mountpoint, filepath.Join("/", path))
		}
	}
	return dirs, nil
}

// delegateControllers lets a v2 cgroup's children have limits.
func delegateControllers(dir string) error {
	if !exists(dir) {
		if err := (cgroup{dirs: map[string]string{"": dir}}).add(-1); err != nil {
			return err
		}
	}
	const controllers = "+cpu +memory +pids"
	err := cgroups.WriteFile(dir, "cgroup.subtree_control", controllers)
	// Each round can miss a process that was being forked.
	for round := 0; round < 10 && (errors.Is(err, unix.EBUSY) || errors.Is(err, unix.EOPNOTSUPP)); round++ {
		if err := moveToLeaf(dir); err != nil {
			return err
		}
		err = cgroups.WriteFile(dir, "cgroup.subtree_control", controllers)
	}
	if err != nil {
		return fmt.Errorf("%s must have the cpu, memory and pids controllers: %w", dir, err)
	}
	return nil
}

func moveToLeaf(dir string) error {
	pids, err := cgroups.GetPids(dir)
	if err != nil {
		return err
	}
	leaf := filepath.Join(dir, hostLeaf)
	if err := unix.Mkdir(leaf, 0o755); err != nil && !errors.Is(err, unix.EEXIST) {
		return fmt.Errorf("making %s: %w", leaf, err)
	}
	for _, pid := range pids {
		if err := cgroups.WriteCgroupProc(leaf, pid); err != nil && !errors.Is(err, unix.ESRCH) {
			return err
		}
	}
	return nil
}

// startScope has systemd delegate a cgroup outside this process's own unit, whose stop
// would kill the pods. A scope lasts only while it has a process, so it gets one that
// sleeps, whose PID is returned.
func startScope(ctx context.Context, name string) (pid int, err error) {
	// An earlier process may have got as far as the scope, and no further.
	_ = scope.Stop(ctx, name)

	sleeper := detached(context.WithoutCancel(ctx), "sleep", "2147483647")
	if err := sleeper.Start(); err != nil {
		return 0, err
	}
	go func() { _ = sleeper.Wait() }()
	if err := scope.Start(ctx, name, sleeper.Process.Pid,
		systemd.PropDescription("Podstead pods"),
		systemd.PropSlice("-.slice"),
		systemd.Property{Name: "Delegate", Value: dbus.MakeVariant(true)},
		systemd.Property{Name: "TasksMax", Value: dbus.MakeVariant(^uint64(0))},
	); err != nil {
		return 0, errors.Join(err, sleeper.Process.Kill())
	}
	return sleeper.Process.Pid, nil
}
