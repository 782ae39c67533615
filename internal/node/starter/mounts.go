package starter

import (
	"context"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/poddir"
	"github.com/podstead/podstead/internal/node/runtime"
)

const etcHosts = "/etc/hosts"

// mounts adds this run's termination log to sharedMounts.
func (s *Starter) mounts(ctx context.Context, pod *corev1.Pod, container *corev1.Container, attempt int32, env map[string]string) ([]runtime.Mount, error) {
	mounts, err := s.sharedMounts(ctx, pod, container, env)
	if err != nil || container.TerminationMessagePath == "" {
		return mounts, err
	}
	message := s.dir(pod).TerminationLog(container.Name, attempt)
	if err := poddir.Write(message, "", 0o666); err != nil {
		return nil, err
	}
	return addUnlessTaken(mounts, runtime.Mount{HostPath: message, ContainerPath: path.Join("/", container.TerminationMessagePath)}), nil
}

// sharedMounts returns the container's volumes, and the pod's own files where no volume
// takes their place.
func (s *Starter) sharedMounts(ctx context.Context, pod *corev1.Pod, container *corev1.Container, env map[string]string) ([]runtime.Mount, error) {
	volumes, err := s.Volumes.Mounts(ctx, pod, container, env)
	if err != nil {
		return nil, err
	}
	var mounts []runtime.Mount
	for _, m := range volumes {
		mounts = append(mounts, runtime.Mount(m))
	}
	readOnly := container.SecurityContext != nil && ptr.Deref(container.SecurityContext.ReadOnlyRootFilesystem, false)
	mounts = addUnlessTaken(mounts, runtime.Mount{HostPath: s.dir(pod).Hosts(), ContainerPath: etcHosts})
	return addUnlessTaken(mounts, runtime.Mount{HostPath: s.dir(pod).ResolvConf(), ContainerPath: "/etc/resolv.conf", ReadOnly: readOnly}), nil
}

func addUnlessTaken(mounts []runtime.Mount, own runtime.Mount) []runtime.Mount {
	if slices.ContainsFunc(mounts, func(m runtime.Mount) bool { return path.Join("/", m.ContainerPath) == own.ContainerPath }) {
		return mounts
	}
	return append(mounts, own)
}
