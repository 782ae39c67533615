package simulation

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// sealed holds the digest of each directory of testdata/frozen. People's clusters hold such objects, and cannot be
// generated again. So when a test of them fails, the operator is what must change. Only ever add a line here.
var sealed = map[string]string{
	"0.1.0":              "0c81311ff997679b80bc5ea644a6ba7184c468b5c556b7346bfab45f5653c681",
	"0.2.0":              "8d4117801e9b65eeb56ae533fb0343f61f5ba290e3152067e556a2b813fefd50",
	"0.2.0-certificates": "743f89311d8a10d3f4a18674136f6d6e2ce6a29eec4f5bba715851431927633c",
}

const frozenDir = "testdata/frozen"

// fixture is a cluster at one moment.
type fixture struct {
	Now metav1.MicroTime `json:"now"`
	// Sequel is what the release that stored the objects went on to do.
	Sequel  []string          `json:"sequel"`
	Objects []json.RawMessage `json:"objects"`
}

var scheme = func() *runtime.Scheme {
	scheme := runtime.NewScheme()
	utilruntime.Must(clientgoscheme.AddToScheme(scheme))
	utilruntime.Must(v1alpha1.AddToScheme(scheme))
	return scheme
}()

// decode refuses a field that the types have lost.
func decode(t *testing.T, documents []json.RawMessage) (objects []model.Object) {
	t.Helper()
	decoder := serializer.NewCodecFactory(scheme, serializer.EnableStrict).UniversalDeserializer()
	for _, document := range documents {
		object, _, err := decoder.Decode(document, nil, nil)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, object.(model.Object))
	}
	return objects
}

func readYAML[T any](t *testing.T, file string) (read T) {
	t.Helper()
	if err := yaml.UnmarshalStrict(must(os.ReadFile(file)), &read); err != nil {
		t.Fatalf("%s: %v", file, err)
	}
	return read
}

func frozenFiles(release string) []string {
	return must(filepath.Glob(filepath.Join(frozenDir, release, "*.yaml")))
}

func digestOf(release string) string {
	sum := sha256.New()
	for _, file := range frozenFiles(release) {
		must(fmt.Fprintf(sum, "%s %x\n", filepath.Base(file), sha256.Sum256(must(os.ReadFile(file)))))
	}
	return fmt.Sprintf("%x", sum.Sum(nil))
}

// comeToRest fails unless the Workload ends up ready.
func (w *world) comeToRest(t *testing.T) {
	t.Helper()
	problem := w.awaitRest(func() string {
		if conditions := w.workload().Status.Conditions; meta.IsStatusConditionTrue(conditions, v1alpha1.ConditionReady) &&
			meta.IsStatusConditionFalse(conditions, v1alpha1.ConditionReconciling) && meta.IsStatusConditionFalse(conditions, v1alpha1.ConditionDegraded) {
			return ""
		}
		return fmt.Sprint(w.workload().Status.Conditions)
	})
	if problem != "" {
		t.Fatalf("it is stranded: %s", problem)
	}
}

// sequel lists all that is disturbed on the way to rest, and where that leaves each pod.
func (w *world) sequel(t *testing.T) (lines []string) {
	t.Helper()
	w.watchers = append(w.watchers, func(change model.Change) { lines = append(lines, disturbanceIn(change)...) })
	w.comeToRest(t)
	w.watchers = w.watchers[:len(w.watchers)-1]
	slices.Sort(lines)
	for _, pod := range w.instancePods() {
		lines = append(lines, fmt.Sprintf("%s ends at revision %s", pod.Name, pod.Labels[v1alpha1.LabelRevision]))
	}
	return lines
}

func disturbanceIn(change model.Change) (lines []string) {
	switch kind := model.KindOf(change.Object()); {
	case kind == "Pod" && ofJob(change), !slices.Contains([]string{"Job", "Pod", "PersistentVolumeClaim", "Secret", "ConfigMap", "Service", "PodDisruptionBudget", "ControllerRevision"}, kind):
		return nil
	case change.Before == nil:
		return []string{title(change.After) + " is made"}
	case change.After == nil:
		return []string{title(change.Before) + " goes"}
	}
	switch after := change.After.(type) {
	case *corev1.Pod:
		before := change.Before.(*corev1.Pod)
		for _, container := range model.Containers(after) {
			if was := model.StatusOf(before, container.Name).ContainerID; was != "" && was != model.StatusOf(after, container.Name).ContainerID {
				lines = append(lines, title(after)+" restarts "+container.Name)
			}
		}
	case *corev1.Secret:
		if !reflect.DeepEqual(change.Before.(*corev1.Secret).Data, after.Data) {
			lines = append(lines, title(after)+" gets new content")
		}
	case *corev1.Service:
		if !reflect.DeepEqual(change.Before.(*corev1.Service).Spec.Selector, after.Spec.Selector) {
			lines = append(lines, title(after)+" selects other pods")
		}
	}
	return lines
}

