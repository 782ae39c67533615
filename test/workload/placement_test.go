package workload

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

// addNode registers a node that no kubelet stands behind. It has the namespace's name, and takes only pods with onOwnNode.
func (f *fixture) addNode() *corev1.Node {
	f.t.Helper()
	room := corev1.ResourceList{"cpu": resource.MustParse("4"), "memory": resource.MustParse("8Gi"), "pods": resource.MustParse("10")}
	node := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: f.Name, Labels: map[string]string{corev1.LabelHostname: f.Name}},
		Spec:       corev1.NodeSpec{Taints: []corev1.Taint{{Key: f.Name, Effect: corev1.TaintEffectNoSchedule}}},
		Status: corev1.NodeStatus{Capacity: room, Allocatable: room, Conditions: []corev1.NodeCondition{
			{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.Now()},
		}},
	}
	f.check(f.Cluster.Client.Create(f.t.Context(), node))
	f.t.Cleanup(func() { _ = f.Cluster.Client.Delete(context.Background(), node) }) // The test may have deleted it.
	// Heartbeats keep Kubernetes from giving it up.
	go wait.UntilWithContext(f.t.Context(), func(ctx context.Context) {
		beat := fmt.Sprintf(`{"status": {"conditions": [{"type": "Ready", "lastHeartbeatTime": %q}]}}`, time.Now().Format(time.RFC3339))
		_, _ = f.Cluster.Kube.CoreV1().Nodes().PatchStatus(ctx, f.Name, []byte(beat))
	}, 5*time.Second)
	return node
}

func (f *fixture) onOwnNode() string {
	return fmt.Sprintf(`{pod: {terminationGracePeriodSeconds: 1, nodeSelector: {kubernetes.io/hostname: %s},
		tolerations: [{key: %[1]s, operator: Exists}, {key: node.kubernetes.io/not-ready, operator: Exists}]}}`, f.Name)
}

func (f *fixture) awaitNodeOf(pod, node string) {
	f.t.Helper()
	f.AwaitPod(pod, func(pod *corev1.Pod) error {
		if pod.Spec.NodeName != node {
			return fmt.Errorf("it is on node %q", pod.Spec.NodeName)
		}
		return nil
	})
}

func (f *fixture) awaitKept(words ...string) {
	f.t.Helper()
	f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonUnschedulable, append(words, "is kept")...)
}

func (f *fixture) awaitNoPlaceholders() {
	f.t.Helper()
	f.Eventually("the placeholders to go", func(ctx context.Context) error {
		var pods corev1.PodList
		if err := f.Client().List(ctx, &pods, client.HasLabels{"podstead.dev/placeholder-for"}); err != nil || len(pods.Items) == 0 {
			return err
		}
		return fmt.Errorf("%s is still there", pods.Items[0].Name)
	})
}

const oneToANode = `{pod: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [
	{topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {podstead.dev/workload: w}}}]}}}}`

func TestAPodIsKeptWhileNoNodeCanHoldItsSuccessor(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ start, change, revert, word string }{
		"size":         {`{}`, `{memory: 900Gi}`, `{memory: 32Mi}`, "Insufficient memory"},
		"selector":     {`{}`, `{pod: {nodeSelector: {nowhere: at-all}}}`, `{pod: null}`, "does not match"},
		"antiAffinity": {`{replicas: 2}`, oneToANode, `{pod: null}`, "anti-affinity"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			serving := f.run(withVolume, c.start).Status.ReadyReplicas
			before := f.containers()
			f.watchServing(int(serving))
			f.edit(c.change)
			f.awaitKept(c.word)
			f.edit(c.revert)
			f.AwaitWorkload("w")
			f.wantRestarted(before)
			f.awaitNoPlaceholders()
		})
	}
}

func TestARolloutGoesOnOnceANodeIsAdded(t *testing.T) {
	f := newFixture(t)
	f.run()
	f.edit(f.onOwnNode())
	f.awaitKept()
	// An autoscaler acts on a pod that the scheduler has turned down, and that the new node would take.
	var pods corev1.PodList
	f.check(f.Client().List(t.Context(), &pods))
	var asking int
	for _, pod := range pods.Items {
		if pod.Spec.NodeName == "" && pod.Spec.Affinity.NodeAffinity == nil && pod.Spec.Containers[0].Resources.Requests.Memory().String() == "32Mi" {
			asking++
		}
	}
	if asking != 1 {
		t.Errorf("%d pods ask for a node like the successor's", asking)
	}
	f.awaitNodeOf("w-0", f.addNode().Name)
	f.awaitNoPlaceholders()
}

