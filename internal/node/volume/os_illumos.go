package volume

import (
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/volume/files"
	"github.com/podstead/podstead/internal/node/volume/mnttab"
)

type projectedFile = files.File

var (
	secretPayload    = files.FromSecret
	configMapPayload = files.FromConfigMap
	downwardPayload  = files.FromPod
	soleUser         = files.SoleUser
	makeMountPoints  = files.MakeMountPoints
	writePayload     = files.Write
	giveToGroup      = files.GiveToGroup
	mountPrivate     = mnttab.Host.MountMemory
	unmountBelow     = mnttab.Host.UnmountBelow
)

// Admission refuses the pods that would need the next two.

func (*podVolumes) pinSubPath(*corev1.Container, int, string) (string, error) {
	return "", fmt.Errorf("subPath needs Linux: %w", errors.ErrUnsupported)
}

func mountMemory(string, string) error {
	return fmt.Errorf("medium Memory needs Linux: %w", errors.ErrUnsupported)
}
