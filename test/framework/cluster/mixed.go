package cluster

import (
	"crypto/x509"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/isolate"
)

// startMixed starts the stock control plane with our node and operator as plain processes.
// Those two are small enough to build for the race detector, which `podstead` is not.
func startMixed(t testing.TB, nodeProgram string) *Cluster {
	t.Helper()
	c := newCluster(t)
	key, err := pki.NewKey(0)
	check(t, err)
	authority, err := pki.NewAuthority("node-clients", key, 48*time.Hour, time.Now())
	check(t, err)
	caller, err := authority.Issue(pki.Request{
		CommonName: "api-server", Organizations: []string{"system:masters"}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}, Lifetime: 24 * time.Hour,
	}, time.Now())
	check(t, err)
	keyPEM, err := pki.KeyPEM(caller.Key)
	check(t, err)
	callerFile := c.write(t, "api-client.pem", string(caller.CertificatePEM())+string(keyPEM))

	c.startControlPlane(t, []string{"--kubelet-client-certificate=" + callerFile, "--kubelet-client-key=" + callerFile}, nil)
	c.Start(t, exec.Command(nodeProgram, "--kubeconfig="+c.Kubeconfig, "--node-ip="+isolate.Address, "--pod-cidr="+stockPodCIDR,
		"--data-dir="+filepath.Join(c.dir, "node"), "--client-ca-file="+c.write(t, "node-clients.crt", string(authority.CertificatePEM()))))
	c.finishNode(t)
	c.startProvisioner(t, NodeName)
	c.StartOperator(t)
	return c
}
