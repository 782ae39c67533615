package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/model"
)

const defaultCanary = `{rollout: {canarySeconds: null}}`

// runCrashing lets time pass, and ends each container of that name that is bad once it has run for so long. It returns the pods in which one has been.
func (w *world) runCrashing(period time.Duration, container string, after time.Duration, bad func(*corev1.Pod, *model.Container) bool) (reached []string) {
	w.runWith(period, func() {
		for _, pod := range all[corev1.Pod](w) {
			running, status := w.Running(pod, container), model.StatusOf(pod, container)
			if running == nil || !bad(pod, running) {
				continue
			}
			if reached = append(reached, pod.Name); w.now.Sub(status.State.Running.StartedAt.Time) >= after {
				w.Crash(pod, container)
			}
		}
	})
	slices.Sort(reached)
	return slices.Compact(reached)
}

func hasBadContent(_ *corev1.Pod, running *model.Container) bool {
	return string(running.Files["/g/key"]) == "bad"
}

func TestALateCrashReachesOneInstance(t *testing.T) {
	isBad := func(pod *corev1.Pod, running *model.Container) bool {
		main := &pod.Spec.Containers[0]
		return running.Image == "app:bad" || slices.Contains(main.Args, "bad") || main.Resources.Limits.Memory().String() == "1Mi" || hasBadContent(pod, running)
	}
	for name, c := range map[string]struct{ start, edit, content string }{
		"an image":                  {`{}`, `{image: "app:bad"}`, "first"},
		"a new pod":                 {`{}`, `{args: [bad]}`, "first"},
		"two may be down":           {`{rollout: {maxUnavailable: 2}}`, `{image: "app:bad"}`, "first"},
		"a template each":           {`{instances: [{name: a, replicas: 1}, {name: b, replicas: 1}]}`, `{image: "app:bad"}`, "first"},
		"content":                   {`{}`, `{}`, "bad"},
		"content that needs a pod":  {`{grants: [{rotation: {tolerates: replace}}]}`, `{}`, "bad"},
		"content under a partition": {`{rollout: {partition: 3}}`, `{image: "app:2"}`, "bad"},
	} {
		t.Run(name, func(t *testing.T) {
			w := worldWithSecret(t)
			w.edit(c.start)
			w.settle()
			w.edit(defaultCanary)
			w.run(time.Minute)
			w.setSource("s", c.content)
			w.edit(c.edit)
			if reached := w.runCrashing(5*time.Minute, "main", 18*time.Second, isBad); len(reached) != 1 {
				t.Errorf("it reached %v: %s", reached, w)
			}
		})
	}
}

func TestOnlyTheFirstInstanceIsWaitedFor(t *testing.T) {
	for edit, waits := range map[string]bool{
		`{image: "app:2"}`:                           true,
		`{memory: 2Gi}`:                              true,
		`{pod: {labels: {a: b}}}`:                    false,
		`{image: "app:2", volumes: null}`:            false,
		`{restarts: [{at: "2030-01-01T01:00:00Z"}]}`: false,
	} {
		w := newWorld(t, `{replicas: 4, rollout: {drainSeconds: 0, progressDeadlineSeconds: 10}}`, defaultCanary)
		w.now = time.Date(2030, 1, 1, 2, 0, 0, 0, time.UTC)
		w.edit(edit)
		began, said := w.now, false
		for w.run(time.Millisecond); w.condition(v1alpha1.ConditionReady).Status != metav1.ConditionTrue; w.run(time.Millisecond) {
			if said = said || strings.Contains(w.condition(v1alpha1.ConditionReady).Message, "w-3 must serve for 30s"); w.condition(v1alpha1.ConditionStalled).Status == metav1.ConditionTrue {
				t.Fatalf("%s stalls: %s", edit, w)
			}
		}
		if took := w.now.Sub(began); said != waits || (took > 30*time.Second) != waits || took > time.Minute {
			t.Errorf("%s took %s; it said that it waits: %t", edit, took, said)
		}
	}
}

func TestFrequentRenewalsDoNotStarveTheCanary(t *testing.T) {
	w := worldWithCertificate(t, `lifetime: 40s`, `{replicas: 0}`)
	w.edit(`{replicas: 2, rollout: {drainSeconds: 0}}`, defaultCanary)
	w.run(time.Minute)
	w.edit(`{image: "app:2"}`)
	if w.run(2 * time.Minute); w.workload.Status.UpdatedReplicas != 2 {
		t.Errorf("the rollout has not finished: %s", w)
	}
}

func TestAChangedSourceOfAPodThatAsksForRestartsHasACanary(t *testing.T) {
	w := newWorld(t, defaultCanary)
	w.run(time.Minute)
	old := w.podUIDs()
	for _, pod := range all[corev1.Pod](w) {
		pod.Annotations[expiry.Key(v1alpha1.LabelRestartOnChange)] = expiry.Format(w.now)
	}
	isNew := func(pod *corev1.Pod, _ *model.Container) bool { return !slices.Contains(old, pod.UID) }
	if reached := w.runCrashing(5*time.Minute, "main", 18*time.Second, isNew); len(reached) != 1 {
		t.Errorf("it reached %v: %s", reached, w)
	}
}

func TestARestartOfACanaryThatCrashesDoesNotPassIt(t *testing.T) {
	isBad := func(pod *corev1.Pod, _ *model.Container) bool { return len(pod.Spec.Containers[0].Args) > 0 }
	w := newWorld(t, defaultCanary)
	w.run(time.Minute)
	w.edit(`{args: [bad]}`)
	w.runCrashing(time.Minute, "main", 18*time.Second, isBad)
	for justStarted := false; !justStarted; {
		w.runCrashing(time.Millisecond, "main", 18*time.Second, isBad)
		running := model.StatusOf(w.pod("w-2"), "main").State.Running
		justStarted = running != nil && w.now.Sub(running.StartedAt.Time) < 3*time.Second
	}
	w.edit(`{restarts: [{instance: w-2, at: "` + w.now.Add(2*time.Second).Format(time.RFC3339) + `"}]}`)
	if reached := w.runCrashing(2*time.Minute, "main", 18*time.Second, isBad); len(reached) != 1 || len(record.Of(w.pod("w-2")).Restarts) == 0 {
		t.Errorf("it reached %v: %s", reached, w)
	}
}

func TestBadContentThatComesWithARevisionReachesOneInstance(t *testing.T) {
	for container, c := range map[string]struct {
		w     *world
		after time.Duration
	}{"main": {worldWithSecret(t), 18 * time.Second}, "side": {worldWithSidecarSecret(t), time.Second}} {
		c.w.edit(defaultCanary)
		c.w.run(time.Minute)
		c.w.setSource("s", "bad")
		c.w.edit(`{image: "app:2"}`)
		if reached := c.w.runCrashing(3*time.Minute, container, c.after, hasBadContent); len(reached) != 1 {
			t.Errorf("that of %s reached %v: %s", container, reached, c.w)
		}
	}
}
