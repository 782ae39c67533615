package volume

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/third_party/forked/golang/expansion"
	"k8s.io/utils/ptr"
)

// Mount shows a path of the host in a container.
type Mount struct {
	HostPath, ContainerPath     string
	ReadOnly, RecursiveReadOnly bool
	Propagation                 corev1.MountPropagationMode
}

// Mounts resolves a container's volumeMounts but for ImageMounts, parents before children. Call it
// after SetUp, just before each start of the container. env is its environment, for subPathExpr.
func (m *Manager) Mounts(ctx context.Context, pod *corev1.Pod, container *corev1.Container, env map[string]string) ([]Mount, error) {
	p, err := m.volumesOf(pod.UID)
	if err != nil {
		return nil, err
	}
	p.mu.Lock()
	defer p.mu.Unlock()

	var mounts []Mount
	for i, spec := range container.VolumeMounts {
		if ImageSource(pod, spec.Name) != nil {
			continue
		}
		at := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == spec.Name })
		if at < 0 || p.paths[spec.Name] == "" || p.ctx.Err() != nil {
			return nil, fmt.Errorf("volume %q is not set up", spec.Name)
		}
		if err := p.mountClaim(ctx, spec.Name); err != nil {
			return nil, fmt.Errorf("volume %q: %w", spec.Name, err)
		}
		files := p.projections[spec.Name]
		if files != nil {
			files.refreshFor(ctx, container.Name)
		}
		hostPath := p.paths[spec.Name]
		sub, err := subPathOf(spec, env)
		if sub != "" {
			hostPath, err = p.pinSubPath(container, i, sub)
		}
		if err != nil {
			return nil, fmt.Errorf("mounting volume %q at %s: %w", spec.Name, spec.MountPath, err)
		}
		mounts = append(mounts, Mount{
			HostPath:          hostPath,
			ContainerPath:     path.Join("/", spec.MountPath),
			ReadOnly:          spec.ReadOnly || files != nil || readOnlyClaim(&pod.Spec.Volumes[at]),
			RecursiveReadOnly: ptr.Deref(spec.RecursiveReadOnly, "") == corev1.RecursiveReadOnlyEnabled,
			Propagation:       ptr.Deref(spec.MountPropagation, corev1.MountPropagationNone),
		})
	}
	slices.SortStableFunc(mounts, func(a, b Mount) int { return cmp.Compare(a.ContainerPath, b.ContainerPath) })
	return mounts, nil
}

func subPathOf(spec corev1.VolumeMount, env map[string]string) (string, error) {
	if spec.SubPathExpr == "" {
		return spec.SubPath, nil
	}
	var missing []string
	sub := expansion.Expand(spec.SubPathExpr, func(name string) string {
		if env[name] == "" {
			missing = append(missing, name)
		}
		return env[name]
	})
	// The result stays out of errors: a variable may come from a Secret.
	switch {
	case len(missing) > 0:
		return "", fmt.Errorf("subPathExpr %q needs a value for %s", spec.SubPathExpr, strings.Join(missing, ", "))
	case path.IsAbs(sub) || slices.Contains(strings.Split(sub, "/"), ".."):
		return "", fmt.Errorf("subPathExpr %q must give a relative path without '..'", spec.SubPathExpr)
	}
	return sub, nil
}
