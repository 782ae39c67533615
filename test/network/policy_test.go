//go:build linux

package network

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/miekg/dns"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

// silence is how long a path must give no answer to count as closed.
const silence = 400 * time.Millisecond

const servedPorts = `ports: [{name: web, containerPort: 8080, hostPort: 7100}, {name: web-udp, containerPort: 8080, hostPort: 7100, protocol: UDP}],`

func setPolicy(ns *cluster.Namespace, name, spec string) {
	ns.Apply(`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: %s}, spec: {%s}}`, name, spec)
}

// A path leads from a place to whatever serves at an address.
type path struct {
	from place
	ip   string
	port int
}

// silent returns an error if anything comes back, even a refusal.
func (p path) silent(protocol string) error {
	conn, err := enter(p.from, func() (net.Conn, error) {
		return net.DialTimeout(protocol, net.JoinHostPort(p.ip, fmt.Sprint(p.port)), silence)
	})
	if err == nil {
		defer func() { _ = conn.Close() }()
		if protocol == "udp" {
			_, _ = conn.Write([]byte("hello"))
			_ = conn.SetDeadline(time.Now().Add(silence))
			_, err = conn.Read(make([]byte, 64))
		}
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return nil
	}
	return errors.Join(fmt.Errorf("%s got an answer from %s:%d/%s", p.from.name, p.ip, p.port, protocol), err)
}

func allSilent(paths ...path) error {
	errs := make([]error, len(paths)*len(protocols))
	var tries sync.WaitGroup
	for i := range errs {
		tries.Go(func() { errs[i] = paths[i/len(protocols)].silent(protocols[i%len(protocols)]) })
	}
	tries.Wait()
	return errors.Join(errs...)
}

func awaitClosed(t *testing.T, c *cluster.Cluster, paths ...path) {
	t.Helper()
	c.Eventually(t, "paths to close", func(context.Context) error { return allSilent(paths...) })
}

func awaitOpen(t *testing.T, c *cluster.Cluster, server place, paths ...path) {
	t.Helper()
	for _, p := range paths {
		// Waiting out a lost SYN in reach would take seconds.
		c.Eventually(t, fmt.Sprintf("%s:%d to answer %s", p.ip, p.port, p.from.name), func(context.Context) error {
			if p.silent("tcp") == nil {
				return errors.New("it is silent")
			}
			return nil
		})
		reach(t, c, p.from, p.ip, p.port, server, "")
	}
}

// watchClosed keeps trying a path until the function that it returns is called.
func watchClosed(t *testing.T, p path) (stop func()) {
	t.Helper()
	conn, err := p.from.dial("udp", p.ip, p.port)
	check(t, err)
	var tasks sync.WaitGroup
	tasks.Go(func() {
		for _, err := conn.Write([]byte("hello")); !errors.Is(err, net.ErrClosed); _, err = conn.Write([]byte("hello")) {
			time.Sleep(time.Millisecond)
		}
	})
	tasks.Go(func() {
		if _, err := conn.Read(make([]byte, 64)); !errors.Is(err, net.ErrClosed) {
			t.Errorf("a packet of %s got through to %s (error: %v)", p.from.name, p.ip, err)
		}
	})
	stop = func() { _ = conn.Close(); tasks.Wait() }
	t.Cleanup(stop)
	return stop
}

func policyTables(t *testing.T) string { return shell(t, "nft list tables | grep policy || true") }

func TestNetworkPolicyOnEveryPath(t *testing.T) {
	t.Parallel()
	for name, filtered := range map[string]string{"with br_netfilter": "1", "without br_netfilter": "0"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
				if err := overwrite(bridgeNetfilter, filtered); !errors.Is(err, fs.ErrNotExist) {
					check(t, err)
				}
				s.Up(t)
				everyPath(t, s.Cluster)
			})
		})
	}
}

