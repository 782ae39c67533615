//go:build linux

package network

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"

	"github.com/vishvananda/netlink"
)

// HasPods reports whether any pod is connected to a bridge for the range.
func HasPods(cidr netip.Prefix) (bool, error) {
	links, err := netlink.LinkList()
	if err != nil && !errors.Is(err, netlink.ErrDumpInterrupted) {
		return false, fmt.Errorf("listing links: %w", err)
	}
	gateway := netlink.Addr{IPNet: ipNet(Gateway(cidr), cidr.Bits())}
	for _, bridge := range links {
		isPort := func(link netlink.Link) bool { return link.Attrs().MasterIndex == bridge.Attrs().Index }
		if !isPodBridge(bridge.Attrs().Name) || !slices.ContainsFunc(links, isPort) {
			continue
		}
		addrs, err := netlink.AddrList(bridge, netlink.FAMILY_V4)
		if err != nil && !errors.Is(err, netlink.ErrDumpInterrupted) {
			return false, fmt.Errorf("listing addresses: %w", err)
		}
		if slices.ContainsFunc(addrs, gateway.Equal) {
			return true, nil
		}
	}
	return false, nil
}
