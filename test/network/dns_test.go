//go:build linux

package network

import (
	"context"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/miekg/dns"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

const dnsAddress = "10.96.0.10"

// startResolver starts a fake of the host's resolver. It gives every name in "test." one address, and big.test. a hundred.
func startResolver(t *testing.T, listen, address string) {
	t.Helper()
	startSlowResolver(t, listen, address, 0)
}

func startSlowResolver(t *testing.T, listen, address string, delay time.Duration) {
	t.Helper()
	handler := dns.HandlerFunc(func(w dns.ResponseWriter, query *dns.Msg) {
		time.Sleep(delay)
		reply, question := new(dns.Msg).SetReply(query), query.Question[0]
		add := func(ip net.IP) {
			reply.Answer = append(reply.Answer, &dns.A{Hdr: dns.RR_Header{Name: question.Name, Rrtype: dns.TypeA, Class: dns.ClassINET}, A: ip})
		}
		switch {
		case !strings.HasSuffix(question.Name, ".test."):
			reply.Rcode = dns.RcodeNameError
		case question.Name == "big.test.":
			for i := range byte(100) {
				add(net.IPv4(192, 0, 2, i))
			}
		case question.Qtype == dns.TypeA:
			add(net.ParseIP(address))
		}
		if w.RemoteAddr().Network() == "udp" {
			reply.Truncate(dns.MinMsgSize)
		}
		_ = w.WriteMsg(reply)
	})
	packets, err := net.ListenPacket("udp4", listen+":53")
	check(t, err)
	streams, err := net.Listen("tcp4", listen+":53")
	check(t, err)
	t.Cleanup(func() { _, _ = streams.Close(), packets.Close() })
	go func() { _ = dns.ActivateAndServe(nil, packets, handler) }()
	go func() { _ = dns.ActivateAndServe(streams, nil, handler) }()
}

func (p place) query(protocol, server, name string, kind uint16) (*dns.Msg, error) {
	conn, err := p.dial(protocol, server, 53)
	if err != nil {
		return nil, err
	}
	defer func() { _ = conn.Close() }()
	reply, _, err := (&dns.Client{Timeout: attempt}).ExchangeWithConn(new(dns.Msg).SetQuestion(name, kind), &dns.Conn{Conn: conn})
	return reply, err
}

// resolve waits for an answer over both protocols: its code, then its records' data in order of the alphabet.
func resolve(t *testing.T, c *cluster.Cluster, from place, server, name string, kind uint16, want string) {
	t.Helper()
	for _, protocol := range protocols {
		c.Eventually(t, fmt.Sprintf("%s %s over %s to be %q for %s", name, dns.Type(kind), protocol, want, from.name), func(context.Context) error {
			reply, err := from.query(protocol, server, name, kind)
			if err != nil {
				return err
			}
			var data []string
			for _, record := range reply.Answer {
				data = append(data, strings.TrimPrefix(record.String(), record.Header().String()))
			}
			slices.Sort(data)
			if got := strings.TrimSpace(dns.RcodeToString[reply.Rcode] + " " + strings.Join(data, " ")); got != want {
				return fmt.Errorf("it is %q", got)
			}
			return nil
		})
	}
}

// awaitGreetingByName goes through the pod's own resolv.conf and resolver.
func awaitGreetingByName(ns *cluster.Namespace, pod, name string, server place) {
	ns.Eventually(pod+" to reach "+name, func(ctx context.Context) error {
		out, err := ns.TryExec(ctx, pod, "main", "sh", "-c", `nc -w 3 "$0" 80 -e sh -c 'cat >&2' 2>&1`, name)
		if err == nil && !strings.HasPrefix(out, server.name+",") {
			return fmt.Errorf("it got %q", out)
		}
		return err
	})
}

func TestServicesAndPodsHaveNames(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	server := startPod(t, ns, "server", "", "")
	peer := startPod(t, ns, "peer", "hostname: db-0, subdomain: peers, readinessGates: [{conditionType: example.com/never}],", "")
	server.serve(t)
	ip := expose(t, ns, server, "").Spec.ClusterIP
	ns.Apply(`
{apiVersion: v1, kind: Service, metadata: {name: peers}, spec: {clusterIP: None, publishNotReadyAddresses: true, selector: {app: peer}, ports: [{name: sql, port: 5432}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: ready}, spec: {clusterIP: None, selector: {app: peer}}}
`)
	awaitGreetingByName(ns, "peer", "web", server)
	awaitGreetingByName(ns, "peer", "web."+ns.Name, server)

	suffix := "." + ns.Name + ".svc.cluster.local."
	reverse, err := dns.ReverseAddr(peer.ip)
	check(t, err)
	resolve(t, c, host, dnsAddress, "web"+suffix, dns.TypeA, "NOERROR "+ip)
	resolve(t, c, server, dnsAddress, "db-0.peers"+suffix, dns.TypeA, "NOERROR "+peer.ip)
	resolve(t, c, server, dnsAddress, "_sql._tcp.peers"+suffix, dns.TypeSRV, "NOERROR 0 100 5432 db-0.peers"+suffix)
	resolve(t, c, server, dnsAddress, reverse, dns.TypePTR, "NOERROR db-0.peers"+suffix)
	resolve(t, c, server, dnsAddress, "ready"+suffix, dns.TypeA, "NXDOMAIN")
	ns.Delete(peer.name, &corev1.Pod{})
	resolve(t, c, server, dnsAddress, "db-0.peers"+suffix, dns.TypeA, "NXDOMAIN")
}

func TestOtherNamesGoToTheHostsResolverButNotForNeighbours(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	startResolver(t, isolate.Address, "192.0.2.1")
	pod := startPod(t, ns, "pod", "", "")
	ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: alias}, spec: {type: ExternalName, externalName: db.test}}`)
	resolve(t, c, pod, dnsAddress, "db.test.", dns.TypeA, "NOERROR 192.0.2.1")
	resolve(t, c, pod, dnsAddress, "db.invalid.", dns.TypeA, "NXDOMAIN")
	resolve(t, c, pod, dnsAddress, "alias."+ns.Name+".svc.cluster.local.", dns.TypeA, "NOERROR 192.0.2.1 db.test.")
	for protocol, whole := range map[string]bool{"udp": false, "tcp": true} {
		ns.Eventually("a long answer over "+protocol, func(context.Context) error {
			reply, err := pod.query(protocol, dnsAddress, "big.test.", dns.TypeA)
			if err == nil && (reply.Truncated == whole || (len(reply.Answer) == 100) != whole) {
				return fmt.Errorf("it has %d records, and truncated is %t", len(reply.Answer), reply.Truncated)
			}
			return err
		})
	}

	neighbour, hostAddress := newNeighbour(t, 4)
	shell(t, fmt.Sprintf("ip -n %s route add %s via %s", neighbour.name, dnsAddress, hostAddress))
	resolve(t, c, neighbour, dnsAddress, "db.test.", dns.TypeA, "REFUSED")
	resolve(t, c, neighbour, dnsAddress, "kubernetes.default.svc.cluster.local.", dns.TypeA, "REFUSED")
}

// deleteDNSService does what a careless `kubectl delete svc --all -A` would, and waits until it is made good.
func deleteDNSService(t *testing.T, c *cluster.Cluster) {
	t.Helper()
	var service corev1.Service
	key := client.ObjectKey{Namespace: "kube-system", Name: "kube-dns"}
	check(t, c.Client.Get(t.Context(), key, &service))
	check(t, c.Client.Delete(t.Context(), &service))
	c.Eventually(t, "a new DNS Service with its endpoints", func(ctx context.Context) error {
		var slice discoveryv1.EndpointSlice
		if err := c.Client.Get(ctx, key, &slice); err != nil {
			return err
		}
		if owners := slice.OwnerReferences; len(owners) != 1 || owners[0].UID == service.UID {
			return fmt.Errorf("the slice belongs to %v", owners)
		}
		return nil
	})
	slice := &discoveryv1.EndpointSlice{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	check(t, c.Client.Delete(t.Context(), slice))
	c.Eventually(t, "new endpoints for an unchanged Service", func(ctx context.Context) error { return c.Client.Get(ctx, key, slice) })
}
