package rollout

import (
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
)

func TestAPodWithNoGateLeavesItsServiceBeforeItIsEvicted(t *testing.T) {
	w := newWorld(t, `{pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	for _, each := range all[corev1.Pod](w) {
		foreign := each.DeepCopy()
		foreign.OwnerReferences, foreign.Spec.ReadinessGates = nil, nil
		delete(foreign.Labels, v1alpha1.LabelRevision)
		w.Put(foreign)
	}
	lastListed := map[string]time.Time{}
	var evicted []string
	w.before = func(step plan.Step) bool {
		if name := step.Object.GetName(); step.Verb == plan.Evict && !step.DryRun {
			evicted = append(evicted, name)
			if out := w.now.Sub(lastListed[name]); out < 2*time.Second {
				t.Errorf("%s is evicted after %s out of its Service", name, out)
			}
		}
		return true
	}
	for range 100 {
		for _, name := range w.InService() {
			lastListed[name] = w.now
		}
		if w.run(time.Millisecond); len(w.InService()) < 2 {
			t.Fatalf("only %v are in service: %s", w.InService(), w)
		}
	}
	if w.settle(); !slices.Equal(evicted, []string{"w-2", "w-1", "w-0"}) {
		t.Errorf("evicted %v", evicted)
	}
}

func TestAServiceThatListsUnreadyPodsLosesADrainedOne(t *testing.T) {
	w := newWorld(t, `{service: {publishNotReadyAddresses: true}}`)
	evictions := 0
	w.before = func(step plan.Step) bool {
		if step.Verb == plan.Evict && !step.DryRun {
			if evictions++; w.pod(step.Object.GetName()).Labels[v1alpha1.LabelRouted] != "false" {
				t.Errorf("%s is evicted while the Service selects it", step.Object.GetName())
			}
		}
		return true
	}
	for _, change := range []string{`{image: "app:2"}`, `{args: [new]}`} {
		w.edit(change)
		if w.settle(); len(w.InService()) != 3 {
			t.Errorf("after %s, %v are in service", change, w.InService())
		}
	}
	if evictions != 3 {
		t.Errorf("%d evictions, want 3", evictions)
	}
}
