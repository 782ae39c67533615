package clusterdns

import (
	"context"
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	coreapply "k8s.io/client-go/applyconfigurations/core/v1"
	discoveryapply "k8s.io/client-go/applyconfigurations/discovery/v1"
	metaapply "k8s.io/client-go/applyconfigurations/meta/v1"
	"k8s.io/client-go/kubernetes"
)

const (
	// serviceName is the usual one, which some charts put in their proxies' configuration.
	serviceName    = "kube-dns"
	managedByLabel = "app.kubernetes.io/managed-by"
	manager        = "podstead"
)

// A Publisher keeps the Service that leads from port 53 of Address to Server.
type Publisher struct {
	Client  kubernetes.Interface
	Address netip.Addr
	Server  netip.AddrPort

	// These are the resource versions that Publish last left. An apply costs many times a read, even if it changes nothing.
	serviceVersion, sliceVersion string
}

// Publish makes or mends the Service and its EndpointSlice.
func (p *Publisher) Publish(ctx context.Context) error {
	services, slices := p.Client.CoreV1().Services(metav1.NamespaceSystem), p.Client.DiscoveryV1().EndpointSlices(metav1.NamespaceSystem)
	switch existing, err := services.Get(ctx, serviceName, metav1.GetOptions{}); {
	case apierrors.IsNotFound(err):
	case err != nil:
		return err
	case existing.Labels[managedByLabel] != manager:
		return fmt.Errorf("the Service %s/%s is not Podstead's: to use it, start with --cluster-dns %s", existing.Namespace, serviceName, existing.Spec.ClusterIP)
	case existing.ResourceVersion == p.serviceVersion:
		if slice, err := slices.Get(ctx, serviceName, metav1.GetOptions{}); err == nil && slice.ResourceVersion == p.sliceVersion {
			return nil
		}
	}

	spec := coreapply.ServiceSpec().WithClusterIP(p.Address.String())
	slice := discoveryapply.EndpointSlice(serviceName, metav1.NamespaceSystem).
		WithLabels(map[string]string{discoveryv1.LabelServiceName: serviceName, discoveryv1.LabelManagedBy: manager}).
		WithAddressType(discoveryv1.AddressTypeIPv4).
		WithEndpoints(discoveryapply.Endpoint().WithAddresses(p.Server.Addr().String()).WithConditions(discoveryapply.EndpointConditions().WithReady(true)))
	add := func(name string, protocol corev1.Protocol) {
		target := int32(p.Server.Port())
		spec.WithPorts(coreapply.ServicePort().WithName(name).WithProtocol(protocol).WithPort(53).WithTargetPort(intstr.FromInt32(target)))
		slice.WithPorts(discoveryapply.EndpointPort().WithName(name).WithProtocol(protocol).WithPort(target))
	}
	add("dns", corev1.ProtocolUDP)
	add("dns-tcp", corev1.ProtocolTCP)

	options := metav1.ApplyOptions{FieldManager: manager, Force: true}
	labels := map[string]string{managedByLabel: manager, "k8s-app": serviceName}
	service, err := services.Apply(ctx, coreapply.Service(serviceName, metav1.NamespaceSystem).WithLabels(labels).WithSpec(spec), options)
	if err != nil {
		return fmt.Errorf("making the Service %s: %w", serviceName, err)
	}
	slice.WithOwnerReferences(metaapply.OwnerReference().WithAPIVersion("v1").WithKind("Service").WithName(serviceName).WithUID(service.UID))
	applied, err := slices.Apply(ctx, slice, options)
	if err != nil {
		return fmt.Errorf("making the EndpointSlice %s: %w", serviceName, err)
	}
	p.serviceVersion, p.sliceVersion = service.ResourceVersion, applied.ResourceVersion
	return nil
}

// Withdraw deletes the Service if Publish made it, to leave its name and address to another DNS server.
func Withdraw(ctx context.Context, client kubernetes.Interface) error {
	services := client.CoreV1().Services(metav1.NamespaceSystem)
	service, err := services.Get(ctx, serviceName, metav1.GetOptions{})
	if err == nil && service.Labels[managedByLabel] == manager {
		err = services.Delete(ctx, serviceName, *metav1.NewPreconditionDeleteOptions(string(service.UID)))
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	return err
}
