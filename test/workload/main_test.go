// Package workload tests the operator against a real API server and a real node, ours or a stock kubelet.
package workload

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

// fixture is a namespace that holds one Workload, w.
type fixture struct {
	*cluster.Namespace
	t *testing.T
	// expand replaces the placeholders that keep specs short.
	expand func(string) string
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	c := cluster.Shared(t)
	return &fixture{Namespace: c.Namespace(t), t: t, expand: strings.NewReplacer(
		"IMAGE1", c.Busybox(t, "1"), "IMAGE2", c.Busybox(t, "2"), "MISSING", c.Busybox(t, "1")+"-missing",
		"IDLE", cluster.Idle, "SMALL", "memory: 32Mi, cpu: 1m, hardening: {user: 1000}",
	).Replace}
}

// server answers with its image's tag on port 8080.
const server = `{image: IMAGE1, SMALL, provides: {http: 8080},
  command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h / & wait"],
  probes: {readiness: {httpGet: {path: /version, port: http}, periodSeconds: 1, timeoutSeconds: 10}}}`

// spec lays YAML fragments over each other, key by key at the top level.
func (f *fixture) spec(fragments ...string) string {
	f.t.Helper()
	fields := map[string]json.RawMessage{}
	for _, fragment := range fragments {
		f.check(yaml.Unmarshal([]byte(f.expand(fragment)), &fields))
	}
	text, err := json.Marshal(fields)
	f.check(err)
	return string(text)
}

// unset matches a field of a spec that a later fragment set to null.
var unset = regexp.MustCompile(`"\w+":null,`)

func (f *fixture) manifest(name string, fragments ...string) string {
	return fmt.Sprintf(`{"apiVersion": "podstead.dev/v1alpha1", "kind": "Workload", "metadata": {"name": %q}, "spec": %s}`, name, unset.ReplaceAllString(f.spec(fragments...), ""))
}

// create makes w from the server and the fragments.
func (f *fixture) create(fragments ...string) {
	f.t.Helper()
	f.check(f.TryApply(f.t.Context(), f.manifest("w", append([]string{server}, fragments...)...)))
}

// run also waits until w is ready.
func (f *fixture) run(fragments ...string) *v1alpha1.Workload {
	f.t.Helper()
	f.create(fragments...)
	return f.AwaitWorkload("w")
}

// edit merges a fragment into w's spec.
func (f *fixture) edit(fragment string) {
	f.t.Helper()
	f.check(f.tryEdit(fragment))
}

func (f *fixture) tryEdit(fragment string) error {
	return f.patch(&v1alpha1.Workload{}, "w", `{"spec": `+f.spec(fragment)+`}`)
}

func (f *fixture) patch(object client.Object, name, mergePatch string) error {
	object.SetName(name)
	return f.Client().Patch(f.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(mergePatch)))
}

// awaitCondition waits until a condition of the current generation has this reason, and a message with these words.
func (f *fixture) awaitCondition(name, kind, reason string, words ...string) *v1alpha1.Workload {
	f.t.Helper()
	var workload *v1alpha1.Workload
	f.Eventually(fmt.Sprintf("%s to say %s: %s %q", name, kind, reason, words), func(ctx context.Context) error {
		workload = &v1alpha1.Workload{}
		if err := f.Get(ctx, name, workload); err != nil {
			return err
		}
		found := meta.FindStatusCondition(workload.Status.Conditions, kind)
		matches := found != nil && found.ObservedGeneration == workload.Generation && found.Reason == reason
		for _, word := range words {
			matches = matches && strings.Contains(found.Message, word)
		}
		if !matches {
			return fmt.Errorf("it says %v", workload.Status.Conditions)
		}
		return nil
	})
	return workload
}

func get[T any, P interface {
	*T
	client.Object
}](f *fixture, name string) P {
	f.t.Helper()
	object := P(new(T))
	f.check(f.Get(f.t.Context(), name, object))
	return object
}

func (f *fixture) awaitGone(name string, object client.Object) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("%T %s to go", object, name), func(ctx context.Context) error {
		if err := f.Get(ctx, name, object); err != nil {
			return client.IgnoreNotFound(err)
		}
		return fmt.Errorf("it is still there")
	})
}

func (f *fixture) pod(name string) *corev1.Pod {
	f.t.Helper()
	return get[corev1.Pod](f, name)
}

func (f *fixture) claim(name string) *corev1.PersistentVolumeClaim {
	f.t.Helper()
	return get[corev1.PersistentVolumeClaim](f, name)
}

// delete removes an object, and does not wait.
func (f *fixture) delete(name string, object client.Object, policy metav1.DeletionPropagation) {
	f.t.Helper()
	object.SetName(name)
	f.check(f.Client().Delete(f.t.Context(), object, client.PropagationPolicy(policy)))
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
