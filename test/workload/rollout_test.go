package workload

import (
	"context"
	"fmt"
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// noDrain is for tests that send no traffic.
const noDrain = `{rollout: {drainSeconds: 0}}`

func sidecar(image string) string {
	return `{sidecars: [{name: side, image: ` + image + `, command: IDLE, SMALL}]}`
}

// change makes an edit, waits until it is done, and checks what it disturbed.
func (f *fixture) change(fragment string, want ...string) {
	f.t.Helper()
	before := f.containers()
	f.edit(fragment)
	f.AwaitWorkload("w")
	f.wantRestarted(before, want...)
}

func (f *fixture) wantVersions(want ...string) {
	f.t.Helper()
	for ordinal, version := range want {
		if got := f.Exec(fmt.Sprint("w-", ordinal), "main", "cat", "/version"); got != version {
			f.t.Errorf("w-%d runs image %s, want %s", ordinal, got, version)
		}
	}
}

func TestEachChangeDisturbsTheLeastThatWillDo(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, withVolume, sidecar("IMAGE1"), `{initContainers: [{name: init, image: IMAGE1, command: ["true"], SMALL}], pod: {labels: {old: ours}}}`)
	f.check(f.patch(&corev1.Pod{}, "w-0", `{"metadata": {"labels": {"theirs": "kept"}}}`))

	f.change(`{pod: {labels: {old: null, new: ours}, annotations: {note: here}}}`)
	if pod := f.pod("w-0"); pod.Labels["old"] != "" || pod.Labels["new"] != "ours" || pod.Labels["theirs"] != "kept" || pod.Annotations["note"] != "here" {
		t.Errorf("the pod has %v and %v", pod.Labels, pod.Annotations)
	}
	f.change(sidecar("IMAGE2"), "w-0/side")
	f.change(`{image: IMAGE2}`, "w-0/main")
	f.wantVersions("2")

	f.change(`{memory: 48Mi, cpu: 5m}`)
	if got := cluster.ContainerStatus(f.pod("w-0"), "main").Resources.Limits.Memory().String(); got != "48Mi" {
		t.Errorf("main's limit is %s after the resize", got)
	}
	f.change(`{volumes: [{name: data, size: 2Mi, mountPath: /data}]}`)
	if got := f.claim("data-w-0").Spec.Resources.Requests.Storage().String(); got != "2Mi" {
		t.Errorf("the claim asks for %s", got)
	}

	f.change(`{initContainers: [{name: init, image: IMAGE2, command: ["true"], SMALL}]}`, "w-0")
	f.change(`{env: [{name: A, value: b}]}`, "w-0")
	f.change(`{image: IMAGE1, rollout: {inPlace: false}}`, "w-0")

	var history appsv1.ControllerRevisionList
	if f.check(f.Client().List(t.Context(), &history)); len(history.Items) != 9 {
		t.Errorf("the history has %d entries after 8 changes", len(history.Items))
	}
}

func TestAResizeThatTheClusterRefusesReplacesThePod(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain)
	// This would change the pod's quality of service from Burstable to Guaranteed.
	f.change(`{cpu: 100m, pod: {resources: {limits: {cpu: 100m}}}}`, "w-0")
}

