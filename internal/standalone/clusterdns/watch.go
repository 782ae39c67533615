// Package clusterdns keeps the process that answers pods' DNS queries running, and tells it of the cluster's Services.
package clusterdns

import (
	"context"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"
	ctrlcache "sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

const (
	byService = "service"
	// feedPeriod is the longest time between updates. Even an empty one has the host's resolvers, and shows that the server works.
	feedPeriod = 5 * time.Second
)

// Rules are the rights that Watch needs.
func Rules() []rbacv1.PolicyRule {
	verbs := []string{"list", "watch"}
	return []rbacv1.PolicyRule{
		{APIGroups: []string{""}, Resources: []string{"services"}, Verbs: verbs},
		{APIGroups: []string{discoveryv1.GroupName}, Resources: []string{"endpointslices"}, Verbs: verbs},
	}
}

// A Watcher turns Services and EndpointSlices into updates, for one server at a time.
type Watcher struct {
	settings         dnsserver.Settings
	services, slices cache.Indexer

	wake    chan struct{}
	mu      sync.Mutex
	changed sets.Set[cache.ObjectName]
}

// Watch returns once it knows every Service, and follows them until ctx ends.
func Watch(ctx context.Context, client kubernetes.Interface, settings dnsserver.Settings) (*Watcher, error) {
	factory := informers.NewSharedInformerFactoryWithOptions(client, 0, informers.WithTransform(ctrlcache.TransformStripManagedFields()))
	services := factory.Core().V1().Services().Informer()
	slices := factory.Discovery().V1().EndpointSlices().Informer()
	w := &Watcher{
		settings: settings, services: services.GetIndexer(), slices: slices.GetIndexer(),
		wake: make(chan struct{}, 1), changed: sets.New[cache.ObjectName](),
	}
	if err := slices.AddIndexers(cache.Indexers{byService: func(slice any) ([]string, error) { return []string{serviceOf(slice).String()}, nil }}); err != nil {
		return nil, err
	}
	for _, informer := range []cache.SharedIndexInformer{services, slices} {
		if _, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { w.note(object) },
			UpdateFunc: func(before, after any) { w.note(before, after) }, // a slice can move to another Service
			DeleteFunc: func(object any) { w.note(object) },
		}); err != nil {
			return nil, err
		}
	}
	factory.Start(ctx.Done())
	if !cache.WaitForCacheSync(ctx.Done(), services.HasSynced, slices.HasSynced) {
		return nil, ctx.Err()
	}
	return w, nil
}

func serviceOf(object any) cache.ObjectName {
	switch object := object.(type) {
	case cache.DeletedFinalStateUnknown:
		return serviceOf(object.Obj)
	case *discoveryv1.EndpointSlice:
		return cache.NewObjectName(object.Namespace, object.Labels[discoveryv1.LabelServiceName])
	case *corev1.Service:
		return cache.MetaObjectToName(object)
	}
	return cache.ObjectName{}
}

func (w *Watcher) note(objects ...any) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, object := range objects {
		w.changed.Insert(serviceOf(object))
	}
	select {
	case w.wake <- struct{}{}:
	default:
	}
}

func (w *Watcher) takeChanged() sets.Set[cache.ObjectName] {
	w.mu.Lock()
	defer w.mu.Unlock()
	changed := w.changed
	w.changed = sets.New[cache.ObjectName]()
	return changed
}

// Zone returns an update with every Service.
func (w *Watcher) Zone() dnsserver.Update {
	names := w.takeChanged()
	for _, service := range w.services.List() {
		names.Insert(serviceOf(service))
	}
	update := w.update(names)
	update.Settings = &w.settings
	return update
}

// Feed sends what has changed since Zone, until ctx ends or send fails.
func (w *Watcher) Feed(ctx context.Context, send func(dnsserver.Update) error) error {
	for {
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-w.wake:
		case <-time.After(feedPeriod):
		}
		if err := send(w.update(w.takeChanged())); err != nil {
			return err
		}
	}
}

func (w *Watcher) update(names sets.Set[cache.ObjectName]) (update dnsserver.Update) {
	for name := range names {
		service, exists, _ := w.services.GetByKey(name.String())
		if !exists {
			update.Deleted = append(update.Deleted, dnsserver.Key(name))
			continue
		}
		objects, _ := w.slices.ByIndex(byService, name.String()) // fails only if there is no such index
		slices := make([]*discoveryv1.EndpointSlice, len(objects))
		for i, object := range objects {
			slices[i] = object.(*discoveryv1.EndpointSlice)
		}
		update.Services = append(update.Services, recordsOf(service.(*corev1.Service), slices))
	}
	var err error
	if update.Resolvers, err = dnsserver.ResolversIn(w.settings.ResolvConf, w.settings.Address); err != nil {
		klog.V(2).InfoS("Cannot read the host's resolvers", "err", err)
	}
	return update
}
