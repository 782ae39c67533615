package adopt

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"
)

func wantDocuments[T any](t *testing.T, text string, want ...T) {
	t.Helper()
	documents := strings.Split(text, "---\n")[1:]
	got := make([]T, len(documents))
	for i, document := range documents {
		if err := yaml.UnmarshalStrict([]byte(document), &got[i]); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTheOriginalsAreKeptFitToApply(t *testing.T) {
	seen := observed(t)
	seen.Set.ResourceVersion = "7"
	seen.Services[0].OwnerReferences = []metav1.OwnerReference{{UID: seen.Set.UID}}
	plan, err := Decide(seen, false)
	if err != nil {
		t.Fatal(err)
	}
	manifests, err := plan.originals(seen)
	if err != nil {
		t.Fatal(err)
	}

	before := observed(t)
	wantDocuments(t, manifests["statefulset.yaml"], appsv1.StatefulSet{
		TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "StatefulSet"}, ObjectMeta: metav1.ObjectMeta{Name: "db", Namespace: "ns"}, Spec: before.Set.Spec,
	})
	for i := range before.Services {
		before.Services[i].TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Service"}
	}
	wantDocuments(t, manifests["services.yaml"], before.Services[:3]...)
	wantDocuments(t, manifests["budget.yaml"], policyv1.PodDisruptionBudget{
		TypeMeta: metav1.TypeMeta{APIVersion: "policy/v1", Kind: "PodDisruptionBudget"}, ObjectMeta: metav1.ObjectMeta{Name: "quorum"}, Spec: before.Budgets[0].Spec,
	})
}
