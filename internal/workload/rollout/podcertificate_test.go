package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
)

func TestOnlyANewServiceReplacesPodsThatProjectACertificate(t *testing.T) {
	for signer, replaced := range map[string]bool{"podstead.dev/c": true, "example.com/c": false} {
		w := newWorld(t, `{replicas: 2, provides: {db: 5432},
			pod: {extraVolumes: [{name: tls, projected: {sources: [{podCertificate: {signerName: `+signer+`, keyType: ED25519, keyPath: key}}]}}]}}`)
		w.settle()
		before := w.mains()
		w.edit(`{service: {perInstance: true}}`)
		if forecast := Preview(w.snapshot(), nil, nil).Instances[0]; (forecast.Action == ActionReplace) != replaced {
			t.Errorf("with signer %s, the forecast is %+v", signer, forecast)
		}
		w.settle()
		after := w.mains()
		if len(after) != 2 || (after[0] != before[0]) != replaced || (after[1] != before[1]) != replaced {
			t.Errorf("with signer %s, new Services took the containers from %v to %v", signer, before, after)
		}
		w.edit(`{service: {perInstance: false}}`)
		if w.settle(); !slices.Equal(w.mains(), after) {
			t.Errorf("with signer %s, removing Services restarted something", signer)
		}
	}
}

// projecting has a volume with a certificate from the signer, and the other sources.
func projecting(signer, others string) string {
	return `{pod: {extraVolumes: [{name: tls, projected: {sources: [{podCertificate: {signerName: ` + signer + `, keyType: ED25519, keyPath: key}}, ` + others + `]}}]}}`
}

// certify does as the operator does once a signer has given w-1 a certificate for an hour.
func (w *world) certify(signer string, refresh time.Duration, services ...string) {
	issued := record.PodCertificate{Signer: signer, NotBefore: w.now, RefreshAt: w.now.Add(refresh), NotAfter: w.now.Add(time.Hour), Services: services}.Condition(3600)
	pod := w.pod("w-1").DeepCopy()
	pod.Status.Conditions = append(slices.DeleteFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == issued.Type }), issued)
	w.Put(pod)
}

// expectAfter takes the reasons of Ready and Degraded, and text from the message of either.
func (w *world) expectAfter(period time.Duration, ready, degraded, text string) {
	w.t.Helper()
	w.now = w.now.Add(period)
	w.operate()
	if r, d := w.condition(v1alpha1.ConditionReady), w.condition(v1alpha1.ConditionDegraded); r.Reason != ready || d.Reason != degraded || !strings.Contains(r.Message+d.Message, text) {
		w.t.Errorf("got %+v, want %s, %s and %q", w.workload.Status.Conditions, ready, degraded, text)
	}
}

const (
	ourSigner = "podstead.dev/c"
	serving   = v1alpha1.ReasonServing
	calm      = v1alpha1.ReasonAsExpected
	overdue   = v1alpha1.ReasonRenewalOverdue
)

func (w *world) classFor(maxLifetime time.Duration) map[string]grant.Class {
	signer, err := pki.GenerateSigner("c", 0, 1000*time.Hour, w.now)
	if err != nil {
		w.t.Fatal(err)
	}
	return map[string]grant.Class{"c": {Trust: &pki.Trust{Current: signer}, MaxLifetime: maxLifetime}}
}

func TestAnExpiredPodCertificateTakesReadyAway(t *testing.T) {
	for _, c := range []struct {
		signer           string
		refresh, overdue time.Duration
	}{{ourSigner, 40 * time.Minute, 50 * time.Minute}, {"example.com/c", 50 * time.Minute, 55 * time.Minute}} {
		w := newWorld(t)
		before := w.mains()
		w.classes = w.classFor(time.Hour)
		w.certify(c.signer, c.refresh, "w", "w-headless")
		w.expectAfter(c.overdue-time.Minute, serving, calm, "")
		w.expectAfter(2*time.Minute, serving, overdue, "in w-1, the pod certificate from "+c.signer+" expires at")
		w.expectAfter(10*time.Minute, overdue, overdue, "events --for pod/w-1`")
		w.certify(c.signer, c.refresh, "w", "w-headless")
		w.expectAfter(0, serving, calm, "")
		if !slices.Equal(w.mains(), before) {
			t.Error("something restarted")
		}
	}
}

func TestARenewalThatTheOperatorCouldHaveMissedIsNotCalledOverdue(t *testing.T) {
	const unknown = v1alpha1.ReasonRenewalUnknown
	for _, c := range []struct {
		signer       string
		started      time.Duration
		reason, text string
	}{
		{"example.com/c", 14 * time.Minute, overdue, "its renewal is overdue"},
		{"example.com/c", 16 * time.Minute, unknown, "may have missed a renewal"},
		{ourSigner, 16 * time.Minute, overdue, "its renewal is overdue"},
	} {
		w := newWorld(t)
		w.classes = w.classFor(time.Hour)
		w.certify(c.signer, 40*time.Minute, "w", "w-headless")
		w.since = w.now.Add(c.started)
		w.expectAfter(55*time.Minute, serving, c.reason, c.text)
		w.expectAfter(10*time.Minute, c.reason, c.reason, c.text)
		w.certify(c.signer, 40*time.Minute, "w", "w-headless")
		w.expectAfter(0, serving, calm, "")
	}
}

