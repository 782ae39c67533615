//go:build linux

package runc

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/network"
	"github.com/podstead/podstead/internal/node/runtime"
	rt "github.com/podstead/podstead/internal/node/runtime/runtimetest"
	"github.com/podstead/podstead/test/framework/isolate"
)

const serveHello = "exec nc -ll -p 80 -e echo hello"

func fetch(address string) string {
	conn, err := net.DialTimeout("tcp", address, 5*time.Second)
	if err != nil {
		return err.Error()
	}
	defer func() { _ = conn.Close() }()
	reply, _ := io.ReadAll(conn)
	return strings.TrimSpace(string(reply))
}

func TestNetwork(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		server := n.NewPod(t, corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Ports: []corev1.ContainerPort{
			{Protocol: corev1.ProtocolTCP, ContainerPort: 80, HostPort: 8080},
			{Protocol: corev1.ProtocolTCP, ContainerPort: 80, HostPort: 8081, HostIP: isolate.Address},
			{Protocol: corev1.ProtocolUDP, ContainerPort: 53, HostPort: 5353},
		}}}})
		serving, serverIP := server.Start(server.Script(serveHello)), server.State().IP.String()
		client := n.NewPod(t, corev1.PodSpec{})
		idle := client.StartIdle()
		rt.Eventually(t, "the host reaches the pod", func() bool { return fetch(serverIP+":80") == "hello" })

		// The rules are written anew at each start.
		rt.Must(t, n.Close())
		server.Runtime = n.reopen(t)
		client.Runtime = server.Runtime
		ask := func(host string, port int) string {
			return fmt.Sprintf("nc -w 20 %s %d -e sh -c 'cat >&2'", host, port)
		}
		rt.Equal(t, "pod to pod", client.Shell(idle, ask(serverIP, 80)), "hello")
		rt.Equal(t, "pod to host port", client.Shell(idle, ask(isolate.Address, 8080)), "hello")
		rt.Equal(t, "pod to its own host port", server.Shell(serving, ask(isolate.Address, 8080)), "hello")
		for _, address := range []string{isolate.Address + ":8080", "127.0.0.1:8080", isolate.Address + ":8081"} {
			rt.Equal(t, address, fetch(address), "hello")
		}
		rt.Equal(t, "a port of another address is refused", strings.Contains(fetch("127.0.0.1:8081"), "refused"), true)

		run(t, "nft", "flush", "ruleset")
		rt.Must(t, n.Runtime.(*Runtime).network.Repair(t.Context()))
		rt.Equal(t, "after a firewall's reload", fetch(isolate.Address+":8080"), "hello")

		t.Run("traffic that leaves is masqueraded", func(t *testing.T) {
			// Busybox's shell prefers its own ip, which knows no namespaces.
			withIP := func(script string) { run(t, "sh", "-ec", `ip() { "$0" "$@"; }; `+script, isolate.Need(t, "ip")) }
			withIP(`ip netns add outside; ip link add out0 type veth peer name out1 netns outside
				ip addr add 10.98.0.1/24 dev out0; ip link set out0 up; ip -n outside addr add 10.98.0.2/24 dev out1; ip -n outside link set out1 up`)
			defer withIP("ip link del out0; ip netns del outside; umount /run/netns")
			// The other side has no route to the pods, so only a masqueraded ping is answered.
			client.Shell(idle, "ping -c 1 -w 20 10.98.0.2")
		})

		rt.Must(t, n.StopSandbox(t.Context(), server.UID))
		if rules := run(t, "nft", "list", "ruleset"); strings.Contains(rules, serverIP) {
			t.Errorf("the stopped pod still has rules:\n%s", rules)
		}
		if err := network.Check(netip.MustParsePrefix("10.99.0.0/16")); err == nil || !strings.Contains(err.Error(), "overlaps") {
			t.Errorf("the host's own range got %v", err)
		}
		rt.Must(t, network.Check(testCIDR))
		if _, err := New(t.Context(), Config{Dir: secondDir(t), PodCIDR: testCIDR}); err == nil || !strings.Contains(err.Error(), "overlaps") {
			t.Errorf("a second node on the same range got %v", err)
		}
	})
}

func secondDir(t *testing.T) string {
	dir := t.TempDir()
	t.Cleanup(func() { rt.Must(t, Down(context.Background(), dir)) })
	return dir
}

func TestAFullRangeRefusesAPodAndRecovers(t *testing.T) {
	onNode(t, func(t *testing.T, n *testNode) {
		rt.Must(t, n.Close())
		n.config.PodCIDR = netip.MustParsePrefix("10.245.0.0/30")
		n.reopen(t)
		first, second := n.NewPod(t, corev1.PodSpec{}), n.DescribePod(t, corev1.PodSpec{})
		before := hostState(t)
		if _, err := n.EnsureSandbox(t.Context(), runtime.SandboxSpec{Pod: second.Pod}); err == nil || !strings.Contains(err.Error(), "in use") {
			t.Errorf("got %v", err)
		}
		awaitHostState(t, before)
		rt.Must(t, n.StopSandbox(t.Context(), first.UID))
		rt.Equal(t, "address", second.Ensure().IP.String(), "10.245.0.2")
		// The stopped pod still shows that address, and must not take it along.
		rt.Must(t, n.RemoveSandbox(t.Context(), first.UID))
		second.Start(second.Script(serveHello))
		rt.Eventually(t, "the pod answers", func() bool { return fetch("10.245.0.2:80") == "hello" })
	})
}
