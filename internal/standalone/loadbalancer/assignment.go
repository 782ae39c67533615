package loadbalancer

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	apiservice "k8s.io/kubernetes/pkg/api/v1/service"
	netutils "k8s.io/utils/net"
)

// nobody is a source range that no client is in.
const nobody = "255.255.255.255/32"

// An Assignment says which Service has each port of the host's address.
type Assignment struct {
	Address netip.Addr
	Holders map[Port]types.UID
}

// Affects is false of the Services that Split leaves as they are, whatever the assignment.
func Affects(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeLoadBalancer || len(service.Spec.ExternalIPs) > 0
}

// Split returns a Service as kube-proxy is to see it, which opens each address of a Service on all of its ports.
// If only some may have the host's address, withheld has the others. It is nil otherwise.
//
// The status has no say in this, so an edit takes no port before it has been decided on.
func (a Assignment) Split(service *corev1.Service) (shown, withheld *corev1.Service) {
	shown = service.DeepCopy()
	if wroteIngress(service) {
		shown.Status.LoadBalancer.Ingress = nil
	}
	withheld = shown.DeepCopy()
	held := func(p corev1.ServicePort) bool { return a.Holders[portOf(p)] == service.UID }
	taken := func(p corev1.ServicePort) bool { return a.Holders[portOf(p)] != "" && !held(p) }
	address := a.Address.String()

	withholds := taken
	if manages(service) && slices.ContainsFunc(service.Spec.Ports, held) {
		withholds = func(p corev1.ServicePort) bool { return !held(p) }
		shown.Status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{{IP: address}}
		shown.Spec.LoadBalancerSourceRanges = sourceRanges(service)
	} else if !slices.Contains(shown.Spec.ExternalIPs, address) && !slices.ContainsFunc(shown.Status.LoadBalancer.Ingress, at(a.Address)) {
		return shown, nil
	}
	shown.Spec.Ports = slices.DeleteFunc(shown.Spec.Ports, withholds)
	withheld.Spec.Ports = slices.DeleteFunc(withheld.Spec.Ports, func(p corev1.ServicePort) bool { return !withholds(p) })
	if slices.ContainsFunc(withheld.Spec.Ports, taken) {
		withheld.Spec.ExternalIPs = slices.DeleteFunc(withheld.Spec.ExternalIPs, func(ip string) bool { return ip == address })
		withheld.Status.LoadBalancer.Ingress = slices.DeleteFunc(withheld.Status.LoadBalancer.Ingress, at(a.Address))
	}
	switch {
	case len(withheld.Spec.Ports) == 0:
		return shown, nil
	case len(shown.Spec.Ports) == 0:
		return withheld, nil
	}
	return shown, withheld
}

// sourceRanges closes two gaps of kube-proxy's: it ignores the annotation, and lets everyone in if all ranges are IPv6.
func sourceRanges(service *corev1.Service) []string {
	ranges, _ := apiservice.GetLoadBalancerSourceRanges(service) // none if they are invalid
	allowed := slices.DeleteFunc(ranges.StringSlice(), netutils.IsIPv6CIDRString)
	if len(allowed) == 0 {
		return []string{nobody}
	}
	slices.Sort(allowed)
	return allowed
}