// The operator reads only the classes that a template names, and a webhook may add a projection of another.
func TestAClassThatWasNotReadIsNotCalledMissing(t *testing.T) {
	w := newWorld(t)
	w.certify(ourSigner, 40*time.Minute, "w", "w-headless")
	w.expectAfter(0, serving, calm, "")
}

func TestAClassThatCannotRenewAPodCertificateIsNamedAtOnce(t *testing.T) {
	for want, classes := range map[string]map[string]grant.Class{
		"there is no SecretClass c; create it":       nil,
		"SecretClass c cannot be used: it is closed": {"c": {Unusable: "it is closed"}},
		"SecretClass c has no autoTls":               {"c": {}},
		"raise autoTls.maxLifetime of SecretClass c": newWorld(t).classFor(time.Minute),
	} {
		w := newWorld(t, projecting(ourSigner, ""))
		w.classes = classes
		w.certify(ourSigner, 40*time.Minute, "w", "w-headless")
		w.expectAfter(0, serving, v1alpha1.ReasonCertificateUnavailable, want)
		w.expectAfter(time.Hour, overdue, overdue, want)
	}
}

func TestAVolumeThatTheNodeCannotWriteTakesReadyAway(t *testing.T) {
	const frozen = v1alpha1.ReasonVolumeUnavailable
	w := newWorld(t)
	w.classes = w.classFor(time.Hour)
	w.setSource("s", "1")
	w.edit(projecting("example.com/c", `{secret: {name: s, items: [{key: key, path: k}]}}, {configMap: {name: absent, optional: true}},
		{clusterTrustBundle: {signerName: `+ourSigner+`, path: ca}}`))
	w.settle()
	w.expectAfter(0, serving, calm, "")
	ref := grant.SourceRef{Kind: grant.SourceSecret, Name: "s"}
	w.sources = map[grant.SourceRef]grant.Source{ref: {}}
	w.expectAfter(0, frozen, frozen, "volume tls of w-0, which also needs the key key of Secret s")
	w.sources = map[grant.SourceRef]grant.Source{}
	w.expectAfter(0, frozen, frozen, "which also needs Secret s")
	w.sources = map[grant.SourceRef]grant.Source{}
	w.setSource("s", "1")
	w.expectAfter(0, serving, calm, "")
	w.classes = nil
	w.expectAfter(0, frozen, frozen, "which also needs SecretClass c")
}

func TestACertificateThatWasRenewedWithoutAServiceIsNotKept(t *testing.T) {
	w := newWorld(t, projecting(ourSigner, ""), `{service: {perInstance: true}}`)
	w.classes = w.classFor(time.Hour)
	before := w.mains()

	// The signer has the node ask again soon if the spec has the Service.
	w.certify(ourSigner, record.EarliestRefresh, "w", "w-headless")
	w.expectAfter(0, v1alpha1.ReasonCertificateIncomplete, calm, "lacks the name of Service w-1")
	w.edit(`{service: {perInstance: false}}`)
	w.certify(ourSigner, 40*time.Minute, "w", "w-headless")
	if w.settle(); !slices.Equal(w.mains(), before) {
		t.Fatal("something restarted")
	}

	w.edit(`{service: {perInstance: true}}`)
	w.settle()
	if after := w.mains(); after[0] != before[0] || after[1] == before[1] || after[2] != before[2] {
		t.Errorf("the Service's return took the containers from %v to %v", before, after)
	}
}

func TestAProjectionThatTheClusterDropsStallsTheWorkload(t *testing.T) {
	for source, want := range map[string]string{
		`podCertificate: {signerName: example.com/c, keyType: ED25519, keyPath: key}`: "podCertificate",
		`clusterTrustBundle: {name: b, path: ca}`:                                     "clusterTrustBundle",
		`clusterTrustBundle: {name: b, path: ca, optional: true}`:                     "",
	} {
		w := newWorld(t, `{pod: {extraVolumes: [{name: tls, projected: {sources: [{configMap: {name: c, optional: true}}, {`+source+`}]}}]}}`)
		pod := w.pod("w-1").DeepCopy()
		i := slices.IndexFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == "tls" })
		pod.Spec.Volumes[i].Projected.Sources[1] = corev1.VolumeProjection{}
		w.Put(pod)
		w.operate()
		ready, stalled := w.condition(v1alpha1.ConditionReady), w.condition(v1alpha1.ConditionStalled)
		if (ready.Status == metav1.ConditionTrue) != (want == "") || want != "" && !strings.Contains(stalled.Message, want+" projection from volume tls of w-1") {
			t.Errorf("%s: got %+v", source, w.workload.Status.Conditions)
		}
	}
}
