//go:build linux

package runc

import (
	"cmp"
	"errors"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/opencontainers/runtime-spec/specs-go"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/runtime/launch"
)

// bundleSpec is all that goes into a container's config.json.
type bundleSpec struct {
	runtime.ContainerSpec
	host       host
	dir        layout
	seccompDir string
	user       launch.User
	limits     limits
	cgroup     cgroup
	// pins is dir by another path, for naming namespaces.
	pins layout
	// pidNamespace is the path of a namespace to join: the pod's shared one, or a target's.
	pidNamespace string
}

func (b bundleSpec) build() (*specs.Spec, error) {
	if len(b.Argv) == 0 {
		return nil, errors.New("no command: the image has none, so set the container's command")
	}
	env, err := b.environment()
	if err != nil {
		return nil, err
	}
	if err := checkText(b.Argv, env); err != nil {
		return nil, err
	}
	security := effectiveSecurity(b.Pod, b.Container)
	privileged, readOnly := ptr.Deref(security.Privileged, false), ptr.Deref(security.ReadOnlyRootFilesystem, false)
	config := &specs.Spec{
		Version: "1.0.2",
		Root:    &specs.Root{Path: "rootfs", Readonly: readOnly},
		Process: &specs.Process{
			Args:        b.Argv,
			Env:         env,
			Cwd:         path.Join("/", cmp.Or(b.Container.WorkingDir, b.Image.WorkingDir)),
			Terminal:    b.Container.TTY,
			User:        specs.User{UID: uint32(b.user.UID), GID: uint32(b.user.GID)},
			Rlimits:     []specs.POSIXRlimit{{Type: "RLIMIT_NOFILE", Soft: b.host.openFiles, Hard: b.host.openFiles}},
			OOMScoreAdj: new(max(oomScoreAdjust(b.Pod, b.Container, b.host.memory), b.host.minOOMScore)),
		},
		Mounts: b.mounts(privileged, readOnly),
		Linux: &specs.Linux{
			CgroupsPath: b.cgroup.ociPath,
			Resources:   b.cgroup.ociResources(b.limits),
			Namespaces:  b.namespaces(privileged),
		},
	}
	for _, gid := range b.user.SupplementalGroups {
		config.Process.User.AdditionalGids = append(config.Process.User.AdditionalGids, uint32(gid))
	}
	if slices.ContainsFunc(b.Mounts, func(m runtime.Mount) bool { return m.Propagation == corev1.MountPropagationBidirectional }) {
		config.Linux.RootfsPropagation = "rshared"
	}
	if err := b.confine(config, security); err != nil {
		return nil, err
	}
	if launch.Target(b.Pod, b.Container.Name) != "" {
		addSubreaper(config, security)
	}
	return config, nil
}

func (b bundleSpec) environment() ([]string, error) {
	hostname, err := os.ReadFile(b.dir.podRun(b.Pod.UID, "hostname"))
	if err != nil {
		return nil, err
	}
	return launch.Environment(b.ContainerSpec, b.user, strings.TrimSpace(string(hostname)))
}

func (b bundleSpec) namespaces(privileged bool) []specs.LinuxNamespace {
	kinds := map[string]specs.LinuxNamespaceType{"net": specs.NetworkNamespace, "ipc": specs.IPCNamespace, "uts": specs.UTSNamespace}
	namespaces := []specs.LinuxNamespace{{Type: specs.MountNamespace}}
	for _, name := range ownNamespaces(b.Pod) {
		namespaces = append(namespaces, specs.LinuxNamespace{Type: kinds[name], Path: b.pins.podRun(b.Pod.UID, name)})
	}
	if !b.Pod.Spec.HostPID {
		namespaces = append(namespaces, specs.LinuxNamespace{Type: specs.PIDNamespace, Path: b.pidNamespace})
	}
	if b.cgroup.unified() && !privileged {
		namespaces = append(namespaces, specs.LinuxNamespace{Type: specs.CgroupNamespace})
	}
	return namespaces
}

func (b bundleSpec) mounts(privileged, readOnlyRoot bool) []specs.Mount {
	kernel := func(fstype, destination string, options ...string) specs.Mount {
		return specs.Mount{Type: fstype, Source: fstype, Destination: destination, Options: append(options, "nosuid")}
	}
	sysAccess, shm := "ro", b.dir.podRun(b.Pod.UID, "shm")
	if privileged {
		sysAccess = "rw"
	}
	if b.Pod.Spec.HostIPC {
		shm = "/dev/shm"
	}
	mounts := []specs.Mount{
		kernel("proc", "/proc", "noexec", "nodev"),
		kernel("tmpfs", "/dev", "strictatime", "mode=755", "size=65536k"),
		kernel("devpts", "/dev/pts", "noexec", "newinstance", "ptmxmode=0666", "mode=0620", "gid=5"),
		kernel("mqueue", "/dev/mqueue", "noexec", "nodev"),
		kernel("sysfs", "/sys", "noexec", "nodev", sysAccess),
		kernel("cgroup", "/sys/fs/cgroup", "noexec", "nodev", "relatime", sysAccess),
		bindMount(runtime.Mount{HostPath: shm, ContainerPath: "/dev/shm"}),
		bindMount(runtime.Mount{HostPath: b.dir.podRun(b.Pod.UID, "hostname"), ContainerPath: "/etc/hostname", ReadOnly: readOnlyRoot}),
	}
	var given []specs.Mount
	for _, m := range b.Mounts {
		bind := bindMount(m)
		given = append(given, bind)
		// A volume at /dev or /etc brings its own content.
		mounts = slices.DeleteFunc(mounts, func(own specs.Mount) bool {
			return strings.HasPrefix(own.Destination+"/", bind.Destination+"/")
		})
	}
	// A mount must follow those that it lies in.
	slices.SortStableFunc(given, func(x, y specs.Mount) int {
		return cmp.Compare(strings.Count(x.Destination, "/"), strings.Count(y.Destination, "/"))
	})
	return append(mounts, given...)
}

func bindMount(m runtime.Mount) specs.Mount {
	propagation := "rprivate"
	switch m.Propagation {
	case corev1.MountPropagationHostToContainer:
		propagation = "rslave"
	case corev1.MountPropagationBidirectional:
		propagation = "rshared"
	}
	options := []string{"rbind", propagation}
	if m.ReadOnly {
		options = append(options, "ro")
		if m.RecursiveReadOnly {
			options = append(options, "rro")
		}
	}
	return specs.Mount{Type: "bind", Source: m.HostPath, Destination: path.Join("/", m.ContainerPath), Options: options}
}
