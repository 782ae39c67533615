// Package expiry serves any pod, whoever made it: it annotates those whose Secrets and ConfigMaps
// have changed, if they ask for that, and evicts those whose expiry has passed.
package expiry

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/evict"
	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get

const ownerIndex = "owner"

// Cluster is all that the controllers reach outside themselves, so that a simulation can stand in for it.
type Cluster struct {
	// Client reads from a cache that has every pod, and Live from the API server.
	Client   client.Client
	Live     client.Reader
	Names    source.Names
	Evict    func(ctx context.Context, pod metav1.Object) error
	Events   events.EventRecorder
	Clock    clock.PassiveClock
	Counters *metrics.Counters
	// Namespace is the operator's own.
	Namespace string
}

// New returns reconcilers that remember nothing yet, and that no manager runs.
func New(cluster Cluster) (evicting, marking reconcile.Reconciler) {
	return newEvictor(cluster), newAnnotator(cluster)
}

// Register adds both controllers to a manager whose cache has every pod. namespace is the operator's own.
func Register(ctx context.Context, mgr manager.Manager, names source.Names, counters *metrics.Counters, namespace string) error {
	pods := mgr.GetCache()
	err := pods.IndexField(ctx, &corev1.Pod{}, ownerIndex, func(pod client.Object) []string {
		if owner, _ := foreignOwner(pod); owner != nil {
			return []string{string(owner.UID)}
		}
		return nil
	})
	if err != nil {
		return err
	}
	kube, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	cluster := Cluster{
		Client: mgr.GetClient(), Live: mgr.GetAPIReader(), Names: names,
		Evict:  func(ctx context.Context, pod metav1.Object) error { return evict.Pod(ctx, kube, pod, false) },
		Events: mgr.GetEventRecorder("podstead-operator"), Clock: clock.RealClock{}, Counters: counters, Namespace: namespace,
	}
	those := func(wanted func(client.Object) bool) watch.Source {
		filter := predicate.NewPredicateFuncs(wanted)
		filter.UpdateFunc = func(change event.UpdateEvent) bool { return wanted(change.ObjectOld) || wanted(change.ObjectNew) }
		return watch.Kind[client.Object](pods, &corev1.Pod{}, &handler.EnqueueRequestForObject{}, filter)
	}

	err = builder.ControllerManagedBy(mgr).Named("expiry").
		WatchesRawSource(those(marked)).
		Complete(newEvictor(cluster))
	if err != nil {
		return err
	}
	marking := newAnnotator(cluster)
	return builder.ControllerManagedBy(mgr).Named("restart-on-change").
		WatchesRawSource(those(func(pod client.Object) bool {
			return RestartsOnChange(pod) || pod.GetAnnotations()[annotationConsumed] != ""
		})).
		WatchesRawSource(marking.sources.Watch(grant.SourceSecret)).
		WatchesRawSource(marking.sources.Watch(grant.SourceConfigMap)).
		Complete(marking)
}

// KeepEssentials leaves what the evictor reads, which makes a cache of all the cluster's pods affordable.
func KeepEssentials(pod *corev1.Pod) {
	kept := corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion,
			CreationTimestamp: pod.CreationTimestamp, DeletionTimestamp: pod.DeletionTimestamp, OwnerReferences: pod.OwnerReferences,
		},
		Status: corev1.PodStatus{Phase: pod.Status.Phase},
	}
	if expiry.BeingRestored(pod) {
		kept.Labels = pod.Labels
		for _, container := range pod.Spec.InitContainers {
			kept.Spec.InitContainers = append(kept.Spec.InitContainers, corev1.Container{Name: container.Name})
		}
	}
	for _, condition := range pod.Status.Conditions {
		if condition.Type == corev1.PodReady {
			kept.Status.Conditions = []corev1.PodCondition{{Type: condition.Type, Status: condition.Status}}
		}
	}
	for key, value := range pod.Annotations {
		if expiry.IsAnnotation(key) || key == annotationConsumed {
			metav1.SetMetaDataAnnotation(&kept.ObjectMeta, key, value)
		}
	}
	*pod = kept
}

// foreignOwner is nil for a pod with no controller, and ours is set if that is a Workload or, as after a restore, is going to be.
func foreignOwner(pod client.Object) (owner *metav1.OwnerReference, ours bool) {
	owner = metav1.GetControllerOfNoCopy(pod)
	if owner != nil && owner.Kind == v1alpha1.WorkloadKind.Kind && owner.APIVersion == v1alpha1.GroupVersion.String() {
		return nil, true
	}
	return owner, owner == nil && pod.GetLabels()[v1alpha1.LabelWorkload] != ""
}

func marked(pod client.Object) bool {
	for key := range pod.GetAnnotations() {
		if expiry.IsAnnotation(key) {
			return true
		}
	}
	return false
}

// RestartsOnChange reports whether the pod asks to be marked, for which all of it must be cached.
func RestartsOnChange(pod client.Object) bool {
	return pod.GetLabels()[v1alpha1.LabelRestartOnChange] == "true"
}
