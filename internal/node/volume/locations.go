package volume

import (
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/storage/ephemeral"
)

// Location is where the host keeps a volume that a pod can fill.
type Location struct {
	Name, Dir string
	// Claim names its PersistentVolumeClaim, unless it is an emptyDir.
	Claim string
	// Scratch is set if it counts as the pod's ephemeral storage.
	Scratch bool
}

// Locations lists a pod's claims and emptyDirs. It never waits for a SetUp, and so may list an emptyDir that is not there.
func (m *Manager) Locations(pod *corev1.Pod) (all []Location) {
	for _, v := range pod.Spec.Volumes {
		var claim string
		switch {
		case v.EmptyDir != nil:
			all = append(all, Location{Name: v.Name, Dir: m.emptyDirOf(pod, v), Scratch: onDisk(v)})
			continue
		case v.PersistentVolumeClaim != nil:
			claim = v.PersistentVolumeClaim.ClaimName
		case v.Ephemeral != nil:
			claim = ephemeral.VolumeClaimName(pod, &v)
		default:
			continue
		}
		if dir, err := os.Readlink(filepath.Join(m.config.Dir, string(pod.UID), claimsDir, v.Name)); err == nil {
			all = append(all, Location{Name: v.Name, Dir: dir, Claim: claim})
		}
	}
	return all
}
