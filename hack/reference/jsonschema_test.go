package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

const root = "../../"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// validator uses the committed schema, with a library that knows nothing of Kubernetes.
func validator(t *testing.T) func(document []byte) error {
	schema, err := jsonschema.NewCompiler().Compile(root + "schema/podstead.schema.json")
	check(t, err)
	return func(document []byte) error {
		converted, err := yaml.YAMLToJSON(document)
		check(t, err)
		value, err := jsonschema.UnmarshalJSON(bytes.NewReader(converted))
		check(t, err)
		return schema.Validate(value)
	}
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	validate := validator(t)
	files, err := filepath.Glob(root + "examples/*.yaml")
	check(t, err)
	demo, err := filepath.Glob(root + "examples/*/*.yaml")
	check(t, err)
	if len(files) == 0 {
		t.Fatal("there are no examples")
	}
	for _, file := range append(files, demo...) {
		content, err := os.ReadFile(file)
		check(t, err)
		for documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(content))); ; {
			document, err := documents.Read()
			if errors.Is(err, io.EOF) {
				break
			}
			check(t, err)
			if err := validate(document); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
}

func TestSchemaTakesAQuantityAsANumberOrText(t *testing.T) {
	validate := validator(t)
	for cpu, want := range map[string]bool{"0.5": true, "1e3": true, "2": true, `"0.5"`: true, "500m": true, "true": false, "{}": false, "[]": false, "-0.5": false} {
		err := validate([]byte(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {image: i, memory: 1Gi, cpu: ` + cpu + `}}`))
		if (err == nil) != want {
			t.Errorf("cpu: %s gives %v", cpu, err)
		}
	}
}

func TestSchemaPointsAtAMistake(t *testing.T) {
	validate := validator(t)
	for _, c := range []struct{ file, right, wrong, complaint string }{
		{"queue.yaml", "replicas: 4", "replcias: 4", "replcias"},
		{"queue.yaml", "replicas: 4", "replicas: four", "/spec/replicas"},
		{"queue.yaml", "  memory: 256Mi\n", "", "missing property 'memory'"},
		{"queue.yaml", "256Mi", "256MB", "/spec/memory"},
		{"queue.yaml", "Combined", "combined", "/spec/podNamingRule"},
		{"queue.yaml", "mountPath: /data", "mountpath: /data", "mountpath"},
		{"queue.yaml", "maxSkew: 1", "maxSkew: 1\n        minDomain: 2", "minDomain"},
		{"queue.yaml", "kind: Workload", "kind: Worklaod", "/kind"},
		{"secretclass.yaml", "autoGenerate", "autogenerate", "autogenerate"},
	} {
		content, err := os.ReadFile(root + "examples/" + c.file)
		check(t, err)
		err = validate(bytes.Replace(content, []byte(c.right), []byte(c.wrong), 1))
		if err == nil || !strings.Contains(err.Error(), c.complaint) {
			t.Errorf("%s with %q for %q: got %v, want %q", c.file, c.wrong, c.right, err, c.complaint)
		}
	}
}
