package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

func (w *world) revisionOf(name string) string {
	return w.pod(name).Labels[v1alpha1.LabelRevision]
}

func TestALostPodDoesNotTakeARevisionThatHasHalted(t *testing.T) {
	losses := map[string]func(*world, string){
		"evicted": func(w *world, name string) { w.evict(name) },
		"failed":  func(w *world, name string) { w.Fail(w.pod(name)) },
	}
	for _, edit := range []string{`{image: "app:missing"}`, `{image: "app:unready", args: [new]}`, `{sidecars: [{image: "side:missing"}]}`} {
		for _, halted := range []time.Duration{20 * time.Second, 11 * time.Minute} {
			for how, lose := range losses {
				w := newWorld(t)
				good := w.revisionOf("w-0")
				w.edit(edit)
				w.run(halted)
				lose(w, "w-0")
				lose(w, "w-1")
				w.Sync()
				// The node is slow to start them.
				for range 10 {
					w.operate()
					w.now = w.now.Add(time.Second)
				}
				if w.run(time.Minute); w.revisionOf("w-0") != good || w.revisionOf("w-1") != good || !model.Serving(w.pod("w-0")) {
					t.Errorf("%s %s after %s: %s", how, halted, edit, w)
				}
			}
		}
	}
}

func TestACanaryThatIsLostUnseenStaysTheCanary(t *testing.T) {
	w := newWorld(t, defaultCanary)
	w.run(time.Minute)
	good := w.revisionOf("w-0")
	w.edit(`{sidecars: [{image: "side:2"}]}`)
	for w.revisionOf("w-2") == good {
		w.operate()
	}
	w.evict("w-2")
	w.Sync()
	if w.run(10 * time.Second); w.revisionOf("w-2") == good || w.revisionOf("w-1") != good {
		t.Errorf("another instance tries the revision: %s", w)
	}
}

func TestALostPodTakesARevisionThatWorks(t *testing.T) {
	w := newWorld(t, `{rollout: {drainSeconds: 60}}`)
	w.edit(`{args: [new]}`)
	w.run(80 * time.Second)
	w.Fail(w.pod("w-0"))
	for old := w.pod("w-0").UID; w.pod("w-0") == nil || w.pod("w-0").UID == old; {
		w.operate()
	}
	if w.revisionOf("w-0") != w.revisionOf("w-2") || w.revisionOf("w-1") == w.revisionOf("w-2") {
		t.Errorf("it came back on the old revision: %s", w)
	}
}

func TestARevisionReachesInstancesThatHadNoPodBeforeIt(t *testing.T) {
	w := newWorld(t, `{replicas: 0}`)
	w.refuses = func(step plan.Step) bool {
		pod, isPod := step.Object.(*corev1.Pod)
		return isPod && pod.Spec.Containers[0].Image == "app:1"
	}
	w.edit(`{replicas: 3}`)
	w.run(time.Minute)
	// None of them is ready alone.
	w.edit(`{image: "app:unready"}`)
	if w.run(5 * time.Second); len(all[corev1.Pod](w)) != 3 {
		t.Errorf("not all have a pod: %s", w)
	}
}

func TestALostPodDoesNotTakeContentThatHasHalted(t *testing.T) {
	for container, grant := range map[string]string{
		"main": `{grants: [{name: g, secret: s, mountPath: /g}]}`,
		"side": `{sidecars: [{grants: [{name: g, secret: s, mountPath: /g}]}]}`,
	} {
		w := newWorld(t)
		w.setSource("s", "first")
		w.edit(grant)
		w.settle()
		w.setSource("s", "bad")
		w.runCrashing(time.Minute, container, 0, hasBadContent)
		w.evict("w-0")
		if reached := w.runCrashing(time.Minute, container, 0, hasBadContent); !slices.Equal(reached, []string{"w-2"}) {
			t.Errorf("in %s, it reached %v: %s", container, reached, w)
		}
		w.setSource("s", "second")
		if w.settle(); string(w.Running(w.pod("w-0"), container).Files["/g/key"]) != "second" {
			t.Errorf("%s did not get the correction: %s", container, w)
		}
	}
}

func TestContentStaysWithItsCanaryWhateverHappensToTheOthers(t *testing.T) {
	for name, harm := range map[string]func(*world){
		"one is lost":             func(w *world) { w.evict("w-0") },
		"one crashes":             func(w *world) { w.crash("w-0", "main"); w.operate(); w.Sync(); w.operate(); w.evict("w-0") },
		"the canary is lost, too": func(w *world) { w.evict("w-2"); w.evict("w-0") },
		"the operator restarts while one is down": func(w *world) {
			w.crash("w-0", "main")
			w.now = w.now.Add(2 * time.Second)
			w.setSource("s", "bad")
			w.now = w.now.Add(diff.QuietPeriod)
			w.operate()
			w.evict("w-0")
		},
	} {
		w := worldWithSecret(t)
		w.edit(defaultCanary)
		w.run(time.Minute)
		w.setSource("s", "bad")
		w.run(15 * time.Second)
		harm(w)
		if reached := w.runCrashing(3*time.Minute, "main", 25*time.Second, hasBadContent); !slices.Equal(reached, []string{"w-2"}) {
			t.Errorf("if %s, it reaches %v: %s", name, reached, w)
		}
		w.setSource("s", "second")
		if w.settle(); w.read("w-0") != "second" {
			t.Errorf("if %s, w-0 does not get the correction: %s", name, w)
		}
	}
}

