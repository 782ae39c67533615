//go:build linux

// Package network sends real traffic through the Services, DNS and host ports of `podstead up`.
// The tests open sockets inside pods' network namespaces, so they see each packet's true source.
package network

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/vishvananda/netns"

	"github.com/podstead/podstead/test/framework/cluster"
)

func TestMain(m *testing.M) { cluster.Main(m) }

var protocols = []string{"tcp", "udp"}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func shell(t testing.TB, script string) string {
	t.Helper()
	out, err := cluster.Output(exec.Command("sh", "-ec", script))
	check(t, err)
	return out
}

// A place is a network namespace.
type place struct {
	name, ip string
	file     string // empty for the host
}

var host = place{name: "the host"}

// enter runs open on a thread that is in the place. The sockets that it opens stay there.
func enter[T any](p place, open func() (T, error)) (result T, err error) {
	if p.file == "" {
		return open()
	}
	namespace, err := netns.GetFromPath(p.file)
	if err != nil {
		return result, err
	}
	defer func() { _ = namespace.Close() }()
	done := make(chan struct{})
	go func() {
		defer close(done)
		runtime.LockOSThread() // never unlocked, so that the thread ends here
		if err = netns.Set(namespace); err == nil {
			result, err = open()
		}
	}()
	<-done
	return result, err
}

// startPod runs an idle pod labelled app=NAME. spec and container are further fields, each followed by a comma.
func startPod(t *testing.T, ns *cluster.Namespace, name, spec, container string) place {
	t.Helper()
	ns.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %[1]s}}, spec: {%s containers: [{%s name: main, image: %q, command: %s}]}}`,
		name, spec, container, ns.Cluster.Busybox(t, "1"), cluster.Idle)
	pod := ns.AwaitPod(name, cluster.InPhase("Running"))
	want := ns.Exec(name, "main", "readlink", "/proc/self/ns/net")
	// The process is found by its command too, because a thread of the tests or the node may be visiting.
	processes, err := filepath.Glob("/proc/[0-9]*")
	check(t, err)
	for _, process := range processes {
		command, _ := os.ReadFile(process + "/cmdline")
		if got, _ := os.Readlink(process + "/ns/net"); got == want && strings.Contains(string(command), "sleep inf") {
			return place{name: name, ip: pod.Status.PodIP, file: process + "/ns/net"}
		}
	}
	t.Fatalf("pod %s has no process", name)
	return place{}
}

// newNeighbour makes another machine on a link of its own, 10.98.N.0/24. It has no route but to that link.
func newNeighbour(t *testing.T, n int) (neighbour place, hostAddress string) {
	t.Helper()
	name := fmt.Sprint("neighbour", n)
	shell(t, fmt.Sprintf(`ip netns add %s; ip link add %[1]s type veth peer name eth0 netns %[1]s
		ip addr add 10.98.%d.1/24 dev %[1]s; ip link set %[1]s up
		ip -n %[1]s addr add 10.98.%[2]d.2/24 dev eth0; ip -n %[1]s link set eth0 up`, name, n))
	t.Cleanup(func() { shell(t, fmt.Sprintf("ip link del %s; ip netns del %[1]s", name)) })
	return place{name: name, ip: fmt.Sprintf("10.98.%d.2", n), file: "/run/netns/" + name}, fmt.Sprintf("10.98.%d.1", n)
}

// serve answers on TCP and UDP port 8080 with the place's name and the caller's address.
func (p place) serve(t *testing.T) {
	t.Helper()
	const port = 8080
	greeting := func(caller net.Addr) []byte {
		return []byte(p.name + "," + netip.MustParseAddrPort(caller.String()).Addr().String())
	}
	streams, err := enter(p, func() (net.Listener, error) { return net.Listen("tcp4", fmt.Sprint(":", port)) })
	check(t, err)
	packets, err := enter(p, func() (net.PacketConn, error) { return net.ListenPacket("udp4", fmt.Sprint(p.ip, ":", port)) })
	check(t, err)
	t.Cleanup(func() { _, _ = streams.Close(), packets.Close() })
	go func() {
		for conn, err := streams.Accept(); err == nil; conn, err = streams.Accept() {
			_, _ = conn.Write(greeting(conn.RemoteAddr()))
			_ = conn.Close()
		}
	}()
	go func() {
		buffer := make([]byte, 64)
		for _, caller, err := packets.ReadFrom(buffer); err == nil; _, caller, err = packets.ReadFrom(buffer) {
			_, _ = packets.WriteTo(greeting(caller), caller)
		}
	}()
}

// attempt is how long one try may take. Whatever must succeed is tried again.
const attempt = 3 * time.Second

func (p place) dial(protocol, ip string, port int) (net.Conn, error) {
	return enter(p, func() (net.Conn, error) {
		return net.DialTimeout(protocol, net.JoinHostPort(ip, strconv.Itoa(port)), attempt)
	})
}

// greet returns who answers on conn, and the address that they see.
func greet(conn net.Conn) (server, seen string, err error) {
	if err := conn.SetDeadline(time.Now().Add(attempt)); err != nil {
		return "", "", err
	}
	if conn.RemoteAddr().Network() == "udp" {
		if _, err := conn.Write([]byte("hello")); err != nil {
			return "", "", err
		}
	}
	buffer := make([]byte, 64)
	n, err := conn.Read(buffer)
	server, seen, _ = strings.Cut(string(buffer[:n]), ",")
	return server, seen, err
}

func (p place) call(protocol, ip string, port int) (server, seen string, err error) {
	conn, err := p.dial(protocol, ip, port)
	if err != nil {
		return "", "", err
	}
	defer func() { _ = conn.Close() }()
	return greet(conn)
}

// reach waits until server answers at an address over both protocols. Unless seenAs is empty, it must see that source.
func reach(t *testing.T, c *cluster.Cluster, from place, ip string, port int, server place, seenAs string) {
	t.Helper()
	for _, protocol := range protocols {
		c.Eventually(t, fmt.Sprintf("%s to reach %s at %s:%d/%s", from.name, server.name, ip, port, protocol), func(context.Context) error {
			name, seen, err := from.call(protocol, ip, port)
			if err == nil && (name != server.name || seenAs != "" && seen != seenAs) {
				return fmt.Errorf("%s answered and saw %s, want the source %q", name, seen, seenAs)
			}
			return err
		})
	}
}
