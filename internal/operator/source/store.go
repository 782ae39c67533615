// Package source reads the objects that credentials come from. It watches the names and versions
// of all Secrets and ConfigMaps, and holds the content of only those that some reader follows.
package source

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
)

// +kubebuilder:rbac:groups="",resources=secrets;configmaps,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=serviceaccounts;namespaces,verbs=list;watch

// Of these only the metadata is read: a namespace's labels decide which classes serve it, and a claim may be being deleted.
const (
	Namespace grant.SourceKind = "Namespace"
	Claim     grant.SourceKind = "PersistentVolumeClaim"
)

const classIndex = "class"

// Names is a cache of metadata alone. The manager's own holds only the Workloads' Secrets.
type Names struct{ cache.Cache }

// NewNames adds the cache to a manager.
func NewNames(ctx context.Context, mgr manager.Manager) (Names, error) {
	names, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: keepIdentity,
	})
	if err != nil {
		return Names{}, err
	}
	err = names.IndexField(ctx, metadataOf(grant.SourceSecret), classIndex, func(secret client.Object) []string {
		if class, labelled := secret.GetLabels()[v1alpha1.LabelClass]; labelled {
			return []string{class}
		}
		return nil
	})
	if err != nil {
		return Names{}, err
	}
	return Names{names}, mgr.Add(names)
}

// keepIdentity drops annotations above all: `kubectl apply` records a Secret's whole content in one.
func keepIdentity(object any) (any, error) {
	partial, ok := object.(*metav1.PartialObjectMetadata)
	if !ok {
		return object, nil
	}
	kept := metav1.ObjectMeta{
		Namespace: partial.Namespace, Name: partial.Name, UID: partial.UID,
		ResourceVersion: partial.ResourceVersion, DeletionTimestamp: partial.DeletionTimestamp,
	}
	if ignored, labelled := partial.Labels[v1alpha1.LabelIgnoreChanges]; partial.Namespace == "" || partial.Labels[v1alpha1.LabelClass] != "" {
		kept.Labels = partial.Labels
	} else if labelled {
		kept.Labels = map[string]string{v1alpha1.LabelIgnoreChanges: ignored}
	}
	partial.ObjectMeta = kept
	return partial, nil
}

func metadataOf(kind grant.SourceKind) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: string(kind)}}
}

// key names an object or, with a class and no name, all Secrets that have its label.
type key struct {
	kind                   grant.SourceKind
	namespace, name, class string
}

type entry struct {
	readers sets.Set[types.NamespacedName]
	version string
	content grant.Source
}

// Store serves the readers of one controller, and wakes them when what they read changes.
type Store struct {
	names Names
	live  client.Reader

	mu      sync.Mutex
	entries map[key]*entry
	follows map[types.NamespacedName]sets.Set[key]
}

// NewStore reads content through live.
func NewStore(names Names, live client.Reader) *Store {
	return &Store{names: names, live: live, entries: map[key]*entry{}, follows: map[types.NamespacedName]sets.Set[key]{}}
}

// Watch wakes the readers of any object of this kind that changes.
func (s *Store) Watch(kind grant.SourceKind) watch.Source {
	return watch.Kind[client.Object](s.names, metadataOf(kind), s.Waker(kind))
}

// Waker is for a kind that the caller watches itself.
func (s *Store) Waker(kind grant.SourceKind) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(_ context.Context, changed client.Object) []reconcile.Request {
		s.mu.Lock()
		defer s.mu.Unlock()
		var requests []reconcile.Request
		for _, followed := range []key{
			{kind: kind, namespace: changed.GetNamespace(), name: changed.GetName()},
			{kind: kind, namespace: changed.GetNamespace(), class: changed.GetLabels()[v1alpha1.LabelClass]},
		} {
			if found := s.entries[followed]; found != nil {
				for reader := range found.readers {
					requests = append(requests, reconcile.Request{NamespacedName: reader})
				}
			}
		}
		return requests
	})
}

// Forget drops the content that only this reader followed.
func (s *Store) Forget(reader types.NamespacedName) {
	s.keepOnly(reader, nil)
}

func (s *Store) follow(reader types.NamespacedName, wanted key) *entry {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.entries[wanted] == nil {
		s.entries[wanted] = &entry{readers: sets.New[types.NamespacedName]()}
	}
	if s.follows[reader] == nil {
		s.follows[reader] = sets.New[key]()
	}
	s.follows[reader].Insert(wanted)
	s.entries[wanted].readers.Insert(reader)
	return s.entries[wanted]
}

func (s *Store) keepOnly(reader types.NamespacedName, kept sets.Set[key]) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for dropped := range s.follows[reader].Difference(kept) {
		if s.entries[dropped].readers.Delete(reader).Len() == 0 {
			delete(s.entries, dropped)
		}
	}
	if s.follows[reader] = kept; len(kept) == 0 {
		delete(s.follows, reader)
	}
}
