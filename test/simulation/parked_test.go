package simulation

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/rollout"
	"github.com/podstead/podstead/test/framework/model"
)

// An operator that watches nodes parks instances however few there are. Each plan that leaves some out is compared with one that does not.

var large = suite{test: "Large", seeds: 40, states: []state{parkedAtRest, parkedInARollout, parkedNeeded}, simulate: func(seed uint64, tracing bool) *scenario {
	return newScenario(seed, tracing, 2+int32(seed%5)).simulate()
}}

func TestTheInvariantsHoldInLargeWorkloads(t *testing.T) {
	large.run(t)
}

// audit stands between the reconciler and the planner.
type audit struct {
	o *operator
	// cached is what the cache held as the pass began, which is when it reads the inventory.
	cached observe.Snapshot
	// differs is told how a plan does. It is nil if none is to be compared.
	differs func(how string)
	// objects counts those that the planner was given.
	objects int
}

func (a *audit) begin() {
	if objects := a.o.cache.objects; a.differs != nil && a.o.cache.watchesNodes {
		a.cached = observe.Snapshot{
			Pods: slices.Clone(model.All[corev1.Pod](objects)), Claims: slices.Clone(model.All[corev1.PersistentVolumeClaim](objects)),
			Secrets: slices.Clone(model.All[corev1.Secret](objects)), Services: slices.Clone(model.All[corev1.Service](objects)),
			Slices: slices.Clone(model.All[discoveryv1.EndpointSlice](objects)),
		}
	}
}

func (a *audit) decide(s *observe.Snapshot) *rollout.Plan {
	a.objects += len(s.Pods) + len(s.Claims) + len(s.Secrets) + len(s.Services)
	decided, reached := rollout.Decide(s), a.o.w.reached
	if s.Parked.Tally().Instances == 0 || a.differs == nil {
		return decided
	}
	if decided.Incomplete {
		reached[parkedNeeded] = true
		return decided
	}
	reached[parkedAtRest] = true
	if slices.ContainsFunc(decided.Tasks, func(task plan.Task) bool { return task.NeedsFreshRead }) {
		reached[parkedInARollout] = true
	}

	whole := *s
	whole.Pods, whole.Claims = withParked(s, s.Pods, a.cached.Pods), withParked(s, s.Claims, a.cached.Claims)
	whole.Secrets, whole.Services = withParked(s, s.Secrets, a.cached.Secrets), withParked(s, s.Services, a.cached.Services)
	whole.Slices, whole.Parked = withParked(s, s.Slices, a.cached.Slices), nil
	whole.Catalog = observe.NewCatalog(&whole)
	wanted := rollout.Decide(&whole)
	if want, got := outcomeOfPlan(wanted), outcomeOfPlan(decided); !reflect.DeepEqual(want, got) {
		if how := gocmp.Diff(want, got, samePlans); how != "" {
			a.differs(how)
		}
	}
	// A timer that no rule has asked for costs only a pass.
	if wanted.Recheck != 0 && (decided.Recheck == 0 || decided.Recheck > wanted.Recheck) {
		a.differs(fmt.Sprintf("the next plan is due in %s, not %s", wanted.Recheck, decided.Recheck))
	}
	return decided
}

func withParked[T model.Object](s *observe.Snapshot, examined, cached []T) []T {
	all := slices.Clone(examined)
	for _, object := range cached {
		if labels := object.GetLabels(); labels[v1alpha1.LabelWorkload] == name && s.Parked.Has(labels[v1alpha1.LabelInstance]) {
			all = append(all, object)
		}
	}
	return all
}

type planOutcome struct {
	Prerequisites []plan.Step
	Tasks         []plan.Task
	PodsAhead     bool
	Status        v1alpha1.WorkloadStatus
}

func outcomeOfPlan(p *rollout.Plan) planOutcome {
	return planOutcome{p.Prerequisites, p.Tasks, p.PodsAhead, p.Status(nil)}
}

var samePlans = gocmp.Options{
	cmpopts.IgnoreFields(plan.Program{}, "Expect"), cmpopts.EquateEmpty(),
	gocmp.Comparer(func(a, b *plan.Issue) bool { return reflect.DeepEqual(a, b) }),
	gocmp.Comparer(func(a, b plan.Object) bool { return reflect.DeepEqual(a, b) }),
}

// newLargeWorld is at rest, with an operator that watches nodes, and a Workload that has a grant and a disruption budget.
func newLargeWorld(t *testing.T, replicas int, changes string) *world {
	t.Helper()
	w := newWorld(0, epoch)
	w.operator.cache.watchesNodes, w.operator.inTurn = true, true
	room := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("1000"), corev1.ResourceMemory: resource.MustParse("1Ti")}
	must(w.Create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: model.NodeName}, Status: corev1.NodeStatus{Allocatable: room}}, model.Options{}))
	must(w.Create(&corev1.Secret{ObjectMeta: named("s"), Data: map[string][]byte{sourceKey: []byte("first")}}, model.Options{}))
	must(w.Create(&v1alpha1.Workload{ObjectMeta: named(name), Spec: *baseSpec().DeepCopy()}, model.Options{}))
	editing(fmt.Sprintf(`{replicas: %d, grants: [{name: g, secret: s, mountPath: /g}], pod: {disruptionBudget: {maxUnavailable: 1}}}`, replicas))(w)
	editing(changes)(w)
	w.comeToRest(t)
	return w
}

func TestARolloutsWorkGrowsInALineWithItsInstances(t *testing.T) {
	for kind, c := range map[string]struct {
		spec   string
		change func(*world)
	}{
		"new pods":            {`{}`, editing(`{args: [new]}`)},
		"restarts in place":   {`{service: {perInstance: true}}`, editing(`{image: "app:2"}`)},
		"an offline instance": {`{offlineInstances: [w-1], rollout: {partition: 3}}`, editing(`{memory: 2Gi}`)},
		// Once the last old pod has gone, the Service of each parked instance is to change.
		"a renamed port": {`{service: {perInstance: true}}`, editing(`{provides: {db: null, sql: 5432}, probes: {readiness: {tcpSocket: {port: sql}}}}`)},
		"a new secret": {`{}`, func(w *world) {
			must(w.Update(&corev1.Secret{ObjectMeta: named("s"), Data: map[string][]byte{sourceKey: []byte("second")}}, model.Options{}))
		}},
	} {
		t.Run(kind, func(t *testing.T) {
			t.Parallel()
			objectsForEach := func(replicas int, differs func(how string)) float64 {
				w := newLargeWorld(t, replicas, c.spec)
				w.run(time.Minute)
				w.operator.audit.objects, w.operator.audit.differs = 0, differs
				c.change(w)
				for w.run(time.Minute); w.condition(v1alpha1.ConditionReady).Status != metav1.ConditionTrue; w.run(time.Minute) {
					if w.now.Sub(epoch) > 2*time.Hour {
						t.Fatalf("the rollout does not end: %v", w.workload().Status)
					}
				}
				return float64(w.operator.audit.objects) / float64(replicas)
			}
			few := objectsForEach(24, func(how string) { t.Fatalf("leaving out parked instances changes the plan:\n%s", how) })
			// Were each pass to examine every instance, it would be three times as many.
			many := objectsForEach(72, nil)
			if t.Logf("for each instance, the planner was given %.0f objects among few, and %.0f among many", few, many); few == 0 || many > 1.4*few {
				t.Error("it examines more of a larger Workload")
			}
		})
	}
}
