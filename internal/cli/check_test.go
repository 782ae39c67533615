package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/podstead/podstead/internal/cli"
	"github.com/podstead/podstead/internal/workload/input"
)

const (
	examplesDir  = "../../examples/"
	postgresFile = "testdata/postgres.yaml"
	nodesFile    = examplesDir + "nodes.yaml"
	twoCores     = "{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w},\n spec: {image: i, memory: 1Gi, cpu: 2 cores}}"
)

// withoutCluster runs a command where there is no kubeconfig.
func withoutCluster(t *testing.T, stdin string, args ...string) (code int, stdout, stderr string) {
	t.Helper()
	empty := filepath.Join(t.TempDir(), "kubeconfig")
	if err := os.WriteFile(empty, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("KUBECONFIG", empty)
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	var out, errOut strings.Builder
	root := cli.New(cli.Standalone{AddUpFlags: func(*pflag.FlagSet) {}})
	root.SetArgs(args)
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	root.SetErr(&errOut)
	return cli.Execute(root), out.String(), errOut.String()
}

func TestCheckAndRenderExitWithWhatTheyFound(t *testing.T) {
	for _, c := range []struct {
		args, stdin string
		code        int
		want        string
	}{
		{"check -f " + postgresFile + " --nodes " + nodesFile, "", 0, "eligible: pi\n"},
		{"check -f " + postgresFile + " --nodes " + nodesFile, "", 0, "12Mi"},
		{"check -f " + postgresFile + " --together --nodes " + nodesFile, "", 0, "postgres-0 on pi\n"},
		{"check -f " + postgresFile, "", 0, "Placement was not checked"},
		{"check -f " + postgresFile + " " + examplesDir + "secretclass.yaml", "", 0, "Checked 3 objects"},
		{"check -f -", twoCores, 1, "<stdin>:2: error E_QUANTITY: w: spec.cpu"},
		{"check -f -", "a: [", 2, "not valid YAML"},
		{"check -f -", "", 2, "no Workload"},
		{"check -f absent.yaml", "", 2, "absent.yaml"},
		{"check -f - --together", twoCores, 2, "needs nodes"},
		{"check -f - --nodes -", twoCores, 2, "only one"},
		{"check -f - --nodes " + postgresFile, twoCores, 2, "no Node"},
		{"check -f - -o xml", twoCores, 2, "text or json"},
		{"check", "", 2, "filename"},
		{"render -f -", twoCores, 1, "<stdin>:2: spec.cpu"},
		{"render -f " + nodesFile, "", 2, "no Workload"},
	} {
		if code, out, errOut := withoutCluster(t, c.stdin, strings.Fields(c.args)...); code != c.code || !strings.Contains(out+errOut, c.want) {
			t.Errorf("%s: want %d and %q, got %d and\n%s%s", c.args, c.code, c.want, code, out, errOut)
		}
	}
}

func TestCheckKeepsTheShapeOfItsJSON(t *testing.T) {
	_, out, _ := withoutCluster(t, twoCores, "check", "-f", "-", "-f", postgresFile, "--nodes", nodesFile, "-o", "json")
	var got, want map[string][]map[string]any
	for text, into := range map[string]any{out: &got, `{
		"findings": [{"code": "E_QUANTITY", "severity": "error", "workload": "w", "file": "<stdin>", "line": 2,
			"message": "spec.cpu: \"2 cores\" is not an amount of cpu; write cores, such as 2 or 0.5, or thousandths of one, such as 500m"},
			{"code": "I_NO_BACKUP", "severity": "info", "workload": "postgres", "file": "testdata/postgres.yaml", "line": 10,
			"message": "spec.volumes: Podstead takes no backup of this data; add spec.backup, unless it is backed up by other means or can be lost"}],
		"placements": [{"workload": "postgres", "template": "", "memory": "2112Mi", "cpu": "510m", "eligibleNodes": ["pi"]}]}`: &want} {
		if err := json.Unmarshal([]byte(text), into); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestEveryExamplePassesCheck(t *testing.T) {
	var inventory string
	for _, name := range []string{nodesFile, examplesDir + "zones-nodes.yaml"} {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		inventory += "---\n" + string(text)
	}
	if code, out, errOut := withoutCluster(t, inventory, "check", "-f", examplesDir, "--nodes", "-"); code != 0 {
		t.Errorf("exit %d:\n%s%s", code, out, errOut)
	}
}

func TestRenderPrintsObjectsThatCanBeReadBack(t *testing.T) {
	for _, format := range []string{"yaml", "json"} {
		_, out, errOut := withoutCluster(t, "", "render", "-f", postgresFile, "-n", "db", "-o", format)
		documents, err := input.Read([]string{"-"}, strings.NewReader(out))
		var got []string
		for _, d := range documents {
			got = append(got, d.Object.GetKind()+" "+d.Object.GetNamespace()+"/"+d.Object.GetName())
		}
		want := []string{"Service db/postgres-headless", "Service db/postgres", "PersistentVolumeClaim db/data-postgres-0", "Pod db/postgres-0"}
		if diff := cmp.Diff(want, got); diff != "" || err != nil {
			t.Errorf("%s: %v %s (-want +got):\n%s", format, err, errOut, diff)
		}
	}
}

func TestRenderPrintsTheLeadersObjects(t *testing.T) {
	const replicated = `{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {image: i, memory: 1Gi, cpu: 1, replicas: 2, provides: {db: 5432},
  replication: {leader: {httpGet: {port: db}}, switchover: [move], join: [add], leave: [remove]}}}`
	code, out, errOut := withoutCluster(t, "---\n"+replicated, "render", "-f", "-")
	if code != 0 || strings.Count(out, "name: w-leader\n") != 2 || !strings.Contains(out, "name: w-followers\n") || !strings.Contains(out, "value: w-0,w-1\n") {
		t.Errorf("exit %d:\n%s%s", code, out, errOut)
	}
}

func TestRenderPrintsTheJobsAndWhoFoundsARestoredDatabase(t *testing.T) {
	const restored = `{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: w}, spec: {image: i, memory: 1Gi, cpu: 1, replicas: 2,
  volumes: [{name: d, size: 1Gi, mountPath: /d}], replication: {leader: {exec: {command: [leads]}}, join: [add], leave: [remove]},
  restoreFrom: latest, backup: {image: i, memory: 1Gi, cpu: 1, restore: [fill], verify: {command: [count]}}}}`
	_, out, errOut := withoutCluster(t, "---\n"+restored, "render", "-f", "-")
	documents, err := input.Read([]string{"-"}, strings.NewReader(out))
	var jobs []string
	for _, d := range documents {
		if d.Is("batch", "Job") {
			jobs = append(jobs, d.Object.GetName())
		}
	}
	if diff := cmp.Diff([]string{"w-0-restore-1", "w-backup-1", "w-verify-1"}, jobs); diff != "" || err != nil {
		t.Errorf("%v %s (-want +got):\n%s", err, errOut, diff)
	}
	if strings.Count(out, "value: w-0,w-1\n") != 1 || strings.Count(out, "value: \"false\"\n") != 1 {
		t.Errorf("w-0 must found the database alone:\n%s", out)
	}
}
