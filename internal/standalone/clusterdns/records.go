package clusterdns

import (
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/standalone/clusterdns/dnsserver"
)

// recordsOf reduces a Service and its slices to what DNS hands out.
func recordsOf(service *corev1.Service, slices []*discoveryv1.EndpointSlice) *dnsserver.Service {
	records := &dnsserver.Service{Namespace: service.Namespace, Name: service.Name}
	if service.Spec.Type == corev1.ServiceTypeExternalName {
		records.ExternalName = service.Spec.ExternalName
		return records
	}
	records.Headless = service.Spec.ClusterIP == corev1.ClusterIPNone
	records.ClusterIPs = parseAddresses(service.Spec.ClusterIPs)
	for _, p := range service.Spec.Ports {
		records.Ports = append(records.Ports, newPort(p.Name, p.Protocol, p.Port))
	}
	for _, slice := range slices {
		records.Endpoints = append(records.Endpoints, endpointsOf(service, slice)...)
	}
	return records
}

func endpointsOf(service *corev1.Service, slice *discoveryv1.EndpointSlice) (endpoints []dnsserver.Endpoint) {
	var ports []dnsserver.Port
	for _, p := range slice.Ports {
		if p.Port != nil {
			ports = append(ports, newPort(ptr.Deref(p.Name, ""), ptr.Deref(p.Protocol, corev1.ProtocolTCP), *p.Port))
		}
	}
	for _, endpoint := range slice.Endpoints {
		if !ptr.Deref(endpoint.Conditions.Ready, true) && !service.Spec.PublishNotReadyAddresses {
			continue
		}
		for _, address := range parseAddresses(endpoint.Addresses) {
			endpoints = append(endpoints, dnsserver.Endpoint{Address: address, Hostname: ptr.Deref(endpoint.Hostname, ""), Ports: ports})
		}
	}
	return endpoints
}

func newPort(name string, protocol corev1.Protocol, number int32) dnsserver.Port {
	return dnsserver.Port{Name: name, Protocol: strings.ToLower(string(protocol)), Number: uint16(number)}
}

// parseAddresses passes over the names that an FQDN slice has in their place.
func parseAddresses(texts []string) (addresses []netip.Addr) {
	for _, text := range texts {
		if address, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
