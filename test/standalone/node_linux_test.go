package standalone

import (
	"fmt"
	"net"
	"os/exec"
	"syscall"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

func TestPartThatFailsEndsTheProcess(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, _ *cluster.Standalone) {
		listener, err := net.Listen("tcp", isolate.Address+":10250")
		check(t, err)
		t.Cleanup(func() { check(t, listener.Close()) })
		newUser(t, 0).start(t, "up").fails(t, "the node stopped", "10250", "podstead.log")
	})
}

func TestHostNeedsNoDefaultRouteAndNoLastingName(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		check(t, exec.Command(isolate.Need(t, "ip"), "route", "del", "default").Run())
		s.Up(t)
		ctx := t.Context()
		node, err := s.Kube.CoreV1().Nodes().Get(ctx, isolate.Hostname, metav1.GetOptions{})
		check(t, err)
		if len(node.Spec.Taints) > 0 {
			t.Errorf("ready was announced with the taints %v", node.Spec.Taints)
		}
		slice, err := s.Kube.DiscoveryV1().EndpointSlices("default").Get(ctx, "kubernetes", metav1.GetOptions{})
		check(t, err)
		address, port := slice.Endpoints[0].Addresses[0], fmt.Sprint(*slice.Ports[0].Port)

		config := rest.CopyConfig(s.REST)
		config.Host = "https://" + net.JoinHostPort(address, port)
		_, err = client(t, config).Discovery().ServerVersion()
		check(t, err)

		ns := s.Namespace(t)
		ns.Apply(`
apiVersion: v1
kind: Pod
metadata: {name: caller}
spec:
  restartPolicy: Never
  containers: [{name: main, image: %q, command: [sh, -c, "nc -w 10 %s %s </dev/null && echo connected"]}]
`, s.Busybox(t, "1"), address, port)
		ns.AwaitLog("caller", "main", "connected")
		s.Stop(t)

		t.Log("Renaming the host does not rename the node.")
		check(t, syscall.Sethostname([]byte("renamed")))
		s.Up(t)
		nodes, err := s.Kube.CoreV1().Nodes().List(ctx, metav1.ListOptions{})
		check(t, err)
		if len(nodes.Items) != 1 {
			t.Errorf("there are %d nodes", len(nodes.Items))
		}
		ns.AwaitLog("caller", "main", "connected")
		s.Stop(t)
		s.Down(t)
	})
}
