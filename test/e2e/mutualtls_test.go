package e2e

import (
	"context"
	"crypto/x509"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"

	"github.com/podstead/podstead/test/framework/cluster"
	"github.com/podstead/podstead/test/framework/images"
)

var peerProgram = cluster.Artifact{
	Variable: "PODSTEAD_PEER_BIN",
	File:     "bin/peer",
	Go:       []string{"build", "-o", "bin/peer", "./test/e2e/testdata/peer"},
}

func peerImage(t testing.TB) v1.Image {
	program, err := os.ReadFile(peerProgram.Path(t))
	if err != nil {
		t.Fatal(err)
	}
	return images.Busybox(t, images.Layer(t, images.File{Path: "/peer", Content: string(program), Mode: 0o755}))
}

const peersWorkload = `
apiVersion: podstead.dev/v1alpha1
kind: SecretClass
metadata: {name: %[1]s}
spec:
  allowedNamespaces:
    matchLabels: {kubernetes.io/metadata.name: %[1]s}
  autoTls:
    ca: {secretName: %[1]s, autoGenerate: true, lifetime: 1h}
---
apiVersion: podstead.dev/v1alpha1
kind: Workload
metadata: {name: peer}
spec:
  replicas: 3
  image: %[2]s
  command: [/peer]
  memory: 64Mi
  cpu: 50m
  provides: {control: 8080, tls: 8443}
  hardening: {user: 1000}
  probes:
    readiness: {tcpSocket: {port: 8080}, periodSeconds: 1, timeoutSeconds: 10}
  grants:
    - name: tls
      secretClass: %[1]s
      lifetime: 40s
      mountPath: /tls
      rotation: {tolerates: reload}
`

func TestPeersKeepUpMutualTLSThroughRenewalsAndAuthorityRotations(t *testing.T) {
	ns, _ := begin(t)
	class := ns.Name
	ns.Apply(peersWorkload, class, ns.Cluster.Image(t, "peer:1", peerImage))
	deleteClassLater(t, ns, class)
	ns.AwaitWorkload("peer")
	var peers []*corev1.Pod
	for i := range 3 {
		peers = append(peers, ns.AwaitPod(fmt.Sprint("peer-", i), cluster.Ready))
	}

	seen := &trustHistory{peers: map[string]*peerHistory{}}
	stop := keepTrying(t, "a round of six handshakes", func(ctx context.Context) error {
		for _, from := range peers {
			for _, to := range peers {
				if from == to {
					continue
				}
				used, err := greet(ctx, from, to)
				if err != nil {
					return fmt.Errorf("from %s to %s: %w", from.Name, to.Name, err)
				}
				seen.notePeer(from.Name, used[0], used[1:])
			}
		}
		bundle, err := publishedBundle(ctx, ns, class)
		if err != nil {
			return err
		}
		roots, err := certutil.ParseCertsPEM(bundle)
		seen.notePublished(roots)
		return err
	})
	awaitStep := func(step string) {
		ns.Eventually("every peer to be "+step, func(context.Context) error { return seen.reached(step, 0) })
	}
	awaitStep("signed by A, trusting A")

	// The first authority is given up early. The second is short-lived, and is renewed at its half-life.
	changeAutoTLS(t, ns, class, `{"ca": {"lifetime": "2m"}}`)
	check(t, ns.Cluster.Client.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: operatorNamespace, Name: class}}))
	awaitStep("signed by B, trusting B")
	changeAutoTLS(t, ns, class, `{"ca": {"lifetime": "1h"}}`)
	awaitStep("signed by C, trusting C")
	ns.Eventually("five renewals of each certificate", func(context.Context) error { return seen.reached("signed by C, trusting C", 5) })
	stop()

	steps := []string{
		"signed by A, trusting A",
		"signed by A, trusting AB", "signed by B, trusting AB", "signed by B, trusting B",
		"signed by B, trusting BC", "signed by C, trusting BC", "signed by C, trusting C",
	}
	for _, peer := range peers {
		if diff := cmp.Diff(steps, seen.peers[peer.Name].steps); diff != "" {
			t.Errorf("the steps of %s (-want +got):\n%s", peer.Name, diff)
		}
		expectUndisturbed(t, ns, peer)
	}
	expect(t, "the published bundles", strings.Join(seen.published, " "), "A AB B BC C")
}

// greet has one peer shake hands with another, and returns the caller's certificate followed by its roots.
func greet(ctx context.Context, from, to *corev1.Pod) ([]*x509.Certificate, error) {
	query := url.Values{"ip": {to.Status.PodIP}, "name": {to.Name + ".peer-headless." + to.Namespace + ".svc.cluster.local"}}
	answer, err := cluster.Fetch(ctx, from.Status.PodIP, 8080, "/greet?"+query.Encode())
	if err != nil {
		return nil, err
	}
	return certutil.ParseCertsPEM([]byte(answer))
}

// trustHistory records what the peers used. It calls the roots A, B and so on, as they appear.
type trustHistory struct {
	mu        sync.Mutex
	roots     []*x509.Certificate
	published []string
	peers     map[string]*peerHistory
}

type peerHistory struct {
	steps []string
	leaf  *x509.Certificate
	// renewals leaves out the certificates that a step of a rotation brought.
	renewals int
}

func (h *trustHistory) letters(roots []*x509.Certificate) string {
	var letters []byte
	for _, root := range roots {
		if !slices.ContainsFunc(h.roots, root.Equal) {
			h.roots = append(h.roots, root)
		}
		letters = append(letters, 'A'+byte(slices.IndexFunc(h.roots, root.Equal)))
	}
	slices.Sort(letters)
	return string(letters)
}

func (h *trustHistory) notePublished(roots []*x509.Certificate) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.published = slices.Compact(append(h.published, h.letters(roots)))
}

func (h *trustHistory) notePeer(name string, leaf *x509.Certificate, roots []*x509.Certificate) {
	h.mu.Lock()
	defer h.mu.Unlock()
	trusted := h.letters(roots)
	signers := slices.DeleteFunc(slices.Clone(h.roots), func(root *x509.Certificate) bool { return leaf.CheckSignatureFrom(root) != nil })
	step := "signed by " + h.letters(signers) + ", trusting " + trusted
	switch peer := h.peers[name]; {
	case peer == nil:
		h.peers[name] = &peerHistory{steps: []string{step}, leaf: leaf}
	case peer.steps[len(peer.steps)-1] != step:
		peer.steps, peer.leaf = append(peer.steps, step), leaf
	case !peer.leaf.Equal(leaf):
		peer.renewals, peer.leaf = peer.renewals+1, leaf
	}
}

// reached has no complaint once all three peers have been at a step, and have had that many renewals.
func (h *trustHistory) reached(step string, renewals int) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if len(h.peers) < 3 {
		return fmt.Errorf("only %d peers have shaken hands", len(h.peers))
	}
	for name, peer := range h.peers {
		if !slices.Contains(peer.steps, step) || peer.renewals < renewals {
			return fmt.Errorf("%s has had %d renewals and the steps %q", name, peer.renewals, peer.steps)
		}
	}
	return nil
}
