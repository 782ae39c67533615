package firewall

import (
	"fmt"
	"maps"
	"math"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

const dnsPort = 53

var protocols = map[corev1.Protocol]string{corev1.ProtocolTCP: "tcp", corev1.ProtocolUDP: "udp", corev1.ProtocolSCTP: "sctp"}

// An allowance is some traffic that a policy allows.
type allowance struct {
	from, to spans
	// protocol is empty for all protocols, and ports is then unused.
	protocol string
	ports    spans
}

// allow expands the ports of one rule. A name stands for its number on each of the pods that is a destination.
func allow(from, to spans, ports []networkingv1.NetworkPolicyPort, pods []Pod) (all []allowance) {
	if len(from) == 0 || len(to) == 0 {
		return nil
	}
	if len(ports) == 0 {
		return []allowance{{from: from, to: to}}
	}
	numbered := map[string]spans{}
	for _, port := range ports {
		protocol := ptr.Deref(port.Protocol, corev1.ProtocolTCP)
		switch name := protocols[protocol]; {
		case name == "":
		case port.Port == nil:
			numbered[name] = append(numbered[name], span{0, math.MaxUint16})
		case port.Port.Type == intstr.Int:
			numbered[name] = append(numbered[name], span{int64(port.Port.IntVal), int64(ptr.Deref(port.EndPort, port.Port.IntVal))})
		default:
			for n, owners := range podsByPort(pods, to, port.Port.StrVal, protocol) {
				all = append(all, allowance{from, addressesOf(owners), name, spans{{n, n}}})
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(numbered)) {
		all = append(all, allowance{from, to, name, numbered[name]})
	}
	return all
}

func podsByPort(pods []Pod, within spans, name string, protocol corev1.Protocol) map[int64][]Pod {
	owners := map[int64][]Pod{}
	for _, pod := range pods {
		for _, port := range pod.Ports {
			if port.Name == name && port.Protocol == protocol && within.contains(number(pod.IP)) {
				owners[int64(port.ContainerPort)] = append(owners[int64(port.ContainerPort)], pod)
			}
		}
	}
	return owners
}

func (a allowance) rule() string {
	rule := fmt.Sprintf("ip saddr %s ip daddr %s", a.from.asAddresses(), a.to.asAddresses())
	if a.protocol != "" {
		rule += fmt.Sprintf(" %s dport %s", a.protocol, a.ports.asPorts())
	}
	return rule + " return"
}

// dnsPod stands in for the pods that serve DNS in other clusters, which policies are written to select.
func dnsPod(ip netip.Addr) Pod {
	return Pod{Namespace: metav1.NamespaceSystem, Labels: map[string]string{"k8s-app": "kube-dns"}, IP: ip, Ports: []corev1.ContainerPort{
		{Name: "dns", Protocol: corev1.ProtocolUDP, ContainerPort: dnsPort},
		{Name: "dns-tcp", Protocol: corev1.ProtocolTCP, ContainerPort: dnsPort},
	}}
}

// dnsRules match the address that the pod asked for, since the server really listens on another port of the host.
func (a allowance) dnsRules(dns netip.Addr) (rules []string) {
	if !dns.Is4() || !a.to.contains(number(dns)) {
		return nil
	}
	for _, protocol := range []string{"tcp", "udp"} {
		if a.protocol == "" || a.protocol == protocol && a.ports.contains(dnsPort) {
			rules = append(rules, fmt.Sprintf("ip saddr %s meta l4proto %s ct original ip daddr %s ct original proto-dst %d return",
				a.from.asAddresses(), protocol, dns, dnsPort))
		}
	}
	return rules
}
