//go:build linux

package network

import "net"

// Bridge returns the bridge's name and hardware address.
func (n *Network) Bridge() (string, net.HardwareAddr) {
	return n.bridge.Attrs().Name, n.bridge.Attrs().HardwareAddr
}

// Port returns the name of a pod's link to the bridge.
func (n *Network) Port(pod string) string { return vethName(n.name, pod) }
