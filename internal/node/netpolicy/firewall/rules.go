package firewall

import (
	"fmt"
	"slices"

	networkingv1 "k8s.io/api/networking/v1"
)

// Rules holds the rules of each chain, by its name. It is the zero value if no local pod is isolated.
//
// The chains are always the same, and every set is part of its rule. A rewrite then only swaps
// rules, and the kernel judges a packet wholly by the old ones or wholly by the new.
type Rules struct {
	// IP judges connections, after a Service or host port has chosen the pod and before any masquerading.
	IP map[string][]string
	// Bridge sees to it that no frame gets around IP.
	Bridge map[string][]string
}

// A direction is ingress or egress, over all policies.
type direction struct {
	isolated []Pod
	allowed  []string
}

// Compile is a pure function.
func Compile(s Snapshot, bridge Bridge) Rules {
	ingress, egress := s.directions()
	if len(ingress.isolated)+len(egress.isolated) == 0 {
		return Rules{}
	}
	local := filter(s.Pods, func(p Pod) bool { return p.Local })
	return Rules{IP: ipChains(bridge, local, ingress, egress), Bridge: bridgeChains(bridge, local, ingress.isolated, egress.isolated)}
}

func (s Snapshot) directions() (ingress, egress direction) {
	destinations := s.Pods
	if s.DNS.Is4() {
		destinations = append(slices.Clone(s.Pods), dnsPod(s.DNS))
	}
	for _, policy := range s.Policies {
		selected := subjects(policy, s.Pods)
		if len(selected) == 0 {
			continue
		}
		own := addressesOf(filter(selected, func(p Pod) bool { return !p.Unknown }))
		if slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeIngress) {
			ingress.isolated = append(ingress.isolated, selected...)
			for _, rule := range policy.Spec.Ingress {
				for _, a := range allow(s.resolve(rule.From, policy.Namespace, s.Pods), own, rule.Ports, selected) {
					ingress.allowed = append(ingress.allowed, a.rule())
				}
			}
		}
		if slices.Contains(policy.Spec.PolicyTypes, networkingv1.PolicyTypeEgress) {
			egress.isolated = append(egress.isolated, selected...)
			for _, rule := range policy.Spec.Egress {
				for _, a := range allow(own, s.resolve(rule.To, policy.Namespace, destinations), rule.Ports, destinations) {
					egress.allowed = append(append(egress.allowed, a.rule()), a.dnsRules(s.DNS)...)
				}
			}
		}
	}
	return ingress, egress
}

// chain returns to its caller what the direction allows. field holds the isolated pod's address.
func (d direction) chain(field string) []string {
	if len(d.isolated) == 0 {
		return nil
	}
	return append(sorted(d.allowed), fmt.Sprintf("ip %s %s drop", field, addressesOf(d.isolated).asAddresses()))
}

// ipChains judges nothing that the host sends, since a pod's own node may always reach it.
func ipChains(bridge Bridge, local []Pod, ingress, egress direction) map[string][]string {
	const replies = "ct state established,related accept"
	return map[string][]string{
		"forward": {
			fmt.Sprintf("iifname != %q ip saddr %s drop", bridge.Name, addressesOf(local).asAddresses()),
			replies,
			// A pod may always reach itself, through a Service too.
			"ip saddr . ip daddr " + setOf(local, func(p Pod) string { return fmt.Sprintf("%s . %[1]s", p.IP) }) + " accept",
			"jump from-pod",
			"jump to-pod",
		},
		"input": {replies, fmt.Sprintf("iifname %q jump from-pod", bridge.Name)},
		// The host would tell pods to stop sending through it, which they never chose to.
		"output":   {fmt.Sprintf("oifname %q icmp type redirect drop", bridge.Name)},
		"from-pod": egress.chain("saddr"),
		"to-pod":   ingress.chain("daddr"),
	}
}

func bridgeChains(bridge Bridge, local, ingress, egress []Pod) map[string][]string {
	port := func(p Pod) string { return fmt.Sprintf("%q", bridge.Port(string(p.UID))) }
	owners := setOf(local, func(p Pod) string { return port(p) + " . " + p.IP.String() })
	isolated := addressesOf(slices.Concat(ingress, egress)).asAddresses()
	// The host routes what it is handed, so IP sees it whether or not br_netfilter is there.
	toHost := fmt.Sprintf("meta pkttype set host ether daddr set %s accept", bridge.Address)
	chains := map[string][]string{
		"prerouting": {"iifname " + setOf(local, port) + " jump from-pod"},
		"from-pod": {
			// A VLAN tag would hide the packet from the rules below.
			"ether type { 0x8100, 0x88a8 } drop",
			"ether type ip iifname . ip saddr != " + owners + " drop",
			fmt.Sprintf("ether type ip ip daddr %s %s", isolated, toHost),
			fmt.Sprintf("ether type ip ip saddr %s ip daddr %s %s", isolated, addressesOf(local).asAddresses(), toHost),
		},
		// Only br_netfilter bridges a packet for one pod to or from an isolated one, and it shows it to IP.
		// The rest is broadcast, multicast and link-local IPv6.
		"forward": {"ether type arp accept", "ether type ip oifname . ip daddr " + owners + " accept"},
	}
	if len(ingress) > 0 {
		chains["forward"] = append(chains["forward"], "oifname "+setOf(ingress, port)+" drop")
	}
	if len(egress) > 0 {
		chains["forward"] = append(chains["forward"], "iifname "+setOf(egress, port)+" drop")
		chains["from-pod"] = append(chains["from-pod"], "iifname "+setOf(egress, port)+" ether type != { ip, arp } drop")
	}
	return chains
}

func setOf(pods []Pod, element func(Pod) string) string {
	var elements []string
	for _, pod := range pods {
		elements = append(elements, element(pod))
	}
	return set(sorted(elements))
}

func sorted(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
