package workload

import (
	"context"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	certutil "k8s.io/client-go/util/cert"
	"software.sslmate.com/src/go-pkcs12"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/test/framework/cluster"
)

// class applies a SecretClass that has the namespace's name, and serves it alone.
func (f *fixture) class(backend string) {
	f.t.Helper()
	f.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: %[1]s},
		spec: {allowedNamespaces: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}, %[2]s}}`, f.Name, backend)
}

func (f *fixture) generatedClass(more string) {
	f.t.Helper()
	f.class(`autoTls: {ca: {secretName: ` + f.Name + `, autoGenerate: true}, ` + more + `}`)
}

func (f *fixture) tlsGrant(fields string) string {
	return `{grants: [{name: tls, secretClass: ` + f.Name + `, mountPath: /tls, ` + fields + `}]}`
}

func (f *fixture) certificate(pod string) *x509.Certificate {
	f.t.Helper()
	chain, err := certutil.ParseCertsPEM([]byte(f.Exec(pod, "main", "cat", "/tls/tls.crt")))
	f.check(err)
	return chain[0]
}

func TestACertificateHasTheNamesOfItsScopesAndNoOthers(t *testing.T) {
	f := newFixture(t)
	f.generatedClass(`maxLifetime: 1h`)
	workload := f.run(f.tlsGrant(`scope: [pod, service, node, localhost], lifetime: 10h`), `{service: {perInstance: true}}`)

	leaf := f.certificate("w-0")
	var want []string
	for _, name := range []string{"w-0.w-headless", "w-0", "w", "w-headless"} {
		want = append(want, name+"."+f.Name+".svc.cluster.local", name+"."+f.Name+".svc")
	}
	if diff := cmp.Diff(append(want, "localhost", cluster.NodeName), leaf.DNSNames); diff != "" {
		t.Error(diff)
	}
	if got, want := fmt.Sprint(leaf.IPAddresses, leaf.URIs), "[127.0.0.1 ::1 "+f.pod("w-0").Status.HostIP+"] [spiffe://cluster.local/ns/"+f.Name+"/workload/w/container/main]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	roots, err := certutil.NewPoolFromBytes([]byte(get[corev1.ConfigMap](f, f.Name+"-trust").Data["ca.crt"]))
	f.check(err)
	_, err = leaf.Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
	f.check(err)
	if mode := f.Exec("w-0", "main", "stat", "-Lc", "%a %u", "/tls/tls.key"); mode != "640 0" {
		t.Errorf("the key's mode and owner are %s", mode)
	}

	life := leaf.NotAfter.Sub(leaf.NotBefore.Add(pki.Backdate))
	marks, _ := expiry.Annotations(f.pod("w-0").Annotations)
	if life < 48*time.Minute || life > time.Hour || len(marks) != 1 || !marks[0].At.Equal(leaf.NotAfter.Add(-life/6).Truncate(time.Second)) {
		t.Errorf("it lasts %s until %s, and the pod's marks are %v", life, leaf.NotAfter, marks)
	}
	if grants := workload.Status.Grants; len(grants) != 1 || !grants[0].ExpiresAt.Time.Equal(leaf.NotAfter) {
		t.Errorf("the status says %+v", grants)
	}
	if restarts := cluster.ContainerStatus(f.pod("w-0"), "main").RestartCount; restarts > 0 {
		t.Errorf("the first pod restarted %d times", restarts)
	}
}

func TestAClassGivesNothingThatIsNotTheWorkloadsOwn(t *testing.T) {
	f := newFixture(t)
	f.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: %[1]s}, spec: {autoTls: {ca: {secretName: %[1]s, autoGenerate: true}}}}`, f.Name)
	f.create(f.tlsGrant(``))
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForGrant, "does not select namespace")

	f.Apply(`{apiVersion: v1, kind: Service, metadata: {name: bank}, spec: {ports: [{port: 443}]}}`)
	f.edit(`{service: {headlessName: bank}}`)
	f.generatedClass(``)
	f.Eventually("the class to serve the namespace", func(ctx context.Context) error { return f.Get(ctx, f.Name+"-trust", &corev1.ConfigMap{}) })
	f.edit(`{replicas: 2}`)
	f.awaitCondition("w", v1alpha1.ConditionStalled, v1alpha1.ReasonNameConflict, "Service bank")
	var secrets corev1.SecretList
	if f.check(f.Client().List(t.Context(), &secrets)); len(secrets.Items) > 0 {
		t.Errorf("Secret %s was issued", secrets.Items[0].Name)
	}

	// In the other order, pods could start in between.
	f.edit(f.tlsGrant(`rotation: {tolerates: ignore}`))
	f.edit(`{service: null}`)
	f.awaitCondition("w", v1alpha1.ConditionReady, v1alpha1.ReasonWaitingForGrant, "ignores changes")
}

