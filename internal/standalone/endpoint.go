package standalone

import (
	"net"

	corev1 "k8s.io/api/core/v1"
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
	return lastingEndpoint{reconcilers.NewMasterCountEndpointReconciler(1, reconcilers.NewEndpointsAdapter(client.CoreV1(), client.DiscoveryV1()))}, nil
}

// lastingEndpoint stays while the server is stopped. There is no other to send clients to, and after a reboot pods start before it would be back.
type lastingEndpoint struct{ reconcilers.EndpointReconciler }

func (lastingEndpoint) RemoveEndpoints(string, net.IP, []corev1.EndpointPort) error { return nil }
