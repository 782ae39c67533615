// Package source reads the Secrets and ConfigMaps that grants copy. It watches the names and
// versions of all of them, and holds the content of only those that some reader has asked for.
package source

import (
	"context"
	"fmt"
	"maps"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/internal/rollout"
)

// +kubebuilder:rbac:groups="",resources=secrets;configmaps,verbs=get;list;watch

type key struct {
	namespace string
	rollout.SourceRef
}

type entry struct {
	readers sets.Set[types.NamespacedName]
	version string
	content rollout.Source
}

// Store is safe for concurrent use.
type Store struct {
	names cache.Cache
	live  client.Reader

	mu      sync.Mutex
	entries map[key]*entry
	reads   map[types.NamespacedName][]key
}

// NewStore adds a cache of its own to the manager, whose cache holds only the Workloads' Secrets.
func NewStore(mgr manager.Manager) (*Store, error) {
	names, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: keepIdentity,
	})
	if err != nil {
		return nil, err
	}
	store := &Store{names: names, live: mgr.GetAPIReader(), entries: map[key]*entry{}, reads: map[types.NamespacedName][]key{}}
	return store, mgr.Add(names)
}

// keepIdentity drops annotations above all: `kubectl apply` records a Secret's whole content in one.
func keepIdentity(object any) (any, error) {
	if partial, ok := object.(*metav1.PartialObjectMetadata); ok {
		partial.ObjectMeta = metav1.ObjectMeta{Namespace: partial.Namespace, Name: partial.Name, ResourceVersion: partial.ResourceVersion}
	}
	return object, nil
}

func metadataOf(kind rollout.SourceKind) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: string(kind)}}
}

// Watch wakes the readers of any source of this kind that changes.
func (s *Store) Watch(kind rollout.SourceKind) watch.Source {
	return watch.Kind(s.names, metadataOf(kind), handler.TypedEnqueueRequestsFromMapFunc(
		func(_ context.Context, changed *metav1.PartialObjectMetadata) []reconcile.Request {
			s.mu.Lock()
			defer s.mu.Unlock()
			var requests []reconcile.Request
			if found := s.entries[key{changed.Namespace, rollout.SourceRef{Kind: kind, Name: changed.Name}}]; found != nil {
				for reader := range found.readers {
					requests = append(requests, reconcile.Request{NamespacedName: reader})
				}
			}
			return requests
		}))
}

// Read returns those of the sources that exist, and makes them all that this reader follows.
func (s *Store) Read(ctx context.Context, reader types.NamespacedName, refs sets.Set[rollout.SourceRef]) (map[rollout.SourceRef]rollout.Source, error) {
	var keys []key
	for ref := range refs {
		keys = append(keys, key{reader.Namespace, ref})
	}
	s.follow(reader, keys)

	sources := make(map[rollout.SourceRef]rollout.Source, len(keys))
	for _, wanted := range keys {
		content, err := s.read(ctx, wanted)
		if client.IgnoreNotFound(err) != nil {
			return nil, fmt.Errorf("reading %s %s: %w", wanted.Kind, wanted.Name, err)
		} else if err == nil {
			sources[wanted.SourceRef] = content
		}
	}
	return sources, nil
}

// Forget drops the content that only this reader followed.
func (s *Store) Forget(reader types.NamespacedName) {
	s.follow(reader, nil)
}

func (s *Store) follow(reader types.NamespacedName, keys []key) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, old := range s.reads[reader] {
		s.entries[old].readers.Delete(reader)
	}
	for _, wanted := range keys {
		if s.entries[wanted] == nil {
			s.entries[wanted] = &entry{readers: sets.New[types.NamespacedName]()}
		}
		s.entries[wanted].readers.Insert(reader)
	}
	for _, old := range s.reads[reader] {
		if len(s.entries[old].readers) == 0 {
			delete(s.entries, old)
		}
	}
	if s.reads[reader] = keys; len(keys) == 0 {
		delete(s.reads, reader)
	}
}

func (s *Store) read(ctx context.Context, wanted key) (rollout.Source, error) {
	name := types.NamespacedName{Namespace: wanted.namespace, Name: wanted.Name}
	seen := metadataOf(wanted.Kind)
	if err := s.names.Get(ctx, name, seen); err != nil {
		return rollout.Source{}, err
	}
	s.mu.Lock()
	held := s.entries[wanted]
	content, current := held.content, atLeast(held.version, seen.ResourceVersion)
	s.mu.Unlock()
	if current {
		return content, nil
	}

	data, version, err := s.fetch(ctx, wanted.Kind, name)
	if err != nil {
		return rollout.Source{}, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !atLeast(held.version, version) {
		held.version, held.content = version, rollout.Source{Data: data}
	}
	return held.content, nil
}

func atLeast(version, other string) bool {
	order, err := resourceversion.CompareResourceVersion(version, other)
	return err == nil && order >= 0
}

func (s *Store) fetch(ctx context.Context, kind rollout.SourceKind, name types.NamespacedName) (data map[string][]byte, version string, err error) {
	if kind == rollout.SourceSecret {
		var secret corev1.Secret
		err := s.live.Get(ctx, name, &secret)
		return secret.Data, secret.ResourceVersion, err
	}
	var configMap corev1.ConfigMap
	err = s.live.Get(ctx, name, &configMap)
	data = map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for name, text := range configMap.Data {
		data[name] = []byte(text)
	}
	return data, configMap.ResourceVersion, err
}
