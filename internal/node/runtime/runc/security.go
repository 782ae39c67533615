//go:build linux

package runc

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/containerd/containerd/v2/pkg/cap"
	"github.com/moby/profiles/seccomp"
	"github.com/opencontainers/runtime-spec/specs-go"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/securitycontext"
	"k8s.io/utils/ptr"
)

// defaultCapabilities are what Docker and containerd grant, and so what images expect.
var defaultCapabilities = []string{
	"CAP_AUDIT_WRITE", "CAP_CHOWN", "CAP_DAC_OVERRIDE", "CAP_FOWNER", "CAP_FSETID", "CAP_KILL", "CAP_MKNOD",
	"CAP_NET_BIND_SERVICE", "CAP_NET_RAW", "CAP_SETFCAP", "CAP_SETGID", "CAP_SETPCAP", "CAP_SETUID", "CAP_SYS_CHROOT",
}

// effectiveSecurity lays a container's security context over its pod's. Kubernetes' own
// function leaves out the two profiles.
func effectiveSecurity(pod *corev1.Pod, c *corev1.Container) *corev1.SecurityContext {
	security := securitycontext.DetermineEffectiveSecurityContext(pod, c)
	own, inherited := ptr.Deref(c.SecurityContext, corev1.SecurityContext{}), ptr.Deref(pod.Spec.SecurityContext, corev1.PodSecurityContext{})
	security.SeccompProfile = cmp.Or(own.SeccompProfile, inherited.SeccompProfile)
	security.AppArmorProfile = cmp.Or(own.AppArmorProfile, inherited.AppArmorProfile)
	return security
}

// confine applies the security context, apart from the user and the read-only root.
func (b bundleSpec) confine(config *specs.Spec, security *corev1.SecurityContext) (err error) {
	if profile := security.AppArmorProfile; profile != nil {
		if profile.Type == corev1.AppArmorProfileTypeRuntimeDefault {
			return errors.New("securityContext.appArmorProfile: this node has no default profile; name a Localhost one")
		}
		config.Process.ApparmorProfile = ptr.Deref(profile.LocalhostProfile, "")
	}
	privileged := ptr.Deref(security.Privileged, false)
	granted := b.host.capabilities
	if !privileged {
		if granted, err = capabilities(ptr.Deref(security.Capabilities, corev1.Capabilities{}), b.host.capabilities); err != nil {
			return err
		}
	}
	config.Process.Capabilities = &specs.LinuxCapabilities{Bounding: granted, Effective: granted, Permitted: granted}
	config.Process.NoNewPrivileges = securitycontext.AddNoNewPrivileges(security)
	// runc adds the few devices that every container needs.
	config.Linux.Resources.Devices = []specs.LinuxDeviceCgroup{{Allow: privileged, Access: "rwm"}}
	if privileged {
		config.Linux.Devices, err = hostDevices()
		return err
	}
	config.Linux.MaskedPaths = securitycontext.ConvertToRuntimeMaskedPaths(security.ProcMount)
	config.Linux.ReadonlyPaths = securitycontext.ConvertToRuntimeReadonlyPaths(security.ProcMount)
	if config.Linux.Seccomp, err = b.seccompFilter(security.SeccompProfile, config); err != nil {
		return fmt.Errorf("securityContext.seccompProfile: %w", err)
	}
	return nil
}

// capabilities applies ALL first and single names after, and drops after adds.
func capabilities(asked corev1.Capabilities, available []string) ([]string, error) {
	names := func(list []corev1.Capability) []string {
		var names []string
		for _, c := range list {
			names = append(names, "CAP_"+strings.TrimPrefix(strings.ToUpper(string(c)), "CAP_"))
		}
		return names
	}
	const all = "CAP_ALL"
	add, drop := names(asked.Add), names(asked.Drop)
	for _, name := range add {
		if name == all || slices.Contains(available, name) {
			continue
		}
		if slices.Contains(cap.Known(), name) {
			return nil, fmt.Errorf("securityContext.capabilities.add: the node itself runs without %s", name)
		}
		return nil, fmt.Errorf("securityContext.capabilities.add: there is no capability %s", name)
	}
	return slices.DeleteFunc(slices.Clone(available), func(name string) bool {
		inBase := !slices.Contains(drop, all) && (slices.Contains(add, all) || slices.Contains(defaultCapabilities, name))
		return slices.Contains(drop, name) || !inBase && !slices.Contains(add, name)
	}), nil
}

func (b bundleSpec) seccompFilter(profile *corev1.SeccompProfile, config *specs.Spec) (*specs.LinuxSeccomp, error) {
	if profile == nil || profile.Type == corev1.SeccompProfileTypeUnconfined {
		return nil, nil
	}
	if profile.Type == corev1.SeccompProfileTypeRuntimeDefault {
		return seccomp.GetDefaultProfile(config)
	}
	name := ptr.Deref(profile.LocalhostProfile, "")
	if b.seccompDir == "" || !filepath.IsLocal(name) {
		return nil, fmt.Errorf("%q is not in the node's directory of profiles", name)
	}
	text, err := os.ReadFile(filepath.Join(b.seccompDir, name))
	if err != nil {
		return nil, err
	}
	filter, err := seccomp.LoadProfile(string(text), config)
	if err == nil && filter == nil {
		return nil, fmt.Errorf("%s has no defaultAction", name)
	}
	return filter, err
}

// hostDevices lists the device files that a privileged container gets.
func hostDevices() ([]specs.LinuxDevice, error) {
	own := []string{"/dev/pts", "/dev/shm", "/dev/mqueue", "/dev/console", "/dev/ptmx"}
	var devices []specs.LinuxDevice
	err := filepath.WalkDir("/dev", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return ignoreMissing(err)
		}
		if slices.Contains(own, path) && entry.IsDir() {
			return fs.SkipDir
		}
		if slices.Contains(own, path) || entry.Type()&fs.ModeDevice == 0 {
			return nil
		}
		var stat unix.Stat_t
		if err := unix.Lstat(path, &stat); err != nil {
			return ignoreMissing(err)
		}
		kind := "b"
		if entry.Type()&fs.ModeCharDevice != 0 {
			kind = "c"
		}
		devices = append(devices, specs.LinuxDevice{
			Path: path, Type: kind, Major: int64(unix.Major(stat.Rdev)), Minor: int64(unix.Minor(stat.Rdev)),
			FileMode: new(fs.FileMode(stat.Mode).Perm()), UID: &stat.Uid, GID: &stat.Gid,
		})
		return nil
	})
	return devices, err
}
