package e2e

import (
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	certutil "k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/test/framework/cluster"
)

// applySigner makes a class that is named after the one namespace that it serves, and waits until it is Ready.
func applySigner(t *testing.T, ns *cluster.Namespace) (class *v1alpha1.SecretClass) {
	ns.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: SecretClass, metadata: {name: %[1]s}, spec: {
		allowedNamespaces: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}, autoTls: {ca: {secretName: %[1]s, autoGenerate: true}}}}`, ns.Name)
	deleteClassLater(t, ns, ns.Name)
	return awaitClass(ns, v1alpha1.ConditionReady, metav1.ConditionTrue, "")
}

func awaitClass(ns *cluster.Namespace, kind string, status metav1.ConditionStatus, text string) *v1alpha1.SecretClass {
	class := &v1alpha1.SecretClass{}
	ns.Eventually(fmt.Sprintf("the class to have %s=%s %s", kind, status, text), func(ctx context.Context) error {
		if err := ns.Cluster.Client.Get(ctx, client.ObjectKey{Name: ns.Name}, class); err != nil {
			return err
		}
		if got := meta.FindStatusCondition(class.Status.Conditions, kind); got == nil || got.Status != status || !strings.Contains(got.Message, text) {
			return fmt.Errorf("it has %+v", class.Status.Conditions)
		}
		return nil
	})
	return class
}

func hasPodCertificates(t *testing.T, c *cluster.Cluster) bool {
	err := c.Client.List(t.Context(), &certificatesv1.PodCertificateRequestList{}, client.Limit(1))
	if meta.IsNoMatchError(err) {
		return false
	}
	check(t, err)
	return true
}

func TestPodCertificates(t *testing.T) {
	t.Parallel()
	c := cluster.Shared(t)
	if !hasPodCertificates(t, c) {
		t.Run("an older cluster goes without", func(t *testing.T) { goWithoutPodCertificates(t, c.Namespace(t)) })
		return
	}
	for name, test := range map[string]func(*testing.T, *cluster.Namespace){"rotation": keepUpMutualTLS, "names": getOwnNames, "status": reportStaleCertificates} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, c.Namespace(t))
		})
	}
}

func goWithoutPodCertificates(t *testing.T, ns *cluster.Namespace) {
	class := applySigner(t, ns)
	expect(t, "the signer", class.Status.SignerName, "")
	expect(t, "whether the class is calm", meta.IsStatusConditionFalse(class.Status.Conditions, v1alpha1.ConditionDegraded), true)
	_, err := publishedBundle(t.Context(), ns, ns.Name)
	check(t, err)

	for line := range strings.Lines(strings.ToLower(ns.Cluster.OperatorLog(t))) {
		for _, noise := range []string{"certificates.k8s.io", "podcertificaterequests", "clustertrustbundles"} {
			if strings.Contains(line, noise) {
				t.Errorf("the operator logged: %s", line)
			}
		}
	}
}

func keepUpMutualTLS(t *testing.T, ns *cluster.Namespace) {
	class := applySigner(t, ns)
	applyExample(t, ns, "pod-certificates.yaml", "podstead.dev/internal", class.Status.SignerName, "registry.example/peer:1", ns.Cluster.Image(t, "peer:1", peerImage))
	ns.AwaitWorkload("peer")
	caller, stays := ns.AwaitPod("client", cluster.Ready), ns.AwaitPod("peer-0", cluster.Ready)

	seen := &trustHistory{peers: map[string]*peerHistory{}}
	shake := func(ctx context.Context, from, to *corev1.Pod) error {
		used, err := greet(ctx, from, to)
		if err == nil {
			seen.notePeer(from.Name, used[0], used[1:])
		}
		return err
	}
	// A step holds once a handshake with the other pod has shown it.
	await := func(from, to *corev1.Pod, step string) {
		t.Helper()
		ns.Eventually(from.Name+" to be "+step, func(ctx context.Context) error {
			check(t, shake(ctx, from, to))
			seen.mu.Lock()
			defer seen.mu.Unlock()
			if steps := seen.peers[from.Name].steps; steps[len(steps)-1] != step {
				return fmt.Errorf("it has been %q", steps)
			}
			return nil
		})
	}
	replace := func(name string) *corev1.Pod {
		ns.Delete(name, &corev1.Pod{})
		return ns.AwaitPod(name, cluster.Ready)
	}
	other := ns.AwaitPod("peer-1", cluster.Ready)
	await(caller, stays, "signed by A, trusting A")
	stop := keepTrying(t, "the client's handshake", func(ctx context.Context) error { return shake(ctx, caller, stays) })

	check(t, ns.Cluster.Client.Delete(t.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: operatorNamespace, Name: ns.Name}}))
	await(caller, other, "signed by A, trusting AB")
	await(stays, other, "signed by A, trusting AB")
	awaitClass(ns, v1alpha1.ConditionRotating, metav1.ConditionTrue, "signs from")

	// The pods have the bundle, so the two minutes that they are given for it can be skipped.
	merge := func(object client.Object, format string) {
		patch := fmt.Appendf(nil, format, time.Now().Add(-time.Hour).Format(time.RFC3339))
		check(t, ns.Cluster.Client.Patch(t.Context(), object, client.RawPatch(types.MergePatchType, patch)))
	}
	merge(&certificatesv1.ClusterTrustBundle{ObjectMeta: metav1.ObjectMeta{Name: "podstead.dev:" + ns.Name + ":roots"}}, `{"metadata": {"annotations": {"podstead.dev/published-at": %q}}}`)
	awaitClass(ns, v1alpha1.ConditionRotating, metav1.ConditionTrue, "when the pod certificates that it signed have expired")
	other = replace("peer-1")
	await(other, stays, "signed by B, trusting AB")
	await(stays, other, "signed by A, trusting AB")
	await(caller, other, "signed by A, trusting AB")
	stop()
	expectUndisturbed(t, ns, stays)

	// So can the day that the first root's certificates last.
	stays = replace("peer-0")
	merge(&corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: operatorNamespace, Name: "podstead-trust." + ns.Name}}, `{"stringData": {"retired-until": %q}}`)
	await(stays, other, "signed by B, trusting B")
	await(other, stays, "signed by B, trusting B")
	if err := shake(t.Context(), caller, other); err == nil {
		t.Error("a certificate of the root that has gone is still accepted")
	}
}

func getOwnNames(t *testing.T, ns *cluster.Namespace) {
	signer, image := applySigner(t, ns).Status.SignerName, ns.Cluster.Busybox(t, "1")
	volume := func(signer, more string, keyTypes ...string) string {
		var sources []string
		for _, keyType := range keyTypes {
			sources = append(sources, fmt.Sprintf(`{podCertificate: {signerName: %s, keyType: %s, keyPath: %[2]s.key, certificateChainPath: %[2]s.crt, %s}}`, signer, keyType, more))
		}
		return `{name: tls, projected: {sources: [` + strings.Join(sources, ", ") + `]}}`
	}
	applyPod := func(in *cluster.Namespace, metadata, spec, volume string) {
		in.Apply(`{apiVersion: v1, kind: Pod, metadata: {%s}, spec: {%s terminationGracePeriodSeconds: 0, volumes: [%s],
			containers: [{name: main, image: %q, command: [sleep, inf], volumeMounts: [{name: tls, mountPath: /tls}]}]}}`, metadata, spec, volume, image)
	}
	applyWorkload := func(in *cluster.Namespace, service string) {
		in.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: db}, spec: {replicas: 1, image: %q, command: [sleep, inf], memory: 16Mi, cpu: 10m,
			provides: {sql: 5432}, hardening: {user: 1000}, service: {%s}, rollout: {drainSeconds: 0},
			pod: {terminationGracePeriodSeconds: 0, extraVolumes: [%s], extraVolumeMounts: [{name: tls, mountPath: /tls}]}}}`, image, service, volume(signer, "", "ED25519"))
	}
	bundle, err := publishedBundle(t.Context(), ns, ns.Name)
	check(t, err)
	roots, err := certutil.NewPoolFromBytes(bundle)
	check(t, err)
	awaitNames := func(pod, keyType, id string, hosts ...string) {
		t.Helper()
		want := []string{"spiffe://cluster.local/ns/" + ns.Name + id}
		for _, host := range hosts {
			want = append(want, host+"."+ns.Name+".svc.cluster.local", host+"."+ns.Name+".svc")
		}
		ns.Eventually(fmt.Sprintf("%s to have the names %v", pod, want), func(ctx context.Context) error {
			text, err := ns.TryExec(ctx, pod, "main", "cat", "/tls/"+keyType+".crt")
			if err != nil {
				return err
			}
			chain, err := certutil.ParseCertsPEM([]byte(text))
			check(t, err)
			leaf := chain[0]
			_, err = leaf.Verify(x509.VerifyOptions{Roots: roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}})
			if got := append([]string{leaf.URIs[0].String()}, leaf.DNSNames...); !slices.Equal(got, want) || len(leaf.URIs) > 1 {
				return fmt.Errorf("it has %v and %v", leaf.URIs, leaf.DNSNames)
			}
			return err
		})
	}

	outside := ns.Cluster.Namespace(t)
	applyWorkload(outside, "")
	applyWorkload(ns, "")
	applyPod(ns, "name: chooser", "", volume(signer, "userAnnotations: {example.com/names: db}", "ED25519"))
	applyPod(ns, "name: astray", "", volume(signer+"-absent", "", "ED25519"))
	keyTypes := []string{"RSA3072", "RSA4096", "ECDSAP256", "ECDSAP384", "ECDSAP521", "ED25519"}
	ns.Apply(`{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {clusterIP: None, selector: {app: web}}}`)
	applyPod(ns, "name: web-0, labels: {app: web}", "hostname: web-0, subdomain: web,", volume(signer, "maxExpirationSeconds: 3600", keyTypes...))

	workload := ns.AwaitWorkload("db")
	awaitNames("db-0", "ED25519", "/workload/db", "db-0.db-headless", "db", "db-headless")
	applyPod(ns, fmt.Sprintf(`name: copy, labels: {podstead.dev/workload: db, podstead.dev/instance: db-0, podstead.dev/ordinal: "0"},
		ownerReferences: [{apiVersion: podstead.dev/v1alpha1, kind: Workload, name: db, uid: %s, controller: true}]`, workload.UID),
		"hostname: db-0, subdomain: db-headless,", volume(signer, "", "ED25519"))
	awaitNames("copy", "ED25519", "/sa/default")
	for _, keyType := range keyTypes {
		awaitNames("web-0", keyType, "/sa/default", "web-0.web")
	}
	applyWorkload(ns, "perInstance: true")
	awaitNames("db-0", "ED25519", "/workload/db", "db-0.db-headless", "db-0", "db", "db-headless")
	ns.AwaitPod("db-0", func(pod *corev1.Pod) error {
		if !slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == "podstead.dev/certified" && c.Message == string(workload.UID)
		}) {
			return fmt.Errorf("it has the conditions %v, and so could not renew once scaled in", pod.Status.Conditions)
		}
		if noted := record.PodCertificates(pod); len(noted) != 1 || time.Until(noted[0].NotAfter).Round(time.Hour) != 24*time.Hour ||
			!slices.Equal(noted[0].Services, []string{"db", "db-0", "db-headless"}) {
			return fmt.Errorf("it shows the certificates %v", noted)
		}
		return cluster.Ready(pod)
	})

	awaitDenial(ns, "chooser", "InvalidUnverifiedUserAnnotations")
	awaitDenial(ns, "astray", "SecretClassNotFound")
	awaitDenial(outside, "db-0", "NamespaceNotAllowed")
	outside.Eventually("the Workload to say why it is not Ready", func(ctx context.Context) error {
		if err := outside.Get(ctx, "db", workload); err != nil {
			return err
		}
		if said := fmt.Sprint(workload.Status.Conditions); !strings.Contains(said, "NamespaceNotAllowed") {
			return errors.New(said)
		}
		return nil
	})
}

