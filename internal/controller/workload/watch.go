package workload

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/rollout"
)

// watch has a change to any object of a snapshot wake its Workload.
func (r *Reconciler) watch(ctx context.Context, mgr manager.Manager, build *builder.Builder) error {
	// Retained claims have no owner, so everything is followed by its label.
	for _, kind := range []client.Object{
		&corev1.Pod{}, &corev1.PersistentVolumeClaim{}, &corev1.Service{}, &corev1.Secret{}, &discoveryv1.EndpointSlice{}, &appsv1.ControllerRevision{},
	} {
		err := mgr.GetFieldIndexer().IndexField(ctx, kind, workloadIndex, func(object client.Object) []string {
			if name := object.GetLabels()[v1alpha1.LabelWorkload]; name != "" {
				return []string{name}
			}
			return nil
		})
		if err != nil {
			return err
		}
		build.Watches(kind, handler.EnqueueRequestsFromMapFunc(labelled))
	}
	build.Watches(&policyv1.PodDisruptionBudget{}, handler.EnqueueRequestsFromMapFunc(r.underBudget))
	return mgr.GetFieldIndexer().IndexField(ctx, &policyv1.PodDisruptionBudget{}, workloadIndex, func(budget client.Object) []string {
		return []string{rollout.WorkloadOfBudget(budget)}
	})
}

func labelled(_ context.Context, object client.Object) []reconcile.Request {
	if name := object.GetLabels()[v1alpha1.LabelWorkload]; name != "" {
		return []reconcile.Request{{NamespacedName: types.NamespacedName{Namespace: object.GetNamespace(), Name: name}}}
	}
	return nil
}

// underBudget wakes the whole namespace for a budget that is not ours, since it could select any pod.
func (r *Reconciler) underBudget(ctx context.Context, budget client.Object) []reconcile.Request {
	if rollout.WorkloadOfBudget(budget) != "" {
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
