package standalone

import (
	"net"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apiserver/pkg/storage"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/kubernetes/pkg/controlplane/reconcilers"
)

// endpointReconciler points the Service kubernetes at the only API server. The usual one is for several, and has each renew a lease in etcd.
func (c *cluster) endpointReconciler(loopback *rest.Config) (reconcilers.EndpointReconciler, error) {
	if c.advertisedAddress().IsLoopback() {
		return reconcilers.NewNoneEndpointReconciler(), nil // a Service cannot have a loopback endpoint
	}
	client, err := kubernetes.NewForConfig(loopback)
	if err != nil {
		return nil, err
	}
	endpoints := reconcilers.NewEndpointsAdapter(client.CoreV1(), client.DiscoveryV1())
	return &lastingEndpoint{EndpointReconciler: reconcilers.NewMasterCountEndpointReconciler(1, endpoints), endpoints: endpoints}, nil
}

// lastingEndpoint stays while the server is stopped. There is no other to send clients to, and after a reboot pods start before it would be back.
type lastingEndpoint struct {
	reconcilers.EndpointReconciler
	endpoints reconcilers.EndpointsAdapter
	stopping  atomic.Bool
}

// ReconcileEndpoints sets the port too. The server never asks for that, since it expects to have removed the old endpoint.
func (e *lastingEndpoint) ReconcileEndpoints(service string, ip net.IP, ports []corev1.EndpointPort, _ bool) error {
	return e.EndpointReconciler.ReconcileEndpoints(service, ip, ports, true)
}

func (e *lastingEndpoint) StopReconciling() {
	e.stopping.Store(true)
	e.EndpointReconciler.StopReconciling()
}

// RemoveEndpoints is called as the server stops, and as it starts. It then corrects the endpoint before any
// pod can use it: after a restore, the old address may be that of the original cluster.
func (e *lastingEndpoint) RemoveEndpoints(service string, ip net.IP, ports []corev1.EndpointPort) error {
	if e.stopping.Load() {
		return nil
	}
	_, err := e.endpoints.Get(metav1.NamespaceDefault, service, metav1.GetOptions{})
	if err == nil {
		err = e.ReconcileEndpoints(service, ip, ports, true)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}
	// The server logs any other answer as the trace of a crash.
	return storage.NewKeyNotFoundError(service, 0)
}
