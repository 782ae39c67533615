// Package tolerate lets stateful pods back onto the standalone's node while it is under pressure. Their data
// is there, and a shortage that the host caused may last for ever.
package tolerate

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	coreinformers "k8s.io/client-go/informers/core/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/klog/v2"

	"github.com/podstead/podstead/internal/shared/podfit"
)

// patience is how long a pod waits first. It paces one that is evicted again and again.
const patience = 15 * time.Second

// Rules are the permissions that Run needs.
func Rules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"pods"}, Verbs: []string{"get", "list", "watch", "update"}},
		{APIGroups: []string{""}, Resources: []string{"nodes"}, Verbs: []string{"get"}},
	}
}

// waiting is a pod in the queue. Its UID keeps its successor from inheriting its turn.
type waiting struct {
	cache.ObjectName
	uid types.UID
}

// Run adds tolerations until ctx ends.
func Run(ctx context.Context, client kubernetes.Interface, nodeName string) error {
	queue := workqueue.NewTypedDelayingQueue[waiting]()
	defer context.AfterFunc(ctx, queue.ShutDown)()
	unscheduled := coreinformers.NewFilteredPodInformer(client, metav1.NamespaceAll, 0, nil, func(o *metav1.ListOptions) {
		o.FieldSelector = "spec.nodeName="
	})
	enqueue := func(object any) {
		if pod := object.(*corev1.Pod); podfit.Stateful(pod) {
			queue.AddAfter(waiting{cache.MetaObjectToName(pod), pod.UID}, patience)
		}
	}
	if _, err := unscheduled.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: enqueue, UpdateFunc: func(_, after any) { enqueue(after) }}); err != nil {
		return err
	}
	go unscheduled.RunWithContext(ctx)
	for {
		next, ended := queue.Get()
		if ended {
			return nil
		}
		if object, waits, _ := unscheduled.GetStore().GetByKey(next.String()); waits && object.(*corev1.Pod).UID == next.uid {
			err := admit(ctx, client, nodeName, object.(*corev1.Pod))
			if err != nil && !apierrors.IsConflict(err) && !apierrors.IsNotFound(err) && ctx.Err() == nil {
				klog.FromContext(ctx).Error(err, "Could not let a pod tolerate the node's pressure", "pod", next.ObjectName)
			}
			queue.AddAfter(next, patience)
		}
		queue.Done(next)
	}
}

func admit(ctx context.Context, client kubernetes.Interface, nodeName string, pod *corev1.Pod) error {
	node, err := client.CoreV1().Nodes().Get(ctx, nodeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if added := missing(pod, node); len(added) > 0 {
		pod = pod.DeepCopy()
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, added...)
		_, err = client.CoreV1().Pods(pod.Namespace).Update(ctx, pod, metav1.UpdateOptions{})
	}
	return err
}

// missing returns the tolerations to give an unscheduled pod now.
func missing(pod *corev1.Pod, node *corev1.Node) (added []corev1.Toleration) {
	for _, c := range node.Status.Conditions {
		if taint, pressed := podfit.PressureTaint(c); pressed && !schedulinghelper.TolerationsTolerateTaint(klog.Logger{}, pod.Spec.Tolerations, &taint, true) {
			added = append(added, corev1.Toleration{Key: taint.Key, Operator: corev1.TolerationOpExists, Effect: taint.Effect})
		}
	}
	return added
}
