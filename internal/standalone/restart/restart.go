// Package restart decides when `podstead up` has to start again by itself.
package restart

import (
	"fmt"
	"net/netip"
	"slices"
	"time"
)

const (
	// RenewAfter is two thirds of the life of the API server's loopback certificate.
	RenewAfter = 2 * 365 * 24 * time.Hour
	// ClockSlack is less than that certificate is backdated.
	ClockSlack = 50 * time.Minute

	// settle lets DHCP finish, and outage lets a cable or Wi-Fi come back.
	settle = 2 * time.Second
	outage = time.Minute
)

// Host is the host's network at one moment.
type Host struct {
	Addresses []netip.Addr
	// Default is the address that a start would give the node. It is needed only if the host no longer Serves the node's.
	Default netip.Addr
}

// Serves reports whether the node can keep its address. It does so even if the default route has moved, as to a VPN.
func (h Host) Serves(nodeIP netip.Addr) bool {
	return !nodeIP.IsLoopback() && slices.Contains(h.Addresses, nodeIP)
}

// State is what one run of `up` depends on.
type State struct {
	// Started is when the API server made its loopback certificate, by the wall clock.
	Started time.Time
	// NodeIP is the zero value if the user has fixed it, or there is no node.
	NodeIP netip.Addr

	// next has been the better address since then.
	next  netip.Addr
	since time.Time
}

// Next takes in a look at the host, and gives the reason to restart now, if there is one.
func (s State) Next(host Host, now time.Time) (_ State, reason string) {
	switch age := now.Sub(s.Started); {
	case age >= RenewAfter:
		return s, "the API server's loopback certificate is due for renewal"
	case age <= -ClockSlack:
		return s, "the clock was set back to before the API server's loopback certificate"
	case !s.NodeIP.IsValid() || host.Serves(s.NodeIP) || host.Default == s.NodeIP:
		s.next = netip.Addr{}
		return s, ""
	}
	if host.Default != s.next {
		s.next, s.since = host.Default, now
	}
	patience := settle
	if s.next.IsLoopback() {
		patience = outage
	}
	if now.Sub(s.since) < patience {
		return s, ""
	}
	return s, fmt.Sprintf("the host's address has changed from %s to %s", s.NodeIP, s.next)
}
