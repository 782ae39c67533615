//go:build linux

package network

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

const balancerReady = "podstead.dev/LoadBalancerReady"

// routeToHost lets a neighbour reach the node's address, by way of the host's on their link.
func routeToHost(t *testing.T, neighbour place, hostAddress string) {
	t.Helper()
	shell(t, fmt.Sprintf("ip -n %s route add %s via %s", neighbour.name, isolate.Address, hostAddress))
}

func newClient(t *testing.T, n int) place {
	t.Helper()
	neighbour, hostAddress := newNeighbour(t, n)
	routeToHost(t, neighbour, hostAddress)
	return neighbour
}

// balance leads ports of a LoadBalancer Service, over both protocols, to port 8080 of a pod. spec is as for startPod.
func balance(ns *cluster.Namespace, name string, pod place, spec string, ports ...int) {
	var list string
	for _, port := range ports {
		list += fmt.Sprintf("{name: tcp%d, port: %[1]d, targetPort: 8080}, {name: udp%[1]d, port: %[1]d, targetPort: 8080, protocol: UDP},", port)
	}
	ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: LoadBalancer, %s selector: {app: %s}, ports: [%s]}}`, name, spec, pod.name, list)
}

// awaitStatus waits until a Service's address and condition, as "ADDRESS STATUS REASON MESSAGE", have all the words.
func awaitStatus(ns *cluster.Namespace, name string, words ...string) *corev1.Service {
	var service *corev1.Service
	ns.Eventually(fmt.Sprintf("the Service %s to say %q", name, words), func(ctx context.Context) error {
		service = new(corev1.Service)
		if err := ns.Get(ctx, name, service); err != nil {
			return err
		}
		got, said := "pending", "silent"
		if ingress := service.Status.LoadBalancer.Ingress; len(ingress) > 0 {
			got = ingress[0].IP
		}
		if c := meta.FindStatusCondition(service.Status.Conditions, balancerReady); c != nil {
			said = fmt.Sprint(c.Status, " ", c.Reason, " ", c.Message)
		}
		if got += " " + said; slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(got, word) }) {
			return errors.New(got)
		}
		return nil
	})
	return service
}

const (
	assigned = isolate.Address + " True"
	waiting  = "pending False PortInUse"
)

func awaitWarning(ns *cluster.Namespace, object, text string) {
	ns.Eventually(fmt.Sprintf("%s to be warned of %q", object, text), func(ctx context.Context) error {
		var events corev1.EventList
		err := ns.Client().List(ctx, &events, client.MatchingFields{"involvedObject.name": object, "type": corev1.EventTypeWarning})
		if err == nil && !slices.ContainsFunc(events.Items, func(e corev1.Event) bool { return strings.Contains(e.Message, text) }) {
			return fmt.Errorf("it has %d other warnings", len(events.Items))
		}
		return err
	})
}

// hostProgram answers over TCP as the host.
func hostProgram(t *testing.T, network, address string) net.Listener {
	t.Helper()
	listener, err := net.Listen(network, address)
	check(t, err)
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			_, _ = conn.Write([]byte(host.name))
			_ = conn.Close()
		}
	}()
	return listener
}

// keepCalling expects the server to answer every TCP connection to a port of the host, until stop is called.
func keepCalling(t *testing.T, from place, port int, server place) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var calls sync.WaitGroup
	calls.Go(func() {
		for last := false; !last; time.Sleep(5 * time.Millisecond) {
			last = ctx.Err() != nil
			if name, _, err := from.call("tcp", isolate.Address, port); name != server.name {
				t.Errorf("on port %d, %q answered instead of %s (error: %v)", port, name, server.name, err)
				return
			}
		}
	})
	stop = func() { cancel(); calls.Wait() }
	t.Cleanup(stop)
	return stop
}

func TestALoadBalancerIsReachedFromEverywhere(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	server, caller := startPod(t, ns, "server", "", "ports: [{name: http, containerPort: 8080}],"), startPod(t, ns, "caller", "", "")
	server.serve(t)
	outside, stranger := newClient(t, 11), newClient(t, 12)
	hostProgram(t, "tcp", ":22")
	stop := keepCalling(t, stranger, 22, host)
	defer stop()

	t.Log("An ingress controller's Service, with HTTP/3 and SCTP.")
	ingress := func(spec string) {
		ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: ingress}, spec: {%s ipFamilyPolicy: SingleStack, ipFamilies: [IPv4], selector: {app: server}, ports: [
			{name: https, port: 443, targetPort: http, appProtocol: https}, {name: http3, port: 443, targetPort: 8080, protocol: UDP},
			{name: sctp, port: 99, targetPort: 8080, protocol: SCTP}]}}`, spec)
	}
	ingress("type: LoadBalancer, allocateLoadBalancerNodePorts: false,")
	awaitStatus(ns, "ingress", assigned)
	for _, from := range []place{outside, host, caller, server} {
		reach(t, c, from, isolate.Address, 443, server, gateway)
	}
	if !sctpInitArrives(t, outside, 99, server) {
		t.Error("SCTP did not arrive")
	}
	if _, err := net.Listen("tcp", ":443"); !errors.Is(err, syscall.EADDRINUSE) {
		t.Errorf("a later program on the host: got %v, want it refused the port", err)
	}

	const local = "type: LoadBalancer, externalTrafficPolicy: Local,"
	ingress(local)
	reach(t, c, outside, isolate.Address, 443, server, outside.ip)
	for _, from := range []place{host, caller, server} {
		reach(t, c, from, isolate.Address, 443, server, "")
	}

	t.Log("Source ranges and NetworkPolicies go by the client's address.")
	near, far := path{outside, isolate.Address, 443}, path{stranger, isolate.Address, 443}
	ingress(local + `loadBalancerSourceRanges: ["2001:db8::/32"],`)
	awaitClosed(t, c, near, far)
	ingress(local + "loadBalancerSourceRanges: [10.98.11.0/24, 10.98.11.0/30],")
	awaitOpen(t, c, server, near)
	awaitClosed(t, c, far)
	ingress("type: LoadBalancer,")
	setPolicy(ns, "far", "podSelector: {}, ingress: [{from: [{ipBlock: {cidr: 10.98.12.0/24}}]}]")
	awaitClosed(t, c, near)
	awaitOpen(t, c, server, far)

	t.Log("With another type, it gives everything back.")
	flow, err := stranger.dial("udp", isolate.Address, 443)
	check(t, err)
	defer func() { _ = flow.Close() }()
	_, _, err = greet(flow)
	check(t, err)
	ingress("type: NodePort,")
	awaitStatus(ns, "ingress", "pending silent")
	awaitRefusal(t, c, stranger, isolate.Address, 443)
	if name, _, err := greet(flow); err == nil {
		t.Errorf("a UDP flow that was under way still reaches %s", name)
	}
	hostProgram(t, "tcp", ":443")
}

