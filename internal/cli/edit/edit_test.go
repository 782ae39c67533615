package edit

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Its quantities are not as Kubernetes would write them, and it has a field of a later release.
const base = `{replicas: 3, image: "app:1", memory: 1024Mi, cpu: "0.5", later: {a: 1},
  sidecars: [{name: side, image: "side:1", memory: 2048Ki, cpu: "0.1"}], instances: [{name: big, replicas: 1, memory: 2048Mi}]}`

type change func(*v1alpha1.Workload) error

// stored lays fields over the base, and removes those that are null.
func stored(t *testing.T, fields string) *unstructured.Unstructured {
	t.Helper()
	spec := map[string]any{}
	for _, fragment := range []string{base, "{" + fields + "}"} {
		var over map[string]any
		check(t, yaml.Unmarshal([]byte(fragment), &over))
		for key, value := range over {
			if spec[key] = value; value == nil {
				delete(spec, key)
			}
		}
	}
	return &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "w", "uid": "u"}, "spec": spec}}
}

func typed(t *testing.T, fields string) *v1alpha1.Workload {
	t.Helper()
	var workload v1alpha1.Workload
	check(t, runtime.DefaultUnstructuredConverter.FromUnstructured(stored(t, fields).Object, &workload))
	return &workload
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type table map[string]struct {
	from string
	edit change
	// want is the fields that differ from the base afterwards, and refusal part of an error.
	want, refusal string
}

func (cases table) run(t *testing.T) {
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			got, err := Apply(stored(t, c.from), c.edit)
			if c.refusal != "" {
				if err == nil || !strings.Contains(err.Error(), c.refusal) {
					t.Fatalf("got error %v, want %q", err, c.refusal)
				}
				return
			}
			check(t, err)
			if diff := cmp.Diff(stored(t, c.want).Object, got.Object); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func big(replicas int) string {
	return fmt.Sprintf("instances: [{name: big, replicas: %d, memory: 2048Mi}]", replicas)
}

func TestScale(t *testing.T) {
	scale := func(template string, replicas int32) change {
		return func(w *v1alpha1.Workload) error { return Scale(w, template, replicas) }
	}
	table{
		"the total":                  {edit: scale("", 5), want: "replicas: 5"},
		"a template moves the total": {edit: scale("big", 3), want: "replicas: 5, " + big(3)},
		"a template to none":         {edit: scale("big", 0), want: "replicas: 2, " + big(0)},
		"below the templates":        {edit: scale("", 0), refusal: "--template: big"},
		"an unknown template":        {edit: scale("bog", 1), refusal: `no template "bog"; it has big`},
		"a negative number":          {edit: scale("", -1), refusal: "from 0 to 10000"},
		"past the ordinals":          {from: "ordinals: {discrete: [0, 1]}", edit: scale("", 4), refusal: "spec.ordinals"},
	}.run(t)
}

func TestOfflineAndOnline(t *testing.T) {
	offline := func(replace bool, names ...string) change {
		return func(w *v1alpha1.Workload) error { return Offline(w, names, replace) }
	}
	online := func(replace bool, names ...string) change {
		return func(w *v1alpha1.Workload) error { return Online(w, names, replace) }
	}
	// andBack has the operator record the instances first, as it has long before anyone types.
	andBack := func(replace bool, names ...string) change {
		return func(w *v1alpha1.Workload) error {
			set, _ := Instances(w)
			w.Status.Assignments = instance.Recorded{Set: set}.Assignments()
			if err := Offline(w, names, replace); err != nil {
				return err
			}
			return Online(w, names, replace)
		}
	}
	const one = "replicas: 2, offlineInstances: [w-0]"
	table{
		"offline lowers replicas":       {edit: offline(false, "w-0", "w-0"), want: one},
		"and a template's":              {edit: offline(false, "w-big-0"), want: "replicas: 2, offlineInstances: [w-big-0], " + big(0)},
		"unless replaced":               {edit: offline(true, "w-0"), want: "offlineInstances: [w-0]"},
		"twice is once":                 {from: one, edit: offline(false, "w-0"), want: one},
		"an unknown instance":           {edit: offline(false, "w-9"), refusal: `no instance "w-9"; it has w-0, w-big-0, w-1`},
		"no ordinal for a replacement":  {from: "ordinals: {discrete: [0, 1]}", edit: offline(true, "w-0"), refusal: "spec.ordinals"},
		"online reverses it":            {edit: andBack(false, "w-1", "w-big-0")},
		"and reverses a replacement":    {edit: andBack(true, "w-1", "w-big-0")},
		"online twice is once":          {from: one, edit: online(false, "w-0", "w-0", "w-1")},
		"a name that took no replica":   {from: "offlineInstances: [typo]", edit: online(false, "typo")},
		"online of an unknown instance": {from: one, edit: online(false, "w-9"), refusal: `no offline instance "w-9"; it has w-0`},
	}.run(t)
}

func TestPause(t *testing.T) {
	pause := func(paused bool) change {
		return func(w *v1alpha1.Workload) error { Pause(w, paused); return nil }
	}
	table{
		"pause":                    {edit: pause(true), want: "rollout: {paused: true}"},
		"resume leaves no trace":   {from: "rollout: {paused: true}", edit: pause(false)},
		"the rest of policy stays": {from: "rollout: {paused: true, partition: 0, manual: true}", edit: pause(false), want: "rollout: {partition: 0, manual: true}"},
	}.run(t)
}

func TestRestart(t *testing.T) {
	second := func(s float64) time.Time {
		return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(s * float64(time.Second)))
	}
	at := func(s float64, rest string) string {
		return fmt.Sprintf("{at: %q, %s}", second(s).Format(time.RFC3339), rest)
	}
	list := func(requests ...string) string { return "restarts: [" + strings.Join(requests, ", ") + "]" }
	pod := func(name string, started float64) corev1.Pod {
		running := corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(second(started))}}
		return corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "main", State: running}}}}
	}
	restart := func(instance, container string, now float64) change {
		return func(w *v1alpha1.Workload) error {
			_, err := Restart(w, []corev1.Pod{pod("w-0", 10), pod("w-1", 20)}, instance, container, second(now))
			return err
		}
	}
	side := at(31, "container: side")
	table{
		"the time rounds up":          {edit: restart("w-0", "side", 30.2), want: list(at(31, "instance: w-0, container: side"))},
		"even from a whole second":    {edit: restart("", "", 30), want: list(at(31, ""))},
		"our clock is behind":         {edit: restart("", "", 5), want: list(at(21, ""))},
		"a met request goes":          {from: list(at(20, "instance: w-1")), edit: restart("", "side", 30), want: list(side)},
		"one that is not met stays":   {from: list(at(15, "")), edit: restart("", "side", 30), want: list(at(15, ""), side)},
		"unless it is superseded":     {from: list(at(15, "instance: w-0")), edit: restart("", "", 30), want: list(at(31, ""))},
		"a scheduled one stays":       {from: list(at(99, "container: side")), edit: restart("", "side", 30), want: list(at(99, "container: side"), side)},
		"the list is full":            {from: list(strings.Repeat(at(99, "")+", ", maxRestarts)), edit: restart("", "", 30), refusal: "256 requests"},
		"an unknown container":        {edit: restart("", "sid", 30), refusal: `"sid"; it has main, side`},
		"an unknown instance":         {edit: restart("w-7", "", 30), refusal: `"w-7"; it has w-0, w-big-0, w-1`},
		"an instance that is offline": {from: "offlineInstances: [w-0]", edit: restart("w-0", "", 30), refusal: "w-0 is offline"},
	}.run(t)
}

