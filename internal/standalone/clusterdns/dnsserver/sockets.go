package dnsserver

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// queueBytes holds a few thousand queries while no server reads them.
const queueBytes = 2 << 20

// Sockets are the descriptors that queries arrive on. They pass from process to process, and stay open throughout.
// They are not Files, since Go would poll those, and may make them blocking for every process that has them.
type Sockets struct{ udp, tcp int }

// Listen makes the sockets. The host need not have the address yet, so DNS is there before the bridge and the first pod.
func Listen(address netip.AddrPort) (*Sockets, error) {
	udp, err := bind(unix.SOCK_DGRAM, address)
	if err != nil {
		return nil, fmt.Errorf("listening on %s/udp: %w", address, err)
	}
	tcp, err := bind(unix.SOCK_STREAM, address)
	if err != nil {
		_ = unix.Close(udp)
		return nil, fmt.Errorf("listening on %s/tcp: %w", address, err)
	}
	// Without the capability for this, the usual size will do.
	_ = unix.SetsockoptInt(udp, unix.SOL_SOCKET, unix.SO_RCVBUFFORCE, queueBytes)
	return &Sockets{udp, tcp}, nil
}

func bind(kind int, address netip.AddrPort) (int, error) {
	fd, err := unix.Socket(unix.AF_INET, kind|unix.SOCK_NONBLOCK|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	err = unix.SetsockoptInt(fd, unix.IPPROTO_IP, unix.IP_FREEBIND, 1)
	if err == nil && kind == unix.SOCK_STREAM {
		err = unix.SetsockoptInt(fd, unix.SOL_SOCKET, unix.SO_REUSEADDR, 1)
	}
	if err == nil {
		err = unix.Bind(fd, &unix.SockaddrInet4{Addr: address.Addr().As4(), Port: int(address.Port())})
	}
	if err == nil && kind == unix.SOCK_STREAM {
		err = unix.Listen(fd, unix.SOMAXCONN)
	}
	if err != nil {
		_ = unix.Close(fd)
	}
	return fd, err
}

// Address is where the sockets are bound.
func (s *Sockets) Address() netip.AddrPort {
	name, _ := unix.Getsockname(s.udp)
	if bound, ok := name.(*unix.SockaddrInet4); ok {
		return netip.AddrPortFrom(netip.AddrFrom4(bound.Addr), uint16(bound.Port))
	}
	return netip.AddrPort{}
}

// Close gives up this process's share of the sockets.
func (s *Sockets) Close() { _, _ = unix.Close(s.udp), unix.Close(s.tcp) }

// Send shares the sockets, and says which program this process runs.
// It is the one message that passes between releases, so it must never change.
func (s *Sockets) Send(conn *net.UnixConn, program string) error {
	message := make([]byte, messageSize)
	copy(message, program)
	_, _, err := conn.WriteMsgUnix(message, unix.UnixRights(s.udp, s.tcp), nil)
	return err
}

const messageSize = 64

// Receive is the other end of Send.
func Receive(conn *net.UnixConn) (sockets *Sockets, program string, err error) {
	message, control := make([]byte, messageSize), make([]byte, unix.CmsgSpace(2*4))
	_, n, _, _, err := conn.ReadMsgUnix(message, control)
	if err != nil {
		return nil, "", err
	}
	var fds []int
	if messages, err := unix.ParseSocketControlMessage(control[:n]); err == nil && len(messages) == 1 {
		fds, _ = unix.ParseUnixRights(&messages[0])
	}
	if len(fds) != 2 {
		return nil, "", errors.New("the other process sent no sockets")
	}
	return &Sockets{fds[0], fds[1]}, unix.ByteSliceToString(message), nil
}

// open returns further descriptors of the sockets.
func (s *Sockets) open() (packets net.PacketConn, streams net.Listener, err error) {
	if packets, err = fromDescriptor(s.udp, net.FilePacketConn); err != nil {
		return nil, nil, err
	}
	streams, err = fromDescriptor(s.tcp, net.FileListener)
	return packets, streams, err
}

func fromDescriptor[T any](fd int, convert func(*os.File) (T, error)) (socket T, err error) {
	duplicate, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return socket, err
	}
	file := os.NewFile(uintptr(duplicate), "socket")
	defer func() { _ = file.Close() }()
	return convert(file)
}
