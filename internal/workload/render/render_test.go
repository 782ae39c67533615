package render

import (
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

// workloadWith lays each YAML fragment in turn over the least spec.
func workloadWith(t *testing.T, fragments ...string) *v1alpha1.Workload {
	t.Helper()
	workload := &v1alpha1.Workload{}
	workload.Name = "db"
	for _, fragment := range append([]string{`{image: "db:1", memory: 1Gi, cpu: 100m}`}, fragments...) {
		if err := yaml.UnmarshalStrict([]byte(fragment), &workload.Spec); err != nil {
			t.Fatal(err)
		}
	}
	return workload
}

func templateWith(t *testing.T, fragments ...string) *Template {
	t.Helper()
	return Templates(&workloadWith(t, fragments...).Spec)[""]
}

func example(t *testing.T, name string) *v1alpha1.Workload {
	t.Helper()
	text, err := os.ReadFile("../../../examples/" + name)
	if err != nil {
		t.Fatal(err)
	}
	workload := &v1alpha1.Workload{}
	if err := yaml.UnmarshalStrict(text, workload); err != nil {
		t.Fatal(err)
	}
	return workload
}

var first = instance.Instance{Name: "db-0"}

func wantYAML[T any](t *testing.T, got T, text string) {
	t.Helper()
	var want T
	if err := yaml.UnmarshalStrict([]byte(text), &want); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}
