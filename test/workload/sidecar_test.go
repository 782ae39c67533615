package workload

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// fragile is a sidecar that crashes for as long as /tmp/crash exists, a path that main has too.
const fragile = `{pod: {extraVolumes: [{name: tmp, emptyDir: {}}], disruptionBudget: {maxUnavailable: 1}}, volumeMounts: [{name: tmp, mountPath: /tmp}],
	sidecars: [{name: side, image: IMAGE1, SMALL, volumeMounts: [{name: tmp, mountPath: /tmp}],
		command: [sh, -c, "trap exit TERM; until [ -e /tmp/crash ]; do sleep 0.2; done; exit 7"]}]}`

// awaitManualEndpoint waits until the operator alone lists the pod in the Service.
func (f *fixture) awaitManualEndpoint(pod string) {
	f.t.Helper()
	f.AwaitPod(pod, func(pod *corev1.Pod) error {
		if pod.Labels[v1alpha1.LabelRouted] != "false" {
			return fmt.Errorf("its labels are %v", pod.Labels)
		}
		return nil
	})
}

func TestAPlannedSidecarRestartFailsNoRequestAndSpendsNoBudget(t *testing.T) {
	f := newFixture(t)
	f.run(sidecar("IMAGE1"), `{pod: {disruptionBudget: {minAvailable: 1}}}`)
	stop := f.traffic()
	f.change(sidecar("IMAGE2"), "w-0/side")

	f.edit(sidecar("MISSING"))
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonSidecarFailing, "container side cannot start")
	f.change(sidecar("IMAGE1"), "w-0/side")

	// Kubernetes takes the endpoint back.
	f.awaitGone("w-0.pinned", &discoveryv1.EndpointSlice{})
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonAsExpected)
	f.WantNoFailure(stop)
}

func TestACrashingSidecarLeavesItsInstanceInService(t *testing.T) {
	f := newFixture(t)
	f.run(fragile)
	stop := f.traffic()
	f.Exec("w-0", "main", "touch", "/tmp/crash")
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonSidecarFailing, "exited with code 7", "CrashLoopBackOff")
	f.awaitManualEndpoint("w-0")
	f.AwaitService("w", 8080, "/version")
	sent, failed := stop()
	t.Logf("the crash itself cost %d of %d requests", failed, sent)

	stop = f.traffic()
	f.Cluster.Consistently(t, "readiness", 3*time.Second, func(context.Context) error {
		if status := get[v1alpha1.Workload](f, "w").Status; status.ReadyReplicas != 1 {
			return fmt.Errorf("the status is %+v", status)
		}
		return nil
	})
	f.WantNoFailure(stop)

	// The manual endpoint goes when main does.
	f.edit(`{image: MISSING}`)
	f.awaitGone("w-0.pinned", &discoveryv1.EndpointSlice{})
}

func TestARolloutThatBreaksASidecarHalts(t *testing.T) {
	f := newFixture(t)
	f.run(sidecar("IMAGE1"), `{replicas: 3, rollout: {progressDeadlineSeconds: 3}}`)
	before := f.containers()
	f.edit(sidecar("MISSING"))
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonProgressDeadlineExceeded, "halted", "in w-2")
	f.edit(sidecar("IMAGE1"))
	f.AwaitWorkload("w")
	f.wantRestarted(before, "w-2/side")
}

func TestBrokenSidecarsNeitherWeakenTheBudgetNorBlockTheirFix(t *testing.T) {
	f := newFixture(t)
	f.run(fragile, noDrain, `{replicas: 3}`)
	f.watchServing(2)
	for _, pod := range []string{"w-0", "w-1", "w-2"} {
		f.Exec(pod, "main", "touch", "/tmp/crash")
	}
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonSidecarFailing, "CrashLoopBackOff")
	f.awaitBudget(0, 0)
	if f.evict("w-0") && f.evict("w-1") {
		t.Error("a drain took two serving instances")
	}
	f.change(`{env: [{name: FIXED, value: "1"}]}`, "w-0", "w-1", "w-2")
}

func TestASidecarThatWasNeverPulledNeitherStopsServiceNorWeakensTheBudget(t *testing.T) {
	f := newFixture(t)
	f.run(budgetOfOne, sidecar("MISSING"), `{replicas: 2}`)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonSidecarFailing)
	f.AwaitService("w", 8080, "/version")
	// Kubernetes lets any pod that is Pending be evicted. The placeholder image that ends that phase makes
	// the pod ready for a moment, and the budget's figures are in motion until it has gone.
	for _, pod := range []string{"w-0", "w-1"} {
		f.AwaitPod(pod, func(pod *corev1.Pod) error {
			side := cluster.ContainerStatus(pod, "side").State
			if pod.Status.Phase != corev1.PodRunning || side.Waiting == nil || !strings.Contains(side.Waiting.Reason, "ImagePull") {
				return fmt.Errorf("it is %s, and its sidecar is %v", pod.Status.Phase, side.String())
			}
			return nil
		})
	}
	f.awaitBudget(0, 0)
	if f.evict("w-0") && f.evict("w-1") {
		t.Error("a drain took two serving instances")
	}
	before := f.containers()
	f.edit(sidecar("IMAGE1"))
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonAsExpected)
	f.AwaitWorkload("w")
	f.wantRestarted(before, "w-0/side", "w-1/side")
}
