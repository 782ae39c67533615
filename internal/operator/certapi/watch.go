package certapi

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/internal/operator/pace"
)

// Concerns names what is to be reconciled when an object changes. It is zero for nothing.
type Concerns func(*unstructured.Unstructured) types.NamespacedName

// Watch wakes a controller for the objects that match a label selector, whenever the cluster serves them.
func (a *API) Watch(resource Resource, selector string, concerns Concerns) source.Source {
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		go func() {
			for {
				pause := retryPause
				switch client, err := a.clientFor(ctx, resource, true); {
				case err == nil:
					a.follow(ctx, client, selector, concerns, queue)
				case errors.Is(err, ErrNotServed):
					pause = pace.MaxWait
				case ctx.Err() == nil:
					log.FromContext(ctx).Error(err, "Cannot watch yet", "resource", resource)
				}
				select {
				case <-ctx.Done():
					return
				case <-time.After(pause):
				}
			}
		}()
		return nil
	})
}

const retryPause = 5 * time.Second

// entry is all that is cached of an object. Reconcilers read the rest afresh.
type entry struct {
	metav1.ObjectMeta
	concerns types.NamespacedName
}

// follow returns once the cluster no longer serves the client's version.
func (a *API) follow(ctx context.Context, client Client, selector string, concerns Concerns, queue workqueue.TypedInterface[reconcile.Request]) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	informer := cache.NewSharedIndexInformer(cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			options.LabelSelector = selector
			return client.List(ctx, options)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			options.LabelSelector = selector
			return client.Watch(ctx, options)
		},
	}, a.client), &unstructured.Unstructured{}, 0, nil)

	// These fail only for an informer that has been started.
	utilruntime.Must(informer.SetTransform(func(object any) (any, error) {
		if raw, whole := object.(*unstructured.Unstructured); whole {
			return &entry{metav1.ObjectMeta{Namespace: raw.GetNamespace(), Name: raw.GetName(), ResourceVersion: raw.GetResourceVersion()}, concerns(raw)}, nil
		}
		return object, nil
	}))
	utilruntime.Must(informer.SetWatchErrorHandlerWithContext(func(ctx context.Context, reflector *cache.Reflector, err error) {
		if apierrors.IsNotFound(err) {
			stop()
		} else {
			cache.DefaultWatchErrorHandler(ctx, reflector, err)
		}
	}))
	wake := func(changed *entry) {
		if changed != nil && changed.concerns.Name != "" {
			queue.Add(reconcile.Request{NamespacedName: changed.concerns})
		}
	}
	_, err := cache.NewTypedSharedIndexInformer[*entry](informer).AddTypedEventHandler(cache.TypedResourceEventHandlerFuncs[*entry]{
		AddFunc:    wake,
		UpdateFunc: func(_, changed *entry) { wake(changed) },
		DeleteFunc: func(deleted cache.DeletedObject[*entry]) { wake(deleted.OptionalObj) },
	})
	utilruntime.Must(err)
	informer.RunWithContext(ctx)
}
