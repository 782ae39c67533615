package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/cli/drift"
	"github.com/podstead/podstead/test/framework/isolate"
)

const rootDir = "../../"

var (
	yamlBlock = regexp.MustCompile("(?ms)^```ya?ml ?(\\w*)\n(.*?)^```$")
	anyBlock  = regexp.MustCompile("(?ms)^```.*?^```$")
	heading   = regexp.MustCompile(`(?m)^#+ (.*)$`)
	link      = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]+))?\)`)
	notInSlug = regexp.MustCompile(`[^\w -]`)
	// citation is a path into the manual, with the heading that a message may quote before it or an anchor after it.
	citation = regexp.MustCompile(`(?:"([^"\\\n]+)\\?" in )?\b(docs/[\w/-]+\.(?:md|svg))(?:#([\w-]+))?`)
)

// filesUnder lists the files below dir, at any depth.
func filesUnder(t *testing.T, dir string) (files []string) {
	t.Helper()
	err := filepath.WalkDir(filepath.Join(rootDir, dir), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			files = append(files, path)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("found no files in %s: %v", dir, err)
	}
	return files
}

func pagesInDocs(t *testing.T) []string {
	return slices.DeleteFunc(filesUnder(t, "docs"), func(path string) bool { return filepath.Ext(path) != ".md" })
}

func manual(t *testing.T) []string {
	return append(pagesInDocs(t), rootDir+"README.md", rootDir+"CONTRIBUTING.md", rootDir+"CHANGELOG.md")
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// A block is objects or fields of a Workload's spec, unless its fence says values (the chart's) or ledger.
func TestEveryYAMLInTheManualPassesCheck(t *testing.T) {
	blocks := 0
	for _, page := range manual(t) {
		for _, block := range yamlBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			blocks++
			t.Run(strings.TrimPrefix(page, rootDir), func(t *testing.T) {
				switch kind, text := block[1], block[2]; kind {
				case "":
					checkObjects(t, text)
				case "values":
					checkValues(t, text)
				case "ledger":
					if _, err := drift.ReadLedger(page, strings.NewReader(text)); err != nil {
						t.Error(err)
					}
				default:
					t.Errorf("no check is known for a block of %q", kind)
				}
			})
		}
	}
	if blocks == 0 {
		t.Error("found no YAML")
	}
}

func checkObjects(t *testing.T, text string) {
	switch {
	case !strings.Contains(text, "apiVersion: "):
		wantClean(t, workloadWith(t, text))
	case strings.Contains(text, "apiVersion: "+v1alpha1.Prefix):
		wantClean(t, text)
	default:
		strict := serializer.NewCodecFactory(scheme.Scheme, serializer.EnableStrict).UniversalDeserializer()
		if _, _, err := strict.Decode([]byte(text), nil, nil); err != nil {
			t.Error(err)
		}
	}
}

// workloadWith completes a fragment of a spec, which may name instances of db.
func workloadWith(t *testing.T, fragment string) string {
	spec := map[string]json.RawMessage{}
	for _, text := range []string{"{image: app, memory: 64Mi, cpu: 10m}", strings.TrimPrefix(fragment, "spec:\n")} {
		if err := yaml.UnmarshalStrict([]byte(text), &spec); err != nil {
			t.Fatal(err)
		}
	}
	text, err := json.Marshal(spec)
	if err != nil {
		t.Fatal(err)
	}
	return "apiVersion: podstead.dev/v1alpha1\nkind: Workload\nmetadata: {name: db}\nspec: " + string(text)
}

func checkValues(t *testing.T, values string) {
	helm, err := exec.LookPath(rootDir + "bin/stock/bin/helm")
	if err != nil {
		isolate.Skip(t, "helm is missing: run hack/install test")
	}
	var stderr bytes.Buffer
	template := exec.CommandContext(t.Context(), helm, "template", "podstead", rootDir+"charts/podstead", "--values", "-")
	template.Stdin, template.Stderr = strings.NewReader(values), &stderr
	rendered, err := template.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	if strings.Contains(values, "workloads:") {
		wantClean(t, string(rendered))
	}
}

func wantClean(t *testing.T, objects string) {
	if code, out, errOut := withoutCluster(t, objects, "check", "-f", "-"); code != 0 {
		t.Errorf("exit %d:\n%s%s", code, out, errOut)
	}
}

func prose(t *testing.T, page string) string {
	return anyBlock.ReplaceAllString(readPage(t, page), "")
}

// anchorOf is the anchor that GitHub gives a heading.
func anchorOf(title string) string {
	return strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}

func wantTarget(t *testing.T, from, target, anchor string) {
	t.Helper()
	if _, err := os.Stat(target); err != nil {
		t.Errorf("%s: %v", from, err)
	} else if anchor != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(prose(t, target), -1), func(h []string) bool {
		return anchorOf(h[1]) == anchor
	}) {
		t.Errorf("%s: %s has no heading for #%s", from, target, anchor)
	}
}

func TestEveryLinkInTheManualLeadsSomewhere(t *testing.T) {
	for _, page := range manual(t) {
		for _, found := range link.FindAllStringSubmatch(prose(t, page), -1) {
			target := page
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(page), found[1])
			}
			wantTarget(t, page, target, found[2])
		}
	}
}

func TestEveryPageThatTheSourceCitesExists(t *testing.T) {
	files := []string{rootDir + "Makefile"}
	for _, dir := range []string{"api", "charts", "cmd", "examples", "hack", "internal", "packaging", "test"} {
		files = append(files, filesUnder(t, dir)...)
	}
	cited := 0
	for _, file := range files {
		text := readPage(t, file)
		// Frozen objects keep the messages of the release that stored them.
		if strings.Contains(file, "/testdata/") || !strings.Contains(text, "docs/") {
			continue
		}
		for _, found := range citation.FindAllStringSubmatch(text, -1) {
			cited++
			wantTarget(t, file, rootDir+found[2], cmp.Or(found[3], anchorOf(found[1])))
		}
	}
	if cited == 0 {
		t.Error("found no citations")
	}
}
