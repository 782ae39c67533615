package node

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/cluster"
)

func waitingWith(container, text string) func(*corev1.Pod) error {
	return func(p *corev1.Pod) error {
		if state := statusOf(p, container).State; state.Waiting == nil || !strings.Contains(state.Waiting.Message, text) {
			return fmt.Errorf("%s is %s, not waiting with %q", container, &state, text)
		}
		return nil
	}
}

// This has a host of its own, since it kills `up`.
func TestCertificatesBundlesAndDebuggersOutliveTheNode(t *testing.T) {
	t.Parallel()
	cluster.Private(t, func(t *testing.T, s *cluster.Standalone) {
		s.Up(t)
		ns := s.Namespace(t)
		signer, image := ns.PodSigner(), s.Busybox(t, "1")
		_, roots := signer.Publish("roots", ns.NewAuthority())
		ns.Apply(pod("p")+`
  securityContext: {runAsUser: 70}
  containers: [{name: main, image: %s, command: %s, volumeMounts: [{name: tls, mountPath: /tls}]}]
  volumes:
  - name: tls
    projected:
      sources:
      - podCertificate: {signerName: %[3]s, keyType: ECDSAP256, credentialBundlePath: bundle}
      - clusterTrustBundle: {signerName: %[3]s, labelSelector: {}, path: roots}
      - clusterTrustBundle: {signerName: kubernetes.io/kube-apiserver-serving, labelSelector: {}, path: api}
`, image, cluster.Idle, signer.Name)
		ns.AwaitPod("p", waitingWith("main", "has not answered PodCertificateRequest"))
		signer.Answer("Issued")
		ns.AwaitPod("p", cluster.Ready)
		read := func(file string) string { return ns.Exec("p", "main", "cat", "/tls/"+file) }
		first := read("bundle")
		if err := signer.Verify(first); err != nil {
			t.Fatal(err)
		}
		equal(t, "the trust bundle", read("roots"), strings.TrimSpace(roots))
		equal(t, "the key's owner and mode", ns.Exec("p", "main", "stat", "-Lc", "%u %a", "/tls/bundle"), "70 600")
		debug(t, ns, "p", "old", image, "--", "sleep", "inf")
		before := ns.AwaitPod("p", containerRuns("old"))

		signer.Answer("")
		s.Kill(t)
		// The second line of a key holds its secret part.
		equal(t, "the files on disk with the key", fmt.Sprint(filesContaining(t, s.DataDir, strings.Split(first, "\n")[1])), "[]")
		s.Up(t)
		_, roots = signer.Publish("roots", ns.NewAuthority())
		ns.Eventually("the new trust bundle", func(ctx context.Context) error {
			if got, err := ns.TryExec(ctx, "p", "main", "cat", "/tls/roots"); got != strings.TrimSpace(roots) {
				return errors.Join(errors.New("it is not there"), err)
			}
			return nil
		})
		equal(t, "whether the certificate was kept", read("bundle") == first, true)
		signer.Answer("Issued")
		ns.Eventually("a new certificate", func(context.Context) error {
			if got := read("bundle"); got != first {
				return signer.Verify(got)
			}
			return errors.New("it is unchanged")
		})
		equal(t, "the version of the pod", ns.AwaitPod("p", cluster.Ready).ResourceVersion, before.ResourceVersion)
		events, err := s.Kube.CoreV1().Events(ns.Name).List(t.Context(), metav1.ListOptions{FieldSelector: "type=Warning"})
		if err != nil {
			t.Fatal(err)
		}
		for _, event := range events.Items {
			if strings.Contains(event.Message, "keeps its old files") || strings.HasPrefix(event.Reason, "Certificate") {
				t.Errorf("the restart caused the event %q", event.Message)
			}
		}

		debug(t, ns, "p", "new", image, "--", "sleep", "inf")
		ns.AwaitPod("p", containerRuns("new"))
		for _, debugger := range []string{"old", "new"} {
			equal(t, "the process namespace of "+debugger, pidNamespace(ns, "p", debugger), pidNamespace(ns, "p", "main"))
		}
		ns.Delete("p", &corev1.Pod{})
	})
}
