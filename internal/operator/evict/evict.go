// Package evict asks the Eviction API for a pod to go.
package evict

import (
	"context"

	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
)

// +kubebuilder:rbac:groups="",resources=pods/eviction,verbs=create

// Pod evicts this very pod, and never a successor of the same name. It asks only once: a client
// would otherwise sit out a budget's Retry-After, and then act on a decision that has gone stale.
func Pod(ctx context.Context, kube kubernetes.Interface, pod metav1.Object, dryRun bool) error {
	eviction := &policyv1.Eviction{
		ObjectMeta:    metav1.ObjectMeta{Namespace: pod.GetNamespace(), Name: pod.GetName()},
		DeleteOptions: metav1.NewPreconditionDeleteOptions(string(pod.GetUID())),
	}
	request := kube.CoreV1().RESTClient().Post().Namespace(pod.GetNamespace()).Resource("pods").Name(pod.GetName()).SubResource("eviction")
	if dryRun {
		request = request.Param("dryRun", metav1.DryRunAll)
	}
	return request.Body(eviction).MaxRetries(0).Do(ctx).Error()
}
