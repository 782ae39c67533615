package apply_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/podstead/podstead/internal/standalone/apply"
)

const twoObjects = `apiVersion: v1
kind: Namespace
metadata: {name: shop}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: menu, namespace: shop}
data:
  drinks: |
    café
`

func read(t *testing.T, content string) ([]string, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "shop, v2.yaml")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	objects, err := apply.Read([]string{file})
	var encoded []string
	for _, object := range objects {
		encoded = append(encoded, string(object.JSON))
	}
	return encoded, err
}

func TestFilesAsEditorsSaveThemReadTheSame(t *testing.T) {
	want, err := read(t, twoObjects)
	if err != nil || len(want) != 2 {
		t.Fatalf("got %q, %v", want, err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(twoObjects)
	for name, content := range map[string]string{
		"CRLF":            strings.ReplaceAll(twoObjects, "\n", "\r\n"),
		"byte order mark": "\ufeff" + twoObjects,
		"UTF-16":          utf16,
		"empty documents": "---\n# nothing\n---\n" + twoObjects + "---\n",
	} {
		got, err := read(t, content)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestUnusableFileIsNamedWithTheCause(t *testing.T) {
	for content, cause := range map[string]string{
		"":                                     "no objects",
		"a: [":                                 ":1: not valid YAML",
		"apiVersion: v1\nmetadata: {name: a}":  "has no kind",
		"kind: ConfigMap\nmetadata: {name: a}": "apiVersion",
		twoObjects + "---\napiVersion: v1\nkind: Secret":                         "metadata.name",
		twoObjects + "x: " + strings.Repeat("[", 200) + strings.Repeat("]", 200): "limit of 100 levels",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), "shop, v2.yaml") {
			t.Errorf("%q: got %v, want the file's name and %q", content, err, cause)
		}
	}
}
