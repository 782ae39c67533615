package rollout

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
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
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

// world is a model of a cluster with a clock that the test turns, in which a plan is carried out as soon as it is made.
// test/simulation runs the whole reconciler in the same model, with faults.
type world struct {
	*model.Cluster
	t        testing.TB
	now      time.Time
	since    time.Time
	workload *v1alpha1.Workload
	sources  map[grant.SourceRef]grant.Source
	classes  map[string]grant.Class
	nodes    map[string]*corev1.Node
	commands map[types.UID][]plan.CommandRun

	// refuses, if set, has the cluster turn a write down.
	refuses func(plan.Step) bool
	// before is called ahead of each write. If it returns false, the operator crashes there.
	before func(plan.Step) bool
	writes int
	// changes counts what a watch would report.
	changes int
}

const baseSpec = `{replicas: 3, image: "app:1", memory: 1Gi, cpu: 1, provides: {db: 5432}, probes: {readiness: {}},
	volumes: [{name: data, size: 1Gi}], sidecars: [{name: side, image: "side:1", memory: 1Mi, cpu: 1m}], rollout: {canarySeconds: 0}}`

// newWorld returns once the Workload is ready.
func newWorld(t testing.TB, fragments ...string) *world {
	t.Helper()
	w := &world{
		t: t, now: time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
		workload: &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Name: "w", Namespace: "ns", UID: "workload"}},
		sources:  map[grant.SourceRef]grant.Source{},
		commands: map[types.UID][]plan.CommandRun{},
	}
	w.Cluster = model.New(func() time.Time { return w.now })
	w.Changed = func(model.Change) { w.changes++ }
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
	w.Put(w.workload.DeepCopy())
}

func all[T any, P interface {
	*T
	model.Object
}](w *world) []P {
	return model.All[T, P](w.Objects)
}

func (w *world) pod(name string) *corev1.Pod {
	return model.Find[corev1.Pod](w.Objects, "ns", name)
}

func (w *world) budget() *policyv1.PodDisruptionBudget {
	return model.Find[policyv1.PodDisruptionBudget](w.Objects, "ns", "w").DeepCopy()
}

func (w *world) crash(name, container string) {
	w.Crash(w.pod(name), container)
}

// evict may be refused, as by a disruption budget.
func (w *world) evict(name string) {
	_ = w.Evict("ns", name, "", model.Options{})
}

// up lists the pods that serve. It does not ask the code under test.
func (w *world) up() (names []string) {
	for _, pod := range all[corev1.Pod](w) {
		if model.Serving(pod) {
			names = append(names, pod.Name)
		}
	}
	return names
}

func (w *world) setSource(name, value string) {
	w.sources[grant.SourceRef{Kind: grant.SourceSecret, Name: name}] = grant.Source{Data: map[string][]byte{"key": []byte(value)}, Changed: map[string]time.Time{"key": w.now}}
}

// read is what a pod's main container found in grant g when it started.
func (w *world) read(name string) string {
	return string(w.Started[w.pod(name).Status.ContainerStatuses[0].ContainerID].Files["/g/key"])
}

func (w *world) snapshot() *observe.Snapshot {
	s := w.list()
	s.Catalog = observe.NewCatalog(s)
	return s
}

// list is a snapshot with no catalog.
func (w *world) list() *observe.Snapshot {
	return &observe.Snapshot{
		Now: w.now, Since: w.since, Workload: w.workload, Contents: grant.Contents{Sources: w.sources, Classes: w.classes}, Nodes: w.nodes, Commands: w.commands,
		Pods: all[corev1.Pod](w), Claims: all[corev1.PersistentVolumeClaim](w),
		Services: all[corev1.Service](w), Slices: all[discoveryv1.EndpointSlice](w),
		Secrets: all[corev1.Secret](w), History: all[appsv1.ControllerRevision](w),
		Budgets: all[policyv1.PodDisruptionBudget](w),
	}
}

// operate makes one pass of the operator.
func (w *world) operate() *Plan {
	return w.carryOut(Decide(w.snapshot()))
}

// operator returns an operate that reuses what its earlier passes parsed. While it
// is in use, the test must not edit the spec or a source, or an object in place.
func (w *world) operator() (operate func() *Plan) {
	var last *observe.Snapshot
	var revisions sets.Set[string]
	memo := &observe.Memo{}
	return func() *Plan {
		s := w.list()
		if inUse := s.RevisionsInUse(); last != nil && inUse.Equal(revisions) && slices.Equal(s.History, last.History) {
			s.Catalog = last.Catalog
		} else {
			s.Catalog, revisions = observe.NewCatalog(s), inUse
		}
		last, s.Memo = s, memo
		return w.carryOut(Decide(s))
	}
}