func revision(t *testing.T, number int64, fields string) appsv1.ControllerRevision {
	workload := typed(t, fields)
	entry := render.History(workload, render.Templates(&workload.Spec))
	entry.Revision = number
	return *entry
}

func TestUndo(t *testing.T) {
	undo := func(fields string) change {
		return func(w *v1alpha1.Workload) error { return Undo(w, new(revision(t, 1, fields))) }
	}
	const (
		old    = `image: "app:0", `
		policy = `replicas: 5, ordinals: {ranges: [{start: 0, end: 9}]}, offlineInstances: [w-0], rollout: {paused: true}, provides: {db: 1},
  volumeRetention: {whenScaled: Delete}, service: {perInstance: true}, pod: {disruptionBudget: {minAvailable: 1}}, `
		small, large = "volumes: [{name: data, size: 1Gi}], ", "volumes: [{name: data, size: 2048Mi}], "
		override     = "instances: [{name: big, replicas: 1, memory: 2048Mi, volumes: [{name: data, size: 3Gi}]}]"
	)
	table{
		"today's policy stays":            {from: policy + big(2), edit: undo(old + "provides: {db: 1}"), want: old + policy + big(2)},
		"yesterday's does not return":     {from: "provides: {db: 1}", edit: undo(old + policy), want: old + "provides: {db: 1}"},
		"replication stays":               {from: "replication: {leave: [new]}", edit: undo(old + "replication: {leave: [old]}"), want: old + "replication: {leave: [new]}"},
		"a withdrawn rebuild stays so":    {edit: undo(old + `rebuilds: [{at: "2030-01-01T00:00:00Z", instance: w-1}]`), want: old},
		"a volume does not shrink":        {from: large, edit: undo(old + small), want: old + large},
		"nor does a template's":           {from: small + override, edit: undo(old + small), want: old + small + override},
		"a new template stays":            {edit: undo(old + "instances: null"), want: old},
		"an old one returns empty":        {from: "instances: null", edit: undo(old), want: old + "instances: [{name: big, replicas: 0, memory: 2Gi}]"},
		"a template's overrides return":   {edit: undo("instances: [{name: big, memory: 3Gi}]"), want: "instances: [{name: big, replicas: 1, memory: 3Gi}]"},
		"a sidecar takes its requests":    {from: `restarts: [{at: "2030-01-01T00:00:00Z", container: side}]`, edit: undo("sidecars: null"), want: "sidecars: null"},
		"the headless name returns":       {from: "service: {headlessName: peers}", edit: undo("")},
		"the Service needs a newer port":  {from: "provides: {db: 1}, service: {ports: [{name: db, port: 2}]}", edit: undo(""), refusal: "spec.service.ports"},
		"a newer port leaves the Service": {from: "provides: {db: 1, web: 2}, service: {ports: [{name: db}, {name: web}]}", edit: undo("provides: {db: 1}"), want: "provides: {db: 1}, service: {ports: [{name: db}]}"},
		"the Service itself does not go":  {from: "provides: {db: 1}", edit: undo(""), refusal: "would delete Service"},
		"only the size differs, so stays": {from: large, edit: undo(small), want: large},
	}.run(t)
}

func TestRevisionsAreFoundByNumberOrAsThePreviousOne(t *testing.T) {
	workload, foreign := typed(t, ""), revision(t, 9, `image: "other:1"`)
	foreign.OwnerReferences[0].UID = "another"
	history := History(workload, []appsv1.ControllerRevision{revision(t, 3, ""), foreign, revision(t, 2, `image: "app:2"`), revision(t, 1, `image: "app:0"`)})
	for asked, want := range map[int64]int64{0: 2, 1: 1, 3: 3} {
		if got, err := Revision(workload, history, asked); err != nil || got.Revision != want {
			t.Errorf("asked for %d, got %v, %v", asked, got, err)
		}
	}
	if _, err := Revision(workload, history, 9); err == nil || !strings.Contains(err.Error(), "it has 3, 2, 1") {
		t.Errorf("got %v", err)
	}
	if _, err := Revision(workload, history[2:], 0); err == nil {
		t.Error("found a revision before the first")
	}
}
