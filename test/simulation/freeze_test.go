package simulation

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

var freeze = flag.String("freeze", "", "store today's objects in a new directory of testdata/frozen, of this name")

// moment is a Workload from testdata/specs at rest, or on its way there from its creation or from a change.
type moment struct {
	spec   string
	change func(*world)
	// until stops the change at the first object that it is true of.
	until func(model.Object) bool
}

func patching(kind, name, patch string) func(*world) {
	return func(w *world) {
		must(w.Patch(w.Get(kind, namespace, name), types.MergePatchType, must(yaml.YAMLToJSON([]byte(patch))), model.Options{}))
	}
}

func editing(spec string) func(*world) {
	return patching("Workload", name, "{spec: "+spec+"}")
}

// showing looks for text in one object's JSON, in which a record is a string and has its quotes escaped.
func showing(subject string, texts ...string) func(model.Object) bool {
	return func(object model.Object) bool {
		whole := strings.ReplaceAll(string(must(json.Marshal(object))), `\"`, `"`)
		return title(object) == subject && !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(whole, text) })
	}
}

func replacingAuthority(w *world) {
	must(w, w.Delete(w.Get("Secret", operatorNamespace, "ca"), metav1.Preconditions{}, model.Options{}))
}

func isPreparing(object model.Object) bool {
	return object.GetAnnotations()[v1alpha1.Prefix+"preparing"] != ""
}

func isAtWork(container string) func(model.Object) bool {
	return func(object model.Object) bool {
		return kindOfJob(object) != "" && showing("Pod/"+object.GetName(), `"name":"`+container+`","state":{"running"`)(object)
	}
}

const askingForBoth = `{backups: [{at: "2030-01-01T00:01:00Z", verify: true}]}`

var moments = map[string]moment{
	"plain":       {spec: "plain"},
	"every-field": {spec: "every-field"},
	"combined":    {spec: "combined"},
	"illumos":     {spec: "illumos"},
	"replicated":  {spec: "replicated"},
	"backed-up":   {spec: "backed-up"},

	"partitioned": {spec: "database", change: editing(`{image: "db:2", args: [new], rollout: {partition: 1}}`)},
	"idle-claims": {spec: "database", change: editing(`{replicas: 0, offlineInstances: [w-0]}`)},
	"draining":    {"database", editing(`{args: [new]}`), showing("Pod/w-1", `"reason":"Draining"`)},
	"restarting":  {"database", editing(`{image: "db:2"}`), showing("Pod/w-0", `"image":"db:2"`)},
	"resizing":    {"database", editing(`{memory: 2Gi}`), showing("Pod/w-1", "resizingSince")},
	"scaling-in":  {"database", editing(`{replicas: 1, volumeRetention: {whenScaled: Delete}}`), showing("PersistentVolumeClaim/data-w-1", "doomed")},
	"delivering":  {"database", patching("Secret", "password", `{data: {key: bmV3}}`), showing("Pod/w-1", `"stage":"reading"`)},
	"pinned":      {"database", patching("Secret", "dsn", `{data: {key: bmV3}}`), showing("Pod/w-1", `"stage":"restarted"`)},
	"new-signer":  {"database", replacingAuthority, showing("Secret/podstead-trust.tls", "next")},
	"old-roots":   {"database", replacingAuthority, showing("Secret/podstead-trust.tls", "retired")},

	"certified":       {spec: "certified"},
	"gaining-service": {"certified", editing(`{service: {perInstance: true}}`), showing("Service/w-0")},

	"handing-over": {"replicated", editing(`{image: "db:2"}`), func(object model.Object) bool { return showing("Pod/"+object.GetName(), `"candidate":"w-`)(object) }},
	"joining":      {"replicated", editing(`{replicas: 4}`), showing("Workload/w", `"phase":"Joining"`)},
	"learning":     {"replicated", editing(`{replicas: 4}`), showing("Pod/w-3", `"running"`)},
	"member-left":  {spec: "replicated", change: editing(`{replicas: 2}`)},
	"preparing":    {"replicated", patching("Secret", "password", `{data: {key: bmV3}}`), isPreparing},

	"restore-created": {spec: "backed-up", until: showing("Job/w-0-restore-1")},
	"restoring":       {spec: "backed-up", until: isAtWork("restore")},
	"restored":        {spec: "backed-up", until: showing("Workload/w", `"phase":"Succeeded"`)},
	"backing-up":      {"backed-up", editing(askingForBoth), isAtWork("backup")},
	"verifying":       {"backed-up", editing(askingForBoth), isAtWork("verify")},
	"verified":        {spec: "backed-up", change: editing(askingForBoth)},
}

func (m moment) reach(t *testing.T) *world {
	t.Helper()
	w := newWorld(0, epoch)
	for _, file := range []string{"surroundings", m.spec} {
		for _, object := range decode(t, readYAML[[]json.RawMessage](t, filepath.Join("testdata/specs", file+".yaml"))) {
			must(w.Create(object, model.Options{}))
		}
	}
	if m.change != nil {
		w.comeToRest(t)
		m.change(w)
	}
	if m.until == nil {
		w.comeToRest(t)
		return w
	}
	for end := w.now.Add(timeout); !slices.ContainsFunc(w.Every(), m.until); w.step(end) {
		if !w.now.Before(end) {
			t.Fatal("the moment never comes")
		}
	}
	return w
}

func (w *world) freeze() fixture {
	frozen := fixture{Now: metav1.NewMicroTime(w.now)}
	for _, object := range w.Every() {
		typed := object.DeepCopyObject()
		typed.GetObjectKind().SetGroupVersionKind(must(apiutil.GVKForObject(typed, scheme)))
		frozen.Objects = append(frozen.Objects, must(json.Marshal(typed)))
	}
	return frozen
}

// An operator that is given only the stored objects must go on as the one that stored them does.
func TestTodaysObjectsCanBeFrozen(t *testing.T) {
	if _, taken := sealed[*freeze]; taken {
		t.Fatalf("%s is sealed, and cannot be frozen again; choose a new name", *freeze)
	}
	files := map[string][]byte{}
	for name, m := range moments {
		t.Run(name, func(t *testing.T) {
			w := m.reach(t)
			frozen := w.freeze()
			pods := len(w.instancePods())
			if frozen.Sequel = w.sequel(t); m.until == nil && len(frozen.Sequel) != pods {
				t.Errorf("it was not at rest: %v", frozen.Sequel)
			}
			if diff := cmp.Diff(frozen.Sequel, thaw(t, frozen).sequel(t)); diff != "" {
				t.Errorf("(-undisturbed +from the stored objects)\n%s", diff)
			}
			files[name+".yaml"] = must(yaml.Marshal(frozen))
		})
	}
	if *freeze == "" || t.Failed() {
		return
	}

	dir := filepath.Join(frozenDir, *freeze)
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	for name, content := range files {
		header := "# Frozen " + time.Now().UTC().Format(time.DateOnly) + ", never to be edited. The keys in it were made for this file, and guard nothing.\n"
		if err := os.WriteFile(filepath.Join(dir, name), append([]byte(header), content...), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	t.Logf("add this to sealed: %q: %q,", *freeze, digestOf(*freeze))
}
