package snapshot

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/podstead/podstead/internal/node/storage"
)

func TestVolumesFollowTheDirectoryAndNoneIsLeftToBeErased(t *testing.T) {
	bound := &metav1.ObjectMeta{UID: "first"}
	for name, c := range map[string]struct {
		provisioner, path string
		claim             *metav1.ObjectMeta
		wantPath          string
		wantRetained      bool
	}{
		"provisioned":                  {storage.Provisioner, "/old/volumes/pvc-1", bound, "/new/volumes/pvc-1", false},
		"provisioned before a move":    {storage.Provisioner, "/older/volumes/pvc-1", bound, "/new/volumes/pvc-1", false},
		"made by hand among them":      {"", "/old/volumes/pvc-0/db", bound, "/new/volumes/pvc-0/db", false},
		"made by hand elsewhere":       {"", "/old/volumes2/db", nil, "/old/volumes2/db", false},
		"whose claim is gone":          {storage.Provisioner, "/old/volumes/pvc-1", nil, "/new/volumes/pvc-1", true},
		"whose claim was made again":   {storage.Provisioner, "/old/volumes/pvc-1", &metav1.ObjectMeta{UID: "second"}, "/new/volumes/pvc-1", true},
		"whose claim is being deleted": {storage.Provisioner, "/old/volumes/pvc-1", &metav1.ObjectMeta{UID: "first", DeletionTimestamp: new(metav1.Now())}, "/new/volumes/pvc-1", true},
	} {
		t.Run(name, func(t *testing.T) {
			s := &Snapshot{VolumesDir: "/old/volumes", Objects: map[string][]byte{}}
			put := func(key string, object runtime.Object) {
				var err error
				s.Objects[key], err = runtime.Encode(scheme.Codecs.EncoderForVersion(stored, corev1.SchemeGroupVersion), object)
				check(t, err)
			}
			put(volumeKeys+"pvc-1", &corev1.PersistentVolume{
				ObjectMeta: metav1.ObjectMeta{Name: "pvc-1", Annotations: map[string]string{volumehelper.AnnDynamicallyProvisioned: c.provisioner}},
				Spec: corev1.PersistentVolumeSpec{
					PersistentVolumeSource:        corev1.PersistentVolumeSource{Local: &corev1.LocalVolumeSource{Path: c.path}},
					PersistentVolumeReclaimPolicy: corev1.PersistentVolumeReclaimDelete,
					ClaimRef:                      &corev1.ObjectReference{Namespace: "shop", Name: "data", UID: "first"},
				},
			})
			if c.claim != nil {
				put(claimKeys+"shop/data", &corev1.PersistentVolumeClaim{ObjectMeta: *c.claim})
			}
			volumes, err := s.RelocateVolumes("/new/volumes")
			check(t, err)
			if want := (Volume{Claim: "shop/data", Path: c.wantPath, Retained: c.wantRetained}); len(volumes) != 1 || volumes[0] != want {
				t.Errorf("got %v, want %v", volumes, want)
			}
			var pv corev1.PersistentVolume
			check(t, s.decode(volumeKeys+"pvc-1", &pv))
			if policy := pv.Spec.PersistentVolumeReclaimPolicy; pv.Spec.Local.Path != c.wantPath || (policy == corev1.PersistentVolumeReclaimRetain) != c.wantRetained {
				t.Errorf("the stored volume is at %s, with the policy %s", pv.Spec.Local.Path, policy)
			}
		})
	}
}
