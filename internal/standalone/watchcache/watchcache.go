// Package watchcache has the API server's watch caches wake together.
//
// Each of the sixty looks for bookmarks to send about once a second, at a moment of its own. Waking the
// process for each costs far more than the work, and is a quarter of what an idle standalone uses.
package watchcache

import (
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/apiserver/pkg/storage/cacher"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/apiserver/pkg/storage/storagebackend/factory"
	"k8s.io/client-go/tools/cache"
)

// Aligned gives Kubernetes' own cache to the same kinds as the getter within, with another clock.
type Aligned struct{ generic.RESTOptionsGetter }

// GetRESTOptions implements generic.RESTOptionsGetter.
func (a Aligned) GetRESTOptions(resource schema.GroupResource, example runtime.Object) (generic.RESTOptions, error) {
	options, err := a.RESTOptionsGetter.GetRESTOptions(resource, example)
	if err == nil && reflect.ValueOf(options.Decorator).Pointer() != reflect.ValueOf(generic.UndecoratedStorage).Pointer() {
		options.Decorator = cached
	}
	return options, err
}

func cached(kind *storagebackend.ConfigForResource, prefix string, key func(runtime.Object) (string, error), object, list func() runtime.Object,
	attributes storage.AttrFunc, triggers storage.IndexerFuncs, indexers *cache.Indexers,
) (storage.Interface, factory.DestroyFunc, error) {
	etcd, closeEtcd, err := generic.NewRawStorage(kind, object, list, prefix)
	if err != nil {
		return nil, nil, err
	}
	watched, err := cacher.NewCacherFromConfig(cacher.Config{
		Clock: alignedClock{}, Storage: etcd, Versioner: storage.APIObjectVersioner{},
		GroupResource: kind.GroupResource, Codec: kind.Codec, EventsHistoryWindow: kind.EventsHistoryWindow, ResourcePrefix: prefix,
		KeyFunc: key, NewFunc: object, NewListFunc: list, GetAttrsFunc: attributes, IndexerFuncs: triggers, Indexers: indexers,
	})
	if err != nil {
		closeEtcd()
		return nil, nil, err
	}
	both := cacher.NewCacheDelegator(watched, etcd)
	return both, sync.OnceFunc(func() {
		both.Stop()
		watched.Stop()
		closeEtcd()
	}), nil
}
