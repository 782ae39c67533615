// Package expiry serves any pod, whoever made it: it marks those whose Secrets and ConfigMaps
// have changed, if they ask for that, and evicts those whose mark has passed.
package expiry

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/controller/metrics"
	"github.com/podstead/podstead/internal/controller/source"
	marks "github.com/podstead/podstead/internal/expiry"
	"github.com/podstead/podstead/internal/rollout"
)

// +kubebuilder:rbac:groups="",resources=pods,verbs=list;watch;patch

const ownerIndex = "owner"

// Register adds both controllers to a manager, with a cache of every pod. namespace is the operator's own.
func Register(ctx context.Context, mgr manager.Manager, names source.Names, tally *metrics.Tally, namespace string) error {
	pods, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: keepEssentials,
	})
	if err != nil {
		return err
	}
	err = pods.IndexField(ctx, &corev1.Pod{}, ownerIndex, func(pod client.Object) []string {
		if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
			return []string{string(owner.UID)}
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := mgr.Add(pods); err != nil {
		return err
	}
	kube, err := kubernetes.NewForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return err
	}
	those := func(wanted func(client.Object) bool) watch.Source {
		filter := predicate.NewPredicateFuncs(wanted)
		filter.UpdateFunc = func(change event.UpdateEvent) bool { return wanted(change.ObjectOld) || wanted(change.ObjectNew) }
		return watch.Kind[client.Object](pods, &corev1.Pod{}, &handler.EnqueueRequestForObject{}, filter)
	}

	err = builder.ControllerManagedBy(mgr).Named("expiry").
		WatchesRawSource(those(marked)).
		Complete(&evictor{pods: pods, kube: kube, events: mgr.GetEventRecorder("podstead-operator"), tally: tally, clock: clock.RealClock{}, last: map[types.UID]eviction{}})
	if err != nil {
		return err
	}
	sources := source.NewStore(names, mgr.GetAPIReader())
	return builder.ControllerManagedBy(mgr).Named("restart-on-change").
		WatchesRawSource(those(func(pod client.Object) bool {
			return restartsOnChange(pod) || pod.GetAnnotations()[annotationConsumed] != ""
		})).
		WatchesRawSource(sources.Watch(rollout.SourceSecret)).
		WatchesRawSource(sources.Watch(rollout.SourceConfigMap)).
		Complete(&marker{pods: pods, client: mgr.GetClient(), sources: sources, namespace: namespace, clock: clock.RealClock{}})
}

// keepEssentials makes a cache of all the cluster's pods affordable.
func keepEssentials(object any) (any, error) {
	pod, ok := object.(*corev1.Pod)
	if !ok {
		return object, nil
	}
	if restartsOnChange(pod) {
		pod.ManagedFields = nil
	} else {
		*pod = corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{
				Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID, ResourceVersion: pod.ResourceVersion,
				CreationTimestamp: pod.CreationTimestamp, DeletionTimestamp: pod.DeletionTimestamp, OwnerReferences: pod.OwnerReferences, Annotations: pod.Annotations,
			},
			Status: corev1.PodStatus{Phase: pod.Status.Phase, Conditions: slices.Clone(slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
				return c.Type != corev1.PodReady
			}))},
		}
	}
	maps.DeleteFunc(pod.Annotations, func(key, _ string) bool { return !marks.IsMark(key) && key != annotationConsumed })
	return pod, nil
}

func marked(pod client.Object) bool {
	for key := range pod.GetAnnotations() {
		if marks.IsMark(key) {
			return true
		}
	}
	return false
}

func restartsOnChange(pod client.Object) bool {
	return pod.GetLabels()[v1alpha1.LabelRestartOnChange] == "true"
}

func ended(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}