func everyPath(t *testing.T, c *cluster.Cluster) {
	ns, other := c.Namespace(t), c.Namespace(t)
	server, friend, stranger := startPod(t, ns, "server", "", servedPorts), startPod(t, ns, "friend", "", ""), startPod(t, other, "friend", "", "")
	stranger.name = "stranger"
	neighbour, hostAddress := newNeighbour(t, 1)
	machine := place{name: host.name, ip: hostAddress}
	for _, p := range []place{server, friend, stranger, neighbour, machine} {
		p.serve(t)
	}
	service := expose(t, ns, server, "type: NodePort,")
	fromOutside := []path{{neighbour, hostAddress, int(service.Spec.Ports[0].NodePort)}, {neighbour, hostAddress, 7100}}
	from := func(p place) []path {
		return []path{{p, server.ip, 8080}, {p, service.Spec.ClusterIP, 80}, {p, hostAddress, fromOutside[0].port}, {p, hostAddress, 7100}}
	}
	awaitOpen(t, c, server, append(from(stranger), fromOutside...)...)
	if tables := policyTables(t); tables != "" {
		t.Errorf("without a policy, there is %s", tables)
	}
	linkLocal := awaitLinkLocal(t, c, stranger, server)

	t.Log("Denying ingress leaves the node, the pod itself and its own connections.")
	setPolicy(ns, "in", "podSelector: {matchLabels: {app: server}}")
	awaitClosed(t, c, append(append(from(friend), from(stranger)...), fromOutside...)...)
	awaitOpen(t, c, server, append(from(host), from(server)...)...)
	reach(t, c, server, friend.ip, 8080, friend, server.ip)
	awaitOpen(t, c, neighbour, path{server, neighbour.ip, 8080})
	if linkLocal != nil {
		check(t, linkLocal.silent("tcp"))
	}

	t.Log("A pod selector stays in its namespace, and a block has exceptions.")
	const named = "ports: [{port: web}, {port: web-udp, protocol: UDP}, {port: 9, protocol: SCTP}]"
	setPolicy(ns, "in", `podSelector: {matchLabels: {app: server}}, ingress: [{`+named+`,
		from: [{podSelector: {matchLabels: {app: friend}}}, {ipBlock: {cidr: 10.98.0.0/16, except: [10.98.1.0/24]}}]}]`)
	awaitOpen(t, c, server, from(friend)...)
	reach(t, c, friend, server.ip, 8080, server, friend.ip)
	check(t, allSilent(append(append(from(stranger), fromOutside...), path{friend, server.ip, 8081})...))

	t.Log("SCTP has ports too, and a pod cannot use another's address.")
	for _, test := range []struct {
		from   place
		source string
		port   byte
		want   bool
	}{{friend, friend.ip, 9, true}, {friend, friend.ip, 10, false}, {stranger, stranger.ip, 9, false}, {stranger, friend.ip, 9, false}} {
		if got := sctpArrives(t, test.from, test.source, server, test.port); got != test.want {
			t.Errorf("SCTP from %s as %s to port %d arrives: %t", test.from.name, test.source, test.port, got)
		}
	}

	t.Log("Policies add up, and follow a namespace's labels.")
	setPolicy(ns, "more", `podSelector: {matchLabels: {app: server}}, ingress: [{ports: [{port: 8000, endPort: 8080}, {protocol: UDP}],
		from: [{namespaceSelector: {matchLabels: {team: a}}}, {ipBlock: {cidr: 0.0.0.0/0, except: [10.244.0.0/16]}}, {ipBlock: {cidr: "::/0"}}]}]`)
	awaitOpen(t, c, server, fromOutside...)
	check(t, allSilent(from(stranger)...))
	c.Run(t, cluster.Binary(t), "kubectl", "label", "namespace", other.Name, "team=a")
	for _, p := range from(stranger) {
		reach(t, c, p.from, p.ip, p.port, server, "")
	}

	t.Log("Denying egress closes the host and DNS too, but not replies.")
	const clusterDNS = "10.96.0.10"
	closed := []path{{friend, stranger.ip, 8080}, {friend, hostAddress, 8080}, {friend, gateway, 6443}}
	setPolicy(ns, "out", "podSelector: {matchLabels: {app: friend}}, policyTypes: [Egress]")
	awaitClosed(t, c, append(append(from(friend), closed...), path{friend, neighbour.ip, 8080}, path{friend, clusterDNS, 53})...)
	reach(t, c, stranger, friend.ip, 8080, friend, stranger.ip)
	awaitOpen(t, c, friend, path{host, friend.ip, 8080})

	setPolicy(ns, "out", `podSelector: {matchLabels: {app: friend}}, policyTypes: [Egress], egress: [{`+named+`}, {to: [{ipBlock: {cidr: 10.98.1.2/32}}]},
		{to: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: kube-system}}, podSelector: {matchLabels: {k8s-app: kube-dns}}}],
		ports: [{port: 53}, {port: 53, protocol: UDP}]}]`)
	awaitOpen(t, c, server, from(friend)...)
	awaitOpen(t, c, neighbour, path{friend, neighbour.ip, 8080})
	resolve(t, c, friend, clusterDNS, "kubernetes.default.svc.cluster.local.", dns.TypeA, "NOERROR 10.96.0.1")
	check(t, allSilent(closed...))

	t.Log("The tables go with the last policy.")
	for _, name := range []string{"in", "more", "out"} {
		ns.Delete(name, &networkingv1.NetworkPolicy{})
	}
	ns.Eventually("the tables to go", func(context.Context) error {
		if tables := policyTables(t); tables != "" {
			return errors.New(tables)
		}
		return nil
	})
	awaitOpen(t, c, stranger, closed[0])
}

