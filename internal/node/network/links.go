//go:build linux

package network

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/netip"
	"os"

	"github.com/vishvananda/netlink"
	"github.com/vishvananda/netns"
	"golang.org/x/sys/unix"
)

const (
	podLink     = "eth0"
	ethernetMTU = 1500
)

// uplinkMTU returns a packet size that fits every way out of the host.
func uplinkMTU() (int, error) {
	routes, err := netlink.RouteList(nil, netlink.FAMILY_V4)
	if err != nil && !errors.Is(err, netlink.ErrDumpInterrupted) {
		return 0, fmt.Errorf("listing routes: %w", err)
	}
	mtu := ethernetMTU
	for _, route := range routes {
		if to, err := netip.ParsePrefix(route.Dst.String()); err != nil || to.Bits() > 1 {
			continue
		}
		// Blackhole and multipath routes have no one link.
		if link, err := netlink.LinkByIndex(route.LinkIndex); err == nil {
			mtu = min(mtu, link.Attrs().MTU)
		}
	}
	return mtu, nil
}

func (n *Network) ensureBridge(inUse bool) (err error) {
	if n.mtu, err = uplinkMTU(); err != nil {
		return err
	}
	attrs := netlink.NewLinkAttrs()
	// Left to itself, a bridge changes its hardware address as ports come and go.
	attrs.Name, attrs.MTU, attrs.HardwareAddr = n.name, n.mtu, hardwareAddr(Gateway(n.cidr))
	if err := netlink.LinkAdd(&netlink.Bridge{LinkAttrs: attrs}); err != nil && !errors.Is(err, unix.EEXIST) {
		return err
	}
	if n.bridge, err = netlink.LinkByName(n.name); err != nil {
		return err
	}
	// A pod must not be able to advertise itself as the host's router.
	err = os.WriteFile("/proc/sys/net/ipv6/conf/"+n.name+"/accept_ra", []byte("0"), 0)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	gateway := netlink.Addr{IPNet: ipNet(Gateway(n.cidr), n.cidr.Bits())}
	addrs, err := netlink.AddrList(n.bridge, netlink.FAMILY_V4)
	if err != nil {
		return err
	}
	for _, addr := range addrs {
		if addr.Equal(gateway) {
			continue
		}
		if inUse {
			return fmt.Errorf("pods still run in %s: keep that range, or run `podstead down` first", addr.IPNet)
		}
		if err := errors.Join(deleteRoutingRules(n.name), netlink.AddrDel(n.bridge, &addr)); err != nil {
			return err
		}
	}
	if err := netlink.AddrReplace(n.bridge, &gateway); err != nil {
		return err
	}
	if err := netlink.LinkSetUp(n.bridge); err != nil {
		return err
	}
	return preferMainTable(n.cidr)
}

func (n *Network) connect(pod, nsPath string, ip netip.Addr) error {
	ns, err := netns.GetFromPath(nsPath)
	if err != nil {
		return err
	}
	defer func() { _ = ns.Close() }()

	attrs := netlink.NewLinkAttrs()
	attrs.Name, attrs.MTU, attrs.MasterIndex, attrs.Flags = vethName(n.name, pod), n.mtu, n.bridge.Attrs().Index, net.FlagUp
	veth := netlink.NewVeth(attrs)
	veth.PeerName, veth.PeerNamespace, veth.PeerHardwareAddr = podLink, netlink.NsFd(ns), hardwareAddr(ip)
	if err := netlink.LinkAdd(veth); err != nil {
		return err
	}
	// Hairpin lets a pod reach itself through a Service or a host port.
	if err := netlink.LinkSetHairpin(veth, true); err != nil {
		return err
	}

	inside, err := netlink.NewHandleAt(ns, unix.NETLINK_ROUTE)
	if err != nil {
		return err
	}
	defer inside.Close()
	var link netlink.Link
	for _, name := range []string{"lo", podLink} {
		if link, err = inside.LinkByName(name); err != nil {
			return err
		}
		if err := inside.LinkSetUp(link); err != nil {
			return err
		}
	}
	if err := inside.AddrAdd(link, &netlink.Addr{IPNet: ipNet(ip, n.cidr.Bits())}); err != nil {
		return err
	}
	return inside.RouteAdd(&netlink.Route{LinkIndex: link.Attrs().Index, Gw: Gateway(n.cidr).AsSlice()})
}

func deleteLink(name string) error {
	link, err := netlink.LinkByName(name)
	if errors.As(err, &netlink.LinkNotFoundError{}) {
		return nil
	}
	if err == nil {
		err = netlink.LinkDel(link)
	}
	// The kernel may be taking it down along with its namespace.
	if err != nil && !errors.Is(err, unix.ENODEV) {
		return fmt.Errorf("deleting link %s: %w", name, err)
	}
	return nil
}

// vethName follows from the pod alone, so a link is found again without a record.
// Network managers know to leave "veth" links alone.
func vethName(network, pod string) string {
	sum := sha256.Sum256([]byte(network + "/" + pod))
	return ("veth" + hex.EncodeToString(sum[:]))[:unix.IFNAMSIZ-1]
}

// hardwareAddr follows from the IP address, so neighbours' ARP entries stay true when
// the address passes to another pod.
func hardwareAddr(ip netip.Addr) net.HardwareAddr {
	return append(net.HardwareAddr{0x02, 0x70}, ip.AsSlice()...)
}
