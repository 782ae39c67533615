// Package node tests the node agent through a running standalone.
package node

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

var nodeProgram = cluster.Artifact{
	Variable: "PODSTEAD_NODE_BIN",
	File:     "bin/podstead-node",
	Go:       []string{"build", "-tags", "grpcnotrace", "-o", "bin/podstead-node", "./cmd/podstead-node"},
}

func TestMain(m *testing.M) { cluster.Main(m, nodeProgram) }

// begin gives a parallel test its namespace, and an image.
func begin(t *testing.T) (*cluster.Namespace, string) {
	t.Parallel()
	c := cluster.Shared(t)
	return c.Namespace(t), c.Busybox(t, "1")
}

// pod is the start of a manifest, to be followed by the fields of the spec.
func pod(name string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec:"
}

func waiting(container string, reason string) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		if state := cluster.ContainerStatus(p, container).State; state.Waiting == nil || state.Waiting.Reason != reason {
			return fmt.Errorf("%s is %s, not waiting for %s", container, &state, reason)
		}
		return nil
	}
}

func runningAfter(container string, restarts int32) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		if status := cluster.ContainerStatus(p, container); status.State.Running == nil || status.RestartCount != restarts {
			return fmt.Errorf("%s is %s after %d restarts, not running after %d", container, &status.State, status.RestartCount, restarts)
		}
		return nil
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}
