package workload

import (
	"cmp"
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
)

// watch has a change to any object of a snapshot wake its Workload.
func (r *Reconciler) watch(ctx context.Context, mgr manager.Manager, build *builder.Builder) (err error) {
	// Retained claims have no owner, so everything is followed by its label.
	for _, kind := range inventoried() {
		// Asked for now, the informer also runs in a standby.
		if _, err := mgr.GetCache().GetInformer(ctx, kind); err != nil {
			return err
		}
		build.Watches(kind, stocking{handler.EnqueueRequestsFromMapFunc(labelled), r.inventory})
	}
	cached, err := mgr.GetCache().GetInformer(ctx, &corev1.Pod{})
	if err != nil {
		return err
	}
	pods, ok := cached.(*informer)
	if !ok {
		return errors.New("the manager's cache does not use NewInformer")
	}
	r.inventory.podsListedAt = pods.listedAt
	if err := r.watchNodes(ctx, mgr, build); err != nil {
		return err
	}
	err = mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, placeholderIndex, func(pod client.Object) []string {
		if observe.IsPlaceholder(pod) {
			return []string{pod.GetLabels()[observe.LabelPlaceholderFor]}
		}
		return nil
	})
	if err != nil {
		return err
	}
	err = mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, jobPodIndex, func(pod client.Object) []string {
		if name := pod.GetLabels()[v1alpha1.LabelJobOf]; name != "" {
			return []string{name}
		}
		return nil
	})
	if err != nil {
		return err
	}
	build.Watches(&policyv1.PodDisruptionBudget{}, handler.EnqueueRequestsFromMapFunc(r.underBudget))
	return mgr.GetFieldIndexer().IndexField(ctx, &policyv1.PodDisruptionBudget{}, workloadIndex, func(budget client.Object) []string {
		return []string{observe.WorkloadOfBudget(budget)}
	})
}

// watchNodes has a node wake the Workloads that have a pod on it.
func (r *Reconciler) watchNodes(ctx context.Context, mgr manager.Manager, build *builder.Builder) error {
	const nodeIndex = "node"
	kube, err := corev1client.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	informer := toolscache.NewSharedInformer(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return kube.Nodes().List(ctx, options)
		},
		WatchFuncWithContext: kube.Nodes().Watch,
	}, &corev1.Node{}, 0)
	build.WatchesRawSource(source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		return r.nodes.follow(ctx, informer, func(node string) {
			var pods corev1.PodList
			// It fails only as the operator stops.
			_ = r.client.List(ctx, &pods, client.MatchingFields{nodeIndex: node}, client.UnsafeDisableDeepCopy)
			for i := range pods.Items {
				for _, request := range labelled(ctx, &pods.Items[i]) {
					queue.Add(request)
				}
			}
		})
	}))
	return mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, nodeIndex, func(object client.Object) []string {
		if node := object.(*corev1.Pod).Spec.NodeName; node != "" && workloadOf(object) != "" {
			return []string{node}
		}
		return nil
	})
}

func workloadOf(object client.Object) string {
	return cmp.Or(object.GetLabels()[v1alpha1.LabelWorkload], object.GetLabels()[observe.LabelPlaceholderFor], object.GetLabels()[v1alpha1.LabelJobOf])
}

func labelled(_ context.Context, object client.Object) []reconcile.Request {
	if name := workloadOf(object); name != "" {
		return []reconcile.Request{{NamespacedName: types.NamespacedName{Namespace: object.GetNamespace(), Name: name}}}
	}
	return nil
}

// underBudget wakes the whole namespace for a budget that is not ours, since it could select any pod.
func (r *Reconciler) underBudget(ctx context.Context, budget client.Object) []reconcile.Request {
	if observe.WorkloadOfBudget(budget) != "" {
		return labelled(ctx, budget)
	}
	var workloads v1alpha1.WorkloadList
	if err := r.client.List(ctx, &workloads, client.InNamespace(budget.GetNamespace()), client.UnsafeDisableDeepCopy); err != nil {
		return nil
	}
	var requests []reconcile.Request
	for i := range workloads.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&workloads.Items[i])})
	}
	return requests
}
