//go:build !linux

package volume

import (
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/volume/util/subpath"
)

// Away from Linux this package mounts nothing, and says so when a volume needs it.

var subPaths = subpath.New(nil)

func mountMemory(string, string) error {
	return fmt.Errorf("volumes in memory need Linux: %w", errors.ErrUnsupported)
}

func unmountBelow(string) error { return nil }

func giveToGroup(_ string, fsGroup *int64, _ *corev1.PodFSGroupChangePolicy, _ bool) error {
	if fsGroup == nil {
		return nil
	}
	return fmt.Errorf("fsGroup needs Linux: %w", errors.ErrUnsupported)
}
