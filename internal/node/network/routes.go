//go:build linux

package network

import (
	"errors"
	"fmt"
	"net"
	"net/netip"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
	"k8s.io/client-go/util/retry"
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

func mainTableRule(to netip.Prefix) *netlink.Rule {
	rule := netlink.NewRule()
	rule.Priority, rule.Table, rule.Dst = rulePriority, unix.RT_TABLE_MAIN, ipNet(to.Addr(), to.Bits())
	return rule
}

// preferMainTable keeps a VPN's table, which is consulted first, from taking the range away from the bridge.
func preferMainTable(cidr netip.Prefix) error {
	if err := netlink.RuleAdd(mainTableRule(cidr)); err != nil && !errors.Is(err, unix.EEXIST) && !lacksRules(err) {
		return fmt.Errorf("adding the routing rule for %s: %w", cidr, err)
	}
	return nil
}

// repairRoutingRules puts back the rules that a network manager has deleted as foreign.
func repairRoutingRules(ranges []netip.Prefix) (err error) {
	for _, cidr := range ranges {
		err = errors.Join(err, preferMainTable(cidr))
	}
	return err
}

// deleteRoutingRules undoes preferMainTable for each range that is routed to the bridge.
func deleteRoutingRules(bridge string) error {
	ranges, err := routedTo(bridge)
	for _, cidr := range ranges {
		if err := netlink.RuleDel(mainTableRule(cidr)); err != nil && !errors.Is(err, unix.ENOENT) && !lacksRules(err) {
			return fmt.Errorf("deleting the routing rule for %s: %w", cidr, err)
		}
	}
	return err
}

// routedTo returns the pod range, and any that RouteServices has added, of a bridge that may be absent.
func routedTo(bridge string) (ranges []netip.Prefix, err error) {
	link, err := netlink.LinkByName(bridge)
	if _, absent := errors.AsType[netlink.LinkNotFoundError](err); absent {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("finding bridge %s: %w", bridge, err)
	}
	var routes []netlink.Route
	interrupted := func(err error) bool { return errors.Is(err, netlink.ErrDumpInterrupted) }
	if err := retry.OnError(retry.DefaultRetry, interrupted, func() (err error) {
		routes, err = netlink.RouteList(link, netlink.FAMILY_V4)
		return err
	}); err != nil {
		return nil, fmt.Errorf("listing the routes of %s: %w", bridge, err)
	}
	for _, route := range routes {
		// A route by way of a pod, such as a VPN server, is the user's.
		if to, err := netip.ParsePrefix(route.Dst.String()); err == nil && route.Gw == nil {
			ranges = append(ranges, to)
		}
	}
	return ranges, nil
}

// lacksRules recognises a kernel that has only the one table, and so needs no rule.
func lacksRules(err error) bool {
	return errors.Is(err, unix.EOPNOTSUPP) || errors.Is(err, unix.EAFNOSUPPORT)
}
