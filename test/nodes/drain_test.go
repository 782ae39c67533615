package nodes

import (
	"context"
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func (f *fixture) expectNoEviction(pod, when string) {
	f.t.Helper()
	f.Cluster.Consistently(f.t, "the budget "+when, 2*time.Second, func(ctx context.Context) error {
		eviction := &policyv1.Eviction{ObjectMeta: metav1.ObjectMeta{Name: pod, Namespace: f.Name}}
		if err := f.Cluster.Kube.PolicyV1().RESTClient().Post().AbsPath("/api/v1").Namespace(f.Name).Resource("pods").Name(pod).
			SubResource("eviction").Body(eviction).MaxRetries(0).Do(ctx).Error(); !apierrors.IsTooManyRequests(err) {
			return fmt.Errorf("evicting %s gives %v", pod, err)
		}
		return nil
	})
}

func TestADrainWaitsUntilAnotherInstanceLeads(t *testing.T) {
	f := newFixture(t)
	node := f.run(3, "")
	defer node.Uncordon(t)
	f.Cluster.Run(t, cluster.Stock(t, "kubectl"), "cordon", node.Name)
	candidate := f.awaitAsked("w-0")
	f.expectNoEviction("w-0", "while the command runs")

	f.Exec("w-0", "main", "rm", "/tmp/leads")
	f.awaitMessage(v1alpha1.ConditionReady, "w-0 has stepped down")
	f.expectNoEviction("w-0", "between the two leaders")

	f.Exec(candidate, "main", "touch", "/tmp/leads")
	f.awaitLeader(candidate)
	node.Drain(t)
	f.AwaitWorkload("w")
	f.expectNoEviction(candidate, "of the new leader")
}

func TestADrainTakesALoneInstance(t *testing.T) {
	f := newFixture(t)
	node := f.run(1, "")
	defer node.Uncordon(t)
	node.Drain(t)
	if pod := f.AwaitPod("w-0", cluster.Ready); pod.Spec.NodeName == node.Name {
		t.Error("it is still on its node")
	}
}

func TestADrainWithNoCandidateSaysWhatToDo(t *testing.T) {
	f := newFixture(t)
	node := f.run(2, "")
	other := nodes.Node(f.AwaitPod("w-1", cluster.Ready).Spec.NodeName)
	defer node.Uncordon(t)
	f.Cluster.Run(t, cluster.Stock(t, "kubectl"), "cordon", other.Name, node.Name)
	f.awaitMessage(v1alpha1.ConditionReconciling, "w-0 must hand over", other.Name, "uncordon")
	other.Uncordon(t)
	if candidate := f.awaitAsked("w-0"); candidate != "w-1" {
		t.Errorf("the candidate is %s", candidate)
	}
}

func TestARolloutTakesOneZoneAtATimeAndTheLeadersLast(t *testing.T) {
	const byZone = "rollout: {byZone: true, maxUnavailable: 2, drainSeconds: 1}"
	f := newFixture(t)
	f.run(3, byZone)
	// The zones are east, west and east, and the leader is put in the first.
	on := map[string]string{}
	for _, pod := range f.pods() {
		on[pod.Spec.NodeName] = pod.Name
	}
	leader, west, east := on["node-1"], on["node-2"], on["node-3"]
	f.Exec("w-0", "main", "rm", "/tmp/leads")
	f.Exec(leader, "main", "touch", "/tmp/leads")
	f.awaitLeader(leader)

	f.apply(3, "2", byZone)
	updated := func(pod *corev1.Pod) bool { return pod.Spec.Containers[0].Image == nodes.Busybox(t, "2") }
	f.Eventually("the follower in the leader's zone to be taken", func(context.Context) error {
		pods := map[string]*corev1.Pod{}
		for _, pod := range f.pods() {
			pods[pod.Name] = &pod
		}
		if cluster.Ready(pods[east]) == nil && !updated(pods[east]) {
			return fmt.Errorf("%s still serves", east)
		}
		if cluster.Ready(pods[west]) != nil || !updated(pods[west]) || updated(pods[leader]) {
			t.Fatalf("%s was taken before %s, in the other zone, was done", east, west)
		}
		return nil
	})
	f.awaitAsked(leader)
}
