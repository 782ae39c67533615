package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Namespace is one test's part of a cluster. Its methods fail that test, except those that return an error.
type Namespace struct {
	Name    string
	Cluster *Cluster

	t testing.TB
}

var notInName = regexp.MustCompile(`[^a-z0-9]+`)

// Namespace makes a namespace that is deleted after the test, and described first if the test failed.
func (c *Cluster) Namespace(t testing.TB) *Namespace {
	t.Helper()
	prefix := notInName.ReplaceAllString(strings.ToLower(strings.TrimPrefix(t.Name(), "Test")), "-")
	object := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: prefix[:min(len(prefix), 20)] + "-"}}
	check(t, c.Client.Create(t.Context(), object))
	ns := &Namespace{Name: object.Name, Cluster: c, t: t}
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), Timeout)
		defer cancel()
		if t.Failed() {
			t.Log(ns.describe(ctx))
		}
		_ = c.Client.Delete(ctx, object) // The test may have stopped the cluster.
	})
	// No pod is admitted before this exists.
	ns.Eventually("the default service account", func(ctx context.Context) error {
		return ns.Get(ctx, "default", &corev1.ServiceAccount{})
	})
	return ns
}

// Eventually is Cluster.Eventually for the namespace's test.
func (ns *Namespace) Eventually(what string, probe func(context.Context) error) {
	ns.t.Helper()
	ns.Cluster.Eventually(ns.t, what, probe)
}

// Client returns a client that is confined to the namespace.
func (ns *Namespace) Client() client.Client {
	return client.NewNamespacedClient(ns.Cluster.Client, ns.Name)
}

// Get reads the named object.
func (ns *Namespace) Get(ctx context.Context, name string, into client.Object) error {
	return ns.Client().Get(ctx, client.ObjectKey{Name: name}, into)
}

// Apply formats YAML documents as fmt.Sprintf does, and applies them.
func (ns *Namespace) Apply(format string, args ...any) {
	ns.t.Helper()
	check(ns.t, ns.TryApply(ns.t.Context(), fmt.Sprintf(format, args...)))
}

// TryApply applies YAML documents on the server, which refuses unknown fields.
func (ns *Namespace) TryApply(ctx context.Context, documents string) error {
	decoder := yaml.NewYAMLToJSONDecoder(strings.NewReader(documents))
	for {
		var object unstructured.Unstructured
		switch err := decoder.Decode(&object.Object); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		case len(object.Object) == 0:
			continue
		}
		// The server drops this from an object that belongs to no namespace.
		object.SetNamespace(ns.Name)
		err := ns.Cluster.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(&object), client.FieldOwner("test"), client.ForceOwnership)
		if err != nil {
			return fmt.Errorf("applying %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
}

// Delete deletes the named object of object's kind, and waits until it is gone or replaced.
func (ns *Namespace) Delete(name string, object client.Object) {
	ns.t.Helper()
	check(ns.t, ns.Get(ns.t.Context(), name, object))
	uid := object.GetUID()
	check(ns.t, ns.Client().Delete(ns.t.Context(), object, client.Preconditions{UID: &uid}))
	ns.Eventually(fmt.Sprintf("%T %s to go", object, name), func(ctx context.Context) error {
		if err := ns.Get(ctx, name, object); err != nil || object.GetUID() != uid {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("it is still there, with finalizers %v", object.GetFinalizers())
	})
}

// ExistingNamespace is Namespace for one that the test did not make, and so does not delete.
func (c *Cluster) ExistingNamespace(t testing.TB, name string) *Namespace {
	return &Namespace{Name: name, Cluster: c, t: t}
}
