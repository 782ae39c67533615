package render

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// If this fails, upgrading Podstead would change every pod's revision. Do not update the values.
func TestRevisionsAreFrozen(t *testing.T) {
	queue := Templates(&example(t, "queue.yaml").Spec)
	got := []string{templateWith(t).Revision, queue[""].Revision, queue["large"].Revision}
	if diff := cmp.Diff([]string{"43a7bb5fc2f6", "7bfbabecd841", "6370d42856f3"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestWhatDoesNotShapeAPodKeepsTheRevision(t *testing.T) {
	for _, pair := range [][2]string{
		{`{cpu: 2000m, memory: 1.5Gi}`, `{cpu: 2, memory: "1610612736"}`},
		{`{cpu: 0m, memory: 1e9}`, `{cpu: 0, memory: 1G}`},
		{`{pod: {resources: {limits: {cpu: 0.5}}}}`, `{pod: {resources: {limits: {cpu: 500m}}}}`},
		{`{provides: {db: 5432}}`, `{provides: {db: "5432"}}`},
		{`{}`, `{replicas: 9, rollout: {paused: true}, offlineInstances: [db-0], restarts: [{at: "2026-01-01T00:00:00Z"}], ordinals: {discrete: [4]}}`},
		{`{}`, `{pod: {disruptionBudget: {minAvailable: 1}}, service: {type: NodePort}, volumeRetention: {whenScaled: Delete}}`},
		{`{}`, `{args: [], provides: {}, probes: {}, instances: [{name: other, image: x}]}`},
	} {
		if a, b := templateWith(t, pair[0]), templateWith(t, pair[1]); a.Revision != b.Revision {
			t.Errorf("%s and %s differ in %v", pair[0], pair[1], changedFields(a, b))
		}
	}
}

func TestAnExplicitZeroIsNotAbsence(t *testing.T) {
	seen := map[string]string{}
	for _, fragment := range []string{
		`{}`, `{args: [""]}`, `{args: ["", ""]}`, `{args: ["\n"]}`, `{hardening: {}}`, `{hardening: {user: 0}}`, `{pod: {labels: {a: ""}}}`,
		`{pod: {shareProcessNamespace: false}}`, `{pod: {extraVolumes: [{name: v}]}}`, `{pod: {extraVolumes: [{name: v, emptyDir: {}}]}}`,
	} {
		revision := templateWith(t, fragment).Revision
		if other, taken := seen[revision]; taken {
			t.Errorf("%s and %s have one revision", fragment, other)
		}
		seen[revision] = fragment
	}
}

func TestHistoryRestoresEveryTemplate(t *testing.T) {
	workload := example(t, "queue.yaml")
	templates := Templates(&workload.Spec)
	restored, err := TemplatesIn(History(workload, templates))
	if err != nil || len(restored) != 2 {
		t.Fatalf("restored %d templates: %v", len(restored), err)
	}
	for _, template := range restored {
		if want := templates[template.Name].Revision; template.Revision != want || revisionOf(template) != want {
			t.Errorf("template %q came back with changes to %v", template.Name, changedFields(template, templates[template.Name]))
		}
	}
}

func TestAChangeCostsTheLeastThatWillDo(t *testing.T) {
	const base = `
volumes: [{name: data, size: 1Gi}]
placement: {disk: {media: [ssd]}}
grants: [{name: g, secret: a, mountPath: /g}]
sidecars: [{name: side, image: "s:1", memory: 1Mi, cpu: 1m}, {name: proxy, essential: true, image: "p:1", memory: 1Mi, cpu: 1m}]
initContainers: [{name: init, image: "i:1", memory: 1Mi, cpu: 1m}]
pod: {resources: {limits: {cpu: 1}}}
`
	for edit, want := range map[string]Change{
		`{pod: {labels: {a: b}}}`:                            {Fields: []string{`pod.labels["a"]`}},
		`{volumes: [{name: data, size: 9Gi}]}`:               {Fields: []string{"volumes[0].size"}},
		`{grants: [{secret: b}]}`:                            {Fields: []string{"grants[0].secret"}},
		`{imagePullPolicy: IfNotPresent}`:                    {Fields: []string{"imagePullPolicy"}},
		`{image: "db:2"}`:                                    {Fields: []string{"image"}, Images: map[string]string{"main": "db:2"}},
		`{sidecars: [{image: "s:2"}, {image: "p:2"}]}`:       {Fields: []string{"sidecars[0].image", "sidecars[1].image"}, Images: map[string]string{"side": "s:2", "proxy": "p:2"}},
		`{memory: 2Gi, cpu: 1}`:                              {Fields: []string{"cpu", "memory"}, Resize: true},
		`{pod: {resources: null}}`:                           {Fields: []string{"pod.resources"}, Replace: true},
		`{initContainers: [{image: "i:2"}]}`:                 {Fields: []string{"initContainers[0].image"}, Replace: true},
		`{image: "db:2", env: [{name: A, value: secret}]}`:   {Fields: []string{"env[0]", "image"}, Replace: true},
		`{pod: {resources: {limits: {example.com/gpu: 1}}}}`: {Fields: []string{`pod.resources.limits["example.com/gpu"]`}, Replace: true},
	} {
		got := Compare(workloadWith(t), templateWith(t, base), templateWith(t, base, edit))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got)\n%s", edit, diff)
		}
	}
}
