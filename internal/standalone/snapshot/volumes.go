package snapshot

import (
	"bytes"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer/protobuf"
	"k8s.io/client-go/kubernetes/scheme"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/podstead/podstead/internal/node/storage"
)

const volumeKeys = "/registry/persistentvolumes/"

// stored is how the API server writes Kubernetes' own kinds to etcd.
var stored = protobuf.NewSerializer(scheme.Scheme, scheme.Scheme)

// A Volume is a directory that a restored standalone expects, and that the snapshot does not hold.
type Volume struct {
	// Claim is NAMESPACE/NAME, or empty if there is none.
	Claim string
	Path  string
	// Retained is set if the volume was about to be deleted, and is now retained.
	Retained bool
}

// RelocateVolumes prepares the volumes for a data directory that keeps them in volumesDir, and lists them.
//
// A volume that kept its path could be the live data of the standalone that the snapshot came from.
// And a deletion that was under way must not go on to take data that someone has copied back since.
func (s *Snapshot) RelocateVolumes(volumesDir string) ([]Volume, error) {
	var volumes []Volume
	for _, key := range slices.Sorted(maps.Keys(s.Objects)) {
		if !strings.HasPrefix(key, volumeKeys) {
			continue
		}
		var pv corev1.PersistentVolume
		if err := s.decode(key, &pv); err != nil {
			return nil, err
		}
		path := pathOf(&pv)
		if path == nil {
			continue
		}
		provisioned := pv.Annotations[volumehelper.AnnDynamicallyProvisioned] == storage.Provisioner
		if provisioned {
			*path = filepath.Join(volumesDir, pv.Name)
		} else if inside, err := filepath.Rel(s.VolumesDir, *path); err == nil && filepath.IsLocal(inside) {
			*path = filepath.Join(volumesDir, inside)
		}
		volume := Volume{Path: *path}
		if ref := pv.Spec.ClaimRef; ref != nil {
			volume.Claim = ref.Namespace + "/" + ref.Name
			stays, err := s.claimStays(ref)
			if err != nil {
				return nil, err
			}
			if provisioned && !stays && pv.Spec.PersistentVolumeReclaimPolicy == corev1.PersistentVolumeReclaimDelete {
				pv.Spec.PersistentVolumeReclaimPolicy, volume.Retained = corev1.PersistentVolumeReclaimRetain, true
			}
		}
		var encoded bytes.Buffer
		pv.SetGroupVersionKind(corev1.SchemeGroupVersion.WithKind("PersistentVolume"))
		if err := stored.Encode(&pv, &encoded); err != nil {
			return nil, err
		}
		s.Objects[key] = encoded.Bytes()
		volumes = append(volumes, volume)
	}
	s.VolumesDir = volumesDir
	return volumes, nil
}

func pathOf(pv *corev1.PersistentVolume) *string {
	switch {
	case pv.Spec.Local != nil:
		return &pv.Spec.Local.Path
	case pv.Spec.HostPath != nil:
		return &pv.Spec.HostPath.Path
	}
	return nil
}

func (s *Snapshot) decode(key string, into runtime.Object) error {
	if err := runtime.DecodeInto(stored, s.Objects[key], into); err != nil {
		return fmt.Errorf("reading %s: %w", key, err)
	}
	return nil
}
