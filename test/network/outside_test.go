//go:build linux

package network

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestTrafficThatLeavesHasTheHostsAddress(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	pod := startPod(t, ns, "pod", "", "")
	neighbour, hostAddress := newNeighbour(t, 2)
	neighbour.serve(t)
	reach(t, c, pod, neighbour.ip, 8080, neighbour, hostAddress)

	ns.Apply(`
{apiVersion: v1, kind: Service, metadata: {name: away}, spec: {ports: [{name: tcp, port: 80}, {name: udp, port: 80, protocol: UDP}]}}
---
apiVersion: discovery.k8s.io/v1
kind: EndpointSlice
metadata: {name: away, labels: {kubernetes.io/service-name: away}}
addressType: IPv4
endpoints: [{addresses: [%s]}]
ports: [{name: tcp, port: 8080}, {name: udp, port: 8080, protocol: UDP}]
`, neighbour.ip)
	var service corev1.Service
	check(t, ns.Get(t.Context(), "away", &service))
	reach(t, c, pod, service.Spec.ClusterIP, 80, neighbour, hostAddress)
	reach(t, c, host, service.Spec.ClusterIP, 80, neighbour, hostAddress)
}

func TestAHostPortLeadsToItsPodUntilThePodGoes(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	server := startPod(t, ns, "server", "", "ports: [{containerPort: 8080, hostPort: 7000}, {containerPort: 8080, hostPort: 7000, protocol: UDP}],")
	caller := startPod(t, ns, "caller", "", "")
	server.serve(t)
	neighbour, hostAddress := newNeighbour(t, 3)

	reach(t, c, neighbour, hostAddress, 7000, server, neighbour.ip)
	reach(t, c, host, "127.0.0.1", 7000, server, gateway)
	for _, from := range []place{host, caller, server} {
		reach(t, c, from, isolate.Address, 7000, server, "")
	}
	ns.Delete(server.name, &corev1.Pod{})
	awaitRefusal(t, c, neighbour, hostAddress, 7000)
}

func TestAPodOnTheHostsNetworkServesAndIsServed(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	server := startPod(t, ns, "server", "hostNetwork: true, dnsPolicy: ClusterFirstWithHostNet,", "")
	if server.ip != isolate.Address {
		t.Fatalf("its address is %s, not the node's", server.ip)
	}
	if got, want := ns.Exec("server", "main", "readlink", "/proc/self/ns/net"), shell(t, "readlink /proc/self/ns/net"); got != want {
		t.Fatalf("it is in %s, and the host in %s", got, want)
	}
	caller := startPod(t, ns, "caller", "", "")
	server.serve(t)
	ip := expose(t, ns, server, "").Spec.ClusterIP
	reach(t, c, caller, ip, 80, server, caller.ip)
	reach(t, c, host, ip, 80, server, "")
	awaitGreetingByName(ns, "server", "web", server)
}
