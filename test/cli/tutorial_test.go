package cli

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

func TestTheFirstWorkloadDoesWhatItsPageSays(t *testing.T) {
	f := newFixture(t)
	page, err := os.ReadFile(filepath.Join(cluster.SourceDir(t), "docs/guides/first-workload.md"))
	f.check(err)
	local := strings.NewReplacer("docker.io/library/busybox:1.36", f.Cluster.Busybox(t, "1.36"), "docker.io/library/busybox:1.37", f.Cluster.Busybox(t, "1.37"))

	dir := t.TempDir()
	script := `podstead() { "$0" "$1" -n "$namespace" "${@:2}"; }; kubectl() { podstead kubectl "$@"; }; namespace=$1` + "\n"
	for _, block := range fenced.FindAllStringSubmatch(local.Replace(string(page)), -1) {
		if block[1] == "yaml" {
			f.check(os.WriteFile(filepath.Join(dir, "notes.yaml"), []byte(block[2]), 0o600))
		} else {
			script += block[2]
		}
	}
	ctx, cancel := context.WithTimeout(t.Context(), 3*cluster.Timeout)
	defer cancel()
	shell := f.Cluster.Command(ctx, "bash", "-ec", script, cluster.Binary(t), f.Name)
	shell.Dir = dir
	out, err := shell.CombinedOutput()
	t.Logf("%s", out)
	f.check(err)

	for pattern, want := range map[string]int{
		`eligible: `:      1,
		`PASSWORD=second`: 1,
		`main +Running +up \w+, (memory [^,]+, )?\S+\n`: 2, // with no restart, after the rotation
		`notes-\d +restart .*main`:                      2,
		`\d\d:\d\d:\d\d UTC \d{4}\n`:                    2,
		`data-notes-\d +Bound`:                          2,
	} {
		if got := len(regexp.MustCompile(pattern).FindAll(out, -1)); got != want {
			t.Errorf("%q was printed %d times, want %d", pattern, got, want)
		}
	}
}
