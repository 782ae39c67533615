package volume

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/clock"

	"github.com/podstead/podstead/internal/node/certificates"
	"github.com/podstead/podstead/test/framework/cluster"
)

// fastClock can be set ahead. Its timers are real, but none is long.
type fastClock struct {
	clock.RealClock
	ahead atomic.Int64
}

func (c *fastClock) Now() time.Time { return time.Now().Add(time.Duration(c.ahead.Load())) }

func (c *fastClock) NewTimer(d time.Duration) clock.Timer {
	return c.RealClock.NewTimer(min(d, 200*time.Millisecond))
}

func (c *fastClock) set(ahead time.Duration) { c.ahead.Store(int64(ahead)) }

func (f *fixture) useFastClock() *fastClock {
	c := new(fastClock)
	f.manager.issuer = certificates.NewIssuer(f.manager.ctx, f.config.Client, c, f.manager.warn)
	return c
}

func (f *fixture) certifiedPod(signer *cluster.PodSigner, more string) *corev1.Pod {
	return f.pod("p", secretMount, fmt.Sprintf(`volumes: [{name: v, projected: {sources: [%s
  {podCertificate: {signerName: %s, keyType: ED25519, credentialBundlePath: bundle, keyPath: key.pem, certificateChainPath: chain}}]}}]`, more, signer.Name))
}

func (f *fixture) awaitSetUpError(pod *corev1.Pod, text string) {
	f.t.Helper()
	f.Eventually("SetUp to say: "+text, func(ctx context.Context) error {
		if err := f.manager.SetUp(ctx, pod); err == nil || !strings.Contains(err.Error(), text) {
			return fmt.Errorf("it gave %q", fmt.Sprint(err))
		}
		return nil
	})
}

func (f *fixture) awaitWarning(texts ...string) {
	f.t.Helper()
	select {
	case event := <-f.events.Events:
		for _, text := range texts {
			if !strings.Contains(event, text) {
				f.t.Errorf("event %q lacks %q", event, text)
			}
		}
	case <-time.After(cluster.Timeout):
		f.t.Fatalf("no event said %q", texts)
	}
}

// awaitNewCertificate returns the bundle, once that differs from old.
func (f *fixture) awaitNewCertificate(signer *cluster.PodSigner, dir, old string) (bundle string) {
	f.t.Helper()
	f.Eventually("a new certificate", func(context.Context) error {
		version := dir + "/" + must(os.Readlink(dir+"/..data"))
		bundle = contentOf(version + "/bundle")
		if bundle == old || bundle != contentOf(version+"/key.pem")+contentOf(version+"/chain") {
			return errors.New("there is none, or its files differ")
		}
		return nil
	})
	check(f.t, signer.Verify(bundle))
	return bundle
}

func TestACertificateIsRenewedThroughARefusalAndForgottenWithItsPod(t *testing.T) {
	f := newFixture(t)
	now, signer := f.useFastClock(), f.PodSigner()
	signer.Answer("Issued")
	pod := f.certifiedPod(signer, "")
	dir := f.start(pod)["/v"]
	first := f.awaitNewCertificate(signer, dir, "")

	signer.Answer("Failed")
	now.set(70 * time.Minute)
	f.awaitWarning("CertificateOverdueForRefresh", "the certificate expires at", `failed: reason="AsTold" message="100% by the test"`)
	now.set(3 * time.Hour)
	f.awaitWarning("CertificateExpired", signer.Name)
	wantFile(t, dir+"/bundle", first)

	// While the clock is ahead, each new certificate is due at once.
	signer.Answer("Issued")
	f.Eventually("another request", func(context.Context) error {
		if now.ahead.Add(int64(time.Minute)); contentOf(dir+"/bundle") == first {
			return errors.New("the certificate is unchanged")
		}
		return nil
	})
	now.set(0)
	f.awaitNewCertificate(signer, dir, first)

	check(t, f.manager.TearDown(pod.UID))
	f.Eventually("the key to be dropped", func(ctx context.Context) error {
		if _, err := f.manager.issuer.Get(ctx, pod.UID, "v", 0); err == nil {
			return errors.New("the issuer has it")
		}
		return nil
	})
}

func TestAPodWithoutItsCertificateIsToldWhy(t *testing.T) {
	f := newFixture(t)
	now, signer := f.useFastClock(), f.PodSigner()
	pod := f.certifiedPod(signer, "")
	f.setOffline(true)
	f.awaitSetUpError(pod, "the test has cut the connection")
	f.setOffline(false)
	f.awaitSetUpError(pod, fmt.Sprintf("signer %q has not answered PodCertificateRequest req-", signer.Name))
	signer.Answer("Denied")
	f.awaitSetUpError(pod, `marked the PodCertificateRequest as denied: reason="AsTold" message="100% by the test"`)

	signer.Answer("Issued")
	f.Eventually("the pod to be woken", func(context.Context) error {
		if now.ahead.Add(int64(5 * time.Second)); len(f.woken) == 0 {
			return errors.New("it is not")
		}
		return nil
	})
	f.awaitNewCertificate(signer, f.start(pod)["/v"], "")
}