func TestNoRequestFailsDuringARollout(t *testing.T) {
	for name, c := range map[string]struct {
		edit      string
		disturbed []string
	}{
		"in place":       {`{image: IMAGE2}`, []string{"w-0/main", "w-1/main", "w-2/main"}},
		"by replacement": {`{env: [{name: A, value: b}]}`, []string{"w-0", "w-1", "w-2"}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run(`{replicas: 3, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
			f.watchServing(2)
			stop := f.traffic()
			f.change(c.edit, c.disturbed...)
			f.WantNoFailure(stop)
		})
	}
}

func TestABadRevisionStopsAndHealsWhenFixed(t *testing.T) {
	for name, c := range map[string]struct{ bad, cause, fix, disturbed string }{
		"an image that cannot be pulled": {`{image: MISSING}`, "Image", `{image: IMAGE1}`, "w-2/main"},
		"a crash that no probe sees":     {`{env: [{name: CRASH, value: "1"}]}`, "exited with code 3", `{env: null}`, "w-2"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.run(`{replicas: 3, probes: null, command: [sh, -c, '[ -z "$CRASH" ] || exit 3; trap exit TERM; sleep inf & wait']}`)
			f.watchServing(2)
			before := f.containers()

			f.edit(`{rollout: {drainSeconds: 0, progressDeadlineSeconds: 4}}`)
			f.edit(c.bad)
			f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonProgressDeadlineExceeded, "w-2", c.cause)
			f.edit(c.fix)
			f.AwaitWorkload("w")
			f.wantRestarted(before, c.disturbed)
		})
	}
}

func TestAnotherNameForTheSameImageFinishes(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain)
	f.change(fmt.Sprintf(`{image: %q}`, cluster.ContainerStatus(f.pod("w-0"), "main").ImageID), "w-0/main")
}

func TestPartitionAndPauseHoldInstancesOnTheirRevision(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, `{replicas: 3}`)
	f.change(`{image: IMAGE2, rollout: {partition: 2}}`, "w-2/main")
	f.Delete("w-0", &corev1.Pod{})
	f.AwaitPod("w-0", cluster.Ready)
	f.wantVersions("1", "1", "2")

	f.edit(`{rollout: {partition: null, paused: true}}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonPaused)
	for _, name := range []string{"w-1", "w-2"} {
		f.Delete(name, &corev1.Pod{})
		f.AwaitPod(name, cluster.Ready)
	}
	f.wantVersions("1", "1", "2")
	f.change(`{rollout: {paused: false}}`, "w-0/main", "w-1/main")
}

// Above 16 instances, the operator checks its cache instead of reading the whole Workload for each step.
func TestALargeWorkloadRollsOutFromACheckedCache(t *testing.T) {
	f := newFixture(t)
	f.run(`{replicas: 18, probes: null, rollout: {drainSeconds: 0, partition: 15}, pod: {disruptionBudget: {maxUnavailable: 1}}}`)
	f.change(`{image: IMAGE2}`, "w-15/main", "w-16/main", "w-17/main")
	for _, name := range []string{"w-15", "w-16", "w-17"} {
		if pod := f.pod(name); pod.Annotations["podstead.dev/checked-at"] == "" {
			t.Errorf("%s was restarted without a check: %v", name, pod.Annotations)
		}
	}
}

func TestUnderManualOnlyADeletedPodChanges(t *testing.T) {
	f := newFixture(t)
	f.run(`{replicas: 2, rollout: {manual: true}}`)
	before := f.containers()
	f.edit(`{image: IMAGE2}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForManualRestart, "w-1", "image changed")
	f.Delete("w-1", &corev1.Pod{})
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForManualRestart, "w-0")
	f.wantRestarted(before, "w-1")
	f.wantVersions("1", "2")
}

func TestEachRestartRequestIsMetOnce(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, sidecar("IMAGE1"), `{replicas: 2}`)
	requests := ""
	request := func(fields string, want ...string) {
		t.Helper()
		requests += fmt.Sprintf(`{at: %q, %s},`, time.Now().Add(time.Second).UTC().Format(time.RFC3339), fields)
		f.change(`{restarts: [`+requests+`]}`, want...)
	}
	request(`container: side`, "w-0/side", "w-1/side")
	request(`instance: w-1, container: main`, "w-1/main")
	request(`instance: w-0`, "w-0/main", "w-0/side")
	f.change(`{restarts: null}`)
}

func TestOrderedInstancesWaitForThoseBelow(t *testing.T) {
	f := newFixture(t)
	f.create(`{replicas: 2, rollout: {startOrder: Ordered}, hardening: {user: 1000, writablePaths: [/tmp]},
		probes: {readiness: {exec: {command: [test, -e, /tmp/ready]}, periodSeconds: 1, timeoutSeconds: 10}}}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonStarting, "w-0", "running, but not ready")
	f.AwaitPods("w-0")
	f.Exec("w-0", "main", "touch", "/tmp/ready")
	f.AwaitPods("w-0", "w-1")
}

func TestABadSpecLeavesInstancesUntouched(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain, withVolume, `{replicas: 2, volumeRetention: {whenScaled: Delete}}`)
	f.watchServing(1)
	before, claim := f.containers(), f.claim("data-w-1")

	f.edit(`{pod: {tolerations: [{operator: Nonsense}]}}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRefused, "tolerations[0].operator")
	f.edit(`{pod: null, grants: [{name: g, secret: absent, mountPath: /g}]}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForGrant, "Secret absent")
	f.edit(`{grants: null, replicas: 1, volumeMounts: [{name: typo, mountPath: /t}]}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidSpec, "spec.volumeMounts", "typo")
	f.wantRestarted(before)

	// Instances are kept going meanwhile, as they were.
	f.Delete("w-1", &corev1.Pod{})
	f.AwaitPod("w-1", cluster.Ready)
	f.change(`{replicas: 2, volumeMounts: null}`)
	if f.claim(claim.Name).UID != claim.UID {
		t.Error("the claim was replaced")
	}
}

func TestAPodIsNotGivenUpForOneThatCouldNotBeMade(t *testing.T) {
	f := newFixture(t)
	f.run(noDrain)
	f.watchServing(1)
	f.Apply(`{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data-w-0}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}}`)
	f.edit(withVolume)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonNameConflict, "data-w-0")

	f.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: {limits.memory: 40Mi}}}`)
	f.Eventually("the quota to be counted", func(context.Context) error {
		if used := get[corev1.ResourceQuota](f, "q").Status.Used; len(used) == 0 {
			return fmt.Errorf("it is not")
		}
		return nil
	})
	f.edit(`{volumes: null, memory: 64Mi, env: [{name: A, value: b}]}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRefused, "exceeded quota")
}

func TestAnImageThatRunsAsRootIsExplained(t *testing.T) {
	f := newFixture(t)
	f.create(`{hardening: null, pod: {securityContext: {runAsUser: 0}}}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonRunsAsRoot, "hardening.user")
	f.edit(`{hardening: {exceptions: [{allow: runAsRoot, reason: it insists}]}}`)
	f.AwaitWorkload("w")
}

