package rollout

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/plan"
)

// preview edits the Workload, and looks ahead as somebody who may not read Secrets.
func (w *world) preview(rewritten sets.Set[grant.SourceRef], fragments ...string) Forecast {
	live := w.workload.DeepCopy()
	w.edit(fragments...)
	s := w.snapshot()
	s.Secrets, s.Sources, s.Classes = nil, nil, nil
	return Preview(s, live, rewritten)
}

func brief(e Effect) string {
	return strings.Join(strings.Fields(fmt.Sprint(e.HeldBy, " ", e.Action, " ", strings.Join(slices.Concat(e.Containers, e.Fields), " "))), " ")
}

// happened reads off two versions of a pod what was done to it.
func happened(before, after *corev1.Pod) (action Action, restarted []string) {
	switch {
	case before == nil:
		return ActionCreate, nil
	case after == nil:
		return ActionRemove, nil
	case before.UID != after.UID:
		return ActionReplace, nil
	}
	for i, status := range before.Status.ContainerStatuses {
		if status.ContainerID != after.Status.ContainerStatuses[i].ContainerID {
			restarted = append(restarted, status.Name)
		}
	}
	switch {
	case len(restarted) > 0:
		return ActionRestart, restarted
	case !cmp.Equal(before.Spec.Containers, after.Spec.Containers):
		return ActionResize, nil
	case !cmp.Equal(before.Labels, after.Labels):
		return ActionPatch, nil
	}
	return ActionNothing, nil
}

func TestAPreviewIsWhatThenHappens(t *testing.T) {
	const side = `sidecars: [{name: side, image: "side:2", memory: 1Mi, cpu: 1m}]`
	for edit, want := range map[string]string{
		`{memory: 1024Mi}`:        "nothing",
		`{pod: {labels: {a: b}}}`: `patch pod.labels["a"]`,
		`{memory: 2Gi}`:           "resize memory",
		`{image: "app:2"}`:        "restart main image",
		`{` + side + `}`:          "restart side sidecars[0].image",
		`{image: "app:2", cpu: 2, args: [x], ` + side + `}`:           "replace args[0]",
		`{image: "app:2", rollout: {inPlace: false}}`:                 "replace image",
		`{image: "app:2", rollout: {partition: 2}}`:                   "restart main image",
		`{image: "app:2", rollout: {partition: 3}}`:                   "nothing, rollout.partition restart main image",
		`{args: [x], rollout: {paused: true}}`:                        "nothing, rollout.paused replace args[0]",
		`{memory: 2Gi, rollout: {manual: true}}`:                      "nothing, rollout.manual resize memory",
		`{replicas: 2}`:                                               "remove replicas",
		`{offlineInstances: [w-2]}`:                                   "remove offlineInstances",
		`{restarts: [{at: "2030-01-01T00:10:00Z", container: side}]}`: "restart side",
		`{restarts: [{at: "2031-01-01T00:00:00Z", instance: w-2}]}`:   "nothing, restarts[].at restart main side",
	} {
		t.Run(edit, func(t *testing.T) {
			w := newWorld(t)
			w.now = w.now.Add(time.Hour)
			before := map[string]*corev1.Pod{"w-0": w.pod("w-0"), "w-1": w.pod("w-1"), "w-2": w.pod("w-2")}
			forecast := w.preview(nil, edit)
			w.run(time.Minute)

			var said []string
			for _, each := range forecast.Instances {
				if action, restarted := happened(before[each.Name], w.pod(each.Name)); action != each.Action || !slices.Equal(restarted, each.Containers) {
					t.Errorf("%s: forecast %s, but saw %s %v", each.Name, brief(each.Effect), action, restarted)
				}
				for _, effect := range append([]Effect{each.Effect}, each.Held...) {
					if each.Name == "w-2" {
						said = append(said, brief(effect))
					}
				}
			}
			if got := strings.Join(said, ", "); got != want {
				t.Errorf("of w-2 it says %q, want %q", got, want)
			}
		})
	}
}

func TestAPreviewTellsOfClaimsAndOtherObjects(t *testing.T) {
	got := newWorld(t).preview(nil, `{replicas: 1, volumeRetention: {whenScaled: Delete}, offlineInstances: [w-1],
		volumes: [{name: data, size: 2Gi}], pod: {disruptionBudget: {maxUnavailable: 1}}}`).Objects
	want := []ObjectForecast{
		{"PodDisruptionBudget", "w", plan.Create}, {"PersistentVolumeClaim", "data-w-0", plan.Patch}, {"PersistentVolumeClaim", "data-w-2", plan.Delete},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAPreviewTellsOfARefusal(t *testing.T) {
	if got := newWorld(t).preview(nil, `{ordinals: {discrete: [0]}}`); !strings.Contains(got.Refusal, "spec.ordinals") || len(got.Instances) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAPreviewTellsOfGrantsThatMayRotate(t *testing.T) {
	w := newWorld(t)
	w.setSource("a", "1")
	w.edit(`{grants: [{name: g, secret: a, mountPath: /g}]}`)
	w.settle()
	rotations := func(rewritten sets.Set[grant.SourceRef], edit string) string {
		return fmt.Sprint(w.preview(rewritten, edit).Instances[0].Rotations)
	}
	got := []string{
		rotations(nil, `{}`), rotations(sets.New(grant.SourceRef{Kind: grant.SourceSecret, Name: "a"}), `{}`), rotations(nil, `{grants: [{name: g, secret: b, mountPath: /g}]}`),
	}
	if diff := cmp.Diff([]string{"[]", "[{main g Secret a restart}]", "[{main g Secret b restart}]"}, got); diff != "" {
		t.Error(diff)
	}
}
