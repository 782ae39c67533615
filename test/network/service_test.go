//go:build linux

package network

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/cluster"
)

const (
	gateway         = "10.244.0.1"
	bridgeNetfilter = "/proc/sys/net/bridge/bridge-nf-call-iptables"
)

// expose leads port 80 of the Service "web", over both protocols, to port 8080 of a pod. spec is as for startPod.
func expose(t *testing.T, ns *cluster.Namespace, pod place, spec string) *corev1.Service {
	t.Helper()
	ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {%s selector: {app: %s},
		ports: [{name: tcp, port: 80, targetPort: 8080}, {name: udp, port: 80, targetPort: 8080, protocol: UDP}]}}`, spec, pod.name)
	service := new(corev1.Service)
	check(t, ns.Get(t.Context(), "web", service))
	return service
}

func awaitRefusal(t *testing.T, c *cluster.Cluster, from place, ip string, port int) {
	t.Helper()
	c.Eventually(t, fmt.Sprintf("%s:%d to refuse %s", ip, port, from.name), func(context.Context) error {
		if server, _, err := from.call("tcp", ip, port); !errors.Is(err, syscall.ECONNREFUSED) {
			return fmt.Errorf("got the answer %q and the error %v", server, err)
		}
		return nil
	})
}

func TestAServiceIsReachedFromEverywhere(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	server, caller := startPod(t, ns, "server", "", ""), startPod(t, ns, "caller", "", "")
	server.serve(t)
	service := expose(t, ns, server, "type: NodePort,")
	ip, nodePort := service.Spec.ClusterIP, int(service.Spec.Ports[0].NodePort)

	source := gateway
	if on, _ := os.ReadFile(bridgeNetfilter); strings.TrimSpace(string(on)) == "1" {
		source = caller.ip
	}
	reach(t, c, caller, ip, 80, server, source)
	reach(t, c, caller, server.ip, 8080, server, caller.ip)
	reach(t, c, server, ip, 80, server, gateway)
	reach(t, c, host, ip, 80, server, gateway)
	awaitRefusal(t, c, host, ip, 81)

	neighbour, hostAddress := newNeighbour(t, 1)
	for _, from := range []place{neighbour, host, caller, server} {
		reach(t, c, from, hostAddress, nodePort, server, gateway)
	}
	awaitRefusal(t, c, host, "127.0.0.1", nodePort)
	expose(t, ns, server, "type: NodePort, externalTrafficPolicy: Local,")
	reach(t, c, neighbour, hostAddress, nodePort, server, neighbour.ip)
}

func TestAServiceFollowsItsEndpoints(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	ns := c.Namespace(t)
	first := startPod(t, ns, "first", "", "")
	second := startPod(t, ns, "second", "readinessGates: [{conditionType: example.com/serving}],", "")
	first.serve(t)
	second.serve(t)
	setServing := func(status string) {
		patch := fmt.Sprintf(`{"status": {"conditions": [{"type": "example.com/serving", "status": %q}]}}`, status)
		pod := ns.AwaitPod(second.name, cluster.InPhase(corev1.PodRunning))
		check(t, ns.Client().Status().Patch(t.Context(), pod, client.RawPatch("application/strategic-merge-patch+json", []byte(patch))))
	}
	ip := expose(t, ns, first, "").Spec.ClusterIP
	reach(t, c, host, ip, 80, first, "")

	// One UDP flow, which conntrack would hold to its first endpoint for as long as it is in use.
	flow, err := host.dial("udp", ip, 80)
	check(t, err)
	t.Cleanup(func() { check(t, flow.Close()) })
	awaitFlowAt := func(want place) {
		ns.Eventually("the flow to be with "+want.name, func(context.Context) error {
			server, _, err := greet(flow)
			if err == nil && server != want.name {
				return errors.New("it is with " + server)
			}
			return err
		})
	}
	awaitFlowAt(first)
	setServing("True")
	expose(t, ns, second, "")
	reach(t, c, host, ip, 80, second, "")
	awaitFlowAt(second)

	setServing("False")
	awaitRefusal(t, c, host, ip, 80)
}
