package volume

import (
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/volume/util/subpath"
	"k8s.io/mount-utils"
)

// pinSubPath makes a bind mount of a subPath, since another container could swap it for a link to the host's files.
func (p *podVolumes) pinSubPath(container *corev1.Container, index int, sub string) (string, error) {
	spec := container.VolumeMounts[index]
	root := p.paths[spec.Name]
	if files := p.projections[spec.Name]; files != nil {
		// A refresh would remove the file between resolving and binding it.
		files.mu.Lock()
		defer files.mu.Unlock()
	}
	full := filepath.Join(root, sub)
	if _, err := os.Lstat(full); errors.Is(err, os.ErrNotExist) {
		info, err := os.Stat(root)
		if err != nil {
			return "", err
		}
		if err := subPaths.SafeMakeDir(sub, root, info.Mode()); err != nil {
			return "", err
		}
	}
	pinned, _, err := subPaths.PrepareSafeSubpath(subpath.Subpath{
		VolumeMountIndex: index, Path: full, VolumeName: spec.Name, VolumePath: root, PodDir: p.dir, ContainerName: container.Name,
	})
	return pinned, err
}

var subPaths = subpath.New(binder{&mount.Mounter{}})

// binder makes subPath's bind mounts with system calls, where mount-utils would run mount(8).
type binder struct{ mount.Interface }

func (binder) MountSensitiveWithoutSystemdWithMountFlags(source, target, _ string, _, _, _ []string) error {
	return os.NewSyscallError("mount", unix.Mount(source, target, "", unix.MS_BIND, ""))
}

func (binder) Unmount(target string) error { return detach(target) }