func TestAPodIsKeptFromANodeThatCannotReachItsVolume(t *testing.T) {
	f := newFixture(t)
	f.run(withVolume)
	f.watchServing(1)
	f.addNode()
	f.edit(f.onOwnNode())
	f.awaitKept("claim data-w-0 needs a node with kubernetes.io/hostname in (" + cluster.NodeName + ")")
}

// The old pod holds two of the node's three devices, so that no whole successor fits beside it.
func TestASuccessorMayCountOnWhatTheOldPodGivesBack(t *testing.T) {
	f := newFixture(t)
	node, device := f.addNode(), "example.com/"+f.Name
	patch := fmt.Sprintf(`{"status": {"capacity": {%q: "3"}, "allocatable": {%[1]q: "3"}}}`, device)
	f.check(f.Cluster.Client.Status().Patch(t.Context(), node, client.RawPatch(types.MergePatchType, []byte(patch))))
	devices := func(count int) string { return fmt.Sprintf(`{pod: {resources: {limits: {%s: %d}}}}`, device, count) }
	f.create(strings.Replace(f.onOwnNode(), "{pod: {", strings.TrimSuffix(devices(2), "}}")+", ", 1))
	f.awaitNodeOf("w-0", node.Name)
	running := fmt.Sprintf(`{"status": {"phase": "Running", "containerStatuses": [{"name": "main", "containerID": "none://1", "image": "none", "imageID": "",
		"ready": true, "restartCount": 0, "state": {"running": {}}}], "conditions": [{"type": "Ready", "status": "True"}, {"type": %q, "status": "True"}]}}`, v1alpha1.ReadinessGate)
	f.check(f.Client().Status().Patch(t.Context(), f.pod("w-0"), client.RawPatch(types.StrategicMergePatchType, []byte(running))))
	f.AwaitWorkload("w")

	f.edit(devices(4))
	f.awaitKept("has 3 of " + device + " where it needs 4")
	f.edit(devices(3))
	f.AwaitPod("w-0", func(pod *corev1.Pod) error {
		if pod.DeletionTimestamp == nil {
			return fmt.Errorf("it is not being replaced")
		}
		return nil
	})
}

func TestAPodIsNotInItsOwnSuccessorsWay(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct{ quota, change string }{
		"larger":             {`{}`, `{memory: 48Mi, rollout: {inPlace: false}}`},
		"antiAffinity":       {`{}`, oneToANode},
		"placeholderRefused": {`{pods: 1}`, oneToANode},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t)
			f.Apply(`{apiVersion: v1, kind: ResourceQuota, metadata: {name: q}, spec: {hard: %s}}`, c.quota)
			f.run(withVolume)
			before := f.containers()
			f.edit(c.change)
			f.AwaitWorkload("w")
			f.wantRestarted(before, "w-0")
			f.awaitNoPlaceholders()
		})
	}
}

// A budget keeps the old pod, and so its placeholder, for long enough that the node would have started that.
func TestAPlaceholderNeverRuns(t *testing.T) {
	f := newFixture(t)
	f.run(`{pod: {disruptionBudget: {minAvailable: 1}}}`)
	f.edit(`{memory: 48Mi, rollout: {inPlace: false}}`)
	f.awaitCondition("w", v1alpha1.ConditionReconciling, v1alpha1.ReasonWaitingForBudget)
	var pods corev1.PodList
	f.check(f.Client().List(t.Context(), &pods, client.HasLabels{"podstead.dev/placeholder-for"}))
	if len(pods.Items) != 1 {
		t.Fatalf("there are %d placeholders", len(pods.Items))
	}
	f.Eventually("the node to give up starting it", func(ctx context.Context) error {
		var events corev1.EventList
		about := client.MatchingFields{"involvedObject.uid": string(pods.Items[0].UID), "reason": "FailedMount"}
		if err := f.Client().List(ctx, &events, about); err != nil || len(events.Items) > 0 {
			return err
		}
		return fmt.Errorf("no mount has failed")
	})
	if pod := f.pod(pods.Items[0].Name); pod.Status.PodIP != "" || cluster.ContainerStatus(pod, "placeholder").ContainerID != "" {
		t.Errorf("it has started: %v", pod.Status)
	}
}
