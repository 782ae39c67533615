package rollout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

func worldWithSidecarSecret(t *testing.T, fragments ...string) *world {
	t.Helper()
	w := newWorld(t)
	w.setSource("s", "first")
	w.edit(append([]string{`{sidecars: [{grants: [{name: g, secret: s, mountPath: /g}]}]}`}, fragments...)...)
	w.settle()
	return w
}

func (w *world) sidecarsWith(content string) (names []string) {
	for _, pod := range all[corev1.Pod](w) {
		if running := w.Running(pod, "side"); running != nil && string(running.Files["/g/key"]) == content {
			names = append(names, pod.Name)
		}
	}
	return names
}

func TestSidecarsTakeTurnsAndSpendNoBudget(t *testing.T) {
	for _, limit := range []int{1, 2} {
		w := worldWithSidecarSecret(t, fmt.Sprintf(`{replicas: 5, rollout: {maxUnavailable: %d}}`, limit))
		w.edit(`{pod: {disruptionBudget: {maxUnavailable: 0}}}`)
		w.pod("w-0").Spec.Containers[0].Image = "app:unready"
		w.run(10 * time.Second)
		w.setSource("s", "second")
		most := 0
		for range 100 {
			w.run(time.Millisecond)
			most = max(most, 5-len(w.sidecarsWith("first"))-len(w.sidecarsWith("second")))
		}
		if done := w.sidecarsWith("second"); most != limit || len(done) != 5 {
			t.Errorf("with maxUnavailable %d, %d were down at once, and %v are done", limit, most, done)
		}
	}
}

func TestContentThatBreaksASidecarHalts(t *testing.T) {
	for _, start := range []string{
		`{}`,
		`{sidecars: [{grants: [{rotation: {tolerates: replace}}]}]}`,
		`{grants: [{name: g, secret: s, mountPath: /g}]}`,
	} {
		w := worldWithSidecarSecret(t, start)
		w.setSource("s", "bad")
		if reached := w.runCrashing(3*time.Minute, "side", time.Second, hasBadContent); !slices.Equal(reached, []string{"w-2"}) {
			t.Errorf("with %s, it reached %v: %s", start, reached, w)
		}
		if ready := w.condition(v1alpha1.ConditionReady); ready.Status == metav1.ConditionTrue || !strings.Contains(ready.Message, "correct Secret s") {
			t.Errorf("with %s, it says %v", start, ready)
		}
		w.setSource("s", "second")
		if w.settle(); len(w.sidecarsWith("second")) != 3 {
			t.Errorf("with %s, the correction did not reach all: %s", start, w)
		}
	}
}

func TestARequestedRestartHaltsAtASidecarThatDoesNotComeBack(t *testing.T) {
	w := newWorld(t)
	asked := w.now.Truncate(time.Second).Add(time.Second)
	w.edit(`{restarts: [{container: side, at: "` + asked.Format(time.RFC3339) + `"}]}`)
	restarted := func(pod *corev1.Pod, _ *model.Container) bool { return model.StatusOf(pod, "side").RestartCount > 0 }
	if reached := w.runCrashing(time.Minute, "side", 0, restarted); len(reached) != 1 {
		t.Errorf("it reached %v: %s", reached, w)
	}
}

func TestASidecarThatWasBrokenAlreadyHaltsNoContent(t *testing.T) {
	w := worldWithSidecarSecret(t, defaultCanary)
	isFirst := func(pod *corev1.Pod, _ *model.Container) bool { return pod.Name == "w-0" }
	w.runCrashing(time.Minute, "side", 0, isFirst)
	w.setSource("s", "second")
	if w.runCrashing(3*time.Minute, "side", 0, isFirst); len(w.sidecarsWith("second")) < 2 || slices.Contains(w.sidecarsWith("first"), "w-1") {
		t.Errorf("%v have the old content: %s", w.sidecarsWith("first"), w)
	}
}

func TestASecondBadPasswordIsTriedWhereTheFirstFailed(t *testing.T) {
	w := worldWithSidecarSecret(t)
	isBad := func(_ *corev1.Pod, running *model.Container) bool { return string(running.Files["/g/key"]) != "first" }
	for _, password := range []string{"bad", "worse"} {
		w.setSource("s", password)
		if reached := w.runCrashing(2*time.Minute, "side", 0, isBad); !slices.Equal(reached, []string{"w-2"}) {
			t.Fatalf("%q reached %v: %s", password, reached, w)
		}
	}
}

func TestASidecarThatCrashesLateReachesOneInstance(t *testing.T) {
	w := worldWithSidecarSecret(t, defaultCanary)
	w.run(time.Minute)
	w.setSource("s", "bad")
	if reached := w.runCrashing(2*time.Minute, "side", 15*time.Second, hasBadContent); len(reached) != 1 {
		t.Errorf("it reached %v: %s", reached, w)
	}
	w.setSource("s", "second")
	if w.settle(); len(w.sidecarsWith("second")) != 3 {
		t.Errorf("the correction has not reached all: %s", w)
	}
}
