package rollout

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Replay one seed with -run 'TestRandomHistories/17$'.
func TestRandomHistoriesKeepToTheBudgetAndConverge(t *testing.T) {
	for seed := range uint64(80) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			runHistory(t, rand.New(rand.NewPCG(seed, 0)))
		})
	}
}

func runHistory(t *testing.T, random *rand.Rand) {
	limit, budget := 1+random.IntN(2), random.IntN(3)
	w := newWorld(t, fmt.Sprintf(`{rollout: {maxUnavailable: %d, minReadySeconds: %d, drainSeconds: %d}}`, limit, 3*random.IntN(2), 2*random.IntN(2)))
	if budget > 0 {
		limit = min(limit, budget)
		w.edit(fmt.Sprintf(`{pod: {disruptionBudget: {maxUnavailable: %d}}}`, budget))
		w.settle()
	}

	w.setSource("s", "first")
	w.edit(`{grants: [{name: g, secret: s, mountPath: /g}]}`)
	w.settle()

	// Each write is judged when the next is about to be made, before anything else has moved.
	up, last := w.up(), Step{}
	judge := func() {
		now := w.up()
		if replicas := int(*w.workload.Spec.Replicas); len(now) < len(up) && len(now) < replicas-limit {
			t.Fatalf("to %s %s left %v of %d replicas serving, with a limit of %d: %s", last.Verb, last.Object.GetName(), now, replicas, limit, w)
		}
		up = now
	}
	w.before = func(step Step) bool {
		judge()
		if _, isClaim := step.Object.(*corev1.PersistentVolumeClaim); isClaim && step.Verb == Delete {
			t.Fatalf("retained claim %s was deleted", step.Object.GetName())
		}
		if _, isPod := step.Object.(*corev1.Pod); isPod && step.Verb == Delete && slices.Contains(up, step.Object.GetName()) {
			t.Fatalf("serving pod %s was deleted, not evicted", step.Object.GetName())
		}
		last = step
		return random.IntN(10) > 0
	}

	for range 120 {
		disturb(w, random)
		up = w.up()
		w.operate()
		judge()
		// The node is sometimes slow, and the operator then acts again on what it has just done.
		if random.IntN(4) > 0 {
			w.syncCluster()
		}
		w.syncBudget()
		w.now = w.now.Add(700 * time.Millisecond)
	}

	w.before = nil
	w.edit(`{image: "app:final", sidecars: [{image: "side:final"}], rollout: {paused: false, partition: 0}}`)
	w.settle()
	w.setSource("s", "final")
	w.settle()
	if pods := all[corev1.Pod](w); len(pods) != int(*w.workload.Spec.Replicas) || len(w.inService()) != len(pods) {
		t.Fatalf("%v are in service: %s", w.inService(), w)
	}
	for _, pod := range all[corev1.Pod](w) {
		if pod.Labels[v1alpha1.LabelRouted] != "true" || pod.Labels[v1alpha1.LabelBudgeted] != "true" || w.read(pod.Name) != "final" ||
			!pod.Spec.Containers[0].Resources.Limits.Memory().Equal(w.workload.Spec.Memory) {
			t.Fatalf("%s is not as the spec has it: %s", pod.Name, w)
		}
	}
	writes := w.writes
	if w.run(3 * time.Second); w.writes != writes {
		t.Fatalf("it goes on writing: %s", w)
	}
}

func disturb(w *world, random *rand.Rand) {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var victim string
	if pods := all[corev1.Pod](w); len(pods) > 0 {
		victim = pods[random.IntN(len(pods))].Name
	}
	switch roll := random.IntN(100); {
	case roll < 3:
		w.edit(`{image: "` + pick("app:1", "app:2", "app:missing") + `"}`)
	case roll < 5:
		w.edit(`{sidecars: [{image: "` + pick("side:1", "side:2", "side:missing") + `"}]}`)
	case roll < 10:
		w.edit(pick(`{args: [a]}`, `{args: [b]}`, `{memory: 1Gi}`, `{memory: 2Gi}`, `{pod: {labels: {a: b}}}`,
			`{rollout: {paused: true}}`, `{rollout: {paused: false, partition: 1}}`, `{offlineInstances: [w-1]}`, `{offlineInstances: []}`,
			`{restarts: [{at: "`+w.now.Format(time.RFC3339)+`"}]}`))
	case roll < 12:
		w.edit(fmt.Sprintf(`{replicas: %d}`, 1+random.IntN(4)))
	case roll < 13:
		w.workload.Status = v1alpha1.WorkloadStatus{}
	case roll > 96:
		w.setSource("s", pick("a", "b", "c"))
	case victim == "":
	case roll < 16:
		w.crash(victim, pick("main", "side"))
	case roll < 19:
		w.evict(victim)
	case roll < 20:
		failed := w.pod(victim).DeepCopy()
		failed.Status.Phase = corev1.PodFailed
		w.setReady(failed, false)
		w.store(failed)
	}
}
