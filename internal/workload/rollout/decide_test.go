package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/objects"
	"github.com/podstead/podstead/internal/workload/plan"
)

func TestMinReadySecondsIsWaitedOutOnATimer(t *testing.T) {
	w := newWorld(t, `{replicas: 5, rollout: {minReadySeconds: 60, drainSeconds: 0}}`)
	w.edit(`{image: "app:2"}`)
	began := w.now
	for decided := w.operate(); w.condition(v1alpha1.ConditionReady).Status != metav1.ConditionTrue; decided = w.operate() {
		if available := w.workload.Status.AvailableReplicas; available < 4 || w.now.Sub(began) > time.Hour {
			t.Fatalf("%d are available: %s", available, w)
		}
		// Once every container runs, only the plan's own timer moves the clock.
		if w.Sync(); len(decided.Tasks) == 0 && w.workload.Status.ReadyReplicas == 5 {
			if decided.Recheck == 0 {
				t.Fatalf("nothing would wake the operator: %s", w)
			}
			w.now = w.now.Add(decided.Recheck)
		}
	}
	if took := w.now.Sub(began); took < 5*time.Minute {
		t.Errorf("five waits of a minute took %s", took)
	}
}

func TestUpdatesGoFromTheHighestOrdinalDown(t *testing.T) {
	w := newWorld(t, `{replicas: 4, rollout: {maxUnavailable: 50%}}`)
	var order []string
	w.before = func(step plan.Step) bool {
		if step.Verb == plan.Evict && !step.DryRun {
			order = append(order, step.Object.GetName())
		}
		return true
	}
	w.edit(`{args: [new]}`)
	w.run(2 * time.Second)
	if up := w.up(); !slices.Equal(up, []string{"w-0", "w-1"}) {
		t.Errorf("%v are up", up)
	}
	if w.settle(); len(order) != 4 {
		t.Errorf("evicted %v", order)
	}
}

func TestADrainIsCalledOffIfAnotherInstanceFails(t *testing.T) {
	w := newWorld(t, `{rollout: {drainSeconds: 30}}`)
	w.edit(`{image: "app:2"}`)
	w.run(2 * time.Second)
	w.crash("w-0", "main")
	w.operate()
	if up := w.up(); !slices.Equal(up, []string{"w-1", "w-2"}) {
		t.Errorf("%v are up: %s", up, w)
	}
}

// The controller reads afresh before it carries out a task that needs it, so this is what keeps a stale cache harmless.
func TestEveryStepThatDisturbsOrDestroysNeedsAFreshRead(t *testing.T) {
	w := newWorld(t, `{volumeRetention: {whenScaled: Delete}, service: {perInstance: true}}`)
	w.edit(`{replicas: 2, image: "app:2", volumes: [{size: 2Gi}]}`)
	deleted := 0
	for range 60 {
		up, claims := len(w.up()), len(all[corev1.PersistentVolumeClaim](w))
		decided := w.operate()
		lost := claims - len(all[corev1.PersistentVolumeClaim](w))
		if deleted += lost; (len(w.up()) < up || lost > 0) && !slices.ContainsFunc(decided.Tasks, func(task plan.Task) bool { return task.NeedsFreshRead }) {
			t.Fatalf("this plan asks for no fresh read: %+v", decided.Tasks)
		}
		w.Sync()
		w.now = w.now.Add(time.Second)
	}
	if deleted != 1 {
		t.Errorf("%d claims were deleted", deleted)
	}
}

func TestAPodWithAManualEndpointOnALostNodeLeavesTheService(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	w.edit(`{sidecars: [{image: "side:missing"}]}`)
	if w.run(time.Minute); len(w.InService()) != 1 || !slices.Contains(diagnose.Ask(w.snapshot()).Nodes, "node") {
		t.Fatalf("it has no manual endpoint: %s", w)
	}
	w.nodes = map[string]*corev1.Node{"node": {Status: corev1.NodeStatus{Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionUnknown}}}}}
	if w.operate(); len(w.InService()) != 0 {
		t.Errorf("it is still in service: %s", w)
	}
}

