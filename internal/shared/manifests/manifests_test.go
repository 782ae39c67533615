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

func TestOnlyAReleaseNamesItsOwnImage(t *testing.T) {
	const repository = "ghcr.io/podstead/podstead-operator:"
	chart := Image("")
	for version, want := range map[string]string{
		"v1.2.3":                               repository + "1.2.3",
		"1.2.3-rc.1":                           repository + "1.2.3-rc.1",
		"(devel)":                              chart,
		"v1.2.3+dirty":                         chart,
		"v1.2.4-0.20260101000000-0123456789ab": chart,
	} {
		if got := Image(version); got != want {
			t.Errorf("%s: got %s, want %s", version, got, want)
		}
	}
}

func TestInstallRefusesWhatCannotBeAName(t *testing.T) {
	for _, c := range [][2]string{{"", "a:1"}, {"Upper", "a:1"}, {"a\nb", "a:1"}, {"a", ""}, {"a", "a:1\nb: c"}, {"a", "a :1"}} {
		if _, err := Install(c[0], c[1]); err == nil {
			t.Errorf("the namespace %q and image %q were accepted", c[0], c[1])
		}
	}
}
