//go:build linux

package network

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/miekg/dns"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestPodsWorkBesideAFirewallThatDropsByDefault(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		load := func(variant, rules string) {
			shell(t, fmt.Sprintf("%s <testdata/%s.rules", isolate.Need(t, "iptables-"+variant+"-restore"), rules))
		}
		const state = "iptables-nft -S; iptables-legacy -S"
		outside, hostAddress := newNeighbour(t, 1)
		forbidden, _ := newNeighbour(t, 2)
		outside.serve(t)
		forbidden.serve(t)
		place{name: host.name, ip: isolate.Address}.serve(t)

		t.Log("The firewall is there first.")
		load("nft", "docker")
		s.Up(t)
		ns := s.Namespace(t)
		server := startPod(t, ns, "server", "", "ports: [{containerPort: 8080, hostPort: 7000}, {containerPort: 8080, hostPort: 7000, protocol: UDP}],")
		caller := startPod(t, ns, "caller", "", "")
		server.serve(t)
		caller.serve(t)
		service := expose(t, ns, server, "type: LoadBalancer,")
		routeToHost(t, outside, hostAddress)
		podsWork := func() {
			t.Helper()
			reach(t, s.Cluster, caller, outside.ip, 8080, outside, hostAddress)
			for _, from := range []place{host, caller} {
				reach(t, s.Cluster, from, server.ip, 8080, server, "")
				reach(t, s.Cluster, from, service.Spec.ClusterIP, 80, server, "")
				resolve(t, s.Cluster, from, "10.96.0.10", apiName, dns.TypeA, "NOERROR 10.96.0.1")
			}
			reach(t, s.Cluster, outside, hostAddress, 7000, server, outside.ip)
			reach(t, s.Cluster, outside, hostAddress, int(service.Spec.Ports[0].NodePort), server, "")
			reach(t, s.Cluster, outside, isolate.Address, 80, server, "")
			api, err := caller.dial("tcp", "10.96.0.1", 443)
			check(t, err)
			check(t, api.Close())
		}
		podsWork()

		t.Log("It is reloaded, and another is loaded in the kernel's other set of tables.")
		load("nft", "ufw")
		load("legacy", "docker")
		podsWork()

		t.Log("A rule that the administrator appends gets its turn before ours.")
		shell(t, "iptables-legacy -A FORWARD -d 192.0.2.1 -j DROP; iptables-nft -I FORWARD 3 -d 192.0.2.1 -j DROP")
		s.Eventually(t, "the jumps to move", func(context.Context) error {
			rules := shell(t, "iptables-legacy -S FORWARD; iptables-nft -S FORWARD")
			if strings.Count(rules, "192.0.2.1/32 -j DROP\n-A FORWARD -j podstead-") != 2 || strings.Count(rules, "podstead-") != 2 {
				return errors.New(rules)
			}
			return nil
		})
		shell(t, "iptables-nft -D FORWARD -d 192.0.2.1 -j DROP")
		load("legacy", "ufw")
		podsWork()

		t.Log("Nothing else was opened, and the drops of other tables hold.")
		shell(t, fmt.Sprintf("ip -n %s route add 10.96.0.0/16 via %s", outside.name, hostAddress))
		if name, _, err := outside.call("tcp", service.Spec.ClusterIP, 80); err == nil {
			t.Errorf("another machine reached %s at its cluster IP", name)
		}
		shell(t, fmt.Sprintf(`ip -n %s route add 10.244.0.0/22 via %s
			nft 'add table ip other; add chain ip other forward { type filter hook forward priority 10; }; add rule ip other forward ip saddr %s ip daddr %s drop'`,
			outside.name, hostAddress, server.ip, outside.ip))
		const handles = "nft --stateless --handle list table ip filter"
		written := shell(t, handles)
		var calls sync.WaitGroup
		for _, c := range []struct {
			from place
			to   string
		}{{caller, isolate.Address}, {caller, forbidden.ip}, {outside, hostAddress}, {outside, caller.ip}, {server, outside.ip}} {
			calls.Go(func() {
				if name, _, err := c.from.call("tcp", c.to, 8080); err == nil {
					t.Errorf("%s reached %s at %s", c.from.name, name, c.to)
				}
			})
		}
		calls.Wait()

		t.Log("Rules that are in place are not written again, which would give them new handles.")
		if now := shell(t, handles); now != written {
			t.Errorf("the rules went from\n%s\nto\n%s", written, now)
		}

		s.Kill(t)
		s.Down(t)
		after := shell(t, state)
		load("nft", "ufw")
		load("legacy", "ufw")
		if diff := cmp.Diff(shell(t, state), after); diff != "" {
			t.Errorf("down left the firewall changed (-want +got):\n%s", diff)
		}
	})
}