// sctpInitArrives sends the first packet of an association on a raw socket, since many kernels lack the protocol itself.
func sctpInitArrives(t *testing.T, from place, port byte, to place) bool {
	t.Helper()
	const sctp = "ip4:132"
	receiver, err := enter(to, func() (net.PacketConn, error) { return net.ListenPacket(sctp, to.ip) })
	check(t, err)
	defer func() { _ = receiver.Close() }()
	sender, err := enter(from, func() (net.Conn, error) { return net.Dial(sctp, isolate.Address) })
	check(t, err)
	defer func() { _ = sender.Close() }()
	packet := []byte{1: 1, 3: port, 12: 1, 15: 20, 19: 1, 22: 16, 25: 1, 27: 1, 31: 1}
	binary.LittleEndian.PutUint32(packet[8:], crc32.Checksum(packet, crc32.MakeTable(crc32.Castagnoli)))
	_, err = sender.Write(packet)
	check(t, err)
	check(t, receiver.SetDeadline(time.Now().Add(attempt)))
	_, _, err = receiver.ReadFrom(make([]byte, 64))
	return err == nil
}

func TestLoadBalancersTakeTurnsAtAPort(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	first, second := startPod(t, ns, "first", "", ""), startPod(t, ns, "second", "", "")
	first.serve(t)
	second.serve(t)
	outside := newClient(t, 13)
	balance(ns, "elder", first, "", 7201)
	balance(ns, "holder", second, "", 7202)
	reach(t, c, outside, isolate.Address, 7201, first, "")
	reach(t, c, outside, isolate.Address, 7202, second, "")
	flow, err := outside.dial("udp", isolate.Address, 7202)
	check(t, err)
	defer func() { _ = flow.Close() }()
	_, _, err = greet(flow)
	check(t, err)

	t.Log("An older Service is edited to want the port too, and a new one names it in externalIPs.")
	stopElder, stopHolder := keepCalling(t, outside, 7201, first), keepCalling(t, outside, 7202, second)
	balance(ns, "elder", first, "", 7201, 7202)
	why := fmt.Sprintf("Port 7202/TCP is used by the Service %s/holder: change", ns.Name)
	elder := awaitStatus(ns, "elder", isolate.Address+" False PortInUse", why)
	awaitWarning(ns, "elder", why)
	reach(t, c, host, elder.Spec.ClusterIP, 7202, first, "")
	ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: external}, spec: {externalIPs: [%s], selector: {app: first},
		ports: [{name: tcp, port: 7202, targetPort: 8080}, {name: udp, port: 7202, targetPort: 8080, protocol: UDP}]}}`, isolate.Address)
	awaitWarning(ns, "external", "holder, which had it first")
	reach(t, c, host, awaitStatus(ns, "external").Spec.ClusterIP, 7202, first, "")
	ns.Delete("external", &corev1.Service{})
	stopHolder()

	t.Log("The holder goes, and even a flow that was under way moves on.")
	ns.Delete("holder", &corev1.Service{})
	awaitStatus(ns, "elder", assigned)
	reach(t, c, outside, isolate.Address, 7202, first, "")
	if name, _, err := greet(flow); name != first.name {
		t.Errorf("the flow is with %q (error: %v)", name, err)
	}
	stopElder()

	t.Log("A Workload says what its Service waits for.")
	ns.ApplyStore("store", 1)
	expose := func(port int, want metav1.ConditionStatus, why string) {
		store := &v1alpha1.Workload{ObjectMeta: metav1.ObjectMeta{Namespace: ns.Name, Name: "store"}}
		patch := fmt.Appendf(nil, `{"spec": {"provides": {"http": %d}, "service": {"type": "LoadBalancer"}}}`, port)
		check(t, ns.Client().Patch(t.Context(), store, client.RawPatch(types.MergePatchType, patch)))
		ns.Eventually("Degraded to be "+string(want), func(ctx context.Context) error {
			err := ns.Get(ctx, "store", store)
			if c := meta.FindStatusCondition(store.Status.Conditions, v1alpha1.ConditionDegraded); c == nil || c.Status != want || !strings.Contains(c.Message, why) {
				return fmt.Errorf("it is %v", c)
			}
			return err
		})
	}
	expose(7201, metav1.ConditionTrue, "Service store waits for its load balancer. Port 7201/TCP is used by the Service")
	expose(7209, metav1.ConditionFalse, "")

	t.Log("A port that is withheld follows its endpoints.")
	balance(ns, "holder", second, "", 7203)
	awaitStatus(ns, "holder", assigned)
	balance(ns, "elder", first, "", 7201, 7203)
	awaitStatus(ns, "elder", "Port 7203/TCP")
	balance(ns, "elder", second, "", 7201, 7203)
	reach(t, c, host, elder.Spec.ClusterIP, 7203, second, "")

	t.Log("Other controllers' Services are left to them.")
	balance(ns, "classy", first, "loadBalancerClass: example.com/other,", 7204)
	balance(ns, "picky", first, "loadBalancerIP: 10.99.0.77,", 7205)
	awaitStatus(ns, "picky", "pending False AddressUnavailable", "loadBalancerIP")
	awaitStatus(ns, "classy", "pending silent")
	theirs := client.RawPatch("application/merge-patch+json", []byte(`{"status": {"loadBalancer": {"ingress": [{"ip": "10.99.0.77"}]}}}`))
	for _, name := range []string{"picky", "holder"} {
		check(t, ns.Client().Status().Patch(t.Context(), awaitStatus(ns, name), theirs, client.FieldOwner("controller")))
		awaitStatus(ns, name, "10.99.0.77 silent")
	}
	awaitStatus(ns, "elder", assigned)
	reach(t, c, host, "10.99.0.77", 7205, first, "")
}

func TestALoadBalancerLeavesTheHostItsPorts(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	server := startPod(t, ns, "server", "", "")
	server.serve(t)
	outside := newClient(t, 14)
	programs := []net.Listener{hostProgram(t, "tcp4", ":7301"), hostProgram(t, "tcp", ":7302"), hostProgram(t, "tcp4", isolate.Address+":7303")}
	packets, err := net.ListenPacket("udp", ":7304")
	check(t, err)
	hostProgram(t, "tcp4", "127.0.0.1:7305")
	hostProgram(t, "tcp6", ":7306")
	balance(ns, "served", server, "", 7305, 7306)
	reach(t, c, outside, isolate.Address, 7305, server, "")
	reach(t, c, outside, isolate.Address, 7306, server, "")

	stop := keepCalling(t, outside, 7301, host)
	balance(ns, "served", server, "", 7305, 7301)
	awaitStatus(ns, "served", isolate.Address+" False", `Port 7301/TCP is used by the host's program "network.test"`)
	balance(ns, "late", server, "", 7302, 7303, 7304, 7307)
	awaitStatus(ns, "late", waiting, "7302/TCP", "7303/TCP", "7304/UDP")
	awaitRefusal(t, c, outside, isolate.Address, 7307)
	balance(ns, "api", server, "", 6443)
	awaitStatus(ns, "api", waiting, "--api-port")
	stop()

	for _, program := range programs {
		check(t, program.Close())
	}
	check(t, packets.Close())
	awaitStatus(ns, "served", assigned)
	awaitStatus(ns, "late", assigned)
	for port := 7301; port <= 7305; port++ {
		reach(t, c, outside, isolate.Address, port, server, "")
	}
}

