package e2e

import (
	"context"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestScalingKeepsEachInstancesData(t *testing.T) {
	ns, _ := begin(t)
	ns.ApplyStore("store", 3)
	for _, pod := range []string{"store-0", "store-1", "store-2"} {
		ns.Store(pod, "I am "+pod)
	}
	first := ns.AwaitPod("store-0", cluster.Ready)
	awaitEndpoints(ns, "store", "store-0", "store-1", "store-2")

	kubectl(t, ns, "scale", "pw/store", "--replicas=1")
	ns.AwaitPods("store-0")
	awaitEndpoints(ns, "store", "store-0")
	expect(t, "ready replicas", ns.AwaitWorkload("store").Status.ReadyReplicas, 1)

	kubectl(t, ns, "scale", "pw/store", "--replicas=3")
	ns.AwaitWorkload("store")
	for _, pod := range []string{"store-0", "store-1", "store-2"} {
		expect(t, pod+"'s data", ns.Stored(pod), "I am "+pod)
	}
	expect(t, "the untouched instance's container",
		cluster.ContainerStatus(ns.AwaitPod("store-0", cluster.Ready), "main").ContainerID, cluster.ContainerStatus(first, "main").ContainerID)
}

func TestDeletingAWorkloadKeepsItsData(t *testing.T) {
	ns, _ := begin(t)
	ns.ApplyStore("store", 1)
	ns.Store("store-0", "outlives the Workload")

	ns.Delete("store", &v1alpha1.Workload{})
	ns.AwaitPods()
	ns.Eventually("the Services to go", func(ctx context.Context) error {
		var services corev1.ServiceList
		if err := ns.Client().List(ctx, &services); err != nil || len(services.Items) == 0 {
			return err
		}
		return fmt.Errorf("%s is still there", services.Items[0].Name)
	})

	ns.ApplyStore("store", 1)
	expect(t, "the data", ns.Stored("store-0"), "outlives the Workload")
}

func TestAPodThatEndsIsReplaced(t *testing.T) {
	ns, _ := begin(t)
	ns.ApplyStore("store", 1)
	ns.Store("store-0", "outlives the pod")
	ended := ns.AwaitPod("store-0", cluster.Ready)

	// The node fails a pod that is past its deadline, as it does one that it evicts.
	kubectl(t, ns, "patch", "pod", "store-0", "--patch", `{"spec": {"activeDeadlineSeconds": 1}}`)
	ns.AwaitPod("store-0", func(pod *corev1.Pod) error {
		if pod.UID == ended.UID {
			return fmt.Errorf("the old pod is still there, and %s", pod.Status.Phase)
		}
		return cluster.Ready(pod)
	})
	expect(t, "the data", ns.Stored("store-0"), "outlives the pod")
}

// awaitEndpoints waits until a Service sends traffic to exactly these pods.
func awaitEndpoints(ns *cluster.Namespace, service string, want ...string) {
	ns.Eventually(fmt.Sprintf("Service %s to select %v", service, want), func(ctx context.Context) error {
		var list discoveryv1.EndpointSliceList
		if err := ns.Client().List(ctx, &list, client.MatchingLabels{discoveryv1.LabelServiceName: service}); err != nil {
			return err
		}
		var got []string
		for _, slice := range list.Items {
			for _, endpoint := range slice.Endpoints {
				if *endpoint.Conditions.Ready {
					got = append(got, endpoint.TargetRef.Name)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			return fmt.Errorf("it selects %v", got)
		}
		return nil
	})
}