func thaw(t *testing.T, frozen fixture) *world {
	t.Helper()
	w := newWorld(0, frozen.Now.UTC())
	if err := w.Restore(decode(t, frozen.Objects)); err != nil {
		t.Fatal(err)
	}
	w.database.resume()
	// A manager starts no controller before its caches are full.
	w.operator.crash(time.Second)
	return w
}

func TestAnUpgradeRestartsAndStrandsNothing(t *testing.T) {
	for _, file := range frozenFiles("*") {
		t.Run(strings.TrimPrefix(file, frozenDir+"/"), func(t *testing.T) {
			t.Parallel()
			frozen := readYAML[fixture](t, file)
			w := thaw(t, frozen)
			if diff := cmp.Diff(frozen.Sequel, w.sequel(t)); diff != "" {
				t.Fatalf("(-what the release that stored it did, +what this one does)\n%s", diff)
			}

			// The pods still answer to the operator.
			asked, edited := metav1.NewTime(w.now.Truncate(time.Second)), w.workload().DeepCopy()
			edited.Spec.Restarts, edited.Spec.Rollout = []v1alpha1.Restart{{At: asked}}, nil
			must(w.Update(edited, model.Options{}))
			w.comeToRest(t)
			for _, pod := range w.instancePods() {
				if model.StatusOf(pod, v1alpha1.MainContainer).State.Running.StartedAt.Before(&asked) {
					t.Errorf("%s did not restart when it was asked to", pod.Name)
				}
			}
		})
	}
}

func TestAnUpgradeMakesClaimsSafeFromPruning(t *testing.T) {
	claims := 0
	for _, name := range []string{"plain", "every-field", "idle-claims"} {
		w := thaw(t, readYAML[fixture](t, filepath.Join(frozenDir, "0.1.0", name+".yaml")))
		var stored []*corev1.PersistentVolumeClaim
		for _, claim := range model.All[corev1.PersistentVolumeClaim](w.Objects) {
			stored = append(stored, claim.DeepCopy())
		}
		w.comeToRest(t)
		for _, want := range stored {
			got := model.Find[corev1.PersistentVolumeClaim](w.Objects, want.Namespace, want.Name)
			want.TypeMeta, want.ResourceVersion = got.TypeMeta, got.ResourceVersion
			want.Annotations = labels.Merge(want.Annotations, labels.Set{
				"argocd.argoproj.io/sync-options":    "Prune=false,Delete=false",
				"argocd.argoproj.io/compare-options": "IgnoreExtraneous",
				"kustomize.toolkit.fluxcd.io/prune":  "disabled",
			})
			if diff := cmp.Diff(want, got); diff != "" {
				t.Errorf("%s (-want +got)\n%s", name, diff)
			}
			claims++
		}
	}
	if claims == 0 {
		t.Error("no claim was stored")
	}
}

func TestFrozenObjectsNeverChange(t *testing.T) {
	found := map[string]string{}
	for _, entry := range must(os.ReadDir(frozenDir)) {
		found[entry.Name()] = digestOf(entry.Name())
	}
	if diff := cmp.Diff(sealed, found); diff != "" {
		t.Errorf("restore what was changed from version control, or seal what is new (-sealed +found)\n%s", diff)
	}
}

func TestEveryFieldIsInSomeFrozenObject(t *testing.T) {
	all, used := sets.New[string](), sets.New[string]()
	for _, file := range frozenFiles("*") {
		for _, object := range decode(t, readYAML[fixture](t, file).Objects) {
			switch object := object.(type) {
			case *v1alpha1.Workload:
				noteFields(reflect.ValueOf(object.Spec), all, used)
			case *v1alpha1.SecretClass:
				noteFields(reflect.ValueOf(object.Spec), all, used)
			}
		}
	}
	if unused := slices.Sorted(maps.Keys(all.Difference(used))); len(unused) > 0 || len(all) == 0 {
		t.Errorf("set %v in testdata/specs, and freeze the objects anew beside the old: see docs/internals/faults.md", unused)
	}
}

// noteFields goes by type, and stops at those of Kubernetes.
func noteFields(value reflect.Value, all, used sets.Set[string]) {
	switch value = reflect.Indirect(value); {
	case value.Kind() == reflect.Slice:
		for _, item := range value.Seq2() {
			noteFields(item, all, used)
		}
	case value.Kind() == reflect.Struct && value.Type().PkgPath() == reflect.TypeFor[v1alpha1.Workload]().PkgPath():
		for field, inner := range value.Fields() {
			name := value.Type().Name() + "." + field.Name
			if all.Insert(name); !inner.IsZero() {
				used.Insert(name)
				noteFields(inner, all, used)
			}
		}
	}
}