func TestALoadBalancerAndHostPorts(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	publish := func(name string, port int) place {
		pod := startPod(t, ns, name, "", fmt.Sprintf("ports: [{containerPort: 8080, hostPort: %d}, {containerPort: 8080, hostPort: %[1]d, protocol: UDP}],", port))
		pod.serve(t)
		return pod
	}
	outside, otherAddress := newNeighbour(t, 15)
	routeToHost(t, outside, otherAddress)
	server, early := publish("server", 7401), publish("early", 7402)
	balance(ns, "blocked", server, "", 7402)
	awaitStatus(ns, "blocked", waiting, fmt.Sprintf("Port 7402/TCP is a hostPort of the pod %s/early", ns.Name))
	reach(t, c, outside, isolate.Address, 7402, early, "")
	ns.Delete(early.name, &corev1.Pod{})

	t.Log("Its own pod's hostPort is no obstacle, and a later pod has only the host's other addresses.")
	balance(ns, "web", server, "", 7401, 7403)
	awaitStatus(ns, "web", assigned)
	late := publish("late", 7403)
	awaitWarning(ns, late.name, "web, which had it first")
	reach(t, c, outside, otherAddress, 7403, late, "")
	reach(t, c, outside, isolate.Address, 7403, server, "")
	balance(ns, "web", place{name: "absent"}, "", 7403)
	awaitRefusal(t, c, outside, isolate.Address, 7403)
	awaitRefusal(t, c, host, isolate.Address, 7403)

	t.Log("A pod on the host's network can bind its own Service's port, whichever came first.")
	direct := func(name string) {
		ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: %s}, spec: {type: LoadBalancer, selector: {app: direct}, ports: [{port: 7404}]}}`, name)
		awaitStatus(ns, name, assigned)
	}
	direct("before")
	ns.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: direct, labels: {app: direct}}, spec: {hostNetwork: true, containers: [
		{name: main, image: %q, command: [sh, -c, "trap exit TERM; echo hello >/tmp/page; httpd -f -p 7404 -h /tmp & wait $!"]}]}}`, c.Busybox(t, "1"))
	answers := func(ctx context.Context) error {
		_, err := cluster.Fetch(ctx, isolate.Address, 7404, "/page")
		return err
	}
	ns.Eventually("the pod to answer", answers)
	ns.Delete("before", &corev1.Service{})
	direct("after")
	ns.Eventually("the pod to answer", answers)

	awaitStatus(ns, "blocked", assigned)
	reach(t, c, outside, isolate.Address, 7402, server, "")
}

