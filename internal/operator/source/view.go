package source

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/workload/grant"
)

// View is one pass of one reader. Whatever it reads is followed first, so that no change is missed.
type View struct {
	store  *Store
	reader types.NamespacedName
	now    time.Time
	read   sets.Set[key]
}

// View starts a pass.
func (s *Store) View(reader types.NamespacedName, now time.Time) *View {
	return &View{store: s, reader: reader, now: now, read: sets.New[key]()}
}

// Done stops following whatever this pass did not read.
func (v *View) Done() {
	v.store.keepOnly(v.reader, v.read)
}

// Follow is for an object that the caller reads itself.
func (v *View) Follow(kind grant.SourceKind, name types.NamespacedName) {
	v.follow(key{kind: kind, namespace: name.Namespace, name: name.Name})
}

func (v *View) follow(wanted key) *entry {
	v.read.Insert(wanted)
	return v.store.follow(v.reader, wanted)
}

// Metadata is nil if there is no such object.
func (v *View) Metadata(ctx context.Context, kind grant.SourceKind, name types.NamespacedName) (*metav1.PartialObjectMetadata, error) {
	v.Follow(kind, name)
	seen := metadataOf(kind)
	if err := v.store.names.Get(ctx, name, seen); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return seen, nil
}

// Content is nil if there is no such object.
func (v *View) Content(ctx context.Context, kind grant.SourceKind, name types.NamespacedName) (*grant.Source, error) {
	seen, err := v.Metadata(ctx, kind, name)
	if seen == nil {
		return nil, err
	}
	if kind == grant.SourceServiceAccount {
		return &grant.Source{UID: seen.UID}, nil
	}
	held := v.follow(key{kind: kind, namespace: name.Namespace, name: name.Name})
	v.store.mu.Lock()
	content, current := held.content, AtLeast(held.version, seen.ResourceVersion)
	v.store.mu.Unlock()
	if current {
		return &content, nil
	}

	data, version, err := v.fetch(ctx, kind, name)
	if client.IgnoreNotFound(err) != nil {
		return nil, fmt.Errorf("reading %s %s: %w", kind, name.Name, err)
	} else if err != nil {
		return nil, nil
	}
	v.store.mu.Lock()
	defer v.store.mu.Unlock()
	if !AtLeast(held.version, version) {
		held.version, held.content = version, revised(held.content, data, v.now)
	}
	return new(held.content), nil
}

// Search finds the Secrets of a namespace that carry a class's label.
func (v *View) Search(ctx context.Context, namespace, class string) ([]grant.Candidate, error) {
	v.follow(key{kind: grant.SourceSecret, namespace: namespace, class: class})
	labelsOf, err := v.store.names.ofClass(ctx, namespace, class)
	if err != nil {
		return nil, err
	}
	var candidates []grant.Candidate
	// Equal contents must compare equal.
	for _, name := range slices.Sorted(maps.Keys(labelsOf)) {
		content, err := v.Content(ctx, grant.SourceSecret, types.NamespacedName{Namespace: namespace, Name: name})
		if err != nil {
			return nil, err
		}
		if content != nil {
			candidates = append(candidates, grant.Candidate{Source: *content, Name: name, Labels: labelsOf[name]})
		}
	}
	return candidates, nil
}

func revised(old grant.Source, data map[string][]byte, now time.Time) grant.Source {
	changed := map[string]time.Time{}
	for key := range old.Data {
		changed[key] = now
	}
	for key, value := range data {
		if before, had := old.Data[key]; had && bytes.Equal(before, value) {
			changed[key] = old.Changed[key]
		} else {
			changed[key] = now
		}
	}
	return grant.Source{Data: data, Changed: changed}
}

// AtLeast reports whether one resource version of a kind is no older than another.
func AtLeast(version, other string) bool {
	order, err := resourceversion.CompareResourceVersion(version, other)
	return err == nil && order >= 0
}

func (v *View) fetch(ctx context.Context, kind grant.SourceKind, name types.NamespacedName) (data map[string][]byte, version string, err error) {
	if kind == grant.SourceSecret {
		var secret corev1.Secret
		err := v.store.live.Get(ctx, name, &secret)
		return secret.Data, secret.ResourceVersion, err
	}
	var configMap corev1.ConfigMap
	err = v.store.live.Get(ctx, name, &configMap)
	data = map[string][]byte{}
	maps.Copy(data, configMap.BinaryData)
	for name, text := range configMap.Data {
		data[name] = []byte(text)
	}
	return data, configMap.ResourceVersion, err
}
