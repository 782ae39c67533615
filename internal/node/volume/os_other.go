//go:build !linux

package volume

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
)

// Away from Linux this package mounts nothing, and says so when a volume needs it.
// Kubernetes' volume packages all import k8s.io/mount-utils, which does not compile for illumos.

func needsLinux(what string) error {
	return fmt.Errorf("%s needs Linux: %w", what, errors.ErrUnsupported)
}

type projection struct{}

func (*projection) observe(*corev1.Pod) {}

func (*projection) handTo(context.Context, string) {}

func (*Manager) setUpProjection(context.Context, *podVolumes, *corev1.Pod, *corev1.Volume) (string, error) {
	return "", needsLinux("a volume of files from the API server")
}

func (*podVolumes) pinSubPath(*corev1.Container, int, string) (string, error) {
	return "", needsLinux("subPath")
}

func mountMemory(string, string) error { return needsLinux("medium Memory") }

func unmountBelow(string) error { return nil }

func giveToGroup(_ string, fsGroup *int64, _ *corev1.PodFSGroupChangePolicy, _ bool) error {
	if fsGroup == nil {
		return nil
	}
	return needsLinux("fsGroup")
}