func TestALoadBalancerAcrossRestarts(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		ns := s.Namespace(t)
		server := startPod(t, ns, "server", "", "")
		server.serve(t)
		outside := newClient(t, 1)
		balance(ns, "elder", place{name: "absent"}, "", 81)
		balance(ns, "holder", server, "", 80, 22)
		balance(ns, "metrics", server, "", 9100)
		awaitStatus(ns, "holder", assigned)
		awaitStatus(ns, "metrics", assigned)
		balance(ns, "elder", place{name: "absent"}, "", 80)
		awaitStatus(ns, "elder", waiting)
		reach(t, s.Cluster, outside, isolate.Address, 22, server, "")

		t.Log("No connection fails in a restart, though a program has bound a port meanwhile. Only up's own ports come first.")
		stopWeb, stopSSH := keepCalling(t, outside, 80, server), keepCalling(t, outside, 22, server)
		s.Kill(t)
		hostProgram(t, "tcp", ":22")
		s.Up(t, "--metrics-address=:9100")
		awaitWarning(ns, "holder", "after a reboot")
		awaitStatus(ns, "metrics", "False PortInUse", "--metrics-address")
		_, err := cluster.Fetch(t.Context(), isolate.Address, 9100, "/metrics")
		check(t, err)
		stopWeb()
		stopSSH()

		t.Log("Without the rules, as after a reboot, the program was there first.")
		s.Stop(t)
		shell(t, "nft flush ruleset")
		stopSSH = keepCalling(t, outside, 22, host)
		s.Up(t)
		awaitStatus(ns, "holder", isolate.Address+" False", "Port 22/TCP is used by the host's program")
		awaitStatus(ns, "elder", waiting)
		reach(t, s.Cluster, outside, isolate.Address, 80, server, "")
		stopSSH()
		s.Kill(t)
		s.Down(t)
	})
}
