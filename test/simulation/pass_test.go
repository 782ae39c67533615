package simulation

import (
	"errors"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

// These tests each arrange one order of events, which the seeds reach too seldom or not at all.

// newWorldAtRest has no faults, and a ready Workload of the base spec with these changes.
func newWorldAtRest(t *testing.T, changes string) *world {
	t.Helper()
	w := newWorld(0, epoch)
	must(w.Create(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: model.NodeName}}, model.Options{}))
	must(w.Create(&corev1.Secret{ObjectMeta: named("s"), Data: map[string][]byte{sourceKey: []byte("first")}}, model.Options{}))
	must(w.Create(&v1alpha1.Workload{ObjectMeta: named(name), Spec: *baseSpec().DeepCopy()}, model.Options{}))
	editing(changes)(w)
	w.comeToRest(t)
	return w
}

func (w *world) pod(name string) *corev1.Pod {
	return model.Find[corev1.Pod](w.Objects, namespace, name)
}

func (w *world) condition(kind string) metav1.Condition {
	return *meta.FindStatusCondition(w.workload().Status.Conditions, kind)
}

// stopNode has the node do nothing about a pod for a time.
func (w *world) stopNode(pod *corev1.Pod, period time.Duration) {
	w.schedule(string(pod.UID), byNode, period, func() { w.wakeNode(pod) })
}

var errDenied = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("a policy denies it"))

func TestNothingIsEvictedOnAPlanThatWentStaleBehindASlowRequest(t *testing.T) {
	for slowOne, isSlow := range map[string]func(model.Object) bool{
		"of another task": func(object model.Object) bool { return model.KindOf(object) == "PersistentVolumeClaim" },
		"of its own task": func(object model.Object) bool { return model.KindOf(object) == "Pod" && object.GetUID() == "" },
	} {
		t.Run(slowOne, func(t *testing.T) {
			w := newWorldAtRest(t, `{replicas: 3, rollout: {drainSeconds: 0}}`)
			w.operator.inTurn = true
			w.Admit = func(object model.Object) error {
				if w.actor == byOperator && isSlow(object) {
					w.Admit = nil
					w.stopNode(w.pod("w-0"), time.Minute)
					w.Crash(w.pod("w-0"), v1alpha1.MainContainer)
					w.pass(10 * time.Second)
				}
				return nil
			}
			last := w.pod("w-2").UID
			editing(`{args: [new], volumes: [{name: data, size: 2Gi}]}`)(w)
			for end := w.now.Add(time.Minute); w.Admit != nil && w.now.Before(end); {
				w.step(end)
			}
			if pod := w.pod("w-2"); w.Admit != nil || pod == nil || pod.UID != last || !model.Serving(pod) {
				t.Fatal("w-2 was taken while w-0 was down")
			}
			w.comeToRest(t)
		})
	}
}

func TestARolloutEndsThoughEveryRequestIsSlow(t *testing.T) {
	w := newWorldAtRest(t, `{replicas: 3}`)
	w.operator.inTurn = true
	w.Admit = func(model.Object) error {
		if w.actor == byOperator {
			w.pass(3 * time.Second)
		}
		return nil
	}
	editing(`{args: [new], volumes: [{name: data, size: 2Gi}]}`)(w)
	w.comeToRest(t)
}

func TestRefusedStepsAreTriedAFewAtATimeAndEverLessOften(t *testing.T) {
	for _, c := range []struct {
		name, kind, before, change, other string
		longest                           time.Duration
	}{
		{"growth", "PersistentVolumeClaim", `{replicas: 100}`, `{volumes: [{name: data, size: 2Gi}]}`, `{volumes: [{name: data, size: 3Gi}]}`, 5 * time.Minute},
		{"creation", "Service", `{replicas: 100}`, `{service: {perInstance: true}}`, `{rollout: {minReadySeconds: 1}}`, time.Minute},
		{"history", "ControllerRevision", `{replicas: 1}`, `{args: [a]}`, `{args: [b]}`, time.Minute},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newWorldAtRest(t, c.before)
			w.operator.inTurn = true
			var rounds []time.Time
			tries := map[int]int{}
			w.Admit = func(object model.Object) error {
				if model.KindOf(object) != c.kind {
					return nil
				}
				if tries[w.operator.passes]++; tries[w.operator.passes] == 1 {
					rounds = append(rounds, w.now)
				}
				return errDenied
			}
			reads := w.operator.freshReads
			editing(c.change)(w)
			w.run(12 * time.Minute)

			for _, count := range tries {
				if count > 32 {
					t.Fatalf("one pass tried %d times", count)
				}
			}
			var waits []time.Duration
			for i := 1; i < len(rounds); i++ {
				waits = append(waits, rounds[i].Sub(rounds[i-1]).Round(5*time.Second))
			}
			if len(waits) < 5 || !slices.IsSorted(waits) || waits[0] != 5*time.Second || slices.Max(waits) != c.longest {
				t.Fatalf("it waited %v", waits)
			}
			if reads = w.operator.freshReads - reads; reads > len(rounds)+2 {
				t.Errorf("%d rounds took %d full reads", len(rounds), reads)
			}
			if said := w.condition(v1alpha1.ConditionStalled); said.Reason != v1alpha1.ReasonRefused || said.LastTransitionTime.After(rounds[1]) {
				t.Errorf("it has not said so all along: %v", said)
			}

			before := len(rounds)
			editing(c.other)(w)
			if w.run(2 * time.Second); len(rounds) == before {
				t.Error("a new spec had to wait")
			}
			w.Admit = nil
			w.comeToRest(t)
		})
	}
}

func TestRefusedStepsHoldUpNoOthers(t *testing.T) {
	w := newWorldAtRest(t, `{replicas: 100}`)
	w.operator.inTurn = true
	w.Admit = func(object model.Object) error {
		if claim, ok := object.(*corev1.PersistentVolumeClaim); ok && claim.Name != "data-w-99" {
			return errDenied
		}
		return nil
	}
	editing(`{volumes: [{name: data, size: 2Gi}]}`)(w)
	w.run(2 * time.Minute)
	if size := model.Find[corev1.PersistentVolumeClaim](w.Objects, namespace, "data-w-99").Spec.Resources.Requests.Storage(); size.String() != "2Gi" {
		t.Errorf("the one claim that may grow has %s", size)
	}
	lost := w.pod("w-50")
	must(lost, w.Delete(lost, metav1.Preconditions{}, model.Options{}))
	if w.run(4 * time.Second); w.pod("w-50") == nil || w.pod("w-50").UID == lost.UID {
		t.Error("a lost pod has to wait")
	}
}

func TestAStandbyThatIsElectedGivesANodeItsFullTime(t *testing.T) {
	w := newWorldAtRest(t, `{replicas: 1}`)
	pod := w.pod("w-0")
	w.stopNode(pod, 2*time.Hour)
	editing(`{memory: 2Gi}`)(w)
	w.run(5 * time.Second)

	// The standby's process starts now, and it first acts an hour on.
	w.operator.start()
	w.pass(time.Hour)
	untouched := func() bool { return w.pod("w-0").UID == pod.UID && model.Serving(w.pod("w-0")) }
	w.operator.due = w.now
	if w.run(55 * time.Second); !untouched() {
		t.Fatal("the pod was given up within a minute of the election")
	}
	if w.run(10 * time.Second); untouched() {
		t.Error("the pod is never given up")
	}
}
