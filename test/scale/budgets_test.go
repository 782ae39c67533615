package scale

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/podstead/podstead/api/v1alpha1"
)

// playBudget keeps the status of the disruption budget of a namespace's one Workload, as the disruption controller would.
func (f *fixture) playBudget(namespace, name string, replicas int32) (stop func()) {
	ctx, stop := context.WithCancel(f.b.Context())
	factory := informers.NewSharedInformerFactoryWithOptions(f.Kube, 0, informers.WithNamespace(namespace))
	pods, budgets := factory.Core().V1().Pods(), factory.Policy().V1().PodDisruptionBudgets()
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedItemBasedRateLimiter[string]())
	add := func(any) { queue.Add(name) }
	for _, informer := range []cache.SharedIndexInformer{pods.Informer(), budgets.Informer()} {
		_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{AddFunc: add, UpdateFunc: func(_, object any) { add(object) }, DeleteFunc: add})
		f.check(err)
	}
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	context.AfterFunc(ctx, queue.ShutDown)
	evaluate := func() error {
		budget, err := budgets.Lister().PodDisruptionBudgets(namespace).Get(name)
		if err != nil {
			return err
		}
		all, err := pods.Lister().List(labels.Everything())
		if next := evaluated(budget, all, replicas); err == nil && !equality.Semantic.DeepEqual(next.Status, budget.Status) {
			_, err = f.Kube.PolicyV1().PodDisruptionBudgets(namespace).UpdateStatus(ctx, next, metav1.UpdateOptions{})
		}
		return err
	}
	go func() {
		for _, over := queue.Get(); !over; _, over = queue.Get() {
			if evaluate() != nil {
				queue.AddRateLimited(name)
			} else {
				queue.Forget(name)
			}
			queue.Done(name)
		}
	}()
	return stop
}

// evaluated is for a budget with maxUnavailable: 1.
func evaluated(budget *policyv1.PodDisruptionBudget, pods []*corev1.Pod, replicas int32) *policyv1.PodDisruptionBudget {
	budget = budget.DeepCopy()
	status, listed := &budget.Status, maps.Clone(budget.Status.DisruptedPods)
	status.CurrentHealthy, status.DisruptedPods = 0, map[string]metav1.Time{}
	for _, pod := range pods {
		switch at, disrupted := listed[pod.Name]; {
		case pod.DeletionTimestamp != nil || pod.Labels[v1alpha1.LabelBudgeted] != "true":
		case disrupted:
			status.DisruptedPods[pod.Name] = at
		case condition(pod, corev1.PodReady) == corev1.ConditionTrue:
			status.CurrentHealthy++
		}
	}
	status.ObservedGeneration, status.ExpectedPods, status.DesiredHealthy = budget.Generation, replicas, replicas-1
	status.DisruptionsAllowed = max(status.CurrentHealthy-status.DesiredHealthy, 0)
	return budget
}
