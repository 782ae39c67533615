package overview

import (
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

var now = time.Date(2030, 1, 1, 1, 0, 0, 0, time.UTC)

// troubled has an instance whose sidecar cannot start, one that is offline, and one with no pod.
func troubled(t *testing.T) Report {
	t.Helper()
	decode := func(text string, into any) {
		if err := yaml.UnmarshalStrict([]byte(text), into); err != nil {
			t.Fatal(err)
		}
	}
	var workload v1alpha1.Workload
	decode(`
metadata: {name: w, namespace: ns, uid: u, generation: 1}
spec:
  {replicas: 2, offlineInstances: [w-1], image: "db:1", memory: 1Gi, cpu: 1, grants: [{name: tls, secretClass: internal, mountPath: /tls}],
   sidecars: [{name: side, image: "side:1", memory: 1Mi, cpu: 1m}]}
status:
  {observedGeneration: 1, readyReplicas: 1, availableReplicas: 1, updatedReplicas: 1, conditions: [
    {type: Reconciling, status: "True", reason: Starting, message: w-2 has no pod yet, lastTransitionTime: "2030-01-01T00:00:00Z"}]}`, &workload)
	pod := render.Pod(&workload, render.Templates(&workload.Spec)[""], instance.New(&workload, "", 0))
	decode(`
metadata:
  creationTimestamp: "2030-01-01T00:00:00Z"
  annotations: {podstead.dev/record: '{"grants": {"main.tls": {"has": {"expiresAt": "2030-01-01T20:00:00Z"}, "rotatedAt": "2030-01-01T00:50:00Z"}}}'}
spec: {nodeName: pi}
status:
  conditions: [{type: podstead.dev/serving, status: "True"}]
  containerStatuses:
    - {name: main, ready: true, restartCount: 1, state: {running: {startedAt: "2030-01-01T00:50:00Z"}}}
    - {name: side, state: {waiting: {reason: ErrImagePull, message: "the registry says\e[2Jthat it has no such image,\nand never had"}}}`, pod)
	s := &observe.Snapshot{Now: now, Workload: &workload, Pods: []*corev1.Pod{pod}}
	s.Catalog = observe.NewCatalog(s)
	return Report{Workloads: []Workload{Describe(s)}}
}

func TestTheTreeSaysWhatIsWrongWhereItIs(t *testing.T) {
	const want = `pw/w                Reconciling  1 of 2 serving, 0 done ░░░░░░░░░░░░░░░░░░░░
│  Starting: w-2 has no pod yet
├─ w-0              Serving      on pi, age 60m
│  ├─ main          Running      up 10m, 1 restart, db:1
│  │  └─ grant tls  Valid        expires in 19h, rotated 10m ago, from SecretClass internal
│  └─ side          Failing      side:1
│        cannot start: ErrImagePull: the registry says [2Jthat it has no such image, and never had
├─ w-1              Offline
└─ w-2              Pending
      has no pod yet
`
	report := troubled(t)
	if diff := cmp.Diff(want, report.Tree(now, Style{})); diff != "" {
		t.Error(diff)
	}
	coloured := report.Tree(now, Style{Colour: true})
	if bare := regexp.MustCompile("\x1b\\[\\d+m").ReplaceAllString(coloured, ""); bare == coloured || !cmp.Equal(strings.Fields(bare), strings.Fields(want)) {
		t.Errorf("in colour it is:\n%s", coloured)
	}
	for line := range strings.SplitSeq(report.Tree(now, Style{Width: 60}), "\n") {
		if utf8.RuneCountInString(line) > 60 {
			t.Errorf("%q is wider than the terminal", line)
		}
	}
	report.Workloads[0].Instances[0].Containers[1].State = Running
	if mended := report.Tree(now, Style{}); !strings.Contains(mended, "1 done ██████████░░░░░░░░░░") {
		t.Errorf("once the sidecar runs it is:\n%s", mended)
	}
	report.Workloads[0].rotating = 1
	if waiting := report.Tree(now, Style{}); !strings.Contains(waiting, "0 done") {
		t.Errorf("while it lacks new content it is:\n%s", waiting)
	}
	if late := report.Tree(now.Add(24*time.Hour), Style{}); !strings.Contains(late, "expired 5h ago") {
		t.Errorf("a day later it is:\n%s", late)
	}
}

// Scripts depend on these names. Add to them, but change none.
func TestTheJSONIsFrozen(t *testing.T) {
	const frozen = `
workloads:
- namespace: ns
  name: w
  state: Reconciling
  reason: Starting
  message: w-2 has no pod yet
  replicas: {desired: 2, ready: 1, available: 1, updated: 1}
  conditions: [{type: Reconciling, status: "True", reason: Starting, message: w-2 has no pod yet, lastTransitionTime: "2030-01-01T00:00:00Z"}]
  instances:
  - {name: w-0, template: "", ordinal: 0, state: Serving, wanted: true, updated: true, revision: r, node: pi, createdAt: "2030-01-01T00:00:00Z", containers: [
      {name: main, role: main, image: "db:1", state: Running, ready: true, restartCount: 1, startedAt: "2030-01-01T00:50:00Z", grants: [
        {name: tls, source: {kind: SecretClass, name: internal}, tolerates: restart, rotating: false, expiresAt: "2030-01-01T20:00:00Z", rotatedAt: "2030-01-01T00:50:00Z"}]},
      {name: side, role: sidecar, image: "side:1", state: Failing, message: m, ready: false, restartCount: 0, grants: []}]}
  - {name: w-1, template: "", ordinal: 1, state: Offline, wanted: false, updated: false, containers: []}
  - {name: w-2, template: "", ordinal: 2, state: Pending, message: w-2 has no pod yet, wanted: true, updated: false, containers: []}`
	report := troubled(t)
	first := &report.Workloads[0].Instances[0]
	first.Revision, first.Containers[1].Message = "r", "m"
	text, err := json.Marshal(report)
	if err != nil {
		t.Fatal(err)
	}
	var want, got any
	if err := errors.Join(yaml.Unmarshal([]byte(frozen), &want), json.Unmarshal(text, &got)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAWarningIsShownOnceWhetherOrNotTheOperatorHasReportedIt(t *testing.T) {
	const warning = "a claim was deleted"
	for _, reported := range []string{"", warning} {
		report := Report{Workloads: []Workload{{Name: "w", State: Stalled, Message: reported, Warnings: []string{warning}}}}
		if tree := report.Tree(now, Style{}); strings.Count(tree, warning) != 1 {
			t.Errorf("it is:\n%s", tree)
		}
	}
}