func TestNothingIsWrittenAtRest(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {key: value}}`)
	f.run(withVolume, sidecar("IMAGE1"), `{grants: [{name: g, configMap: c, mountPath: /g}], cpu: "0.001", memory: 0.05Gi,
		service: {type: NodePort, perInstance: true, annotations: {a: b}}, pod: {disruptionBudget: {minAvailable: 50%}}}`)
	versions := func() string {
		var all string
		for _, object := range []metav1.Object{
			get[v1alpha1.Workload](f, "w"), get[corev1.Service](f, "w"), get[corev1.Service](f, "w-0"), get[corev1.Service](f, "w-headless"),
			get[corev1.Secret](f, "w-0.main.g"), f.claim("data-w-0"),
		} {
			all += object.GetName() + "@" + object.GetResourceVersion() + " "
		}
		return all
	}
	before := versions()
	f.Cluster.Consistently(t, "rest", 2*time.Second, func(context.Context) error {
		// Each of these wakes the operator.
		f.check(f.patch(&corev1.Pod{}, "w-0", fmt.Sprintf(`{"metadata": {"annotations": {"poked": "%d"}}}`, time.Now().UnixNano())))
		if now := versions(); now != before {
			return fmt.Errorf("%s became %s", before, now)
		}
		return nil
	})
	// A write that changes nothing keeps the version, but it would keep the Workload from being Ready.
	f.change(`{rollout: {minReadySeconds: 0}}`)
}
