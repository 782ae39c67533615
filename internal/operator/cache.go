package operator

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/labels"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/compact"
	"github.com/podstead/podstead/internal/operator/expiry"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/operator/workload"
	"github.com/podstead/podstead/internal/workload/observe"
)

// cacheOptions keep what has nothing to do with any Workload out of memory. Pods are the exception, as any may expire.
func cacheOptions() cache.Options {
	with := func(label string) cache.ByObject {
		selector, err := labels.Parse(label)
		utilruntime.Must(err)
		return cache.ByObject{Label: selector}
	}
	ours := with(v1alpha1.LabelWorkload)
	return cache.Options{
		DefaultTransform: Shrink(),
		NewInformer:      workload.NewInformer,
		ByObject: map[client.Object]cache.ByObject{
			&corev1.PersistentVolumeClaim{}: ours,
			&corev1.Service{}:               ours,
			&corev1.ConfigMap{}:             with(secretclass.LabelBundleOf),
			&corev1.Secret{}:                ours,
			&discoveryv1.EndpointSlice{}:    ours,
			&appsv1.ControllerRevision{}:    ours,
			&batchv1.Job{}:                  ours,
		},
	}
}

// Shrink returns what is done to each object before it is cached.
func Shrink() toolscache.TransformFunc {
	pool := compact.NewPool()
	return func(object any) (any, error) {
		switch object := object.(type) {
		case *corev1.Pod:
			switch {
			case expiry.RestartsOnChange(object):
				pool.Meta(&object.ObjectMeta)
			case object.Labels[v1alpha1.LabelWorkload] != "", object.Labels[v1alpha1.LabelJobOf] != "", observe.IsPlaceholder(object):
				pool.Pod(object)
			default:
				expiry.KeepEssentials(object)
			}
		case *corev1.PersistentVolumeClaim:
			pool.Claim(object)
		case *corev1.Secret:
			pool.Secret(object)
		case *discoveryv1.EndpointSlice:
			pool.Slice(object)
		case client.Object:
			object.SetManagedFields(nil)
		}
		return object, nil
	}
}