func reportStaleCertificates(t *testing.T, ns *cluster.Namespace) {
	class, other := applySigner(t, ns), ns.PodSigner()
	other.Answer(certificatesv1.PodCertificateRequestConditionTypeIssued)
	const configMap = `{apiVersion: v1, kind: ConfigMap, metadata: {name: beside}, data: {a: b}}`
	ns.Apply(configMap)
	ns.Apply(`{apiVersion: podstead.dev/v1alpha1, kind: Workload, metadata: {name: db}, spec: {replicas: 1, image: %q, command: [sleep, inf], memory: 16Mi, cpu: 10m,
		hardening: {user: 1000}, pod: {terminationGracePeriodSeconds: 0, extraVolumeMounts: [{name: tls, mountPath: /tls}], extraVolumes: [{name: tls, projected: {sources: [
			{podCertificate: {signerName: %s, keyType: ED25519, credentialBundlePath: ours}}, {podCertificate: {signerName: %s, keyType: ED25519, credentialBundlePath: other}},
			{configMap: {name: beside}}]}}]}}}`, ns.Cluster.Busybox(t, "1"), class.Status.SignerName, other.Name)
	await := func(kind, reason, text string) {
		t.Helper()
		ns.Eventually(kind+" to have the reason "+reason, func(ctx context.Context) error {
			var workload v1alpha1.Workload
			if err := ns.Get(ctx, "db", &workload); err != nil {
				return err
			}
			if got := meta.FindStatusCondition(workload.Status.Conditions, kind); got == nil || got.Reason != reason || !strings.Contains(got.Message, text) {
				return fmt.Errorf("it has %+v", workload.Status.Conditions)
			}
			return nil
		})
	}
	ns.AwaitPod("db-0", func(pod *corev1.Pod) error {
		if noted := record.PodCertificates(pod); len(noted) != 2 {
			return fmt.Errorf("it shows the certificates %v, and not both signers'", noted)
		}
		return nil
	})
	await(v1alpha1.ConditionReady, v1alpha1.ReasonServing, "")
	await(v1alpha1.ConditionDegraded, v1alpha1.ReasonAsExpected, "")

	ns.Delete("beside", &corev1.ConfigMap{})
	await(v1alpha1.ConditionReady, v1alpha1.ReasonVolumeUnavailable, "ConfigMap beside")
	ns.Apply(configMap)
	await(v1alpha1.ConditionReady, v1alpha1.ReasonServing, "")

	check(t, ns.Cluster.Client.Delete(t.Context(), class))
	await(v1alpha1.ConditionDegraded, v1alpha1.ReasonCertificateUnavailable, "there is no SecretClass "+class.Name)
}

func awaitDenial(ns *cluster.Namespace, pod, reason string) {
	ns.Eventually(pod+" to be denied for "+reason, func(ctx context.Context) error {
		var requests certificatesv1.PodCertificateRequestList
		if err := ns.Client().List(ctx, &requests, client.MatchingFields{"spec.podName": pod}); err != nil || len(requests.Items) == 0 {
			return errors.Join(err, errors.New("it has made no request"))
		}
		conditions := requests.Items[0].Status.Conditions
		if denied := meta.FindStatusCondition(conditions, certificatesv1.PodCertificateRequestConditionTypeDenied); denied == nil || denied.Reason != reason {
			return fmt.Errorf("its request has %v", conditions)
		}
		return nil
	})
}
