// Package cli runs the built day-two commands against a real cluster.
package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

// fixture is a namespace that holds one Workload, w.
type fixture struct {
	*cluster.Namespace
	t *testing.T
}

func newFixture(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return &fixture{cluster.Shared(t).Namespace(t), t}
}

// Its cpu is not as Kubernetes would write it.
const base = `{replicas: 2, image: IMAGE1, command: IDLE, memory: 32Mi, cpu: "0.001", hardening: {user: 1000}, rollout: {maxUnavailable: 100%}}`

func sidecar(image string) string {
	return `{sidecars: [{name: side, image: ` + image + `, command: IDLE, memory: 32Mi, cpu: "0.001", hardening: {user: 1000}}]}`
}

// manifest lays YAML fragments over the base, key by key at the top level of the spec.
func (f *fixture) manifest(fragments ...string) string {
	f.t.Helper()
	expand := strings.NewReplacer("IMAGE1", f.Cluster.Busybox(f.t, "1"), "IMAGE2", f.Cluster.Busybox(f.t, "2"), "IDLE", cluster.Idle)
	spec := map[string]json.RawMessage{}
	for _, fragment := range append([]string{base}, fragments...) {
		f.check(yaml.Unmarshal([]byte(expand.Replace(fragment)), &spec))
	}
	text, err := json.Marshal(spec)
	f.check(err)
	return fmt.Sprintf("apiVersion: podstead.dev/v1alpha1\nkind: Workload\nmetadata: {name: w}\nspec: %s\n", text)
}

// start applies w server-side, and waits until it is ready.
func (f *fixture) start(fragments ...string) {
	f.t.Helper()
	f.check(f.TryApply(f.t.Context(), f.manifest(fragments...)))
	f.AwaitWorkload("w")
}

// try runs podstead in the namespace, and returns all that it printed and its exit code.
func (f *fixture) try(stdin string, args ...string) (string, int) {
	f.t.Helper()
	ctx, cancel := context.WithTimeout(f.t.Context(), cluster.Timeout)
	defer cancel()
	cmd := f.Cluster.Command(ctx, cluster.Binary(f.t), append(args, "-n", f.Name)...)
	cmd.Stdin = strings.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		f.check(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

// want runs a command line, and checks its exit code and that it printed these words.
func (f *fixture) want(code int, line string, words ...string) string {
	f.t.Helper()
	return f.wantWith("", code, line, words...)
}

func (f *fixture) wantWith(stdin string, code int, line string, words ...string) string {
	f.t.Helper()
	out, got := f.try(stdin, strings.Fields(line)...)
	if got != code || !says(out, words) {
		f.t.Fatalf("%s: want exit code %d and %q, got %d and:\n%s", line, code, words, got, out)
	}
	f.t.Logf("$ podstead %s\n%s", line, out)
	return out
}

// awaitStatus waits until status prints these words.
func (f *fixture) awaitStatus(words ...string) {
	f.t.Helper()
	f.Eventually(fmt.Sprintf("status to say %q", words), func(context.Context) error {
		if out, code := f.try("", "status", "w"); code != 0 || !says(out, words) {
			return fmt.Errorf("it exits with %d, and says:\n%s", code, out)
		}
		return nil
	})
}

// says takes any run of white space in out for one space.
func says(out string, words []string) bool {
	spaced := strings.Join(strings.Fields(out), " ")
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(spaced, word) })
}

func (f *fixture) pods() map[string]corev1.Pod {
	f.t.Helper()
	var list corev1.PodList
	f.check(f.Client().List(f.t.Context(), &list))
	pods := map[string]corev1.Pod{}
	for _, pod := range list.Items {
		pods[pod.Name] = pod
	}
	return pods
}

// since says, in diff's words, what has been done to each pod.
func (f *fixture) since(before map[string]corev1.Pod) map[string]string {
	f.t.Helper()
	done := map[string]string{}
	for name := range before {
		done[name] = "remove"
	}
	for name, pod := range f.pods() {
		old, existed := before[name]
		var restarted []string
		resized := false
		for i, container := range old.Spec.Containers {
			if cluster.ContainerStatus(&old, container.Name).ContainerID != cluster.ContainerStatus(&pod, container.Name).ContainerID {
				restarted = append(restarted, container.Name)
			}
			resized = resized || old.UID == pod.UID && !equality.Semantic.DeepEqual(container.Resources, pod.Spec.Containers[i].Resources)
		}
		switch {
		case !existed:
			done[name] = "create"
		case old.UID != pod.UID:
			done[name] = "replace"
		case len(restarted) > 0 && resized:
			done[name] = "restart " + strings.Join(restarted, ", ") + " and resize"
		case len(restarted) > 0:
			done[name] = "restart " + strings.Join(restarted, ", ")
		case resized:
			done[name] = "resize"
		case old.Labels["podstead.dev/revision"] != pod.Labels["podstead.dev/revision"]:
			done[name] = "patch"
		default:
			done[name] = "nothing"
		}
	}
	return done
}

func (f *fixture) check(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}
