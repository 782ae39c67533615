package rollout

import (
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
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

func TestAnExpiredPodCertificateTakesReadyAway(t *testing.T) {
	w := newWorld(t)
	before, others := w.mains(), slices.Clone(w.pod("w-1").Status.Conditions)
	sign := func() {
		pod := w.pod("w-1").DeepCopy()
		issued := record.PodCertificate{Signer: "podstead.dev/c", NotBefore: w.now, NotAfter: w.now.Add(time.Hour)}
		pod.Status.Conditions = append(slices.Clip(others), issued.Condition(3600))
		w.Put(pod)
	}
	after := func(period time.Duration, ready, degraded metav1.ConditionStatus, text string) {
		t.Helper()
		w.now = w.now.Add(period)
		w.operate()
		if got := w.condition(v1alpha1.ConditionDegraded); w.condition(v1alpha1.ConditionReady).Status != ready || got.Status != degraded || !strings.Contains(got.Message, text) {
			t.Errorf("got %+v", w.workload.Status.Conditions)
		}
	}
	sign()
	after(47*time.Minute, metav1.ConditionTrue, metav1.ConditionFalse, "")
	after(4*time.Minute, metav1.ConditionTrue, metav1.ConditionTrue, "in w-1, the pod certificate from podstead.dev/c expires at")
	after(10*time.Minute, metav1.ConditionFalse, metav1.ConditionTrue, "events --for pod/w-1`")
	if got := w.condition(v1alpha1.ConditionReady); got.Reason != v1alpha1.ReasonRenewalOverdue {
		t.Errorf("got %+v", got)
	}
	sign()
	after(0, metav1.ConditionTrue, metav1.ConditionFalse, "")
	if !slices.Equal(w.mains(), before) {
		t.Error("something restarted")
	}
}

func TestAProjectionThatTheClusterDropsStallsTheWorkload(t *testing.T) {
	for source, want := range map[string]string{
		`podCertificate: {signerName: example.com/c, keyType: ED25519, keyPath: key}`: "podCertificate",
		`clusterTrustBundle: {name: b, path: ca}`:                                     "clusterTrustBundle",
		`clusterTrustBundle: {name: b, path: ca, optional: true}`:                     "",
	} {
		w := newWorld(t, `{pod: {extraVolumes: [{name: tls, projected: {sources: [{configMap: {name: c}}, {`+source+`}]}}]}}`)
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
