package network

import (
	"encoding/binary"
	"fmt"
	"net/netip"
	"slices"
)

// A Route is a range that the host already reaches, or one address that it depends on.
type Route struct {
	To   netip.Prefix
	Link string
	// Yields is set for a route in a table of its own, such as Tailscale's, which our routing rules come before.
	Yields bool
	// Use says what the address is to the host, if this is not a route as `ip route` shows them.
	Use string
}

func (r Route) String() string {
	if r.Use != "" {
		return fmt.Sprintf("the host's %s %s on %q", r.Use, r.To.Addr(), r.Link)
	}
	return fmt.Sprintf("the host's route to %s on %q", r.To, r.Link)
}

// Routes are what a range of pod or Service addresses has to fit among.
type Routes []Route

// Overlap returns the widest route that shares an address with cidr.
func (routes Routes) Overlap(cidr netip.Prefix) (widest Route, found bool) {
	for _, r := range routes {
		// VPNs spell a default route as two /1 routes.
		if r.To.Bits() > 1 && r.To.Overlaps(cidr) && (!found || r.To.Bits() < widest.To.Bits()) {
			widest, found = r, true
		}
	}
	return widest, found
}

// Conflict reports a route that cidr cannot work beside. A wider one is none: the narrower route to the bridge wins.
func (routes Routes) Conflict(cidr netip.Prefix) error {
	winners := slices.DeleteFunc(slices.Clone(routes), func(r Route) bool {
		return r.Yields || r.Use == "" && r.To.Bits() < cidr.Bits()
	})
	if r, found := winners.Overlap(cidr); found {
		return fmt.Errorf("%s overlaps %s", cidr, r)
	}
	return nil
}

// spareBlocks are searched in order. They leave out the low ends of the private blocks, which Docker and home routers
// take. The last is reserved for benchmarks, and is what remains when a VPN claims every private address.
var spareBlocks = []netip.Prefix{
	netip.MustParsePrefix("10.240.0.0/12"),
	netip.MustParsePrefix("172.28.0.0/14"),
	netip.MustParsePrefix("192.168.128.0/17"),
	netip.MustParsePrefix("198.18.0.0/15"),
}

// Free returns a range that overlaps no route: the preferred one, or another of its size, or failing that a smaller one.
func (routes Routes) Free(preferred netip.Prefix) (netip.Prefix, bool) {
	if _, taken := routes.Overlap(preferred); !taken {
		return preferred, true
	}
	for _, bits := range []int{preferred.Bits(), max(preferred.Bits(), 20)} {
		for _, block := range spareBlocks {
			for cidr := netip.PrefixFrom(block.Addr(), bits); bits >= block.Bits() && block.Overlaps(cidr); cidr = nextRange(cidr) {
				if _, taken := routes.Overlap(cidr); !taken {
					return cidr, true
				}
			}
		}
	}
	return netip.Prefix{}, false
}

func nextRange(cidr netip.Prefix) netip.Prefix {
	address := cidr.Addr().As4()
	binary.BigEndian.PutUint32(address[:], binary.BigEndian.Uint32(address[:])+1<<(32-cidr.Bits()))
	return netip.PrefixFrom(netip.AddrFrom4(address), cidr.Bits())
}
