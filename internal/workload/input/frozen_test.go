package input

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// A new default would change the revision of every Workload that lacks the field, as surely as pruning one would.
func TestTheCRDsLeaveWhatEarlierReleasesStoredAsItIs(t *testing.T) {
	files, err := filepath.Glob("../../../test/simulation/testdata/frozen/*/*.yaml")
	if err != nil || len(files) == 0 {
		t.Fatalf("no frozen objects: %v", err)
	}
	for _, file := range files {
		var frozen struct{ Objects []unstructured.Unstructured }
		if text, err := os.ReadFile(file); err != nil {
			t.Fatal(err)
		} else if err := yaml.Unmarshal(text, &frozen); err != nil {
			t.Fatal(err)
		}
		for _, stored := range frozen.Objects {
			if stored.GroupVersionKind().Group != "podstead.dev" {
				continue
			}
			d, read := definitions()[stored.GetKind()](), stored.DeepCopy().Object
			pruning.PruneWithOptions(read, d.structure, true, structural.UnknownFieldPathOptions{})
			defaulting.Default(read, d.structure)
			if diff := cmp.Diff(stored.Object, read); diff != "" {
				t.Errorf("%s: the %s changes when it is read (-stored +read)\n%s", file, stored.GetKind(), diff)
			}
			for _, refusal := range slices.Concat(validation.ValidateCustomResource(nil, read, d.schema),
				listtype.ValidateListSetsAndMaps(nil, d.structure, read), d.brokenRules(read, nil), d.brokenRules(read, stored.Object)) {
				t.Errorf("%s: the %s is refused: %v", file, stored.GetKind(), refusal)
			}
		}
	}
}
