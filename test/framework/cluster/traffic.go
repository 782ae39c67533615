package cluster

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
)

// AwaitService returns a Service's address once it answers a GET.
func (ns *Namespace) AwaitService(name string, port int, path string) string {
	ns.t.Helper()
	service := &corev1.Service{}
	ns.Eventually("Service "+name+" to answer", func(ctx context.Context) error {
		if err := ns.Get(ctx, name, service); err != nil {
			return err
		}
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, err := Fetch(ctx, service.Spec.ClusterIP, port, path)
		return err
	})
	return service.Spec.ClusterIP
}

// Traffic sends steady requests through a Service. The function that it returns stops them and counts.
func (ns *Namespace) Traffic(service string, port int, path string) (stop func() (sent, failed int)) {
	ns.t.Helper()
	address := ns.AwaitService(service, port, path)
	ctx, cancel := context.WithTimeout(ns.t.Context(), 5*time.Minute)
	var sent, failed int
	done := make(chan struct{})
	go func() {
		defer close(done)
		for ; ctx.Err() == nil; time.Sleep(25 * time.Millisecond) {
			if _, err := Fetch(ctx, address, port, path); err != nil && ctx.Err() == nil {
				failed++
				ns.t.Logf("at %s: %v", time.Now().Format(time.StampMilli), err)
			}
			sent++
		}
	}()
	stop = func() (int, int) { cancel(); <-done; return sent, failed }
	ns.t.Cleanup(func() { stop() })
	return stop
}

// WantNoFailure stops traffic, and fails the test unless there was some and all of it was answered.
func (ns *Namespace) WantNoFailure(stop func() (sent, failed int)) {
	ns.t.Helper()
	sent, failed := stop()
	ns.t.Logf("%d of %d requests failed", failed, sent)
	if failed > 0 || sent == 0 {
		ns.t.Fail()
	}
}
