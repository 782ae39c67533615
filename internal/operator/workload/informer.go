package workload

import (
	"context"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

// informer knows when it last listed, as it does again if its watch cannot be resumed. Handlers
// then get the changes one at a time, and not in the order in which they happened.
type informer struct {
	toolscache.SharedIndexInformer
	listed atomic.Value
}

// NewInformer must make the informers of the manager's cache.
func NewInformer(from toolscache.ListerWatcher, kind runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
	i, server := &informer{}, toolscache.ToListerWatcherWithContext(from)
	i.listed.Store("")
	i.SharedIndexInformer = toolscache.NewSharedIndexInformer(&toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list, err := server.ListWithContext(ctx, options)
			if page, ok := list.(metav1.ListInterface); ok && err == nil {
				i.listed.Store(page.GetResourceVersion())
			}
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			events, err := server.WatchWithContext(ctx, options)
			if err != nil || !ptr.Deref(options.SendInitialEvents, false) {
				return events, err
			}
			return watch.Filter(events, i.noteStreamedList), nil
		},
	}, kind, resync, indexers)
	return i
}

func (i *informer) noteStreamedList(event watch.Event) (watch.Event, bool) {
	if event.Type == watch.Bookmark {
		if mark, err := meta.Accessor(event.Object); err == nil && mark.GetAnnotations()[metav1.InitialEventsAnnotationKey] == "true" {
			i.listed.Store(mark.GetResourceVersion())
		}
	}
	return event, true
}

// listedAt has a list's resource version before any handler gets a part of that list.
func (i *informer) listedAt() string { return i.listed.Load().(string) }
