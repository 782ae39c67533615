package standalone

import (
	"net"
	"net/netip"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/standalone/loadbalancer"
)

// balancerHost describes the host to the load balancer, which starts before the node and the operator have bound their ports.
func (c *cluster) balancerHost() loadbalancer.Host {
	host := loadbalancer.Host{NodeName: c.Node.Name, Address: toAddr(c.Node.IP), Reserved: map[loadbalancer.Port]string{}}
	reserve := func(flag string, address netip.Addr, port int) {
		if address.IsUnspecified() || address == host.Address {
			host.Reserved[loadbalancer.Port{Number: int32(port), Protocol: corev1.ProtocolTCP}] = flag
		}
	}
	reserve("--api-port", c.APIAddress, int(c.APIPort))
	reserve("--node-port", host.Address, c.Node.Port)
	if name, port, err := net.SplitHostPort(c.MetricsAddress); err == nil && name != "localhost" {
		address, err := netip.ParseAddr(name)
		if err != nil {
			address = netip.IPv4Unspecified() // A name may stand for any address.
		}
		number, _ := strconv.Atoi(port)
		reserve("--metrics-address", address, number)
	}
	return host
}
