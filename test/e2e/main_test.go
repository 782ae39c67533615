// Package e2e tests what users see of a cluster. Every test here passes both on
// `podstead up` (make test) and on stock Kubernetes with our operator (make test-stock).
package e2e

import (
	"testing"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m, peerProgram) }

// begin makes the test parallel, and returns its namespace and a busybox image.
func begin(t *testing.T) (ns *cluster.Namespace, busybox string) {
	t.Helper()
	t.Parallel()
	c := cluster.Shared(t)
	return c.Namespace(t), c.Busybox(t, "1")
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