// sctpArrives sends a bare header on a raw socket, since many kernels lack the protocol itself.
func sctpArrives(t *testing.T, from place, source string, to place, port byte) bool {
	t.Helper()
	const sctp = "ip4:132"
	receiver, err := enter(to, func() (net.PacketConn, error) { return net.ListenPacket(sctp, to.ip) })
	check(t, err)
	defer func() { _ = receiver.Close() }()
	dialer := net.Dialer{LocalAddr: &net.IPAddr{IP: net.ParseIP(source)}, Control: func(_, _ string, raw syscall.RawConn) (err error) {
		return errors.Join(raw.Control(func(fd uintptr) { err = syscall.SetsockoptInt(int(fd), syscall.SOL_IP, syscall.IP_TRANSPARENT, 1) }), err)
	}}
	sender, err := enter(from, func() (net.Conn, error) { return dialer.Dial(sctp, to.ip) })
	check(t, err)
	defer func() { _ = sender.Close() }()
	_, err = sender.Write([]byte{1: 1, 3: port, 11: 0})
	check(t, err)
	check(t, receiver.SetDeadline(time.Now().Add(silence)))
	_, _, err = receiver.ReadFrom(make([]byte, 64))
	return err == nil
}

// awaitLinkLocal returns a working path over the IPv6 addresses that the kernel gives every link, or nil if it gives none.
func awaitLinkLocal(t *testing.T, c *cluster.Cluster, from, to place) *path {
	t.Helper()
	address := shell(t, fmt.Sprintf(`nsenter --net=%s ip -6 -o address show dev eth0 | awk '{print $4}'`, to.file))
	if address == "" {
		return nil
	}
	// An index, because Go looks a link's name up in the host's namespace.
	index := shell(t, fmt.Sprintf(`nsenter --net=%s ip -o link show dev eth0 | cut -d: -f1`, from.file))
	p := &path{from, strings.TrimSuffix(address, "/64") + "%" + index, 8081}
	awaitRefusal(t, c, from, p.ip, p.port)
	return p
}