func TestAPlaceholderImageNeverRunsMainsImageBesideItsData(t *testing.T) {
	for name, c := range map[string]struct{ sidecar, nodeImage, want string }{
		"a plain sidecar":           {``, "", "app:1"},
		"one that mounts the data":  {`volumeMounts: [{name: data, mountPath: /d}]`, "", ""},
		"a node with a pause image": {`volumeMounts: [{name: data, mountPath: /d}]`, "registry.example/pause:3.10", "registry.example/pause:3.10"},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, `{replicas: 0, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
			w.nodes = map[string]*corev1.Node{"node": {Status: corev1.NodeStatus{Images: []corev1.ContainerImage{{Names: []string{c.nodeImage}}}}}}
			w.edit(`{replicas: 1, sidecars: [{image: "side:missing", ` + c.sidecar + `}]}`)
			w.run(2 * time.Minute)
			pod := w.pod("w-0")
			var ran string
			if started := w.Started[pod.Status.ContainerStatuses[1].ContainerID]; started != nil {
				ran = started.Image
			}
			if ran != c.want || pod.Spec.Containers[1].Image != "side:missing" {
				t.Errorf("it ran %q and now has %q", ran, pod.Spec.Containers[1].Image)
			}
			if warned := strings.Contains(w.condition(v1alpha1.ConditionDegraded).Message, "regardless of the disruption budget"); warned != (c.want == "") {
				t.Errorf("the status says %v", w.condition(v1alpha1.ConditionDegraded))
			}
		})
	}
}

func TestAPodThatTheNodeRefusesIsRetriedEverMoreSlowly(t *testing.T) {
	for _, reason := range []string{"UnsupportedPodSpec", "SysctlForbidden", "PodOSNotSupported"} {
		w := newWorld(t, `{replicas: 0}`)
		w.edit(`{replicas: 1}`)
		made := 0
		for range 600 {
			w.operate()
			if pod := w.pod("w-0").DeepCopy(); pod != nil && pod.Status.Phase == corev1.PodPending {
				made++
				pod.Status = corev1.PodStatus{Phase: corev1.PodFailed, Reason: reason, Message: "spec.hostUsers"}
				w.Put(pod)
			}
			w.now = w.now.Add(time.Second)
		}
		if stalled := w.condition(v1alpha1.ConditionStalled); made < 5 || made > 10 || !strings.Contains(stalled.Message, "spec.hostUsers") {
			t.Errorf("%s: %d pods in ten minutes, and %v", reason, made, stalled)
		}
	}
}

func TestHistoryIsBoundedButKeepsWhatRuns(t *testing.T) {
	w := newWorld(t, `{rollout: {partition: 1}}`)
	for i := range 2 * objects.HistoryLimit {
		w.edit(`{pod: {labels: {count: "` + strings.Repeat("x", i+1) + `"}}}`)
		w.settle()
	}
	if kept := all[appsv1.ControllerRevision](w); len(kept) != objects.HistoryLimit+2 {
		t.Errorf("%d entries are kept", len(kept))
	}
	w.evict("w-0")
	if w.settle(); w.pod("w-0").Labels["count"] != "" {
		t.Errorf("w-0 lost its old revision: %s", w)
	}
}

func TestAHaltedRevisionDoesNotSpreadToAPodThatFailsLater(t *testing.T) {
	w := newWorld(t)
	w.edit(`{image: "app:missing"}`)
	w.run(time.Minute)
	w.crash("w-1", "main")
	if w.run(time.Minute); !slices.Equal(w.up(), []string{"w-0", "w-1"}) {
		t.Errorf("%v are up: %s", w.up(), w)
	}
}

func TestRetainHoldsWhileTheSpecIsInvalid(t *testing.T) {
	w := newWorld(t, `{replicas: 1, volumeRetention: {whenDeleted: Delete}}`)
	w.edit(`{memory: 0, volumeRetention: {whenDeleted: Retain}}`)
	w.operate()
	if owners := all[corev1.PersistentVolumeClaim](w)[0].OwnerReferences; len(owners) > 0 || w.condition(v1alpha1.ConditionStalled).Status != metav1.ConditionTrue {
		t.Errorf("the claim is owned by %v: %s", owners, w)
	}
}

func TestARenamedPortStillReachesOldPods(t *testing.T) {
	w := newWorld(t)
	target := func() string { return w.Get("Service", "ns", "w").(*corev1.Service).Spec.Ports[0].TargetPort.String() }
	w.edit(`{provides: null}`, `{provides: {pg: 5432}}`)
	if w.operate(); target() != "5432" {
		t.Errorf("during the rollout the target is %s", target())
	}
	if w.settle(); target() != "pg" {
		t.Errorf("after it the target is %s", target())
	}
}

func TestAPodServesAgainIfItsEvictionFailsAfterTheDrain(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	w.refuses = func(step plan.Step) bool { return step.Verb == plan.Evict && !step.DryRun }
	w.edit(`{args: [new]}`)
	if w.run(30 * time.Second); len(w.InService()) != 1 {
		t.Errorf("it is out of service: %s", w)
	}
	w.refuses = nil
	w.settle()
}

func TestASidecarsCrashDoesNotRestartMinReadySeconds(t *testing.T) {
	w := newWorld(t, `{rollout: {minReadySeconds: 60}}`)
	w.run(2 * time.Second)
	w.crash("w-0", "side")
	for range 20 {
		if w.run(time.Second); w.workload.Status.AvailableReplicas != 3 {
			t.Fatalf("it is not available: %s", w)
		}
	}
}

func TestARolloutThatWaitedPastItsDeadlineReplacesEachPodOnce(t *testing.T) {
	w := newWorld(t, `{replicas: 2, rollout: {progressDeadlineSeconds: 5}, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	w.refuses = func(step plan.Step) bool { return step.Verb == plan.Evict }
	w.edit(`{args: [new]}`)
	w.run(20 * time.Second)
	starts := len(w.Started)
	w.refuses = nil
	if w.settle(); len(w.Started) != starts+4 {
		t.Errorf("%d containers started for two pods of two", len(w.Started)-starts)
	}
}

func TestGoingOfflineKeepsToTheBudget(t *testing.T) {
	w := newWorld(t)
	w.pod("w-0").Spec.Containers[0].Image = "app:missing"
	w.run(3 * time.Second)
	w.edit(`{replicas: 2, offlineInstances: [w-1]}`)
	if w.run(time.Minute); !slices.Equal(w.up(), []string{"w-1", "w-2"}) {
		t.Errorf("with one instance down, %v are up", w.up())
	}

	w = newWorld(t, `{replicas: 1, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	w.edit(`{replicas: 0, offlineInstances: [w-0]}`)
	if w.settle(); len(w.up()) > 0 {
		t.Errorf("the only instance stays: %s", w)
	}
}

func TestReadyWaitsForARestartThatIsAboutToBeDue(t *testing.T) {
	for wait, want := range map[time.Duration]metav1.ConditionStatus{2 * time.Second: metav1.ConditionFalse, time.Hour: metav1.ConditionTrue} {
		w := newWorld(t, `{replicas: 1}`)
		w.edit(`{restarts: [{at: "` + w.now.Add(wait).Format(time.RFC3339) + `"}]}`)
		if w.operate(); w.condition(v1alpha1.ConditionReady).Status != want {
			t.Errorf("with a restart in %s: %s", wait, w)
		}
	}
}

func TestAFailedAdoptionSparesAnOldPodThatFalters(t *testing.T) {
	w := newWorld(t, `{replicas: 2, sidecars: null}`)
	for _, pod := range all[corev1.Pod](w) {
		pod.Labels[v1alpha1.LabelRevision] = ""
		pod.Spec.Containers[0].Name, pod.Status.ContainerStatuses[0].Name = "db", "db"
	}
	old := w.pod("w-0").UID
	w.edit(`{image: "app:missing"}`)
	w.run(time.Minute)
	w.crash("w-0", "db")
	if w.run(time.Minute); w.pod("w-0").UID != old {
		t.Errorf("it was replaced: %s", w)
	}
}

func TestABudgetThatCouldNotBeEvaluatedIsTouchedNowAndThen(t *testing.T) {
	w := newWorld(t, `{replicas: 1, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	failed := w.budget()
	failed.Status.Conditions = []metav1.Condition{{Type: policyv1.DisruptionAllowedCondition, Reason: policyv1.SyncFailedReason}}
	w.Put(failed)
	writes := w.writes
	for range 12 {
		w.operate()
		w.now = w.now.Add(time.Second)
	}
	if touched := w.writes - writes; touched != 3 {
		t.Errorf("it was touched %d times in 12 s", touched)
	}
}

func TestASecondPlannedRestartIsNoCrash(t *testing.T) {
	w := newWorld(t, `{replicas: 1}`)
	for _, image := range []string{"side:2", "side:3"} {
		w.edit(`{sidecars: [{image: "` + image + `"}]}`)
		for pass := range 24 {
			if w.operate(); w.condition(v1alpha1.ConditionDegraded).Status == metav1.ConditionTrue {
				t.Fatalf("on the way to %s: %s", image, w)
			}
			// The node is slower than the operator.
			if pass%4 == 3 {
				w.Sync()
				w.now = w.now.Add(time.Second)
			}
		}
	}
}
