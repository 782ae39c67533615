package workload

import (
	"context"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/test/framework/cluster"
)

const passed = `"2020-01-01T00:00:00Z"`

func (f *fixture) plainPod(name, metadata, container string) {
	f.t.Helper()
	f.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: %s, %s}, spec: {containers: [{name: main, image: %s, command: %s, %s}]}}`,
		name, metadata, f.expand("IMAGE1"), cluster.Idle, container)
	f.AwaitPod(name, cluster.Ready)
}

func (f *fixture) annotate(pod, annotations string) {
	f.t.Helper()
	f.check(f.patch(&corev1.Pod{}, pod, `{"metadata": {"annotations": {`+annotations+`}}}`))
}

func (f *fixture) awaitReplaced(name string, old types.UID) {
	f.t.Helper()
	f.AwaitPod(name, func(pod *corev1.Pod) error {
		if pod.UID == old {
			return fmt.Errorf("it is the same pod")
		}
		return cluster.Ready(pod)
	})
}

func TestAnyPodIsEvictedAtItsEarliestMarkOnceItsBudgetAllows(t *testing.T) {
	f := newFixture(t)
	f.plainPod("lasting", `annotations: {podstead.dev/expires-at.a: "9999-12-31T23:59:59Z"}`, ``)
	f.plainPod("expiring", `labels: {budgeted: "yes"}`, ``)
	budget := `{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: w}, spec: {minAvailable: %d, selector: {matchLabels: {budgeted: "yes"}}}}`
	f.Apply(budget, 1)
	f.awaitBudget(1, 0)

	f.annotate("expiring", `"podstead.dev/expires-at.bad": "soon", "podstead.dev/expires-at.late": "2999-01-01T00:00:00Z", "restarter.stackable.tech/expires-at.x": `+passed)
	f.awaitEvent("MalformedExpiry", "expires-at.bad")
	f.awaitEvent("EvictionWaiting", "disruption budget")
	f.AwaitPod("expiring", cluster.Ready)
	f.Apply(budget, 0)
	f.AwaitPods("lasting")
}

func TestAnOwnersExpiredPodsGoOneAtATime(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: s}, spec: {replicas: 3, podManagementPolicy: Parallel, selector: {matchLabels: {a: b}},
		template: {metadata: {labels: {a: b}}, spec: {containers: [{name: main, image: %s, command: %s}]}}}}`, f.expand("IMAGE1"), cluster.Idle)
	old := map[string]types.UID{}
	for _, name := range []string{"s-0", "s-1", "s-2"} {
		old[name] = f.AwaitPod(name, cluster.Ready).UID
	}
	f.watchServing(2)
	for name := range old {
		f.annotate(name, `"podstead.dev/expires-at.a": `+passed)
	}
	for name, uid := range old {
		f.awaitReplaced(name, uid)
	}
}

func TestAMarkOnAWorkloadsPodEvictsItEvenUnderManual(t *testing.T) {
	f := newFixture(t)
	f.run(`{replicas: 2, rollout: {manual: true, drainSeconds: 0}}`)
	f.watchServing(1)
	before := f.containers()
	for _, name := range []string{"w-0", "w-1"} {
		f.annotate(name, `"podstead.dev/expires-at.theirs": `+passed)
	}
	for _, name := range []string{"w-0", "w-1"} {
		f.awaitReplaced(name, before[name+"/main"].pod)
	}
}

func TestAPodThatAsksIsEvictedWhenWhatItUsesChanges(t *testing.T) {
	f := newFixture(t)
	const asks = `labels: {podstead.dev/restart-on-change: "true"}, annotations: {theirs: kept}`
	uses := func(secret, key string) string {
		return `env: [{name: V, valueFrom: {secretKeyRef: {name: ` + secret + `, key: ` + key + `}}}]`
	}
	setExempt := func(value string) {
		f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: exempt, labels: {podstead.dev/ignore-changes: "true"}}, stringData: {a: %s}}`, value)
	}
	f.setSecret(`{a: first-password, b: first}`)
	setExempt("first")
	f.plainPod("affected", asks, uses("s", "a"))
	f.plainPod("exempt", asks, uses("exempt", "a"))
	f.plainPod("other-key", asks, uses("s", "b"))
	f.plainPod("unasked", ``, uses("s", "a"))
	f.AwaitPod("affected", func(pod *corev1.Pod) error {
		if pod.Annotations["podstead.dev/consumed"] == "" || len(pod.Annotations) != 2 {
			return fmt.Errorf("its annotations are %v", pod.Annotations)
		}
		return nil
	})
	f.wantKeptSecret("first-password")

	setExempt("second")
	f.setSecret(`{a: second, b: first}`)
	f.AwaitPods("exempt", "other-key", "unasked")
	f.Cluster.Consistently(t, "the others staying", time.Second, func(context.Context) error {
		if annotations := f.pod("other-key").Annotations; len(annotations) != 2 || len(f.pod("exempt").Annotations) != 2 {
			return fmt.Errorf("one is marked: %v", annotations)
		}
		return nil
	})
}
