package loadbalancer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/netip"
	"os"
	"slices"

	"github.com/prometheus/procfs"
	"github.com/vishvananda/netlink"
	"golang.org/x/sys/unix"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"
)

// sockets finds the host's listeners, and keeps the Services' ports bound. No traffic depends on that: it is so that
// a program which comes later fails to bind, instead of listening on a port whose traffic goes elsewhere.
type sockets struct {
	address netip.Addr
	open    map[Port]io.Closer
	// owners is by inode. Finding one reads every process's descriptors.
	owners map[uint64]listener
}

// listeners returns the sockets of others that would get the address's traffic on the given ports.
// It binds no free port, which could fail a program that is just starting.
//
//nolint:staticcheck // procfs would have us ask sock_diag, a module that some kernels lack.
func (s *sockets) listeners(ports sets.Set[Port]) (map[Port][]listener, error) {
	ports = ports.Difference(sets.KeySet(s.open))
	found, owners := map[Port][]listener{}, map[uint64]listener{}
	if len(ports) == 0 {
		return found, nil
	}
	// The process's first thread may be visiting a pod's network.
	proc, err := procfs.NewFS("/proc/thread-self")
	if err != nil {
		return nil, err
	}
	tcp4, tcp4Err := proc.NetTCP()
	udp4, udp4Err := proc.NetUDP()
	tcp6, tcp6Err := proc.NetTCP6()
	udp6, udp6Err := proc.NetUDP6()
	if err := errors.Join(tcp4Err, udp4Err, ignoreMissing(tcp6Err), ignoreMissing(udp6Err)); err != nil {
		return nil, fmt.Errorf("listing the host's sockets: %w", err)
	}
	for protocol, lines := range map[corev1.Protocol]procfs.NetIPSocket{
		corev1.ProtocolTCP: procfs.NetIPSocket(slices.Concat(tcp4, tcp6)), corev1.ProtocolUDP: procfs.NetIPSocket(slices.Concat(udp4, udp6)),
	} {
		for _, line := range lines {
			port := Port{int32(line.LocalPort), protocol}
			if line.RemPort != 0 || !ports.Has(port) || !s.covers(line.LocalAddr, port) {
				continue
			}
			owner, known := s.owners[line.Inode]
			if !known {
				owner = ownerOf(line.Inode)
			}
			owners[line.Inode], found[port] = owner, append(found[port], owner)
		}
	}
	s.owners = owners
	return found, nil
}

// covers reports whether a socket that is bound to local listens on our address.
func (s *sockets) covers(local net.IP, port Port) bool {
	if !local.Equal(net.IPv6unspecified) {
		return local.IsUnspecified() || local.Equal(s.address.AsSlice())
	}
	// The list does not say whether it takes IPv4 too.
	socket, err := s.bind(port)
	if err == nil {
		_ = socket.Close()
	}
	return err != nil
}

// ownerOf prefers the program that systemd has handed a socket to over systemd.
func ownerOf(inode uint64) (owner listener) {
	processes, _ := procfs.AllProcs()
	slices.SortFunc(processes, func(a, b procfs.Proc) int { return a.PID - b.PID })
	for _, process := range processes {
		if targets, _ := process.FileDescriptorTargets(); slices.Contains(targets, fmt.Sprintf("socket:[%d]", inode)) {
			name, _ := process.Comm()
			cgroups, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cgroup", process.PID))
			if owner = (listener{name, string(cgroups)}); process.PID != 1 {
				break
			}
		}
	}
	return owner
}

// keep binds these ports and no others, and returns those that someone else has bound.
func (s *sockets) keep(ports sets.Set[Port]) (busy []Port, failed error) {
	for port, socket := range s.open {
		if !ports.Has(port) {
			_ = socket.Close()
			delete(s.open, port)
		}
	}
	for port := range ports.Difference(sets.KeySet(s.open)) {
		switch socket, err := s.bind(port); {
		case err == nil:
			s.open[port] = socket
		case errors.Is(err, unix.EADDRINUSE):
			busy = append(busy, port)
		default:
			failed = errors.Join(failed, fmt.Errorf("binding port %s: %w", port, err))
		}
	}
	return busy, failed
}

func (s *sockets) bind(port Port) (io.Closer, error) {
	address := netip.AddrPortFrom(s.address, uint16(port.Number))
	switch port.Protocol {
	case corev1.ProtocolUDP:
		return net.ListenPacket("udp4", address.String())
	case corev1.ProtocolSCTP:
		return bindSCTP(address)
	}
	// Listening, unlike binding alone, shows in `ss -l`.
	socket, err := net.Listen("tcp4", address.String())
	if err == nil {
		go turnAway(socket)
	}
	return socket, err
}

// turnAway is for the clients that come while the rules are missing, as after a firewall's reload.
func turnAway(socket net.Listener) {
	for conn, err := socket.Accept(); err == nil; conn, err = socket.Accept() {
		_ = conn.Close()
	}
}

func bindSCTP(address netip.AddrPort) (io.Closer, error) {
	// Without the module nothing listens, and opening a socket would load it.
	if _, err := os.Stat("/proc/net/sctp"); errors.Is(err, fs.ErrNotExist) {
		return io.NopCloser(nil), nil
	}
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, unix.IPPROTO_SCTP)
	if err != nil {
		return nil, err
	}
	if err := unix.Bind(fd, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())}); err != nil {
		return nil, errors.Join(err, unix.Close(fd))
	}
	return os.NewFile(uintptr(fd), "sctp"), nil
}

func ignoreMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// udpFlowsTo matches the flows to some UDP ports of an address.
type udpFlowsTo struct {
	address netip.Addr
	ports   []Port
}

func (u udpFlowsTo) MatchConntrackFlow(flow *netlink.ConntrackFlow) bool {
	return flow.Forward.Protocol == unix.IPPROTO_UDP && flow.Forward.DstIP.Equal(u.address.AsSlice()) &&
		slices.Contains(u.ports, Port{int32(flow.Forward.DstPort), corev1.ProtocolUDP})
}

// forget lets a steady sender find the port's new holder. kube-proxy sees to that only when endpoints change.
func (u udpFlowsTo) forget() error {
	if len(u.ports) == 0 {
		return nil
	}
	if _, err := netlink.ConntrackDeleteFilters(netlink.ConntrackTable, unix.AF_INET, u); err != nil {
		return fmt.Errorf("forgetting UDP flows: %w", err)
	}
	return nil
}
