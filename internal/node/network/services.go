//go:build linux

package network

import (
	"errors"
	"fmt"
	"net/netip"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// RouteServices points the range of Service addresses at the pods' bridge, and the route goes when the
// bridge does. The kernel wants a route before any rule can redirect a packet, and the host may have no
// default one. It also gives the host's connections to Services the gateway's address as their source.
func RouteServices(pods, services netip.Prefix) error {
	addresses, err := netlink.AddrList(nil, netlink.FAMILY_V4)
	if err != nil && !errors.Is(err, netlink.ErrDumpInterrupted) {
		return fmt.Errorf("listing addresses: %w", err)
	}
	for _, address := range addresses {
		if !isPodBridge(address.Label) || !address.IP.Equal(Gateway(pods).AsSlice()) {
			continue
		}
		route := &netlink.Route{LinkIndex: address.LinkIndex, Dst: ipNet(services.Addr(), services.Bits()), Scope: netlink.SCOPE_LINK}
		if err := netlink.RouteAdd(route); err != nil && !errors.Is(err, unix.EEXIST) {
			return fmt.Errorf("adding the route to %s: %w", services, err)
		}
		return preferMainTable(services)
	}
	return fmt.Errorf("adding the route to %s: no bridge has the address %s", services, Gateway(pods))
}
