package input

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/kube-openapi/pkg/validation/spec"
	kubejson "sigs.k8s.io/json"
)

// quantityFields finds the schema of each quantity in a Workload, by its path.
func quantityFields(t *testing.T) map[string]boundedValidator {
	found := map[string]boundedValidator{}
	var visit func(string, *spec.Schema)
	visit = func(path string, schema *spec.Schema) {
		if strings.Contains(schema.Pattern, "KMGTPE") {
			found[path] = boundedValidator{schema}
		}
		for name, property := range schema.Properties {
			visit(path+"."+name, &property)
		}
		if schema.Items != nil {
			visit(path, schema.Items.Schema)
		}
		if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
			visit(path, schema.AdditionalProperties.Schema)
		}
	}
	visit("", definitions()["Workload"]().schema.(boundedValidator).schema)
	for _, path := range []string{".cpu", ".instances.volumes.size", ".pod.extraVolumes.emptyDir.sizeLimit", ".sidecars.resources.limits", ".env.valueFrom.resourceFieldRef.divisor"} {
		if _, ok := found[".spec"+path]; !ok {
			t.Fatalf("spec%s was not found", path)
		}
	}
	return found
}

// admits also requires that what would be stored can be decoded.
func admits(t *testing.T, field boundedValidator, written string) bool {
	t.Helper()
	var value any
	if err := kubejson.UnmarshalCaseSensitivePreserveInts([]byte(written), &value); err != nil {
		t.Fatal(err)
	}
	if !field.Validate(value).IsValid() {
		return false
	}
	stored, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(stored, new(resource.Quantity))
	}
	if err != nil {
		t.Errorf("%s is admitted, and would stop the operator: %v", written, err)
	}
	return true
}

func TestEveryQuantityTakesNumbersAndTextAndNothingElse(t *testing.T) {
	for path, field := range quantityFields(t) {
		for _, written := range strings.Split(`0|2|0.5|1e3|1e-7|1e300|9223372036854775808|"0.5"|".5"|"5."|"+1"|" 1Gi "|"1E3"|"1e+003"|"1.2Gi"|"1288490188800m"`, "|") {
			if !admits(t, field, written) {
				t.Errorf("%s refuses %s", path, written)
			}
		}
		refused := strings.Split(`true|false|{}|{"a":1}|[]|[1]|["1"]|-1|-0.5|""|" "|"-1"|"Mi"|"1 Gi"|"1\n"|"\t1"|"2GB"|"1e1.5"|"1e999999999"|"0x10"`, "|")
		for _, branch := range field.schema.AnyOf {
			for _, hint := range branch.Enum {
				refused = append(refused, strconv.Quote(hint.(string)))
			}
		}
		for _, written := range refused {
			if admits(t, field, written) {
				t.Errorf("%s admits %s", path, written)
			}
		}
		if isSize := strings.HasSuffix(path, ".memory") || strings.HasSuffix(path, ".size"); admits(t, field, `"512m"`) == isSize {
			t.Errorf("%s is wrong about 512m", path)
		}
	}
}

func TestTextIsAQuantityExactlyIfAPodTakesIt(t *testing.T) {
	field, random := quantityFields(t)[".spec.cpu"], rand.New(rand.NewPCG(1, 2))
	pieces := strings.Split("0|1|5|25|.|.|+|-|e|E|m|n|u|k|K|M|G|i|Ki|Gi|Ei| ", "|")
	for range 30_000 {
		text := ""
		for range 1 + random.IntN(5) {
			text += pieces[random.IntN(len(pieces))]
		}
		// The parser also takes a unit with no number, as zero, which is what a template leaves of a missing value.
		number, _, _ := strings.Cut(strings.NewReplacer("E", "e").Replace(text), "e")
		if !strings.ContainsAny(number, "0125") || strings.Contains(number, "-") || len(text)-len(number) > len("e100") {
			admits(t, field, strconv.Quote(text[:min(len(text), len(number)+len("e100"))]))
			continue
		}
		taken := json.Unmarshal([]byte(strconv.Quote(text)), new(resource.Quantity)) == nil
		if admits(t, field, strconv.Quote(text)) != taken {
			t.Errorf("%q: a Pod takes it: %v, and a Workload differs", text, taken)
		}
	}
}

func TestASpellingDoesNotChangeTheRevision(t *testing.T) {
	revisions := func(cpu, size, divisor string) string {
		documents, err := ReadStream("w", strings.NewReader(fmt.Sprintf(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {
  image: i, cpu: %[1]s, memory: %[2]s, volumes: [{name: d, size: %[2]s}], placement: {gpu: {memory: %[2]s}},
  env: [{name: A, valueFrom: {resourceFieldRef: {resource: requests.cpu, divisor: %[3]s}}}],
  sidecars: [{name: s, image: i, cpu: %[1]s, memory: %[2]s, resources: {limits: {cpu: %[1]s}}}],
  pod: {extraVolumes: [{name: e, emptyDir: {sizeLimit: %[2]s}}]},
  instances: [{name: a, cpu: %[1]s, memory: %[2]s, volumes: [{name: d, size: %[2]s}]}]}}`, cpu, size, divisor)))
		if err != nil {
			t.Fatal(err)
		}
		workloads, err := Workloads(documents, "default")
		if err != nil {
			t.Fatal(err)
		}
		return workloads[0].Templates[""].Revision + " " + workloads[0].Templates["a"].Revision
	}
	want := revisions("500m", "1288490188800m", "1m")
	for _, spelling := range [][3]string{{"0.5", "1.2Gi", "0.001"}, {"5e-1", "1288490188.8", "1e-3"}, {`".50"`, `"+1.2884901888G"`, `" 1000u"`}} {
		if got := revisions(spelling[0], spelling[1], spelling[2]); got != want {
			t.Errorf("%v gives %s, not %s", spelling, got, want)
		}
	}
	if revisions("0.6", "1.2Gi", "0.001") == want {
		t.Error("another amount gives the same revision")
	}
}
