package loadbalancer

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/podstead/podstead/internal/shared/podfit"
)

// watchPods returns once it has the pods, and from then on calls changed for those that may use the host's ports.
func watchPods(ctx context.Context, client kubernetes.Interface, changed func()) (list func() []*corev1.Pod, err error) {
	informer := coreinformers.NewFilteredPodInformer(client, metav1.NamespaceAll, 0, nil, func(o *metav1.ListOptions) {
		o.FieldSelector = "status.phase!=Succeeded,status.phase!=Failed"
	})
	if err := informer.SetTransform(func(object any) (any, error) { return trim(object.(*corev1.Pod)), nil }); err != nil {
		return nil, err
	}
	notice := func(object any) {
		if pod, known := object.(*corev1.Pod); !known || usesHost(pod) {
			changed()
		}
	}
	if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: notice, UpdateFunc: func(before, after any) { notice(before); notice(after) }, DeleteFunc: notice,
	}); err != nil {
		return nil, err
	}
	go informer.RunWithContext(ctx)
	if !cache.WaitForCacheSync(ctx.Done(), informer.HasSynced) {
		return nil, ctx.Err()
	}
	return func() (pods []*corev1.Pod) {
		for _, object := range informer.GetStore().List() {
			if pod := object.(*corev1.Pod); usesHost(pod) {
				pods = append(pods, pod)
			}
		}
		return pods
	}, nil
}

// trim keeps what a decision reads.
func trim(pod *corev1.Pod) *corev1.Pod {
	trimmed := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion}}
	if usesHost(pod) {
		trimmed.Labels = pod.Labels
		trimmed.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, HostNetwork: pod.Spec.HostNetwork, Containers: []corev1.Container{{Ports: hostPorts(pod)}}}
	}
	return trimmed
}

func usesHost(pod *corev1.Pod) bool { return pod.Spec.HostNetwork || len(hostPorts(pod)) > 0 }

func hostPorts(pod *corev1.Pod) []corev1.ContainerPort { return podfit.HostPorts(pod) }
