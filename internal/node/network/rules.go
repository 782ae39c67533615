//go:build linux

package network

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"os"
	"slices"
	"strings"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/knftables"

	"github.com/podstead/podstead/internal/shared/podfit"
)

const (
	hostPortChain = "host-ports"
	hairpinChain  = "hairpin"
	// hostPortPriority lets Services go first. Chains of equal priority swap places whenever a table is written.
	hostPortPriority = knftables.DNATPriority + "+2"
)

// HostPort forwards a port of the host to a pod.
type HostPort struct {
	Protocol corev1.Protocol `json:"protocol"`
	// HostIP is the zero value for all of the host's addresses.
	HostIP   netip.Addr `json:"hostIP,omitzero"`
	HostPort int32      `json:"hostPort"`
	PodPort  int32      `json:"podPort"`
}

var protocols = map[corev1.Protocol]string{corev1.ProtocolTCP: "tcp", corev1.ProtocolUDP: "udp", corev1.ProtocolSCTP: "sctp"}

// HostPorts returns the host ports that a pod asks for.
func HostPorts(pod *corev1.Pod) ([]HostPort, error) {
	var ports []HostPort
	for _, d := range podfit.HostPorts(pod) {
		port := HostPort{Protocol: d.Protocol, HostPort: d.HostPort, PodPort: d.ContainerPort}
		if protocols[d.Protocol] == "" {
			return nil, fmt.Errorf("hostPort %d: protocol %q must be TCP, UDP or SCTP", d.HostPort, d.Protocol)
		}
		if d.HostIP != "" {
			ip, err := netip.ParseAddr(d.HostIP)
			if err != nil || !ip.Is4() && !ip.IsUnspecified() {
				return nil, fmt.Errorf("hostPort %d: hostIP %q must be an IPv4 address", d.HostPort, d.HostIP)
			}
			if !ip.IsUnspecified() {
				port.HostIP = ip
			}
		}
		ports = append(ports, port)
	}
	return ports, nil
}

// CheckNftables reports an nft program or a kernel that could not take the rules. It changes nothing.
func CheckNftables() error {
	if _, err := knftables.New(knftables.IPv4Family, namePrefix+"check"); err != nil {
		return fmt.Errorf("nftables does not work: %w: install nftables 1.0.1 or later, and a kernel with the nf_tables module", err)
	}
	return nil
}

// withoutTable begins a transaction that deletes the table, whether or not it exists.
func withoutTable(nft knftables.Interface) *knftables.Transaction {
	tx := nft.NewTransaction()
	tx.Add(&knftables.Table{})
	tx.Delete(&knftables.Table{})
	return tx
}

// writeTable replaces the whole table in one step.
func (n *Network) writeTable(ctx context.Context, published map[string]Attachment) error {
	tx := withoutTable(n.nft)
	tx.Add(&knftables.Table{Comment: new("Podstead pod network")})
	tx.Add(&knftables.Chain{Name: hostPortChain})
	tx.Add(&knftables.Chain{Name: hairpinChain})
	base := func(name string, kind knftables.BaseChainType, hook knftables.BaseChainHook, priority knftables.BaseChainPriority, rules ...string) {
		tx.Add(&knftables.Chain{Name: name, Type: &kind, Hook: &hook, Priority: &priority})
		for _, rule := range rules {
			tx.Add(&knftables.Rule{Chain: name, Rule: rule})
		}
	}
	base("protect-loopback", knftables.FilterType, knftables.PreroutingHook, knftables.RawPriority,
		fmt.Sprintf("iifname %q ip daddr 127.0.0.0/8 drop", n.name),
		fmt.Sprintf("iifname %q ip saddr 127.0.0.0/8 drop", n.name))
	base("prerouting", knftables.NATType, knftables.PreroutingHook, hostPortPriority,
		"ip daddr != 127.0.0.0/8 fib daddr type local jump "+hostPortChain)
	base("output", knftables.NATType, knftables.OutputHook, hostPortPriority,
		"fib daddr type local jump "+hostPortChain)
	// Unless the bridge passes its frames through netfilter, a reply to a redirected
	// connection must be made to come back through the host.
	podToPod, filtered := "masquerade", bridgesAreFiltered()
	if filtered {
		podToPod = "jump " + hairpinChain
	}
	base("postrouting", knftables.NATType, knftables.PostroutingHook, knftables.SNATPriority,
		fmt.Sprintf("ip saddr %s ip daddr != { %[1]s, 224.0.0.0/4, 255.255.255.255 } masquerade", n.cidr),
		// What the host sends to the gateway must keep its source, or the DNS server takes it for a stranger's.
		fmt.Sprintf(`ip saddr %s ip daddr %[1]s oifname != "lo" ct status dnat %s`, n.cidr, podToPod),
		fmt.Sprintf("ip saddr 127.0.0.0/8 oifname %q masquerade", n.name))
	addHostPorts(tx, published)
	if err := n.nft.Run(ctx, tx); err != nil {
		return fmt.Errorf("writing nftables table %s: %w", n.name, err)
	}
	n.filtered = filtered
	return nil
}

