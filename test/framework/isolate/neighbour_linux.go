package isolate

import (
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"

	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
)

const (
	// neighbourVar holds the number of a Neighbour, whose first process runs its arguments instead of the tests.
	neighbourVar = "PODSTEAD_TEST_NEIGHBOUR"
	innerLink    = "eth0"
)

// Neighbour is a further private host, whose only link leads to this one.
type Neighbour struct {
	// Number, from 1 to 255, tells it from the others.
	Number int
	// Routed is a range that it has beyond its own address.
	Routed *net.IPNet

	first *os.Process
	ended chan error
}

// Name is its hostname.
func (n *Neighbour) Name() string { return fmt.Sprint("node-", n.Number) }

// IP is its address.
func (n *Neighbour) IP() net.IP { return n.address(2).IP }

func (n *Neighbour) address(last byte) *netlink.Addr {
	return &netlink.Addr{IPNet: &net.IPNet{IP: net.IPv4(10, 98, byte(n.Number), last), Mask: net.CIDRMask(24, 32)}}
}

// Start runs a program in the host. After Kill, it is a reboot.
func (n *Neighbour) Start(log io.Writer, program string, args ...string) error {
	if !Inside() {
		return errors.New("only a private host may have a neighbour")
	}
	started, ended := make(chan *os.Process, 1), make(chan error, 1)
	go func() {
		ended <- runHost([]string{fmt.Sprint(neighbourVar, "=", n.Number)}, append([]string{program}, args...), log, log, func(first *os.Process) func() {
			started <- first
			return func() {}
		})
	}()
	select {
	case err := <-ended:
		return err
	case n.first = <-started:
		n.ended = ended
	}
	link := &netlink.Veth{LinkAttrs: netlink.NewLinkAttrs(), PeerName: innerLink, PeerNamespace: netlink.NsPid(n.first.Pid)}
	link.Name = n.Name()
	if err := netlink.LinkAdd(link); err != nil {
		return fmt.Errorf("adding a veth pair: %w", err)
	}
	// Neighbours reach each other through this host. The setting is its own, as it has its own network.
	return errors.Join(netlink.AddrAdd(link, n.address(1)), os.WriteFile("/proc/sys/net/ipv4/ip_forward", []byte("1"), 0), n.Connect())
}

// Connect brings its link up.
func (n *Neighbour) Connect() error {
	return errors.Join(netlink.LinkSetUp(n.link()), netlink.RouteReplace(&netlink.Route{Dst: n.Routed, Gw: n.IP()}))
}

// Disconnect takes its link down. Its processes run on.
func (n *Neighbour) Disconnect() error { return netlink.LinkSetDown(n.link()) }

// Kill ends all of its processes. The link goes first, so that no peer is told.
func (n *Neighbour) Kill() error {
	if err := errors.Join(netlink.LinkDel(n.link()), n.first.Kill()); err != nil {
		return err
	}
	<-n.ended
	return nil
}

func (n *Neighbour) link() netlink.Link {
	return &netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: n.Name()}}
}

// joinNetwork runs in the neighbour.
func (n *Neighbour) joinNetwork() error {
	link, err := netlink.LinkByName(innerLink)
	for ; errors.As(err, new(netlink.LinkNotFoundError)); link, err = netlink.LinkByName(innerLink) {
		time.Sleep(10 * time.Millisecond)
	}
	if err != nil {
		return err
	}
	return errors.Join(unix.Sethostname([]byte(n.Name())), netlink.LinkSetUp(&netlink.Device{LinkAttrs: netlink.LinkAttrs{Name: "lo"}}),
		netlink.AddrAdd(link, n.address(2)), netlink.LinkSetUp(link), netlink.RouteAdd(&netlink.Route{Gw: n.address(1).IP}))
}
