package workload

import (
	"context"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

const (
	budgetOfOne = `{pod: {disruptionBudget: {maxUnavailable: 1}}}`
	// breakable is ready until /tmp/broken exists.
	breakable = `{hardening: {user: 1000, writablePaths: [/tmp]},
		probes: {readiness: {exec: {command: [test, "!", -e, /tmp/broken]}, periodSeconds: 1, failureThreshold: 1, timeoutSeconds: 10}}}`
)

func (f *fixture) awaitBudget(healthy, allowed int32) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("the budget to have %d healthy and allow %d", healthy, allowed), func(ctx context.Context) error {
		var budget policyv1.PodDisruptionBudget
		if err := f.Get(ctx, "w", &budget); err != nil {
			return err
		}
		if status := budget.Status; status.ObservedGeneration != budget.Generation || status.CurrentHealthy != healthy || status.DisruptionsAllowed != allowed {
			return fmt.Errorf("its status is %+v", status)
		}
		return nil
	})
}

func TestTheBudgetFollowsEditsAndCountsEveryTemplate(t *testing.T) {
	f := newFixture(t)
	f.run(budgetOfOne, `{replicas: 3, instances: [{name: a}]}`)
	f.awaitBudget(3, 1)
	f.change(`{pod: {disruptionBudget: {maxUnavailable: null, minAvailable: 1}}}`)
	f.awaitBudget(3, 2)
	f.change(`{pod: {disruptionBudget: null}}`)
	f.awaitGone("w", &policyv1.PodDisruptionBudget{})
}

func TestOneInstanceRollsUnlessItsBudgetIsZero(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, `{pod: {disruptionBudget: {minAvailable: 1}}}`)
	before := f.containers()
	f.edit(`{image: IMAGE2}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForBudget, "PodDisruptionBudget w allows no disruption")
	f.wantRestarted(before)

	f.change(`{pod: {disruptionBudget: {minAvailable: null, maxUnavailable: 1}}}`, "w-0/main")
	f.change(`{env: [{name: A, value: b}]}`, "w-0")
	// What the restart took has been given back.
	f.awaitBudget(1, 1)
}

func TestItsOwnBudgetBlocksGoingOfflineButNotScalingDown(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, `{replicas: 2, pod: {disruptionBudget: {minAvailable: 2}}}`)
	f.edit(`{replicas: 1, offlineInstances: [w-1]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForBudget, "w-1", "it is offline")
	f.edit(`{replicas: 0, offlineInstances: null}`)
	f.AwaitPods()
	f.AwaitWorkload("w")
}

func TestADrainTakesBrokenPodsButNotServingOnes(t *testing.T) {
	f := newFixture(t)
	f.run(budgetOfOne, breakable, `{replicas: 3}`)
	f.Exec("w-0", "main", "touch", "/tmp/broken")
	f.Exec("w-1", "main", "touch", "/tmp/broken")
	f.awaitBudget(1, 0)
	if f.evict("w-2") {
		t.Error("the last serving pod was evicted")
	}
	f.Eventually("a broken pod to be evictable", func(context.Context) error {
		if !f.evict("w-0") {
			return fmt.Errorf("the budget protects it")
		}
		return nil
	})
}

func TestAUsersBudgetIsHonouredAndAnOverlapIsNamed(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain)
	theirs := `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: theirs}, spec: {maxUnavailable: %d, selector: {}}}`
	f.Apply(theirs, 0)
	before := f.containers()
	f.edit(`{env: [{name: A, value: b}]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForBudget, "PodDisruptionBudget theirs")

	f.edit(budgetOfOne)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonOverlappingBudgets, "theirs and w")
	f.Apply(theirs, 1)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonOverlappingBudgets)
	f.wantRestarted(before)
	f.change(`{pod: null}`, "w-0")
}

func TestARolloutAndADrainShareOneBudget(t *testing.T) {
	f := newFixture(t)
	// The budget is the stricter of the two.
	f.run(budgetOfOne, `{replicas: 3, rollout: {maxUnavailable: 3, drainSeconds: 0}}`)
	f.awaitBudget(3, 1)
	f.watchServing(2)

	for _, image := range []string{"IMAGE2", "IMAGE1", "IMAGE2"} {
		f.edit(`{image: ` + image + `}`)
		drained := false
		f.Eventually("the rollout and the drain to end", func(context.Context) error {
			drained = drained || f.evict("w-0")
			workload := get[v1alpha1.Workload](f, "w")
			if !drained || workload.Status.ObservedGeneration != workload.Generation || !meta.IsStatusConditionTrue(workload.Status.Conditions, v1alpha1.ConditionReady) {
				return fmt.Errorf("drained: %t, and %v", drained, workload.Status.Conditions)
			}
			return nil
		})
		f.AwaitPod("w-0", cluster.Ready)
	}
	f.AwaitWorkload("w")
	f.wantVersions("2", "2", "2")
}

func TestARolloutWaitsOutMinReadySeconds(t *testing.T) {
	f := newFixture(t)
	const minReady = 3 * time.Second
	f.run(`{replicas: 2, rollout: {drainSeconds: 0, minReadySeconds: 3}}`)
	f.change(`{image: IMAGE2}`, "w-0/main", "w-1/main")
	finished := time.Now()
	started := func(pod *corev1.Pod) time.Time {
		return cluster.ContainerStatus(pod, "main").State.Running.StartedAt.Time
	}
	if first, second := started(f.pod("w-1")), started(f.pod("w-0")); second.Sub(first) < minReady || finished.Sub(second) < minReady {
		t.Errorf("w-1 started at %s, w-0 at %s, and the Workload was ready at %s", first, second, finished)
	}
}
