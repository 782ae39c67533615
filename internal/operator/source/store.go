// Package source reads the objects that credentials come from. It watches the names and versions
// of all Secrets and ConfigMaps, and holds the content of only those that some reader follows.
package source

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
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
	return s.names.watch(kind, s.Waker(kind))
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
