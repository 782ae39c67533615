package input_test

import (
	"encoding/json"
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	yamlv3 "go.yaml.in/yaml/v3"

	"github.com/podstead/podstead/internal/workload/input"
)

func addDocuments(f *testing.F) {
	for _, text := range []string{
		plain, aInline + bInline, "[" + aInline + "]", "--- " + aInline + "\n...\n",
		"apiVersion: v1\nkind: PodList\nitems:\n- metadata: {name: a}\n",
		"- &a " + aInline + "\n- <<: *a\n  metadata: {name: b}",
		"apiVersion: v1\nkind: A\ntext: |\n  ---\n  more\nnumbers: [0640, 1e3, no]\n",
		"apiVersion: v1\nkind: A\u2028---\u2028apiVersion: v1\nkind: B\n",
		"&a {apiVersion: v1, kind: A, again: *a}", "a: &a [x, x]\nb: &b [*a, *a]\nc: [*b, *b]\n",
	} {
		f.Add(text)
	}
}

// objectsIn gives each object as JSON, and the lines of some of its fields.
func objectsIn(t *testing.T, text string) (objects []string, lines []int, err error) {
	documents, err := read(text)
	if err != nil && !strings.HasPrefix(err.Error(), input.Stdin+":") {
		t.Errorf("the error does not name the file: %v", err)
	}
	for _, document := range documents {
		object, err := json.Marshal(document.Object.Object)
		if err != nil {
			t.Fatal(err)
		}
		objects, lines = append(objects, string(object)), append(lines, document.Line(), document.LineOf("metadata.name"), document.LineOf("spec[0].a"))
	}
	return objects, lines, err
}

func FuzzHowAFileWasSavedChangesNothing(f *testing.F) {
	addDocuments(f)
	f.Fuzz(func(t *testing.T, text string) {
		want, wantLines, wantErr := objectsIn(t, text)
		if wantErr != nil || strings.ContainsAny(text, "\r\ufeff") {
			return
		}
		for _, saved := range []string{"\ufeff" + text, strings.ReplaceAll(text, "\n", "\r\n")} {
			got, lines, err := objectsIn(t, saved)
			if err != nil || !cmp.Equal(got, want) || !cmp.Equal(lines, wantLines) {
				t.Errorf("%q gives %v at %v (%v), not %v at %v", saved, got, lines, err, want, wantLines)
			}
		}
		if again, _, err := objectsIn(t, strings.Join(want, "\n")); err != nil || len(again) != len(want) {
			t.Errorf("as JSON, %v are read as %v (%v)", want, again, err)
		}
	})
}

// The reference is a YAML parser that splits the stream itself.
func FuzzNoObjectIsPassedOver(f *testing.F) {
	addDocuments(f)
	f.Fuzz(func(t *testing.T, text string) {
		documents, err := read(text)
		if err != nil {
			return
		}
		objects, decoder := 0, yamlv3.NewDecoder(strings.NewReader(text))
		for {
			var node yamlv3.Node
			if err := decoder.Decode(&node); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				return
			}
			var head struct{ Kind string }
			if node.Decode(&head) == nil && head.Kind != "" && !strings.HasSuffix(head.Kind, "List") {
				objects++
			}
		}
		if len(documents) < objects {
			t.Errorf("%d of %d objects were read", len(documents), objects)
		}
	})
}
