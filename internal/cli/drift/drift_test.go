package drift

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"
)

const cluster = `
workloads: [{metadata: {name: db, namespace: a, uid: db}, spec: {sidecars: [{name: side}], initContainers: [{name: prepare}]}}]
pods:
  - metadata: {name: db-0, namespace: a, ownerReferences: [{uid: db, controller: true}]}
    spec:
      initContainers: [{name: prepare}, {name: mesh-init, image: "mesh.example/sidecars/init:1"}]
      containers: [{name: main}, {name: side}, {name: mesh, image: "mesh.example/sidecars/proxy:1"}]
      ephemeralContainers: [{name: debugging}, {name: debugged}]
    status: {ephemeralContainerStatuses: [{name: debugged, state: {terminated: {}}}]}
  - {metadata: {name: impostor, namespace: a, labels: {podstead.dev/workload: db}}, spec: {containers: [{name: main}]}}
  - {metadata: {name: job, namespace: a}, spec: {containers: [{name: work}]}, status: {phase: Succeeded}}
`

func find(t *testing.T, namespace, text string) (got []string) {
	t.Helper()
	live := Live{Namespace: namespace}
	if err := yaml.Unmarshal([]byte(cluster), &live); err != nil {
		t.Fatal(err)
	}
	ledger, err := ReadLedger("ledger.yaml", strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	for _, finding := range Find(live, ledger) {
		got = append(got, fmt.Sprint(finding.Code, " ", finding.Workload, " ", strings.Fields(finding.Message)[1], " ", finding.Line))
	}
	return got
}

func TestInjectedAndStrayContainersAreFound(t *testing.T) {
	want := []string{"W_UNDECLARED_CONTAINER db mesh-init 0", "W_UNDECLARED_CONTAINER db mesh 0", "W_UNDECLARED_CONTAINER db debugging 0", "W_UNDECLARED_CONTAINER  main 0"}
	if diff := cmp.Diff(want, find(t, "", "")); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTheJobsOfABackupAreDeclared(t *testing.T) {
	var live Live
	if err := yaml.Unmarshal([]byte(`
workloads: [{metadata: {name: db, uid: db}, spec: {backup: {}}}]
jobs: [{metadata: {uid: ours, ownerReferences: [{uid: db, controller: true}]}}, {metadata: {uid: other}}]
pods:
  - {metadata: {name: a, ownerReferences: [{uid: ours, controller: true}]}, spec: {initContainers: [{name: restore}], containers: [{name: verify}, {name: mesh}]}}
  - {metadata: {name: b, labels: {podstead.dev/job-of: db}, ownerReferences: [{uid: other, controller: true}]}, spec: {containers: [{name: backup}]}}
`), &live); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, finding := range Find(live, Ledger{}) {
		got = append(got, finding.Workload+"/"+strings.Fields(finding.Message)[1])
	}
	if diff := cmp.Diff([]string{"db/mesh", "/backup"}, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func TestTheLedgerAcceptsAndGoesStale(t *testing.T) {
	const ledger = "\ufeffaccepted:\r\n" +
		"  - {image: mesh.example/*, reason: the mesh}\r\n" +
		"  - {pod: db-*, container: side, reason: declared since}\r\n" +
		"  - {namespace: b, reason: elsewhere}\r\n"
	want := []string{
		"I_ACCEPTED_CONTAINER db mesh-init 2", "I_ACCEPTED_CONTAINER db mesh 2", "W_UNDECLARED_CONTAINER db debugging 0", "W_UNDECLARED_CONTAINER  main 0",
		"W_STALE_LEDGER_ENTRY  entry 3", "W_STALE_LEDGER_ENTRY  entry 4",
	}
	if diff := cmp.Diff(want, find(t, "", ledger)); diff != "" {
		t.Errorf("everywhere (-want +got)\n%s", diff)
	}
	if diff := cmp.Diff(want[:5], find(t, "a", ledger)); diff != "" {
		t.Errorf("in one namespace (-want +got)\n%s", diff)
	}
}

func TestABadLedgerIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"accepted:\n- {pod: a, reason: ' '}":  "ledger.yaml:2: accepted[0]: reason is missing",
		"accepted: [{reason: r}]":             "would accept everything",
		"accepted: [{pods: a, reason: r}]":    "field pods not found",
		"accepted: [{pod: 'a[', reason: r}]":  "syntax error in pattern",
		"accepted: [~, {pod: a, reason: r}]":  "an entry is empty",
		"accepted: []\n---\naccepted: []":     "one YAML document",
		strings.Repeat("#", MaxLedgerBytes+1): "at most 1 MiB",
		strings.Repeat("a: 1\n", 300):         "ledger.yaml:1: this has more keys",
	} {
		if _, err := ReadLedger("ledger.yaml", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v, want %q", text, err, want)
		}
	}
}