func TestRSAAndPKCS12ByChoice(t *testing.T) {
	f := newFixture(t)
	f.generatedClass(`keyAlgorithm: RSA-2048`)
	f.create(unscheduled, f.tlsGrant(`format: pkcs12`))
	f.AwaitPods("w-0")
	data := get[corev1.Secret](f, "w-0.main.tls").Data
	key, leaf, _, err := pkcs12.DecodeChain(data["keystore.p12"], string(data["keystore.password"]))
	f.check(err)
	roots, err := pkcs12.DecodeTrustStore(data["truststore.p12"], string(data["keystore.password"]))
	f.check(err)
	if _, isRSA := key.(*rsa.PrivateKey); !isRSA || len(roots) != 1 || leaf.CheckSignatureFrom(roots[0]) != nil {
		t.Errorf("the key is a %T, under %d roots", key, len(roots))
	}
}

func TestAFailingCommandIsReportedAndEndsInEviction(t *testing.T) {
	f := newFixture(t)
	f.generatedClass(``)
	f.run(noDrain, f.tlsGrant(`lifetime: 40s, rotation: {tolerates: reload, command: [sh, -c, "cat /tls/tls.key; exit 9"]}`))
	first := f.pod("w-0")
	before, _ := expiry.Annotations(first.Annotations)

	f.awaitEvent(v1alpha1.ReasonRotationFailing, "exit code 9")
	f.AwaitPod("w-0", func(pod *corev1.Pod) error {
		if pod.UID != first.UID {
			return nil
		}
		if marks, _ := expiry.Annotations(pod.Annotations); !slices.Equal(marks, before) {
			t.Errorf("the mark moved from %v to %v", before, marks)
		}
		return fmt.Errorf("it is the same pod")
	})
	f.wantKeptSecret("PRIVATE KEY")
}

func TestAnAuthorityThatRunsOutCapsLeavesAndRestartsNothing(t *testing.T) {
	f := newFixture(t)
	f.run()
	f.class(`autoTls: {ca: {secretName: ` + f.Name + `}}`)
	signer, err := pki.GenerateSigner("supplied", 0, 45*time.Second, time.Now())
	f.check(err)
	data, err := signer.Data()
	f.check(err)
	f.check(f.Cluster.Client.Create(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "podstead-system", Name: f.Name}, Data: data}))
	f.edit(`{rollout: {drainSeconds: 0}}`)
	f.change(f.tlsGrant(``), "w-0")
	before, issued := f.containers(), get[corev1.Secret](f, "w-0.main.tls")
	if leaf := f.certificate("w-0"); !leaf.NotAfter.Equal(signer.Expiry()) {
		t.Errorf("the leaf lasts until %s, and its authority until %s", leaf.NotAfter, signer.Expiry())
	}

	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonGrantUnavailable, "cannot be renewed")
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonGrantUnavailable, "authority expired")
	f.wantRestarted(before)
	if get[corev1.Secret](f, issued.Name).ResourceVersion != issued.ResourceVersion {
		t.Error("the certificate was issued again")
	}
}

func TestASearchGivesTheMostSpecificSecret(t *testing.T) {
	f := newFixture(t)
	f.class(`k8sSearch: {}`)
	addSecret := func(name, labels string) {
		f.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: %[1]s, labels: {podstead.dev/class: %[2]s, %[3]s}}, stringData: {key: %[1]s}}`, name, f.Name, labels)
	}
	addSecret("anyone", ``)
	addSecret("second", `podstead.dev/pod: w-1`)
	addSecret("unrelated", `podstead.dev/service: other`)
	addSecret("out-of-scope", `podstead.dev/node: `+cluster.NodeName)
	f.run(`{replicas: 2}`, f.tlsGrant(`rotation: {tolerates: reload}`))
	f.awaitOutput("w-0", "main", "cat /tls/key", "anyone")

	addSecret("ours", `podstead.dev/service: w`)
	f.awaitOutput("w-0", "main", "cat /tls/key", "ours")
	f.awaitOutput("w-1", "main", "cat /tls/key", "second")
	addSecret("twin", `podstead.dev/pod: w-1`)
	f.awaitCondition("w", v1alpha1.ConditionDegraded, v1alpha1.ReasonGrantUnavailable, "Secrets second and twin")
}