func TestARequestThatTheAPIServerRefusesIsExplained(t *testing.T) {
	f := newFixture(t)
	pod := f.certifiedPod(f.PodSigner(), "")
	pod.UID = "not-the-api-servers"
	f.awaitSetUpError(pod, "creating a PodCertificateRequest")
}

func TestANewManagerKeepsTheCertificateUntilItHasAnother(t *testing.T) {
	f := newFixture(t)
	signer := f.PodSigner()
	signer.Answer("Issued")
	f.secret("s", "one")
	pod := f.certifiedPod(signer, "{secret: {name: s}},")
	dir := f.start(pod)["/v"]
	first := f.awaitNewCertificate(signer, dir, "")

	signer.Answer("")
	f.restart()
	f.setOffline(true)
	check(t, f.manager.SetUp(t.Context(), pod))
	wantFile(t, f.start(pod)["/v"]+"/bundle", first)
	f.setOffline(false)
	f.secret("s", "two")
	f.awaitFile(dir+"/key", "two")
	wantFile(t, dir+"/bundle", first)

	signer.Answer("Issued")
	f.awaitNewCertificate(signer, dir, first)
	if requests := must(f.Cluster.Kube.CertificatesV1().PodCertificateRequests(f.Name).List(t.Context(), metav1.ListOptions{})); len(requests.Items) != 2 {
		t.Errorf("two managers made %d requests", len(requests.Items))
	}
}

func TestTrustBundlesAreSelectedAndFollowed(t *testing.T) {
	f := newFixture(t)
	signer := f.PodSigner()
	name := strings.ReplaceAll(signer.Name, "/", ":") + ":a"
	pod := f.pod("p", secretMount, fmt.Sprintf(`volumes: [{name: v, projected: {sources: [
  {clusterTrustBundle: {path: named, name: %q}},
  {clusterTrustBundle: {path: all, signerName: %[2]s, labelSelector: {}}},
  {clusterTrustBundle: {path: none, signerName: %[2]s, optional: true}},
  {clusterTrustBundle: {path: b, signerName: %[2]s, labelSelector: {matchLabels: {suffix: b}}, optional: true}}]}}]`, name, signer.Name))
	f.awaitSetUpError(pod, fmt.Sprintf("%q not found", name))
	_, a := signer.Publish("a", f.NewAuthority())
	dir := f.start(pod)["/v"]
	for file, want := range map[string]string{"named": a, "all": a, "none": "", "b": ""} {
		wantFile(t, dir+"/"+file, want)
	}

	other, b := signer.Publish("b", f.NewAuthority())
	f.awaitFile(dir+"/b", b)
	_, a = signer.Publish("a", f.NewAuthority())
	f.awaitFile(dir+"/named", a)
	wantFile(t, dir+"/all", min(a, b)+max(a, b))
	version := must(os.Readlink(dir + "/..data"))
	for range 20 {
		f.start(pod)
	}
	if must(os.Readlink(dir+"/..data")) != version {
		t.Error("the same certificates were written again")
	}

	f.setOffline(true)
	check(t, f.Cluster.Kube.CertificatesV1().ClusterTrustBundles().Delete(t.Context(), other, metav1.DeleteOptions{}))
	wantFile(t, f.start(pod)["/v"]+"/b", b)
	f.setOffline(false)
	f.awaitFile(dir+"/all", a)
}

func TestADebugContainerDoesNotChangeWhoOwnsCredentials(t *testing.T) {
	f := newFixture(t)
	f.secret("s", "one")
	pod := f.pod("p", secretMount, `securityContext: {runAsUser: 70}, volumes: [{name: v, projected: {defaultMode: 256, sources: [
  {serviceAccountToken: {path: token}}, {secret: {name: s}}]}}]`)
	dir := f.start(pod)["/v"]
	pod = pod.DeepCopy()
	pod.Spec.EphemeralContainers = make([]corev1.EphemeralContainer, 1)
	pod.Spec.EphemeralContainers[0].SecurityContext = &corev1.SecurityContext{RunAsUser: new(int64(0))}
	check(t, f.manager.SetUp(t.Context(), pod))
	f.secret("s", "two")
	f.awaitFile(dir+"/key", "two")
	wantOwner(t, dir+"/token", "600 70:0")
}