func bridgesAreFiltered() bool {
	on, _ := os.ReadFile("/proc/sys/net/bridge/bridge-nf-call-iptables") // absent without br_netfilter
	return strings.TrimSpace(string(on)) == "1"
}

func addHostPorts(tx *knftables.Transaction, published map[string]Attachment) {
	for _, a := range published {
		tx.Add(&knftables.Rule{Chain: hairpinChain, Rule: fmt.Sprintf("ip saddr %s ip daddr %[1]s masquerade", a.IP)})
		for _, p := range a.HostPorts {
			rule := fmt.Sprintf("%s dport %d dnat to %s:%d", protocols[p.Protocol], p.HostPort, a.IP, p.PodPort)
			if p.HostIP.IsValid() {
				rule = fmt.Sprintf("ip daddr %s %s", p.HostIP, rule)
			}
			tx.Add(&knftables.Rule{Chain: hostPortChain, Rule: rule})
		}
	}
}

// hostState tells whether anything that Repair looks at in netfilter may have changed.
type hostState struct {
	generation uint32
	filtered   bool
	ranges     []netip.Prefix
}

// Repair puts back what a firewall's start or reload has undone. It can be called often, though not concurrently:
// while nothing has written to nftables, it reads no rules but those of iptables-legacy, which counts no writes.
func (n *Network) Repair(ctx context.Context) error {
	ranges, err := routedTo(n.name)
	if err != nil {
		return errors.Join(n.repairTable(ctx), err)
	}
	routingErr := repairRoutingRules(ranges)
	generation, unknown := Generation()
	now := hostState{generation: generation, filtered: bridgesAreFiltered(), ranges: ranges}
	if last := n.repaired; unknown == nil && last != nil && last.generation == now.generation && last.filtered == now.filtered &&
		slices.Equal(last.ranges, now.ranges) && !hasLegacyFilter() {
		return routingErr
	}
	n.repaired = nil
	if err = errors.Join(n.repairTable(ctx), n.firewall.open(ctx, ranges)); err == nil && !n.firewall.unreadable {
		n.repaired = &now
	}
	return errors.Join(err, routingErr)
}

// repairTable writes the table again if it is gone, as after `flush ruleset`, or if br_netfilter has come or gone.
func (n *Network) repairTable(ctx context.Context) error {
	n.rulesMu.Lock()
	defer n.rulesMu.Unlock()
	if chains, err := n.nft.List(ctx, "chain"); err == nil && len(chains) > 0 && n.filtered == bridgesAreFiltered() {
		return nil
	}
	return n.writeTable(ctx, n.published)
}

// publish sets the pod's host ports. Pods without any cost no call to nft.
func (n *Network) publish(ctx context.Context, pod string, a Attachment) error {
	n.rulesMu.Lock()
	defer n.rulesMu.Unlock()
	old, had := n.published[pod]
	if !had && len(a.HostPorts) == 0 {
		return nil
	}
	next := maps.Clone(n.published)
	if delete(next, pod); len(a.HostPorts) > 0 {
		next[pod] = a
	}
	// An nft killed half-way would leave it unknown whether the rules are in force.
	if err := n.writeTable(context.WithoutCancel(ctx), next); err != nil {
		return err
	}
	n.published = next
	return forgetUDPFlows(old, a)
}

// forgetUDPFlows drops what conntrack knows of UDP host ports: a steady sender would
// otherwise stay with the old destination for ever.
func forgetUDPFlows(attachments ...Attachment) error {
	var filters []netlink.CustomConntrackFilter
	for _, a := range attachments {
		for _, p := range a.HostPorts {
			if p.Protocol == corev1.ProtocolUDP {
				filters = append(filters, udpFlowsTo{port: uint16(p.HostPort), pod: a.IP})
			}
		}
	}
	if len(filters) == 0 {
		return nil
	}
	if _, err := netlink.ConntrackDeleteFilters(netlink.ConntrackTable, unix.AF_INET, filters...); err != nil {
		return fmt.Errorf("forgetting UDP flows to host ports: %w", err)
	}
	return nil
}

// udpFlowsTo matches flows to a port that were sent on to the pod, or to no one.
type udpFlowsTo struct {
	port uint16
	pod  netip.Addr
}

func (u udpFlowsTo) MatchConntrackFlow(flow *netlink.ConntrackFlow) bool {
	return flow.Forward.Protocol == unix.IPPROTO_UDP && flow.Forward.DstPort == u.port &&
		(flow.Reverse.SrcIP.Equal(u.pod.AsSlice()) || flow.Reverse.SrcIP.Equal(flow.Forward.DstIP))
}