func TestNetworkPolicyFromTheFirstPacketUntilDown(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		// Five addresses, so that one is soon used again.
		const small = "--pod-cidr=10.244.0.0/29"
		s.Up(t, small)
		ns := s.Namespace(t)
		server, stranger, friend := startPod(t, ns, "server", "", ""), startPod(t, ns, "stranger", "", ""), startPod(t, ns, "friend", "", "")
		server.serve(t)
		stranger.serve(t)
		denied, allowed := path{stranger, server.ip, 8080}, path{friend, server.ip, 8080}
		setPolicy(ns, "in", "podSelector: {matchLabels: {app: server}}, ingress: [{from: [{podSelector: {matchLabels: {app: friend}}}]}]")
		awaitClosed(t, s.Cluster, denied)
		stopWatching := watchClosed(t, denied)

		t.Log("A pod's first connection is judged, whether that allows or denies it.")
		const firstTry = `{apiVersion: v1, kind: Pod, metadata: {name: %s, labels: {app: %s}}, spec: {restartPolicy: Never, containers: [{name: main, image: %q,
			command: [sh, -c, 'echo "got [$(timeout 0.9 nc %s 8080 </dev/null | cut -d, -f1)]"']}]}}`
		setPolicy(ns, "out", "podSelector: {matchLabels: {app: muted}}, policyTypes: [Egress]")
		ns.Apply(firstTry, "muted", "muted", s.Busybox(t, "1"), stranger.ip)
		ns.Apply(firstTry, "welcome", "friend", s.Busybox(t, "1"), server.ip)
		for name, want := range map[string]string{"muted": "got []", "welcome": "got [server]"} {
			ns.AwaitPod(name, cluster.InPhase(corev1.PodSucceeded))
			if got := ns.Logs(name, "main"); !strings.Contains(got, want) {
				t.Errorf("%s printed %q, want %q", name, got, want)
			}
			ns.Delete(name, &corev1.Pod{})
		}

		t.Log("The node's probes reach a pod that allows nothing.")
		setPolicy(ns, "probed", "podSelector: {matchLabels: {app: probed}}, policyTypes: [Ingress, Egress]")
		startPod(t, ns, "probed", "", "readinessProbe: {tcpSocket: {port: 8080}, periodSeconds: 1},").serve(t)
		ns.AwaitPod("probed", cluster.Ready)

		t.Log("The rules hold while up is stopped, and while it starts.")
		s.Kill(t)
		awaitOpen(t, s.Cluster, server, allowed)
		s.Up(t, small)
		awaitOpen(t, s.Cluster, server, allowed)

		t.Log("An address passes on neither its pod's rights nor its connections.")
		flow := func(from place) error {
			conn, err := enter(from, func() (net.Conn, error) {
				return net.DialUDP("udp", &net.UDPAddr{Port: 5000}, &net.UDPAddr{IP: net.ParseIP(server.ip), Port: 8080})
			})
			check(t, err)
			defer func() { _ = conn.Close() }()
			_, _, err = greet(conn)
			return err
		}
		startPod(t, ns, "filler", "", "")
		check(t, flow(friend))
		ns.Delete("friend", &corev1.Pod{})
		heir := startPod(t, ns, "heir", "", "")
		if heir.ip != friend.ip {
			t.Fatalf("the new pod has %s, not %s", heir.ip, friend.ip)
		}
		if flow(heir) == nil {
			t.Error("the new pod carried on a connection of the old one")
		}
		stopWatching()

		t.Log("The rules follow a pod's labels, and come back after a firewall's reload.")
		s.Run(t, cluster.Binary(t), "kubectl", "-n", ns.Name, "label", "--overwrite", "pod/heir", "app=friend")
		awaitOpen(t, s.Cluster, server, path{heir, server.ip, 8080})
		shell(t, "nft flush ruleset")
		awaitClosed(t, s.Cluster, denied)
		shell(t, "nft list tables | grep podstead-policy | sed 's/^/flush /' | nft -f -")
		awaitClosed(t, s.Cluster, denied)

		s.Stop(t)
		s.Down(t)
		if rules := shell(t, "nft list ruleset"); rules != "" {
			t.Errorf("down left rules:\n%s", rules)
		}
	})
}
