package clusterdns

import (
	"context"
	"fmt"
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
}

// Publish makes or mends the Service and its EndpointSlice. It writes neither if they are right: that would cost many times a read, and admission might refuse it.
func (p *Publisher) Publish(ctx context.Context) error {
	services, slices := p.Client.CoreV1().Services(metav1.NamespaceSystem), p.Client.DiscoveryV1().EndpointSlices(metav1.NamespaceSystem)
	wantService, wantSlice := p.objects()
	options := metav1.ApplyOptions{FieldManager: manager, Force: true}
	service, err := services.Get(ctx, serviceName, metav1.GetOptions{})
	switch {
	case err != nil && !apierrors.IsNotFound(err):
		return err
	case err == nil && service.Labels[managedByLabel] != manager:
		return fmt.Errorf("the Service %s/%s is not Podstead's: to use it, start with --cluster-dns %s", service.Namespace, serviceName, service.Spec.ClusterIP)
	case err != nil || !holds(service, wantService):
		if service, err = services.Apply(ctx, wantService, options); err != nil {
			return fmt.Errorf("making the Service %s: %w", serviceName, err)
		}
	}
	wantSlice.WithOwnerReferences(metaapply.OwnerReference().WithAPIVersion("v1").WithKind("Service").WithName(serviceName).WithUID(service.UID))
	if slice, err := slices.Get(ctx, serviceName, metav1.GetOptions{}); err == nil && len(slice.Endpoints) == 1 && holds(slice, wantSlice) {
		return nil
	}
	if _, err := slices.Apply(ctx, wantSlice, options); err != nil {
		return fmt.Errorf("making the EndpointSlice %s: %w", serviceName, err)
	}
	return nil
}

// holds reports whether an object has all that is wanted. The Extract functions would keep the schemas of all kinds in memory.
func holds(live runtime.Object, want runtime.ApplyConfiguration) bool {
	has, hasErr := runtime.DefaultUnstructuredConverter.ToUnstructured(live)
	wanted, wantErr := runtime.DefaultUnstructuredConverter.ToUnstructured(want)
	// A typed client leaves these out.
	delete(wanted, "apiVersion")
	delete(wanted, "kind")
	return hasErr == nil && wantErr == nil && equality.Semantic.DeepDerivative(wanted, has)
}

func (p *Publisher) objects() (*coreapply.ServiceApplyConfiguration, *discoveryapply.EndpointSliceApplyConfiguration) {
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

	labels := map[string]string{managedByLabel: manager, "k8s-app": serviceName}
	return coreapply.Service(serviceName, metav1.NamespaceSystem).WithLabels(labels).WithSpec(spec), slice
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
