package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"k8s.io/client-go/util/cert"
	"k8s.io/client-go/util/keyutil"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/test/framework/images"
	"github.com/podstead/podstead/test/framework/isolate"
)

const (
	// stockPodCIDR is the first node's part of stockClusterCIDR.
	stockPodCIDR     = "10.244.0.0/22"
	stockClusterCIDR = "10.244.0.0/16"
	stockServiceCIDR = "10.96.0.0/16"
	// stockAPIService is where pods reach the API server.
	stockAPIService = "10.96.0.1"
)

// Stock returns the path of an unmodified Kubernetes program, such as kubectl, helm or kubelet.
func Stock(t testing.TB, name string) string {
	t.Helper()
	// Benchmarks name the directory that hack/build-stock has filled. It has no clients.
	if dir := os.Getenv("PODSTEAD_STOCK_DIR"); dir != "" && name != "kubectl" && name != "helm" {
		return isolate.Need(t, filepath.Join(dir, name))
	}
	return isolate.Need(t, filepath.Join(SourceDir(t), "bin", "stock", "bin", name))
}

// StartStock starts stock Kubernetes, with the real kubelet on containerd and runc. It has no
// cluster DNS and nothing of Podstead's but the provisioner behind its default storage class.
func StartStock(t testing.TB) *Cluster {
	t.Helper()
	c := newCluster(t)
	c.startControlPlane(t, nil, nil)
	c.startKubelet(t)
	c.startProvisioner(t, NodeName)
	return c
}

// StartAPIServer starts stock Kubernetes' API server and etcd, with no controller, scheduler or node.
func StartAPIServer(t testing.TB) *Cluster {
	t.Helper()
	c := newCluster(t)
	c.startAPIServer(t)
	return c
}

func (c *Cluster) startAPIServer(t testing.TB, apiFlags ...string) (certFile, signingKeyFile string) {
	t.Helper()
	certificate, key, err := cert.GenerateSelfSignedCertKey(isolate.Address, []net.IP{net.ParseIP(stockAPIService)}, []string{"kubernetes.default.svc"})
	check(t, err)
	signingKey, err := keyutil.MakeEllipticPrivateKeyPEM()
	check(t, err)
	token := rand.Text()
	certFile, signingKeyFile = c.write(t, "api.crt", string(certificate)), c.write(t, "accounts.key", string(signingKey))

	c.Start(t, exec.Command(etcdProgram.Path(t), "--data-dir="+filepath.Join(c.dir, "etcd")))
	c.Start(t, exec.Command(Stock(t, "kube-apiserver"), append(apiFlags,
		"--etcd-servers=http://127.0.0.1:2379",
		"--advertise-address="+isolate.Address,
		"--service-cluster-ip-range="+stockServiceCIDR,
		"--tls-cert-file="+certFile,
		"--tls-private-key-file="+c.write(t, "api.key", string(key)),
		"--token-auth-file="+c.write(t, "tokens.csv", token+",admin,admin,system:masters\n"),
		"--authorization-mode=RBAC",
		// As on OpenShift: it holds the operator's role to the stricter rules for owner references.
		"--enable-admission-plugins=OwnerReferencesPermissionEnforcement",
		"--service-account-issuer=https://kubernetes.default.svc",
		"--service-account-key-file="+signingKeyFile,
		"--service-account-signing-key-file="+signingKeyFile,
		"--kubelet-preferred-address-types=InternalIP",
		"--allow-privileged")...))
	c.Kubeconfig = c.stockKubeconfig(t, "admin", token)
	check(t, c.connect())
	c.awaitStart(t, "the API server", func(ctx context.Context) error {
		return c.Kube.Discovery().RESTClient().Get().AbsPath("/readyz").Do(ctx).Error()
	})
	return certFile, signingKeyFile
}

func (c *Cluster) startControlPlane(t testing.TB, apiFlags, controllerFlags []string) {
	t.Helper()
	certFile, signingKeyFile := c.startAPIServer(t, apiFlags...)
	// With their rate limits left on, a comparison would measure the limits.
	common := []string{"--kubeconfig=" + c.Kubeconfig, "--leader-elect=false", "--secure-port=0", "--kube-api-qps=5000", "--kube-api-burst=5000"}
	c.Start(t, exec.Command(Stock(t, "kube-scheduler"), common...))
	c.Start(t, exec.Command(Stock(t, "kube-controller-manager"),
		slices.Concat(common, controllerFlags, []string{"--root-ca-file=" + certFile, "--service-account-private-key-file=" + signingKeyFile})...))
}

func (c *Cluster) stockKubeconfig(t testing.TB, user, token string) string {
	t.Helper()
	path := filepath.Join(c.dir, user+".kubeconfig")
	check(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters: map[string]*clientcmdapi.Cluster{
			"stock": {Server: "https://" + isolate.Address + ":6443", CertificateAuthority: filepath.Join(c.dir, "api.crt")},
		},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{user: {Token: token}},
		Contexts:       map[string]*clientcmdapi.Context{"stock": {Cluster: "stock", AuthInfo: user}},
		CurrentContext: "stock",
	}, path))
	return path
}

