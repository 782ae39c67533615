package charts_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/podstead/podstead/test/framework/isolate"
)

// helm runs Helm with values on its standard input, and with no cluster.
func helm(t *testing.T, values string, args ...string) ([]byte, error) {
	t.Helper()
	// This makes go test notice a change to the chart.
	check(t, os.CopyFS(t.TempDir(), os.DirFS("podstead")))
	cmd := exec.Command(isolate.Need(t, "../bin/stock/bin/helm"), append(args, "--values=-")...)
	var stderr strings.Builder
	cmd.Env, cmd.Stdin, cmd.Stderr = []string{"HOME=" + t.TempDir()}, strings.NewReader(values), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, errors.New(string(out) + stderr.String())
	}
	return out, nil
}

// objects are by kind and name, as in Deployment/podstead-operator.
type objects map[string]*unstructured.Unstructured

// render leaves out the CRDs, which take most of the time, unless a flag asks for them.
func render(t *testing.T, values string, flags ...string) objects {
	t.Helper()
	out, err := helm(t, values, append([]string{"template", "any", "podstead", "--namespace=ops", "--set=crds.install=false"}, flags...)...)
	check(t, err)
	return parse(t, out)
}

func parse(t *testing.T, stream []byte) objects {
	t.Helper()
	all := objects{}
	for decoder := yaml.NewYAMLToJSONDecoder(bytes.NewReader(stream)); ; {
		object := new(unstructured.Unstructured)
		err := decoder.Decode(object)
		if errors.Is(err, io.EOF) {
			return all
		}
		check(t, err)
		all[object.GetKind()+"/"+object.GetName()] = object
	}
}

// typed fails the test if the object is missing, or has a field that T lacks.
func typed[T any](t *testing.T, from objects, key string) *T {
	t.Helper()
	if from[key] == nil {
		t.Fatalf("there is no %s", key)
	}
	object := new(T)
	check(t, runtime.DefaultUnstructuredConverter.FromUnstructuredWithValidation(from[key].Object, object, true))
	return object
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
