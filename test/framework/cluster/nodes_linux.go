package cluster

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/isolate"
)

const (
	// registryPort is where the other nodes reach the registry, which is on the first one's loopback.
	registryPort = "5000"
	mirrorConfig = `  [plugins."io.containerd.grpc.v1.cri".registry.mirrors.%q]
    endpoint = [%q]
`
	// The lease is renewed every 3 s, so that a node can be taken for lost after 20.
	furtherKubeletConfig = "nodeLeaseDurationSeconds: 12\nclusterDNS: [" + isolate.Address + "]\nresolvConf: \"\"\n"

	// nodeScript gets the node's directory, and then the command lines of containerd, the kubelet and kube-proxy.
	nodeScript = `set -e
mount --bind "$1/lib" /var/lib
mount --bind "$1/log" /var/log
$2 &
until [ -S /run/containerd/containerd.sock ]; do sleep 0.1; done
$4 &
exec $3`
)

// Nodes is stock Kubernetes with several nodes, each a real kubelet in a private host of its own. It has DNS and
// local volumes. The first node has the control plane and runs the tests, so it is cordoned.
type Nodes struct {
	*Cluster
	Nodes []*Node
}

// Node is one that tests may break.
type Node struct {
	Name string

	host    *isolate.Neighbour
	cluster *Cluster
	argv    []string
}

// StartNodes starts a node in each of the zones. A node is lost after 20 s of silence, and its pods are evicted 5 s later.
func StartNodes(t testing.TB, zones ...string) *Nodes {
	t.Helper()
	c := newCluster(t)
	c.startControlPlane(t, []string{"--default-unreachable-toleration-seconds=5"},
		// Otherwise one lost node is a whole zone, in which Kubernetes evicts slowly.
		[]string{"--node-monitor-grace-period=20s", "--node-monitor-period=1s", "--node-eviction-rate=10"})
	c.startKubelet(t)
	c.Run(t, Stock(t, "kubectl"), "cordon", NodeName)
	c.startDNS()
	mirror := &http.Server{
		Addr: net.JoinHostPort(isolate.Address, registryPort), ReadHeaderTimeout: time.Minute,
		Handler: httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: c.Registry.Host}),
	}
	keepRunning("the registry's mirror", mirror.ListenAndServe)

	all := &Nodes{Cluster: c}
	for i, zone := range zones {
		node := c.newNode(t, i+1, zone, "http://"+mirror.Addr)
		node.boot(t)
		c.startProvisioner(t, node.Name)
		all.Nodes = append(all.Nodes, node)
	}
	for _, node := range all.Nodes {
		c.awaitNode(t, node.Name)
	}
	return all
}

func (c *Cluster) newNode(t testing.TB, number int, zone, mirror string) *Node {
	t.Helper()
	host := &isolate.Neighbour{Number: number, Routed: &net.IPNet{IP: net.IPv4(10, 244, byte(4*number), 0), Mask: net.CIDRMask(22, 32)}}
	name, dir := host.Name(), filepath.Join(c.dir, host.Name())
	check(t, errors.Join(os.MkdirAll(dir+"/lib", 0o755), os.MkdirAll(dir+"/log", 0o755)))
	return &Node{Name: name, host: host, cluster: c, argv: []string{
		"-c", nodeScript, name, dir,
		isolate.Need(t, "containerd") + " --config=" + c.configureContainerd(t, name, host.Routed.String(), fmt.Sprintf(mirrorConfig, c.Registry.Host, mirror)),
		fmt.Sprintf("%s --kubeconfig=%s --node-ip=%s --node-labels=%s=%s --config=%s", Stock(t, "kubelet"), c.Kubeconfig, host.IP(),
			corev1.LabelTopologyZone, zone, c.write(t, name+"/kubelet.yaml", kubeletConfig+furtherKubeletConfig)),
		c.kubeProxy(t).String(),
	}}
}

func (n *Node) boot(t testing.TB) {
	t.Helper()
	// It stays open for as long as the node runs.
	log, err := os.CreateTemp(n.cluster.dir, n.Name+"-*.log")
	check(t, err)
	check(t, n.host.Start(log, "/bin/sh", n.argv...))
}

// Node returns the named one.
func (n *Nodes) Node(name string) *Node {
	return n.Nodes[slices.IndexFunc(n.Nodes, func(node *Node) bool { return node.Name == name })]
}

// PowerOff ends all that runs on the node, and tells nobody. Its files stay as they are.
func (n *Node) PowerOff(t testing.TB) {
	t.Helper()
	check(t, n.host.Kill())
}

// PowerOn follows PowerOff, and waits until the node takes pods.
func (n *Node) PowerOn(t testing.TB) {
	t.Helper()
	n.boot(t)
	n.awaitHeartbeat(t)
}

// Disconnect cuts the node off from all others. Its containers run on.
func (n *Node) Disconnect(t testing.TB) {
	t.Helper()
	check(t, n.host.Disconnect())
}

// Connect follows Disconnect, and waits until the node takes pods.
func (n *Node) Connect(t testing.TB) {
	t.Helper()
	check(t, n.host.Connect())
	n.awaitHeartbeat(t)
}

func (n *Node) awaitHeartbeat(t testing.TB) {
	t.Helper()
	n.cluster.awaitStart(t, n.Name+" to be ready", func(ctx context.Context) error {
		var node corev1.Node
		if err := n.cluster.Client.Get(ctx, client.ObjectKey{Name: n.Name}, &node); err != nil {
			return err
		}
		ready := func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		}
		if !slices.ContainsFunc(node.Status.Conditions, ready) {
			return fmt.Errorf("its conditions are %v", node.Status.Conditions)
		}
		return nil
	})
}

// Drain runs `kubectl drain`, which must end by itself.
func (n *Node) Drain(t testing.TB) {
	t.Helper()
	n.cluster.Run(t, Stock(t, "kubectl"), "drain", n.Name, "--delete-emptydir-data")
}

// Uncordon follows Drain.
func (n *Node) Uncordon(t testing.TB) {
	t.Helper()
	n.cluster.Run(t, Stock(t, "kubectl"), "uncordon", n.Name)
}
