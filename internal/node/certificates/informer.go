// Package certificates gets what podCertificate and clusterTrustBundle projections show, from the
// kubelet's own managers. The kubelet polls those each minute. Here they start on first use,
// report each change at once, and say what they are waiting for.
package certificates

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync/atomic"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

const requestTimeout = 10 * time.Second

// An informer's own back-off reaches a minute, and files would lag that long after the API server restarts.
var reconnectBackoff = wait.Backoff{Duration: 20 * time.Millisecond, Factor: 2, Jitter: 0.5, Cap: 500 * time.Millisecond, Steps: math.MaxInt}

// informer reconnects promptly, and remembers why it last failed.
type informer struct {
	cache.SharedIndexInformer
	resource string
	failure  atomic.Pointer[error]
}

func newInformer(client cache.Getter, resource string, object runtime.Object, selector fields.Selector) *informer {
	i := &informer{resource: resource}
	source := cache.NewListWatchFromClient(client, resource, metav1.NamespaceAll, selector)
	i.SharedIndexInformer = cache.NewSharedIndexInformer(&cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (list runtime.Object, err error) {
			i.untilAnswered(ctx, func() error { list, err = source.ListWithContext(ctx, options); return err })
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watcher watch.Interface, err error) {
			i.untilAnswered(ctx, func() error { watcher, err = source.WatchWithContext(ctx, options); return err })
			return watcher, err
		},
	}, object, 0, cache.Indexers{})
	return i
}

// untilAnswered repeats a request until it reaches the API server or ctx ends.
func (i *informer) untilAnswered(ctx context.Context, request func() error) {
	for backoff := reconnectBackoff; ; {
		err := request()
		i.failure.Store(&err)
		var answer apierrors.APIStatus
		if err == nil || errors.As(err, &answer) {
			return
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(backoff.Step()):
		}
	}
}

// err is nil unless the last request failed.
func (i *informer) err() error {
	switch last := i.failure.Load(); {
	case last == nil || *last == nil:
		return nil
	case apierrors.IsNotFound(*last):
		return fmt.Errorf("the API server does not serve %s in certificates.k8s.io/v1: use Kubernetes 1.37 or later, or remove the projection", i.resource)
	default:
		return fmt.Errorf("watching %s: %w", i.resource, *last)
	}
}

// awaitSync gives up as soon as a request has failed.
func (i *informer) awaitSync(ctx context.Context) error {
	if i.HasSynced() {
		return nil
	}
	err := wait.PollUntilContextTimeout(ctx, 5*time.Millisecond, requestTimeout, true, func(context.Context) (bool, error) {
		return i.HasSynced(), i.err()
	})
	if wait.Interrupted(err) {
		return fmt.Errorf("listing %s: %w", i.resource, err)
	}
	return err
}

// onChange passes changed each object that is added, updated or deleted.
func onChange[T cache.Object](i *informer, changed func(T)) (cache.ResourceEventHandlerRegistration, error) {
	return cache.NewTypedSharedIndexInformer[T](i.SharedIndexInformer).AddTypedEventHandler(cache.TypedResourceEventHandlerFuncs[T]{
		AddFunc:    changed,
		UpdateFunc: func(_, object T) { changed(object) },
		DeleteFunc: func(deleted cache.DeletedObject[T]) { changed(deleted.OptionalObj) },
	})
}
