package rollout

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/status"
	"github.com/podstead/podstead/test/framework/model"
)

var wholePlan = cmp.Options{
	cmp.AllowUnexported(status.Report{}), cmpopts.IgnoreFields(plan.Program{}, "Expect"), cmpopts.IgnoreUnexported(Plan{}),
	cmp.Comparer(func(a, b *plan.Issue) bool { return reflect.DeepEqual(a, b) }),
	cmp.Comparer(func(a, b plan.Object) bool { return reflect.DeepEqual(a, b) }),
}

func TestAMemoChangesNoPlan(t *testing.T) {
	for seed := range uint64(4) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := worldWithCertificate(t, `lifetime: 10m`, `{service: {perInstance: true}}`)
		w.setSource("s", "first")
		w.edit(`{sidecars: [{grants: [{name: p, secret: s, mountPath: /p}]}]}`)
		events := []func(n string){
			func(n string) { w.edit(`{image: "app:` + n + `"}`) },
			func(n string) { w.edit(`{volumes: [{name: data, size: 1Gi, labels: {a: "` + n + `"}}]}`) },
			func(string) { w.edit(`{replicas: ` + strconv.Itoa(2+random.IntN(3)) + `}`) },
			func(n string) { w.sources = maps.Clone(w.sources); w.setSource("s", n) },
			func(string) { w.evict("w-0") },
			func(string) { crashIfRunning(w, "w-1", "main") },
			func(string) { crashIfRunning(w, "w-0", "side") },
			func(n string) { annotate(w, "w-1", "theirs", n) },
			func(string) { annotate(w, "w-0", expiry.Key("theirs"), expiry.Format(w.now.Add(5*time.Second))) },
			func(string) { w.edit(`{pod: {disruptionBudget: {maxUnavailable: 1}}}`) },
			func(string) { w.now = w.now.Add(4 * time.Minute) },
			func(string) { disown(w, random, all[corev1.Secret](w)) },
			func(string) { disown(w, random, all[corev1.Service](w)) },
			func(string) { disown(w, random, all[corev1.Pod](w)) },
		}
		memo, planned := &observe.Memo{}, 0
		for pass := range 500 {
			if random.IntN(20) == 0 {
				events[random.IntN(len(events))](strconv.Itoa(pass))
			}
			s := w.snapshot()
			want := Decide(s)
			s.Memo = memo
			got := Decide(s)
			if difference := cmp.Diff(want, got, wholePlan); difference != "" {
				t.Fatalf("seed %d, pass %d: a memo changes the plan:\n%s", seed, pass, difference)
			}
			planned += len(w.carryOut(want).Tasks)
			w.Sync()
			w.now = w.now.Add(time.Second)
		}
		if planned < 20 {
			t.Errorf("seed %d planned only %d tasks", seed, planned)
		}
	}
}

func crashIfRunning(w *world, name, container string) {
	if pod := w.pod(name); pod != nil && w.Running(pod, container) != nil {
		w.crash(name, container)
	}
}

func annotate(w *world, name, key, value string) {
	if pod := w.pod(name).DeepCopy(); pod != nil {
		pod.Annotations[key] = value
		if _, err := w.Update(pod, model.Options{}); err != nil {
			w.t.Fatal(err)
		}
	}
}

func disown[T model.Object](w *world, random *rand.Rand, among []T) {
	object := among[random.IntN(len(among))].DeepCopyObject().(model.Object)
	object.SetOwnerReferences(nil)
	if _, err := w.Update(object, model.Options{}); err != nil {
		w.t.Fatal(err)
	}
}
