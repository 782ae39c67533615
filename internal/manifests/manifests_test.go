package manifests

import (
	"encoding/json"
	"testing"

	"k8s.io/apimachinery/pkg/api/validation"
)

// `kubectl apply` records the whole object in an annotation.
func TestCRDsFitPlainApply(t *testing.T) {
	for _, crd := range CRDs() {
		recorded, err := json.Marshal(crd)
		if err != nil {
			t.Fatal(err)
		}
		if err := validation.ValidateAnnotationsSize(map[string]string{"last-applied": string(recorded)}); err != nil {
			t.Errorf("%s: %v", crd.Name, err)
		}
	}
}
