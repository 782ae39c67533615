package node

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/isolate"
)

// nodeCredentials writes a kubeconfig that acts as the node, and the cluster's authority.
func nodeCredentials(t *testing.T, admin string) (kubeconfig, authority string) {
	t.Helper()
	dir := t.TempDir()
	kubeconfig, authority = filepath.Join(dir, "kubeconfig"), filepath.Join(dir, "ca.crt")
	config, err := clientcmd.LoadFromFile(admin)
	if err != nil {
		t.Fatal(err)
	}
	current := config.Contexts[config.CurrentContext]
	user := config.AuthInfos[current.AuthInfo]
	user.Impersonate, user.ImpersonateGroups = "system:node:"+cluster.NodeName, []string{"system:nodes"}
	if err := clientcmd.WriteToFile(*config, kubeconfig); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(authority, config.Clusters[current.Cluster].CertificateAuthorityData, 0o600); err != nil {
		t.Fatal(err)
	}
	return kubeconfig, authority
}

// servingCertificate returns a file with a certificate for the node's API, and its key.
func servingCertificate(t *testing.T, s *cluster.Standalone) string {
	return s.Issue(t, pki.Request{CommonName: "node", IPs: []net.IP{net.ParseIP(isolate.Address)}, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
}

func TestTheNodeAloneTakesOverItsPodsAndRemovesOrphans(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t, "--no-node")
		kubeconfig, authority := nodeCredentials(t, s.Kubeconfig)
		program, dir, journal := nodeProgram.Path(t), t.TempDir(), t.TempDir()
		serving := servingCertificate(t, s)
		start := func(flags ...string) *cluster.Process {
			return s.Start(t, s.Command(context.Background(), program, append(flags, "--kubeconfig", kubeconfig, "--client-ca-file", authority, "--data-dir", dir)...))
		}
		node := start()
		ns := s.Namespace(t)
		for _, name := range []string{"kept", "orphan"} {
			ns.Apply(pod(name)+`
  restartPolicy: OnFailure
  initContainers: [{name: init, image: %[2]q, command: ["true"]}]
  volumes: [{name: j, hostPath: {path: %[1]q}}]
  containers:
  - name: main
    image: %[2]s
    command: [sh, -c, "trap 'echo $HOSTNAME >>/j/journal; exit 1' TERM; echo serving; httpd -f -p 80 & wait"]
    readinessProbe: {tcpSocket: {port: 80}, periodSeconds: 600}
    volumeMounts: [{name: j, mountPath: /j}]
`, journal, s.Busybox(t, "1"))
		}
		kept, orphan := ns.AwaitPod("kept", cluster.Ready), ns.AwaitPod("orphan", cluster.Ready)

		node.Signal(t, syscall.SIGKILL)
		if err := ns.Client().Delete(t.Context(), orphan, client.GracePeriodSeconds(0)); err != nil {
			t.Fatal(err)
		}
		node = start("--tls-cert-file", serving, "--tls-private-key-file", serving)
		ns.Eventually("the orphan's files to go", func(context.Context) error {
			if _, err := os.Stat(filepath.Join(dir, "node", "pods", string(orphan.UID))); !os.IsNotExist(err) {
				return fmt.Errorf("stat gave %v", err)
			}
			return nil
		})
		equal(t, "the pods that were signalled", readJournal(t, journal), "orphan")
		equal(t, "the version of the pod that was taken over", ns.AwaitPod("kept", cluster.Ready).ResourceVersion, kept.ResourceVersion)
		equal(t, "the log", ns.Logs("kept", "main"), "serving\n")
		equal(t, "the output of exec", ns.Exec("kept", "main", "hostname"), "kept")

		ns.Apply(pod("probed")+`
  terminationGracePeriodSeconds: 0
  containers:
  - name: main
    image: %s
    command: [sh, -c, "sleep inf | nc -l -p 80"]
    readinessProbe: {httpGet: {port: 80}}
`, s.Busybox(t, "1"))
		ns.AwaitLog("probed", "main", "User-Agent: kube-probe/1.")
		ns.Delete("probed", &corev1.Pod{})

		equal(t, "the node's exit code", node.Signal(t, syscall.SIGTERM), 0)
		s.Run(t, program, "down", "--data-dir", dir)
		equal(t, "the pods that were signalled", readJournal(t, journal), "orphan kept")
		node = start()
		ns.AwaitPod("kept", runningAfter("main", 1))
		ns.AwaitPod("kept", cluster.Ready)

		t.Log("A node that ignores NetworkPolicy also removes the rules of its last run.")
		awaitIsolation := func(want bool) {
			ns.Eventually(fmt.Sprint("isolation to be ", want), func(context.Context) error {
				if tables := s.Run(t, "nft", "list", "tables"); strings.Contains(tables, "podstead-policy") != want {
					return errors.New(tables)
				}
				return nil
			})
		}
		ns.Apply("{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: closed}, spec: {podSelector: {}}}")
		awaitIsolation(true)
		node.Signal(t, syscall.SIGTERM)
		node = start("--ignore-network-policy")
		awaitIsolation(false)
		ns.Delete("kept", &corev1.Pod{})
		node.Signal(t, syscall.SIGTERM)
		s.Run(t, program, "down", "--data-dir", dir)
	})
}