// resyncPeriod bounds how long a watching operator sleeps, so that a rule which reads the time but sets no timer is still asked.
const resyncPeriod = 30 * time.Second

// watch returns a turn of an operator that, like the real one, makes a pass only after a change or when its timer is due.
// Most turns of a long wait then cost nothing.
func (w *world) watch() (turn func()) {
	var due time.Time
	var seen int
	operate := w.operator()
	return func() {
		if seen == w.changes && w.now.Before(due) {
			return
		}
		status := w.workload.Status
		decided := operate()
		if seen, due = w.changes, w.now; len(decided.Prerequisites)+len(decided.Tasks) == 0 && reflect.DeepEqual(status, w.workload.Status) {
			due = w.now.Add(min(cmp.Or(decided.Recheck, resyncPeriod), resyncPeriod))
		}
	}
}

func (w *world) carryOut(decided *Plan) *Plan {
	for _, task := range append([]plan.Task{{Steps: decided.Prerequisites}}, decided.Tasks...) {
		for _, step := range task.Steps {
			if w.before != nil && !w.before(step) {
				return decided
			}
			if w.refuses != nil && w.refuses(step) {
				if step.IfRefused != nil && !w.refuses(*step.IfRefused) {
					w.apply(*step.IfRefused)
				} else if task.Undo != nil {
					w.apply(task.Undo.Steps[0])
				}
				break
			}
			if !w.apply(step) {
				break
			}
		}
	}
	w.workload.Status = decided.Status(nil)
	return decided
}

func (w *world) apply(step plan.Step) bool {
	if step.DryRun {
		return true
	}
	if step.Verb == plan.Exec {
		w.exec(step.Object.GetName(), step.Command)
		return true
	}
	w.writes++
	object := step.Object.DeepCopyObject().(plan.Object)
	if step.Issue != nil {
		object.(*corev1.Secret).Data = map[string][]byte{"tls.crt": fmt.Append(nil, w.writes)}
	}
	var err error
	switch step.Verb {
	case plan.Create:
		_, err = w.Create(object, model.Options{})
	case plan.Evict:
		err = w.Evict("ns", object.GetName(), object.GetUID(), model.Options{})
	case plan.Delete:
		err = w.Delete(object, metav1.Preconditions{ResourceVersion: new(object.GetResourceVersion())}, model.Options{})
	default:
		_, err = w.Update(object, model.Options{Subresource: map[plan.Verb]string{plan.PatchStatus: "status", plan.Resize: "resize"}[step.Verb]})
	}
	return err == nil
}

// exec has the result ready for the next plan, but for the program hang.
func (w *world) exec(pod string, command *plan.Command) {
	run := plan.CommandRun{CommandID: command.CommandID, Attempt: command.Attempt, Started: w.now, State: plan.CommandSucceeded}
	for _, program := range command.Programs {
		if program.Argv[0] == "hang" {
			run.State = plan.CommandRunning
		} else if observe.NodeLost(w.nodes[w.pod(pod).Spec.NodeName]) {
			run.State = plan.CommandNotRun
		} else if output, err := w.Exec("ns", pod, command.Container, program.Argv); err != nil || program.Expect != nil && !program.Expect(output) {
			run.State = plan.CommandFailed
		}
	}
	w.commands[command.Pod] = append(slices.DeleteFunc(w.commands[command.Pod], func(old plan.CommandRun) bool { return old.CommandID == run.CommandID }), run)
}

// run lets time pass, with the operator and the cluster taking turns.
func (w *world) run(period time.Duration) {
	w.runWith(period, func() {})
}

// runWith also gives the test a turn, ahead of the operator's.
func (w *world) runWith(period time.Duration, each func()) {
	operate := w.watch()
	for end := w.now.Add(period); w.now.Before(end); w.now = w.now.Add(700 * time.Millisecond) {
		each()
		operate()
		w.Sync()
	}
}

// settle runs until the Workload is ready, and the operator has nothing to write or wait for.
func (w *world) settle() {
	w.t.Helper()
	operate := w.operator()
	for range 400 {
		decided := operate()
		if len(decided.Tasks) == 0 && (decided.Recheck == 0 || decided.Recheck > 2*time.Minute) && w.condition(v1alpha1.ConditionReady).Status == metav1.ConditionTrue {
			return
		}
		w.Sync()
		if w.now = w.now.Add(700 * time.Millisecond); len(decided.Tasks) == 0 && w.condition(v1alpha1.ConditionReady).Status == metav1.ConditionTrue {
			w.now = w.now.Add(min(decided.Recheck, time.Minute))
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
