package firewall

import (
	"encoding/binary"

	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	netutils "k8s.io/utils/net"
)

// resolve returns the addresses of a rule's peers. namespace is the policy's.
func (s Snapshot) resolve(peers []networkingv1.NetworkPolicyPeer, namespace string, pods []Pod) (addresses spans) {
	if len(peers) == 0 {
		return anywhere
	}
	for _, peer := range peers {
		switch {
		case peer.IPBlock != nil:
			addresses = append(addresses, block(peer.IPBlock)...)
		case peer.PodSelector != nil || peer.NamespaceSelector != nil:
			addresses = append(addresses, addressesOf(filter(pods, s.matcher(peer, namespace)))...)
		}
	}
	return addresses
}

func (s Snapshot) matcher(peer networkingv1.NetworkPolicyPeer, namespace string) func(Pod) bool {
	pods, namespaces := labels.Everything(), parse(peer.NamespaceSelector, labels.Nothing())
	if peer.PodSelector != nil {
		pods = parse(peer.PodSelector, labels.Nothing())
	}
	return func(p Pod) bool {
		if p.Unknown || !pods.Matches(p.Labels) {
			return false
		}
		if peer.NamespaceSelector == nil {
			return p.Namespace == namespace
		}
		set, known := s.Namespaces[p.Namespace]
		return known && namespaces.Matches(set)
	}
}

// block is empty for IPv6, which pods do not have.
func block(b *networkingv1.IPBlock) spans {
	whole, ok := parseCIDR(b.CIDR)
	if !ok {
		return nil
	}
	addresses := spans{whole}
	for _, except := range b.Except {
		hole, ok := parseCIDR(except)
		if !ok {
			return nil
		}
		addresses = addresses.without(hole)
	}
	return addresses
}

// parseCIDR is as lenient as the API server has been, with leading zeros and host bits.
func parseCIDR(text string) (span, bool) {
	_, cidr, err := netutils.ParseCIDRSloppy(text)
	if err != nil || cidr.IP.To4() == nil {
		return span{}, false
	}
	ones, bits := cidr.Mask.Size()
	first := int64(binary.BigEndian.Uint32(cidr.IP.To4()))
	return span{first, first + 1<<(bits-ones) - 1}, true
}
