//go:build linux

package network

import (
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

// rulePriority is ahead of the rules with which VPNs send traffic to their own tables. Tailscale's begin at 5210.
const rulePriority = 2500

// HostRoutes returns the routes of every table, but for those of Podstead's bridges, which Open alone can tell apart.
func HostRoutes() (Routes, error) { return routesExcept(isPodBridge) }

func routesExcept(ours func(link string) bool) (Routes, error) {
	listed, err := netlink.RouteListFiltered(netlink.FAMILY_V4, &netlink.Route{Table: unix.RT_TABLE_UNSPEC}, netlink.RT_FILTER_TABLE)
	if err != nil && !errors.Is(err, netlink.ErrDumpInterrupted) {
		return nil, fmt.Errorf("listing routes: %w", err)
	}
	links, err := net.Interfaces()
	if err != nil {
		return nil, fmt.Errorf("listing links: %w", err)
	}
	// Blackhole and multipath routes have no one link.
	names := map[int]string{}
	for _, link := range links {
		names[link.Index] = link.Name
	}
	var routes Routes
	for _, l := range listed {
		link := names[l.LinkIndex]
		to, err := netip.ParsePrefix(l.Dst.String())
		if err != nil || ours(link) || l.Type == unix.RTN_BROADCAST || l.Type == unix.RTN_THROW {
			continue
		}
		switch {
		case l.Table == unix.RT_TABLE_LOCAL:
			routes = append(routes, Route{To: to, Link: link, Use: "address"})
		case isPodBridge(link):
			routes = append(routes, Route{To: to, Link: link, Use: "other pod network"})
		default:
			routes = append(routes, Route{To: to, Link: link, Yields: l.Table != unix.RT_TABLE_MAIN})
		}
		if router, ok := netip.AddrFromSlice(l.Gw.To4()); ok {
			routes = append(routes, Route{To: netip.PrefixFrom(router, 32), Link: link, Use: "router"})
		}
	}
	return routes, nil
}

func mainTableRule(to *net.IPNet) *netlink.Rule {
	rule := netlink.NewRule()
	rule.Priority, rule.Table, rule.Dst = rulePriority, unix.RT_TABLE_MAIN, to
	return rule
}

// preferMainTable keeps a VPN's table, which is consulted first, from taking the range away from the bridge.
func preferMainTable(cidr netip.Prefix) error {
	rule := mainTableRule(ipNet(cidr.Addr(), cidr.Bits()))
	if err := netlink.RuleAdd(rule); err != nil && !errors.Is(err, unix.EEXIST) && !lacksRules(err) {
		return fmt.Errorf("adding the routing rule for %s: %w", cidr, err)
	}
	return nil
}

// deleteRoutingRules undoes preferMainTable for each range that is routed to the bridge.
func deleteRoutingRules(bridge string) error {
	link, err := netlink.LinkByName(bridge)
	if errors.As(err, &netlink.LinkNotFoundError{}) {
		return nil
	} else if err != nil {
		return err
	}
	routes, err := netlink.RouteList(link, netlink.FAMILY_V4)
	if err != nil && !errors.Is(err, netlink.ErrDumpInterrupted) {
		return fmt.Errorf("listing routes: %w", err)
	}
	for _, route := range routes {
		if err := netlink.RuleDel(mainTableRule(route.Dst)); err != nil && !errors.Is(err, unix.ENOENT) && !lacksRules(err) {
			return fmt.Errorf("deleting the routing rule for %s: %w", route.Dst, err)
		}
	}
	return nil
}

// lacksRules recognises a kernel that has only the one table, and so needs no rule.
func lacksRules(err error) bool {
	return errors.Is(err, unix.EOPNOTSUPP) || errors.Is(err, unix.EAFNOSUPPORT)
}
