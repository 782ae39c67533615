package starter

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"syscall"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	envfile "k8s.io/kubernetes/pkg/kubelet/util/env"

	"github.com/podstead/podstead/internal/node/podenv"
)

func (s *Starter) environment(ctx context.Context, pod *corev1.Pod, podIP string, container *corev1.Container) (map[string]string, error) {
	services, err := s.Services.Services(pod.Namespace).List(labels.Everything())
	if err != nil {
		return nil, err
	}
	if api, err := s.Services.Services(metav1.NamespaceDefault).Get("kubernetes"); err == nil {
		services = append(services, api)
	}
	return podenv.Sources{
		Pod: pod, PodIP: podIP, HostIP: s.HostIP.String(), Allocatable: s.Allocatable, Services: services, Objects: s.Objects,
		FileValue: func(ctx context.Context, ref *corev1.FileKeySelector) (string, error) {
			return s.fileValue(ctx, pod, ref)
		},
	}.Resolve(ctx, container)
}

// fileValue reads a file that a container wrote, so the path may not lead out of the
// volume, nor to a pipe that would block.
func (s *Starter) fileValue(ctx context.Context, pod *corev1.Pod, ref *corev1.FileKeySelector) (string, error) {
	reader := &corev1.Container{VolumeMounts: []corev1.VolumeMount{{Name: ref.VolumeName, MountPath: "/"}}}
	mounts, err := s.Volumes.Mounts(ctx, pod, reader, nil)
	if err != nil {
		return "", err
	}
	root, err := os.OpenRoot(mounts[0].HostPath)
	if err != nil {
		return "", err
	}
	defer func() { _ = root.Close() }()
	file, err := root.OpenFile(ref.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s in volume %s is not a regular file", ref.Path, ref.VolumeName)
	}
	value, err := envfile.ParseEnv(fmt.Sprintf("/dev/fd/%d", file.Fd()), ref.Key)
	if err != nil {
		// The parser's error may quote the file.
		return "", fmt.Errorf("%s in volume %s is not a file of KEY='value' lines", ref.Path, ref.VolumeName)
	}
	return value, nil
}
