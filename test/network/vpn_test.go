//go:build linux

package network

import (
	"net/netip"
	"strings"
	"testing"

	"github.com/miekg/dns"

	"github.com/podstead/podstead/test/framework/cluster"
)

const apiName = "kubernetes.default.svc.cluster.local."

func TestAClusterStartsAgainUnderAVPNsRoute(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		ns := s.Namespace(t)
		server := startPod(t, ns, "server", "", "")
		server.serve(t)
		ip := expose(t, ns, server, "").Spec.ClusterIP
		s.Stop(t)

		// OpenVPN and wg-quick use the main table. Tailscale has one that is consulted before it.
		shell(t, "ip route add 10.0.0.0/8 dev uplink; ip route add 10.0.0.0/8 dev uplink table 52; ip rule add priority 5270 lookup 52")
		s.Up(t)
		caller := startPod(t, ns, "caller", "", "")
		for _, from := range []place{host, caller} {
			reach(t, s.Cluster, from, server.ip, 8080, server, "")
			reach(t, s.Cluster, from, ip, 80, server, "")
		}
		resolve(t, s.Cluster, caller, "10.96.0.10", apiName, dns.TypeA, "NOERROR 10.96.0.1")

		t.Log("systemd-networkd deletes the rules that are not its own.")
		shell(t, "ip route add 10.8.0.0/24 via "+server.ip+"; ip rule del priority 2500; ip rule del priority 2500")
		reach(t, s.Cluster, host, ip, 80, server, "")
		// Rules are put back in the order of their ranges, so this one would have been the first.
		if rules := shell(t, "ip rule"); strings.Contains(rules, "10.8.0.0") {
			t.Errorf("the user's own route has a rule:\n%s", rules)
		}
		s.Kill(t)
		s.Down(t)
	})
}

func TestANewClusterPicksFreeRangesAndKeepsThem(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		shell(t, "ip route add 10.0.0.0/8 dev uplink; ip route add 172.28.0.0/16 dev uplink table 52")
		s.Up(t)
		s.Stop(t)
		s.Down(t)

		shell(t, "ip route del 10.0.0.0/8; ip route flush table 52")
		s.Up(t)
		ns := s.Namespace(t)
		pod := startPod(t, ns, "pod", "", "")
		if want := netip.MustParsePrefix("172.30.0.0/22"); !want.Contains(netip.MustParseAddr(pod.ip)) {
			t.Errorf("the pod has %s, which is not in %s", pod.ip, want)
		}
		pod.serve(t)
		reach(t, s.Cluster, host, expose(t, ns, pod, "").Spec.ClusterIP, 80, pod, "172.30.0.1")
		resolve(t, s.Cluster, pod, "172.29.0.10", apiName, dns.TypeA, "NOERROR 172.29.0.1")
		s.Kill(t)
		s.Down(t)
	})
}
