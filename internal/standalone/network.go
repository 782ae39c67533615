package standalone

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"

	"github.com/podstead/podstead/internal/node/network"
)

var loopback = netip.MustParseAddr("127.0.0.1")

func listen(o *Options) (net.Listener, error) {
	listener, err := net.Listen("tcp", netip.AddrPortFrom(o.APIAddress, o.APIPort).String())
	if err != nil {
		return nil, fmt.Errorf("%w: choose another --api-port or --api-address", err)
	}
	return listener, nil
}

// localAddress is where this host reaches the API.
func (o *Options) localAddress() netip.Addr {
	if o.APIAddress.IsUnspecified() {
		return loopback
	}
	return o.APIAddress
}

// advertisedAddress is where the kubernetes Service sends pods. Their bridge's address serves
// on a host that has no default route, or whose own address changes.
func (o *Options) advertisedAddress() netip.Addr {
	if o.APIAddress.IsUnspecified() && !o.NoNode {
		return network.Gateway(o.Node.PodCIDR)
	}
	return o.localAddress()
}

// bypassProxy keeps the traffic between our own parts away from a proxy that is meant for image pulls.
// Go reads the variable once, so this must come before any request.
func bypassProxy(o *Options) error {
	direct := []string{cmp.Or(os.Getenv("NO_PROXY"), os.Getenv("no_proxy")), o.localAddress().String(), ".svc"}
	if !o.NoNode {
		direct = append(direct, o.Node.IP.String(), o.Node.PodCIDR.String())
	}
	return os.Setenv("NO_PROXY", strings.TrimPrefix(strings.Join(direct, ","), ","))
}