// The tests may lack CAP_SYS_RESOURCE, so nothing below asks for a lower OOM score.
const (
	containerdConfig = `version = 2
root = %q
disabled_plugins = ["io.containerd.internal.v1.opt"]
[plugins."io.containerd.grpc.v1.cri"]
  sandbox_image = %q
  restrict_oom_score_adj = true
  disable_apparmor = true
  [plugins."io.containerd.grpc.v1.cri".cni]
    bin_dir = "/usr/lib/cni"
    conf_dir = %q
`
	cniConfig = `{"cniVersion": "1.0.0", "name": "stock", "plugins": [
  {"type": "bridge", "isDefaultGateway": true, "hairpinMode": true, "ipam": {"type": "host-local", "subnet": %q}},
  {"type": "portmap", "capabilities": {"portMappings": true}}
]}`
	kubeletConfig = `kind: KubeletConfiguration
apiVersion: kubelet.config.k8s.io/v1beta1
oomScoreAdj: 0
failSwapOn: false
failCgroupV1: false
clusterDomain: cluster.local
# As for the control plane: a comparison must not measure the rate limit.
kubeAPIQPS: 5000
kubeAPIBurst: 5000
volumePluginDir: /var/lib/kubelet/volume-plugins
# A developer's full disk must not evict pods or collect images.
evictionHard: {memory.available: 50Mi}
imageGCHighThresholdPercent: 100
authorization: {mode: AlwaysAllow}
authentication:
  webhook: {enabled: false}
  anonymous: {enabled: true}
`
)

func (c *Cluster) startKubelet(t testing.TB) {
	t.Helper()
	// Some of the paths that the kubelet and the CNI plugins write to are fixed.
	for _, dir := range []string{"/var/lib", "/var/log"} {
		changes, work := filepath.Join(c.dir, dir, "changes"), filepath.Join(c.dir, dir, "work")
		check(t, errors.Join(os.MkdirAll(changes, 0o755), os.MkdirAll(work, 0o755)))
		c.Run(t, "mount", "-t", "overlay", "-o", "lowerdir="+dir+",upperdir="+changes+",workdir="+work, "overlay", dir)
	}
	c.Start(t, exec.Command(isolate.Need(t, "containerd"), "--config="+c.configureContainerd(t, ".", stockPodCIDR, "")))
	c.awaitStart(t, "containerd", func(context.Context) error {
		_, err := os.Stat("/run/containerd/containerd.sock")
		return err
	})
	c.Start(t, exec.Command(Stock(t, "kubelet"), "--kubeconfig="+c.Kubeconfig, "--node-ip="+isolate.Address,
		"--root-dir="+filepath.Join(c.dir, "kubelet"), "--config="+c.write(t, "kubelet.yaml", kubeletConfig)))
	c.finishNode(t)
}

// configureContainerd returns the path of the configuration, for a node that has its files in a subdirectory.
func (c *Cluster) configureContainerd(t testing.TB, dir, podCIDR, more string) string {
	t.Helper()
	pause := c.Image(t, "pause:1", func(t testing.TB) v1.Image {
		return images.New(t, v1.Config{Entrypoint: []string{"sleep", "inf"}}, images.BusyboxLayer(t))
	})
	cniDir := filepath.Dir(c.write(t, dir+"/cni/stock.conflist", fmt.Sprintf(cniConfig, podCIDR)))
	return c.write(t, dir+"/containerd.toml", fmt.Sprintf(containerdConfig, filepath.Join(c.dir, dir, "containerd"), pause, cniDir)+more)
}

func (c *Cluster) kubeProxy(t testing.TB) *exec.Cmd {
	t.Helper()
	return exec.Command(Stock(t, "kube-proxy"), "--kubeconfig="+c.Kubeconfig, "--cluster-cidr="+stockClusterCIDR, "--oom-score-adj=0", "--conntrack-max-per-core=0")
}

// finishNode gives the node its Services, and waits until it takes pods.
func (c *Cluster) finishNode(t testing.TB) {
	t.Helper()
	c.Start(t, c.kubeProxy(t))
	c.awaitNode(t, NodeName)
}

func (c *Cluster) awaitNode(t testing.TB, name string) {
	t.Helper()
	c.awaitStart(t, "node "+name, func(ctx context.Context) error {
		var node corev1.Node
		if err := c.Client.Get(ctx, client.ObjectKey{Name: name}, &node); err != nil {
			return err
		}
		// A node is born with a taint that goes once it is ready.
		if len(node.Spec.Taints) > 0 {
			return fmt.Errorf("it has the taints %v", node.Spec.Taints)
		}
		return nil
	})
}
