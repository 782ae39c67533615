package e2e

import (
	"context"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// keepTrying repeats a request until stop is called or the test ends. Any failure fails the test.
func keepTrying(t *testing.T, what string, request func(context.Context) error) (stop func()) {
	// A request that is under way is left to finish, so that no error has to be excused.
	ctx := context.WithoutCancel(t.Context())
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for count, failures := 1, 0; ; count++ {
			if err := request(ctx); err != nil {
				if failures++; failures <= 5 {
					t.Errorf("%s failed at %s: %v", what, time.Now().Format(time.StampMilli), err)
				}
			}
			select {
			case <-stopping:
				t.Logf("%s: %d of %d failed", what, failures, count)
				return
			case <-time.After(100 * time.Millisecond):
			}
		}
	}()
	stop = sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})
	t.Cleanup(stop)
	return stop
}

// expectUndisturbed checks that the main container is still the very one that it was.
func expectUndisturbed(t *testing.T, ns *cluster.Namespace, before *corev1.Pod) {
	t.Helper()
	const container = "main"
	var now corev1.Pod
	check(t, ns.Get(t.Context(), before.Name, &now))
	was, is := cluster.ContainerStatus(before, container), cluster.ContainerStatus(&now, container)
	if now.UID != before.UID || now.DeletionTimestamp != nil {
		t.Errorf("pod %s was replaced", before.Name)
	} else if is.ContainerID != was.ContainerID || is.State.Running == nil {
		t.Errorf("%s/%s was container %s, and is now %s in state %v", before.Name, container, was.ContainerID, is.ContainerID, is.State)
	}
}
