package source

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/internal/workload/grant"
)

func TestOfAnUnrelatedSecretOnlyTheNameIsCached(t *testing.T) {
	name := metav1.ObjectMeta{Namespace: "ns", Name: "s", ResourceVersion: "7"}
	secret := &metav1.PartialObjectMetadata{ObjectMeta: name}
	secret.Labels = map[string]string{"app": "other"}
	secret.Annotations = map[string]string{"kubectl.kubernetes.io/last-applied-configuration": `{"stringData": {"password": "x"}}`}
	kept, _ := keepIdentity(secret)
	if diff := cmp.Diff(&metav1.PartialObjectMetadata{ObjectMeta: name}, kept); diff != "" {
		t.Error(diff)
	}
}

func TestContentIsDroppedWithItsLastReader(t *testing.T) {
	store := NewStore(Names{}, nil)
	pass := func(reader string, secrets ...string) {
		view := store.View(types.NamespacedName{Name: reader}, time.Time{})
		for _, secret := range secrets {
			view.Follow(grant.SourceSecret, types.NamespacedName{Name: secret})
		}
		view.Done()
	}
	pass("a", "shared", "own")
	pass("b", "shared")
	if pass("a"); len(store.entries) != 1 {
		t.Errorf("it holds %v", store.entries)
	}
	if store.Forget(types.NamespacedName{Name: "b"}); len(store.entries)+len(store.follows) != 0 {
		t.Errorf("it holds %v for %v", store.entries, store.follows)
	}
}

func TestEachKeyHasItsOwnTimeOfChange(t *testing.T) {
	first, second := time.Unix(1, 0), time.Unix(2, 0)
	old := revised(grant.Source{}, map[string][]byte{"same": {1}, "edited": {1}, "removed": {1}}, first)
	got := revised(old, map[string][]byte{"same": {1}, "edited": {2}, "added": nil}, second).Changed
	if diff := cmp.Diff(map[string]time.Time{"same": first, "edited": second, "removed": second, "added": second}, got); diff != "" {
		t.Error(diff)
	}
}
