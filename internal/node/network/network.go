//go:build linux

// Package network connects pods' network namespaces to a bridge on the host.
package network

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync"

	"github.com/vishvananda/netlink"
	"k8s.io/klog/v2"
	"sigs.k8s.io/knftables"
)

// Network is one node's pod network. It stores nothing: its owner keeps the
// attachments, and hands them back to Open.
type Network struct {
	name   string
	cidr   netip.Prefix
	bridge netlink.Link
	mtu    int
	nft    knftables.Interface

	firewall *firewall
	// repaired is how things stood before the last Repair, if that left nothing to do.
	repaired *hostState

	mu   sync.Mutex
	pool *Pool

	rulesMu   sync.Mutex
	published map[string]Attachment // the pods that have host ports
	filtered  bool                  // whether the table was written for br_netfilter
}

// Attachment is a pod's place on the network.
type Attachment struct {
	IP        netip.Addr `json:"ip,omitzero"`
	HostPorts []HostPort `json:"hostPorts,omitempty"`
}

// Check reports a range that pods cannot use. It lets Podstead's own bridges pass,
// which Open alone can tell apart.
func Check(cidr netip.Prefix) error {
	return checkRange(cidr, isPodBridge)
}

func isPodBridge(link string) bool { return strings.HasPrefix(link, namePrefix) }

func checkRange(cidr netip.Prefix, ours func(link string) bool) error {
	if !cidr.Addr().Is4() || cidr.Bits() < 8 || cidr.Bits() > 30 {
		return fmt.Errorf("--pod-cidr %s: use an IPv4 range from /8 to /30", cidr)
	}
	routes, err := routesExcept(ours)
	if err != nil {
		return err
	}
	if err := routes.Conflict(cidr); err != nil {
		return fmt.Errorf("--pod-cidr: %w: choose another range", err)
	}
	return nil
}

// Open makes or takes over the network with the given ID. attached holds the pods that
// are on it already, whose traffic is not disturbed.
func Open(ctx context.Context, id string, cidr netip.Prefix, attached map[string]Attachment) (*Network, error) {
	n := &Network{name: namePrefix + id, cidr: cidr.Masked(), published: map[string]Attachment{}}
	if err := checkRange(cidr, func(link string) bool { return link == n.name }); err != nil {
		return nil, err
	}
	n.pool = NewPool(n.cidr)
	for pod, a := range attached {
		if len(a.HostPorts) > 0 {
			n.published[pod] = a
		}
		n.pool.Hold(pod, a.IP)
	}
	var err error
	if n.nft, err = knftables.New(knftables.IPv4Family, n.name, knftables.UseNetlink); err != nil {
		return nil, fmt.Errorf("opening nftables: %w", err)
	}
	if err := n.ensureBridge(len(attached) > 0); err != nil {
		return nil, fmt.Errorf("setting up bridge %s: %w", n.name, err)
	}
	if err := n.writeTable(ctx, n.published); err != nil {
		return nil, err
	}
	if n.firewall, err = newFirewall(n.name, n.cidr); err != nil {
		return nil, err
	}
	// The firewall may be open already, and Repair tries again. Without the node, there would be no API or DNS either.
	ranges, err := routedTo(n.name)
	if err == nil {
		err = n.firewall.open(ctx, ranges)
	}
	if err != nil {
		klog.ErrorS(err, "Opening the host's firewall for pods")
	}
	// route_localnet lets 127.0.0.1 reach host ports. It follows the table, which keeps
	// pods from using it in the other direction.
	for _, key := range []string{"ip_forward", "conf/" + n.name + "/route_localnet"} {
		if err := os.WriteFile("/proc/sys/net/ipv4/"+key, []byte("1"), 0); err != nil {
			return nil, fmt.Errorf("enabling forwarding: %w", err)
		}
	}
	return n, nil
}

// Attach gives the network namespace at nsPath an address, a default route and its
// host ports. After an error, the caller detaches the pod.
func (n *Network) Attach(ctx context.Context, pod, nsPath string, ports []HostPort) (Attachment, error) {
	n.mu.Lock()
	ip, ok := n.pool.Take(pod)
	n.mu.Unlock()
	if !ok {
		return Attachment{}, fmt.Errorf("every address in %s is in use", n.cidr)
	}
	if err := n.connect(pod, nsPath, ip); err != nil {
		return Attachment{}, fmt.Errorf("connecting the pod to %s: %w", n.name, err)
	}
	a := Attachment{IP: ip, HostPorts: ports}
	return a, n.publish(ctx, pod, a)
}

// Avoid is as for a Pool.
func (n *Network) Avoid(ip netip.Addr) {
	n.mu.Lock()
	defer n.mu.Unlock()
	n.pool.Avoid(ip)
}

// Detach takes back whatever the pod has of the network.
func (n *Network) Detach(ctx context.Context, pod string) error {
	if err := errors.Join(n.publish(ctx, pod, Attachment{}), deleteLink(vethName(n.name, pod))); err != nil {
		return err
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	n.pool.Release(pod)
	return nil
}

// Remove deletes the network with the given ID, and the links of the given pods.
func Remove(ctx context.Context, id string, pods []string) error {
	name := namePrefix + id
	for _, pod := range pods {
		if err := deleteLink(vethName(name, pod)); err != nil {
			return err
		}
	}
	if err := deleteRoutingRules(name); err != nil {
		return err
	}
	if err := deleteLink(name); err != nil {
		return err
	}
	nft, err := knftables.New(knftables.IPv4Family, name)
	if err != nil {
		return fmt.Errorf("opening nftables: %w", err)
	}
	if err := nft.Run(ctx, withoutTable(nft)); err != nil {
		return fmt.Errorf("deleting nftables table %s: %w", name, err)
	}
	hostFirewall, err := newFirewall(name, netip.Prefix{})
	if err != nil {
		return err
	}
	return hostFirewall.shut(ctx)
}

func ipNet(ip netip.Addr, bits int) *net.IPNet {
	return &net.IPNet{IP: ip.AsSlice(), Mask: net.CIDRMask(bits, 32)}
}
