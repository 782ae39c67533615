package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/test/framework/model"
)

// Whoever may edit a pod or a Secret can corrupt what the operator keeps there.
func FuzzACorruptRecordHarmsNoClaimAndNoOtherPod(f *testing.F) {
	rotating := func(t testing.TB, turns uint8) (w *world, pod, secret *metav1.ObjectMeta) {
		w = worldWithSecret(t, `{replicas: 2}`)
		w.setSource("s", "second")
		w.run(time.Duration(turns%16) * 700 * time.Millisecond)
		return w, &w.pod("w-1").ObjectMeta, &model.Find[corev1.Secret](w.Objects, "ns", "w-1.main.g").ObjectMeta
	}
	for turns := range uint8(16) {
		_, pod, secret := rotating(f, turns)
		corrupt := strings.Replace(pod.Annotations["podstead.dev/record"], `"stage"`, `"failures":-1,"stage"`, 1)
		f.Add(turns, corrupt, secret.Annotations["podstead.dev/provenance"])
	}
	f.Add(uint8(0), "null", "[]")
	f.Add(uint8(9), `{"restarts": {"main": {"container": "gone", "standIn": true}, "nobody": {}}, "resizingSince": null}`, "{")
	f.Fuzz(func(t *testing.T, turns uint8, corrupt, version string) {
		w, pod, secret := rotating(t, turns)
		metav1.SetMetaDataAnnotation(pod, "podstead.dev/record", corrupt)
		metav1.SetMetaDataAnnotation(secret, "podstead.dev/provenance", version)
		bystanders := func() []types.UID {
			uids := []types.UID{w.pod("w-0").UID}
			for _, claim := range all[corev1.PersistentVolumeClaim](w) {
				uids = append(uids, claim.UID)
			}
			return uids
		}
		before := bystanders()
		if w.run(15 * time.Second); !slices.Equal(bystanders(), before) {
			t.Errorf("something was replaced: %s", w)
		}
	})
}
