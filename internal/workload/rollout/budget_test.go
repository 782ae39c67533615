package rollout

import (
	"slices"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/workload/plan"
)

func TestABudgetIsTouchedOnceWhenNoPodFollowsAChangeOfReplicas(t *testing.T) {
	w := newWorld(t, `{pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	w.pod("w-2").Spec.Containers[0].Image = "app:missing"
	w.run(5 * time.Second)
	w.edit(`{replicas: 2}`)
	touched := 0
	w.before = func(step plan.Step) bool {
		if step.Verb == plan.Patch && step.Object.GetName() == "w" {
			touched++
		}
		return true
	}
	// The broken pod is outside the budget, so its going does not wake the disruption controller.
	for range 10 {
		w.operate()
		w.now = w.now.Add(time.Minute)
	}
	if touched != 1 {
		t.Errorf("the budget was touched %d times", touched)
	}
}

func TestADrainCannotCountOnPodsThatAreBeingScaledAway(t *testing.T) {
	w := newWorld(t, `{replicas: 5, pod: {disruptionBudget: {minAvailable: 2}}}`)
	w.edit(`{replicas: 2}`)
	// Neither the node nor the disruption controller has a turn.
	for range 4 {
		w.operate()
	}
	if w.evict("w-0"); !slices.Equal(w.up(), []string{"w-0", "w-1"}) {
		t.Errorf("%v are up: %s", w.up(), w)
	}
	w.settle()
}

func TestADrainCannotCountOnAPodThatTurnedUnreadyJustBeforeItWasTaken(t *testing.T) {
	w := newWorld(t, `{replicas: 2, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	// The disruption controller has no turn, so the budget still has w-1 as healthy.
	w.crash("w-1", "side")
	w.edit(`{args: [new]}`)
	for range 4 {
		w.operate()
	}
	if w.evict("w-0"); !slices.Equal(w.up(), []string{"w-0"}) {
		t.Errorf("%v are up: %s", w.up(), w)
	}
}
