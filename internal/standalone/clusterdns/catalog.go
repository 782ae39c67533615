package clusterdns

import (
	"iter"
	"net/netip"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/ptr"
)

const (
	byAddress = "address"
	byService = "service"
)

// catalog holds Services and EndpointSlices, indexed for the questions that DNS asks.
type catalog struct{ services, slices cache.Indexer }

// An informer adds these to its index by namespace.
var (
	serviceIndexes = cache.Indexers{
		byAddress: indexBy(func(service *corev1.Service) []string { return service.Spec.ClusterIPs }),
	}
	sliceIndexes = cache.Indexers{
		byService: indexBy(func(slice *discoveryv1.EndpointSlice) []string {
			return []string{key(slice.Namespace, slice.Labels[discoveryv1.LabelServiceName])}
		}),
		byAddress: indexBy(func(slice *discoveryv1.EndpointSlice) (addresses []string) {
			for _, endpoint := range slice.Endpoints {
				addresses = append(addresses, endpoint.Addresses...)
			}
			return addresses
		}),
	}
)

func indexBy[T any](keys func(T) []string) cache.IndexFunc {
	return func(object any) ([]string, error) { return keys(object.(T)), nil }
}

func indexed[T any](indexer cache.Indexer, index, value string) []T {
	objects, _ := indexer.ByIndex(index, value) // fails only if there is no such index
	typed := make([]T, len(objects))
	for i, object := range objects {
		typed[i] = object.(T)
	}
	return typed
}

func key(namespace, name string) string { return cache.NewObjectName(namespace, name).String() }

// An endpointRecord is an address behind a Service that DNS may hand out.
type endpointRecord struct {
	address  netip.Addr
	hostname string
	ports    []port
}

type port struct {
	name, protocol string
	number         uint16
}

func (c catalog) service(namespace, name string) *corev1.Service {
	object, _, _ := c.services.GetByKey(key(namespace, name))
	service, _ := object.(*corev1.Service)
	return service
}

func (c catalog) hasServices(namespace string) bool {
	keys, _ := c.services.IndexKeys(cache.NamespaceIndex, namespace)
	return len(keys) > 0
}

func (c catalog) servicesAt(address netip.Addr) []*corev1.Service {
	return indexed[*corev1.Service](c.services, byAddress, address.String())
}

func (c catalog) endpoints(service *corev1.Service) (endpoints []endpointRecord) {
	for _, slice := range indexed[*discoveryv1.EndpointSlice](c.slices, byService, key(service.Namespace, service.Name)) {
		endpoints = append(endpoints, endpointsOf(service, slice)...)
	}
	return endpoints
}

func (c catalog) endpointsAt(address netip.Addr) iter.Seq2[*corev1.Service, endpointRecord] {
	return func(yield func(*corev1.Service, endpointRecord) bool) {
		for _, slice := range indexed[*discoveryv1.EndpointSlice](c.slices, byAddress, address.String()) {
			service := c.service(slice.Namespace, slice.Labels[discoveryv1.LabelServiceName])
			if service == nil || service.Spec.Type == corev1.ServiceTypeExternalName {
				continue
			}
			for _, m := range endpointsOf(service, slice) {
				if m.address == address && !yield(service, m) {
					return
				}
			}
		}
	}
}

func endpointsOf(service *corev1.Service, slice *discoveryv1.EndpointSlice) (endpoints []endpointRecord) {
	var ports []port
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
			endpoints = append(endpoints, endpointRecord{address, ptr.Deref(endpoint.Hostname, ""), ports})
		}
	}
	return endpoints
}

func servicePorts(service *corev1.Service) (ports []port) {
	for _, p := range service.Spec.Ports {
		ports = append(ports, newPort(p.Name, p.Protocol, p.Port))
	}
	return ports
}

func newPort(name string, protocol corev1.Protocol, number int32) port {
	return port{name, strings.ToLower(string(protocol)), uint16(number)}
}

func isHeadless(service *corev1.Service) bool { return service.Spec.ClusterIP == corev1.ClusterIPNone }

func clusterIPs(service *corev1.Service) []netip.Addr { return parseAddresses(service.Spec.ClusterIPs) }

// parseAddresses passes over the names that an FQDN slice has in their place.
func parseAddresses(texts []string) (addresses []netip.Addr) {
	for _, text := range texts {
		if address, err := netip.ParseAddr(text); err == nil {
			addresses = append(addresses, address)
		}
	}
	return addresses
}
