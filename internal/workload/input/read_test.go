package input_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/podstead/podstead/internal/workload/input"
)

const (
	plain   = "# A comment.\napiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n---\napiVersion: v1\nkind: Pod\nmetadata: {name: b}\n"
	aInline = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}}`
	bInline = `{"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "b"}}`
)

func read(text string) ([]input.Document, error) {
	return input.Read([]string{"-"}, strings.NewReader(text))
}

func TestObjectsAreTheSameHoweverTheyWereSaved(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		text  string
		lines [2]int
	}{
		"plain":              {plain, [2]int{5, 9}},
		"CRLF":               {strings.ReplaceAll(plain, "\n", "\r\n"), [2]int{5, 9}},
		"CR":                 {strings.ReplaceAll(plain, "\n", "\r"), [2]int{5, 9}},
		"a byte-order mark":  {"\ufeff" + plain, [2]int{5, 9}},
		"UTF-16":             {wide, [2]int{5, 9}},
		"empty documents":    {"--- # first\n---\n" + plain + "...\n---\n# last", [2]int{7, 11}},
		"a JSON stream":      {"\n" + aInline + "\n\n" + bInline, [2]int{2, 4}},
		"a JSON array":       {"[\n\t" + aInline + ",\n\t" + bInline + "]", [2]int{2, 3}},
		"JSON with markers":  {aInline + "\n---\n" + bInline, [2]int{1, 3}},
		"a list":             {"apiVersion: v1\nkind: List\nitems:\n- " + aInline + "\n- " + bInline, [2]int{4, 5}},
		"a list of one kind": {"apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n- metadata: {name: b}", [2]int{4, 5}},
		"anchors":            {"- &a " + aInline + "\n- <<: *a\n  metadata: {name: b}", [2]int{1, 3}},
	} {
		documents, err := read(c.text)
		var got []string
		for _, d := range documents {
			got = append(got, fmt.Sprint(d.Object.Object, d.LineOf("metadata.name")))
		}
		const object = "map[apiVersion:v1 kind:Pod metadata:map[name:%s]] %d"
		if diff := cmp.Diff([]string{fmt.Sprintf(object, "a", c.lines[0]), fmt.Sprintf(object, "b", c.lines[1])}, got); diff != "" || err != nil {
			t.Errorf("%s: error %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestUnusableInputIsRefusedWithItsLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := 1; i < 80; i++ {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i, i-1)
	}
	wide := "a: &a " + strings.Repeat("x", 1<<16) + "\nb: [" + strings.Repeat("*a, ", 600) + "]\n---\n"
	for name, c := range map[string]struct{ text, want string }{
		"a tab":               {plain + "spec:\n\tx: y\n", "line 11 is indented with a tab"},
		"bad indentation":     {plain + "a: b\n  c: d\n", "<stdin>:11: not valid YAML"},
		"Latin-1":             {plain + "a: caf\xe9\n", "<stdin>:10: this is not UTF-8"},
		"prose":               {"hello", "<stdin>:1: this is not a Kubernetes object"},
		"no kind":             {plain + "---\napiVersion: v1\n", "<stdin>:11: this object has no kind"},
		"no apiVersion":       {"kind: Workload", "has no apiVersion"},
		"Markdown":            {"```yaml\n" + plain + "```\n", "belong to Markdown"},
		"a Helm template":     {"a: {{ .Values.a }}\n", "helm template"},
		"JSON that is cut":    {aInline + "\n" + bInline[:20], "not valid YAML or JSON"},
		"an indented start":   {"  kind: Pod\n  apiVersion: v1\nspec: {}\n", "not valid YAML"},
		"nested aliases":      {bomb, "with its aliases written out"},
		"aliases that add up": {wide + wide, "with its aliases written out"},
		"an alias of itself":  {"a: &a [*a]", "contains itself"},
	} {
		if _, err := read(c.text); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want an error with %q", name, err, c.want)
		}
	}
}

type endless struct{}

func (endless) Read(into []byte) (int, error) { return len(into), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if _, err := input.Read([]string{"-"}, endless{}); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestADirectoryGivesItsManifestsOnce(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{"a.yaml": aInline, "sub/b.JSON": bInline, "values.yaml": "a: b", "README.md": "{", ".git/c.yaml": "{"} {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	want := []string{filepath.Join(dir, "a.yaml"), filepath.Join(dir, "sub/b.JSON")}
	documents, err := input.Read([]string{dir, want[0]}, io.MultiReader())
	var got []string
	for _, d := range documents {
		got = append(got, d.File)
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Errorf("error %v (-want +got):\n%s", err, diff)
	}
}

func TestAFieldsLineIsFoundByIndexNameOrKey(t *testing.T) {
	documents, err := read(`apiVersion: v1
kind: Pod
base: &base
  size: 1
spec:
  labels:
    a: x
    a.b/c: x
  volumes:
    - name: first
    - name: second
      <<: *base
`)
	if err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]int{
		"": 1, "spec.labels.a": 7, "spec.labels.a.b/c": 8, "spec.labels[a.b/c]": 8, "spec.volumes[0]": 10,
		"spec.volumes[second].name": 11, "spec.volumes[1].size": 4, "spec.volumes[2].name": 9, "spec.absent.x": 5,
	} {
		if got := documents[0].LineOf(path); got != want {
			t.Errorf("%q is on line %d, not %d", path, want, got)
		}
	}
}

func TestWorkloadsAreDefaultedAndMayOverrideWhatTheyMerge(t *testing.T) {
	documents, err := read(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w, uid: u}, status: {replicas: 9}, spec: {
  sidecars: [&s {name: a, image: i, memory: 8Mi, cpu: 1}, {<<: *s, name: b}], image: i, memory: 8Mi, cpu: 1,
  grants: [{name: g, secret: s, mountPath: /g, mode: 0640}]}}`)
	if err != nil {
		t.Fatal(err)
	}
	workloads, err := input.Workloads(documents, "here")
	if err != nil {
		t.Fatal(err)
	}
	w := workloads[0]
	got := fmt.Sprintf("%s %d %s %s %o %q %d %s", w.Namespace, *w.Spec.Replicas, w.Spec.PodNamingRule, w.Spec.Sidecars[1].Name, *w.Spec.Grants[0].Mode, w.UID, w.Status.Replicas, w.Instances.Wanted[0].Name)
	if want := `here 1 Separated b 640 "" 0 w-0`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
