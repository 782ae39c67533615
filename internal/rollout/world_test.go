package rollout

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

// world is a model of a cluster with a clock that the test turns. The tests in test/workload hold
// the operator to real clusters; this one is for the many orders of events that they cannot reach.
type world struct {
	t        *testing.T
	now      time.Time
	workload *v1alpha1.Workload
	objects  map[string]Object
	sources  map[SourceRef]Source
	classes  map[string]Class
	nodes    map[string]*corev1.Node
	counter  int

	// images holds, by container ID, the image that a container was started from.
	images map[string]string
	// onNode holds the Secrets as the node last synced them, and loaded as each container found them when it started.
	onNode map[string]map[string][]byte
	loaded map[string]map[string]map[string][]byte
	// synced holds the version of each pod that the node last saw.
	synced map[string]string
	// refuses, if set, has the cluster turn a write down.
	refuses func(Step) bool
	// before is called ahead of each write. If it returns false, the operator crashes there.
	before func(Step) bool
	writes int
}

const baseSpec = `{replicas: 3, image: "app:1", memory: 1Gi, cpu: 1, provides: {db: 5432}, probes: {readiness: {}},
	volumes: [{name: data, size: 1Gi}], sidecars: [{name: side, image: "side:1", memory: 1Mi, cpu: 1m}]}`

// newWorld returns once the Workload is ready.
func newWorld(t *testing.T, fragments ...string) *world {
	t.Helper()
	w := &world{
		t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
		workload: &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Name: "w", Namespace: "ns", UID: "workload"}},
		objects:  map[string]Object{}, sources: map[SourceRef]Source{}, images: map[string]string{},
		onNode: map[string]map[string][]byte{}, loaded: map[string]map[string]map[string][]byte{}, synced: map[string]string{},
	}
	w.edit(append([]string{baseSpec}, fragments...)...)
	w.settle()
	return w
}

func (w *world) edit(fragments ...string) {
	w.t.Helper()
	for _, fragment := range fragments {
		if err := yaml.UnmarshalStrict([]byte(fragment), &w.workload.Spec); err != nil {
			w.t.Fatal(err)
		}
	}
	w.workload.Generation++
}

func keyOf(object Object) string {
	return reflect.TypeOf(object).Elem().Name() + "/" + object.GetName()
}

func all[T any, P interface {
	*T
	Object
}](w *world) (found []P) {
	for _, key := range slices.Sorted(maps.Keys(w.objects)) {
		if object, ok := w.objects[key].(P); ok {
			found = append(found, object)
		}
	}
	return found
}

func values[T any](pointers []*T) (copies []T) {
	for _, pointer := range pointers {
		copies = append(copies, *pointer)
	}
	return copies
}

func (w *world) pod(name string) *corev1.Pod {
	pod, _ := w.objects["Pod/"+name].(*corev1.Pod)
	return pod
}

// store takes an object that nothing else refers to.
func (w *world) store(object Object) {
	w.counter++
	object.SetResourceVersion(strconv.Itoa(w.counter))
	if object.GetUID() == "" {
		object.SetUID(types.UID(strconv.Itoa(w.counter)))
		object.SetCreationTimestamp(w.stamp())
	}
	w.objects[keyOf(object)] = object
}

func (w *world) stamp() metav1.Time {
	return metav1.NewTime(w.now.Truncate(time.Second))
}

func (w *world) snapshot() *Snapshot {
	s := &Snapshot{
		Now: w.now, Workload: w.workload, Sources: w.sources, Classes: w.classes, Nodes: w.nodes,
		Pods: values(all[corev1.Pod](w)), Claims: values(all[corev1.PersistentVolumeClaim](w)),
		Services: values(all[corev1.Service](w)), Slices: values(all[discoveryv1.EndpointSlice](w)),
		Secrets: values(all[corev1.Secret](w)), History: values(all[appsv1.ControllerRevision](w)),
		Budgets: values(all[policyv1.PodDisruptionBudget](w)),
	}
	s.Catalog = NewCatalog(s)
	return s
}

// operate makes one pass of the operator.
func (w *world) operate() *Plan {
	plan := Decide(w.snapshot())
	for _, task := range append([]Task{{Steps: plan.Prelude}}, plan.Tasks...) {
		for _, step := range task.Steps {
			if w.before != nil && !w.before(step) {
				return plan
			}
			if w.refuses != nil && w.refuses(step) {
				if task.Undo != nil {
					w.apply(task.Undo.Steps[0])
				}
				break
			}
			if !w.apply(step) {
				break
			}
		}
	}
	w.workload.Status = plan.Status(nil)
	return plan
}

func (w *world) apply(step Step) bool {
	if step.Rehearsal {
		return true
	}
	if step.Verb == Exec {
		succeeded := w.exec(step)
		if !succeeded {
			w.apply(*step.IfFailed)
		}
		return succeeded
	}
	w.writes++
	object := step.Object.DeepCopyObject().(Object)
	if step.Issue != nil {
		object.(*corev1.Secret).Data = map[string][]byte{"tls.crt": fmt.Append(nil, w.writes)}
	}
	live, exists := w.objects[keyOf(object)]
	switch {
	case step.Verb == Create && !exists:
		if claim, ok := object.(*corev1.PersistentVolumeClaim); ok {
			claim.Status.Phase = corev1.ClaimBound
		}
		w.store(object)
	case step.Verb == Create || !exists || live.GetUID() != object.GetUID():
		return false
	case step.Verb == Evict:
		return w.evict(object.GetName())
	case live.GetResourceVersion() != object.GetResourceVersion():
		return false
	case step.Verb == Delete:
		delete(w.objects, keyOf(object))
	default:
		if budget, ok := object.(*policyv1.PodDisruptionBudget); ok && step.Verb == Patch {
			budget.Generation++
		}
		w.store(object)
	}
	return true
}

// run lets time pass, with the operator and the cluster taking turns.
func (w *world) run(period time.Duration) {
	for end := w.now.Add(period); w.now.Before(end); w.now = w.now.Add(700 * time.Millisecond) {
		w.operate()
		w.syncCluster()
	}
}

// settle runs until the Workload is ready, and the operator has nothing to write or wait for.
func (w *world) settle() {
	w.t.Helper()
	for range 400 {
		plan := w.operate()
		if len(plan.Tasks) == 0 && (plan.Recheck == 0 || plan.Recheck > 2*time.Minute) && w.condition(v1alpha1.ConditionReady).Status == metav1.ConditionTrue {
			return
		}
		w.syncCluster()
		if w.now = w.now.Add(700 * time.Millisecond); len(plan.Tasks) == 0 && w.condition(v1alpha1.ConditionReady).Status == metav1.ConditionTrue {
			w.now = w.now.Add(min(plan.Recheck, time.Minute))
		}
	}
	w.t.Fatalf("it does not settle: %s", w)
}

func (w *world) condition(kind string) metav1.Condition {
	if found := meta.FindStatusCondition(w.workload.Status.Conditions, kind); found != nil {
		return *found
	}
	return metav1.Condition{}
}

func (w *world) String() string {
	var text strings.Builder
	fmt.Fprintln(&text, w.workload.Status.Conditions)
	for _, pod := range all[corev1.Pod](w) {
		fmt.Fprintln(&text, pod.Name, pod.DeletionTimestamp, pod.Labels, pod.Annotations, pod.Status.Phase, pod.Status.Conditions)
	}
	for _, budget := range all[policyv1.PodDisruptionBudget](w) {
		fmt.Fprintf(&text, "%+v\n", budget.Status)
	}
	return text.String()
}
