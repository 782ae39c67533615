// Package probe runs a container's probes and lifecycle hooks.
package probe

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	corev1 "k8s.io/api/core/v1"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
	grpcprobe "k8s.io/kubernetes/pkg/probe/grpc"
	tcpprobe "k8s.io/kubernetes/pkg/probe/tcp"
)

// Target is a running container.
type Target struct {
	Container *corev1.Container
	PodIP     string
	// Exec runs a command in the container and returns its exit code.
	Exec func(ctx context.Context, argv []string, output io.Writer) (int, error)
}

// check makes one attempt. An error means that it says nothing about the container.
func (t Target) check(ctx context.Context, spec *corev1.Probe) (kubeprobe.Result, string, error) {
	timeout := time.Duration(spec.TimeoutSeconds) * time.Second
	switch {
	case spec.Exec != nil:
		return t.checkExec(ctx, spec.Exec, timeout)
	case spec.HTTPGet != nil:
		return t.checkHTTP(ctx, spec.HTTPGet, timeout)
	case spec.TCPSocket != nil:
		port, err := kubeprobe.ResolveContainerPort(spec.TCPSocket.Port, t.Container)
		if err != nil {
			return kubeprobe.Unknown, "", err
		}
		return unlessEnded(ctx, func() (kubeprobe.Result, string, error) {
			return tcpprobe.New().Probe(cmp.Or(spec.TCPSocket.Host, t.PodIP), port, timeout)
		})
	case spec.GRPC != nil:
		var service string
		if spec.GRPC.Service != nil {
			service = *spec.GRPC.Service
		}
		return unlessEnded(ctx, func() (kubeprobe.Result, string, error) {
			return grpcprobe.New().Probe(t.PodIP, service, int(spec.GRPC.Port), timeout, grpcprobe.ProbeOptions{})
		})
	}
	return kubeprobe.Unknown, "", errors.New("the probe has no handler that this node knows")
}

// unlessEnded keeps a prober that takes no context from holding up the node's stop.
func unlessEnded(ctx context.Context, attempt func() (kubeprobe.Result, string, error)) (kubeprobe.Result, string, error) {
	var (
		result kubeprobe.Result
		output string
		err    error
	)
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, output, err = attempt()
	}()
	select {
	case <-done:
		return result, output, err
	case <-ctx.Done():
		return kubeprobe.Unknown, "", ctx.Err()
	}
}
