package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/test/framework/model"
)

func refusingKind(kind string) func(plan.Step) bool {
	return func(step plan.Step) bool { return model.KindOf(step.Object) == kind }
}

func TestWithoutAManualEndpointASidecarIsRestartedBehindADrain(t *testing.T) {
	w := worldWithSidecarSecret(t)
	w.refuses = refusingKind("EndpointSlice")
	before, said := w.mains(), false
	w.before = func(step plan.Step) bool {
		changed, isPod := step.Object.(*corev1.Pod)
		if isPod && !step.DryRun && step.Verb == plan.Patch && changed.Spec.Containers[1].Image != step.Base.(*corev1.Pod).Spec.Containers[1].Image && slices.Contains(w.InService(), changed.Name) {
			t.Errorf("the sidecar of %s is restarted while clients use it", changed.Name)
		}
		return true
	}
	w.setSource("s", "second")
	for range 100 {
		if w.run(time.Millisecond); len(w.InService()) < 2 {
			t.Fatalf("%v are in service: %s", w.InService(), w)
		}
		said = said || strings.Contains(w.condition(v1alpha1.ConditionDegraded).Message, "EndpointSlice")
	}
	if w.settle(); len(w.sidecarsWith("second")) != 3 || !slices.Equal(before, w.mains()) || !said || w.condition(v1alpha1.ConditionDegraded).Status == metav1.ConditionTrue {
		t.Errorf("it said so: %t; %s", said, w)
	}
}

func TestAPodThatCannotHaveAManualEndpointIsNotCalledReady(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	w.refuses = refusingKind("EndpointSlice")
	w.pod("w-0").Spec.Containers[1].Image = "side:missing"
	if w.run(3 * time.Minute); len(w.InService()) != 0 || w.condition(v1alpha1.ConditionReady).Status == metav1.ConditionTrue {
		t.Errorf("it says %s", w)
	}
	w.refuses = nil
	if w.run(2 * time.Minute); len(w.InService()) != 1 || w.condition(v1alpha1.ConditionReady).Status != metav1.ConditionTrue {
		t.Errorf("once manual endpoints are allowed: %s", w)
	}
}

func TestWithoutAReservationPodsAreEvictedWithinTheirBudget(t *testing.T) {
	w := newWorld(t, `{rollout: {maxUnavailable: 3}, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	w.refuses = func(step plan.Step) bool {
		return step.Verb == plan.PatchStatus && model.KindOf(step.Object) == "PodDisruptionBudget"
	}
	w.edit(`{image: "app:2"}`)
	for range 1000 {
		if w.run(time.Millisecond); len(w.up()) < 2 {
			t.Fatalf("%v are up: %s", w.up(), w)
		}
	}
	if w.workload.Status.UpdatedReplicas != 3 || len(w.up()) != 3 {
		t.Errorf("the rollout has not finished: %s", w)
	}
}

func TestARestartNeverLeavesDownWhatANewPodWouldRun(t *testing.T) {
	for repository, inPlace := range map[string]bool{"registry.example/missing": true, "docker.io/library/import-2030-01-01": false} {
		for i, container := range []string{"main", "side"} {
			w := newWorld(t, `{replicas: 1}`)
			status := &w.pod("w-0").Status.ContainerStatuses[i]
			status.ImageID = repository + "@sha256:00"
			old, uids := status.ContainerID, w.podUIDs()
			w.edit(`{restarts: [{container: ` + container + `, at: "` + w.now.Add(time.Second).Format(time.RFC3339) + `"}]}`)
			w.run(30 * time.Second)
			pod := w.pod("w-0")
			if now := pod.Status.ContainerStatuses[i]; !model.Ready(pod) || now.ContainerID == old || now.Image != []string{"app:1", "side:1"}[i] || slices.Equal(uids, w.podUIDs()) != inPlace {
				t.Errorf("%s from %s: %s", container, repository, w)
			}
		}
	}
}
