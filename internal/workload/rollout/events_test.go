package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// disturbs judges a step by what it does, and not by what the plan says of it.
func disturbs(step plan.Step) bool {
	if step.DryRun {
		return false
	}
	switch object := step.Object.(type) {
	case *corev1.PersistentVolumeClaim, *corev1.Service, *policyv1.PodDisruptionBudget:
		return step.Verb == plan.Delete
	case *corev1.Pod:
		if base, changed := step.Base.(*corev1.Pod); changed {
			sameImage := func(a, b corev1.Container) bool { return a.Image == b.Image }
			return !slices.EqualFunc(base.Spec.Containers, object.Spec.Containers, sameImage) || (&observe.Pod{Pod: object}).Draining() && !(&observe.Pod{Pod: base}).Draining()
		}
		return step.Verb == plan.Delete || step.Verb == plan.Evict
	}
	return false
}

// story runs the world for half a minute, and returns the events. No disturbance may lack one.
func (w *world) story() (events []string) {
	for range 45 {
		for _, task := range w.operate().Tasks {
			told := len(events)
			for _, step := range append(task.Steps, plan.Step{Event: task.Event}) {
				if step.Event != nil {
					events = append(events, step.Event.Reason+": "+step.Event.Message)
				}
			}
			if i := slices.IndexFunc(task.Steps, disturbs); i >= 0 && len(events) == told {
				w.t.Errorf("to %s %s has no event", task.Steps[i].Verb, task.Steps[i].Object.GetName())
			}
		}
		w.Sync()
		w.now = w.now.Add(700 * time.Millisecond)
	}
	return events
}

func TestEveryDisturbanceHasAnEventThatSaysWhy(t *testing.T) {
	edit := func(fragment string) func(*world) { return func(w *world) { w.edit(fragment) } }
	askForRestart := func(w *world) {
		w.edit(`{restarts: [{at: "` + w.now.Add(time.Second).Format(time.RFC3339) + `", container: side}]}`)
	}
	onPod := func(change func(*corev1.Pod)) func(*world) {
		return func(w *world) {
			changed := w.pod("w-0").DeepCopy()
			change(changed)
			w.Put(changed)
		}
	}
	for name, c := range map[string]struct {
		cause func(*world)
		want  string
	}{
		"drain":           {edit(`{image: "app:2"}`), "Draining: Taking w-0 out of its Services: image changed"},
		"restart":         {edit(`{image: "app:2"}`), "Restarting: Restarting main in w-0: image changed"},
		"asked restart":   {askForRestart, "Restarting: Restarting side in w-0: a restart was asked for"},
		"rotation":        {func(w *world) { w.setSource("s", "second") }, "Restarting: Restarting main in w-0: grant g of main changed"},
		"resize":          {edit(`{memory: 2Gi}`), "Resizing: Resizing w-0: memory changed"},
		"replacement":     {edit(`{args: [a]}`), "Replacing: Evicted w-0: args[0] changed"},
		"scaling down":    {edit(`{replicas: 1}`), "Removing: Evicted w-1: it is no longer wanted, with replicas at 1"},
		"going offline":   {edit(`{offlineInstances: [w-0]}`), "Removing: Evicted w-0: it is offline"},
		"claim deletion":  {edit(`{replicas: 1, volumeRetention: {whenScaled: Delete}}`), "DeletedClaim: Deleted claim data-w-1, as volumeRetention.whenScaled is Delete"},
		"Service removal": {func(w *world) { w.workload.Spec.Provides = nil; w.edit() }, "DeletedService: Deleted Service w: the spec no longer calls for it"},
		"budget removal":  {edit(`{pod: {disruptionBudget: null}}`), "DeletedBudget: Deleted PodDisruptionBudget w: the spec has no"},
		"expiry": {onPod(func(pod *corev1.Pod) { pod.Annotations[expiry.Key("theirs")] = "2020-01-01T00:00:00Z" }),
			"Replacing: Evicted w-0: its expiry annotation " + expiry.Key("theirs") + " passed at 2020"},
		"an ended pod": {onPod(func(pod *corev1.Pod) { pod.Status.Phase, pod.Status.Reason = corev1.PodFailed, "Shutdown" }),
			"Replacing: Deleted w-0, which has ended: Shutdown"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, `{replicas: 2, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
			w.setSource("s", "first")
			w.edit(`{grants: [{name: g, secret: s, mountPath: /g}]}`)
			w.settle()
			c.cause(w)
			if events := w.story(); !slices.ContainsFunc(events, func(event string) bool { return strings.HasPrefix(event, c.want) }) {
				t.Errorf("no event starts with %q:\n%s", c.want, strings.Join(events, "\n"))
			}
		})
	}
}

func TestARotationCountsOnceForEachInstance(t *testing.T) {
	for rotation, want := range map[string]map[plan.RotationResult]int{
		`{tolerates: reload}`:                     {{Kind: v1alpha1.ToleratesReload}: 3},
		`{tolerates: restart}`:                    {{Kind: v1alpha1.ToleratesRestart}: 3},
		`{tolerates: replace}`:                    {{Kind: v1alpha1.ToleratesReplace}: 3},
		`{tolerates: ignore}`:                     {},
		`{tolerates: reload, command: ["false"]}`: {{Kind: v1alpha1.ToleratesReload, Failed: true}: 3},
	} {
		t.Run(rotation, func(t *testing.T) {
			t.Parallel()
			w, got := newWorld(t), map[plan.RotationResult]int{}
			w.before = func(step plan.Step) bool {
				for _, each := range step.Rotations {
					got[each]++
				}
				return true
			}
			w.setSource("s", "first")
			w.edit(`{grants: [{name: g, secret: s, mountPath: /g, rotation: ` + rotation + `}]}`)
			w.settle()
			w.setSource("s", "second")
			w.run(time.Minute)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}