func TestACanaryWhoseRestartIsCalledOffStaysTheCanary(t *testing.T) {
	w := worldWithSecret(t)
	w.edit(defaultCanary)
	w.run(time.Minute)
	w.setSource("s", "bad")
	w.refuses = func(step plan.Step) bool {
		_, isPod := step.Object.(*corev1.Pod)
		return isPod && step.Verb == plan.Patch && step.Object.GetName() == "w-2" && string(model.Find[corev1.Secret](w.Objects, "ns", "w-2.main.g").Data["key"]) == "bad"
	}
	w.run(10 * time.Second)
	w.refuses = nil
	w.run(20 * time.Second)
	w.evict("w-2")
	if reached := w.runCrashing(3*time.Minute, "main", 25*time.Second, hasBadContent); !slices.Equal(reached, []string{"w-2"}) {
		t.Errorf("it reached %v: %s", reached, w)
	}
}

func TestALostPodTakesAnotherRevisionOnlyOnAFreshRead(t *testing.T) {
	w := newWorld(t)
	w.edit(`{image: "app:2", rollout: {partition: 1}}`)
	w.run(time.Minute)
	w.edit(`{rollout: {partition: 0}}`)
	w.evict("w-0")
	w.operate()
	w.Sync()
	tasks := Decide(w.snapshot()).Tasks
	if i := slices.IndexFunc(tasks, func(task plan.Task) bool { return task.Starts && task.Instance == "w-0" }); i < 0 || !tasks[i].NeedsFreshRead {
		t.Errorf("w-0 would be made from what the cache shows of its canary: %s", w)
	}
}

func TestANewPodServesWhileItsEvictionIsRefused(t *testing.T) {
	w := newWorld(t, `{replicas: 0, rollout: {drainSeconds: 0}}`)
	w.edit(`{replicas: 1}`)
	w.operate()
	w.Sync()
	w.Sync()
	w.refuses = func(step plan.Step) bool { return step.Verb == plan.Evict }
	w.edit(`{args: [new]}`)
	if w.run(10 * time.Second); len(w.up()) != 1 {
		t.Errorf("it is out of service: %s", w)
	}
}

func TestARefusalGivesALostPodNoRevisionThatHasHalted(t *testing.T) {
	w := newWorld(t)
	w.edit(`{image: "app:unready", args: [new]}`)
	w.run(time.Minute)
	w.refuses = func(step plan.Step) bool {
		return step.Verb == plan.Create && step.Object.GetLabels()[v1alpha1.LabelRevision] == w.revisionOf("w-1")
	}
	w.evict("w-0")
	w.run(30 * time.Second)
	w.refuses = nil
	if w.run(30 * time.Second); w.revisionOf("w-0") != w.revisionOf("w-1") {
		t.Errorf("w-0 has the new revision: %s", w)
	}
}

func TestARevisionStaysHaltedWhenItsCanaryGoesOffline(t *testing.T) {
	w := newWorld(t, defaultCanary)
	w.edit(`{image: "app:unready"}`)
	w.run(20 * time.Second)
	w.edit(`{replicas: 2, offlineInstances: [w-2]}`)
	w.run(time.Minute)
	if said := w.condition(v1alpha1.ConditionReady); len(w.up()) != 2 || w.pod("w-2") != nil || !strings.Contains(said.Message, "w-2 was failing") {
		t.Fatalf("%v serve: %s", w.up(), w)
	}
	for _, paused := range []string{`{rollout: {paused: true}}`, `{rollout: {paused: false}}`} {
		w.edit(paused)
		if w.run(30 * time.Second); len(w.up()) != 2 {
			t.Fatalf("after %s, %v serve: %s", paused, w.up(), w)
		}
	}
	w.edit(`{image: "app:2"}`)
	w.settle()
}

func TestAHaltedPasswordStaysHaltedThroughAnEditAndALostPod(t *testing.T) {
	w := worldWithSecret(t, defaultCanary)
	w.run(time.Minute)
	w.setSource("s", "bad")
	w.runCrashing(30*time.Second, "main", 0, hasBadContent)
	if said := w.condition(v1alpha1.ConditionReady).Message; !strings.Contains(said, "correct Secret s") || w.condition(v1alpha1.ConditionReady).Reason != v1alpha1.ReasonRotating {
		t.Errorf("it says %q", said)
	}
	w.edit(`{env: [{name: DEBUG, value: "1"}]}`)
	w.runCrashing(30*time.Second, "main", 0, hasBadContent)
	w.evict("w-0")
	if reached := w.runCrashing(time.Minute, "main", 0, hasBadContent); !slices.Equal(reached, []string{"w-2"}) {
		t.Errorf("it reached %v: %s", reached, w)
	}
}
