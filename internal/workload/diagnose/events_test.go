package diagnose

import (
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestNoOutputOfAHookAProbeOrADriverIsRepeated(t *testing.T) {
	const secret = "hunter2"
	hook := &corev1.ContainerStatus{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "PostStartHookError", Message: secret}}}
	if said := Container(hook); strings.Contains(said, secret) {
		t.Error(said)
	}
	for _, reason := range []string{"Unhealthy", "ProbeWarning", "FailedPostStartHook", "FailedPreStopHook"} {
		if said := LastFailure([]corev1.Event{{Reason: reason, Message: secret}}); said != nil {
			t.Error(said)
		}
	}
	for reason := range failures {
		said := LastFailure([]corev1.Event{{Reason: reason, Message: `volume "data" : mount -o password=` + secret + ` "` + secret + `": Permission denied`}})
		if strings.Contains(said.Message, secret) || !strings.Contains(said.Message, `volume "data": Permission denied`) {
			t.Error(said)
		}
	}
}

func TestOnlyTheLatestFailureCounts(t *testing.T) {
	at := func(second int64, reason string) corev1.Event {
		return corev1.Event{Reason: reason, LastTimestamp: metav1.Unix(second, 0)}
	}
	series := corev1.Event{Reason: "FailedMount", Series: &corev1.EventSeries{LastObservedTime: metav1.NewMicroTime(time.Unix(3, 0))}}
	for want, events := range map[string][]corev1.Event{
		"":                   {at(1, "FailedMount"), at(1, "Pulling")},
		"FailedMount":        {series, at(2, "FailedAttachVolume")},
		"ProvisioningFailed": {at(1, "ProvisioningFailed"), at(2, "ExternalProvisioning")},
	} {
		if got := LastFailure(events); (got == nil) != (want == "") || got != nil && !strings.Contains(got.Message, want) {
			t.Errorf("got %v, want %q", got, want)
		}
	}
}

func TestAFailureOfOurOwnVolumesKeepsItsCauseAndItsRemedy(t *testing.T) {
	for _, told := range []string{
		"podstead-volume.img has only 5 of its 10 bytes: finish copying it",
		"podstead-volume.img is sparse, and its disk cannot hold all of it: free 40Mi there",
	} {
		said := LastFailure([]corev1.Event{{Reason: "FailedMount", Message: `volume "data": /srv/volumes/pvc-1/` + told}})
		if !strings.Contains(said.Message, `volume "data": `+told) {
			t.Error(said)
		}
	}
}

func TestAPodCertificateThatIsMissingHasItsReasonAndTheNextStep(t *testing.T) {
	for told, want := range map[string]string{
		`PodCertificateRequest was permanently denied: reason="NotAutoTLS" message="hunter2"`:              "as NotAutoTLS, and the kubelet does not ask again, so delete the pod once that is fixed",
		`signer "a.b/c" marked the PodCertificateRequest as denied: reason="NotAutoTLS" message="hunter2"`: "denied the pod certificate as NotAutoTLS",
		`credential bundle is not issued yet`:                                                              "has not issued the pod certificate",
	} {
		if said := LastFailure([]corev1.Event{{Reason: "FailedMount", Message: told}}).Message; !strings.HasSuffix(said, want) {
			t.Error(said)
		}
	}
}

// A pod that has run is never denied, so after a reboot only the signer's event has the cause.
func TestAnUnansweredCertificateRequestHasTheSignersCause(t *testing.T) {
	const unissued = "has not issued the pod certificate"
	at := func(second int64, reason, message string) corev1.Event {
		return corev1.Event{Reason: reason, Message: message, LastTimestamp: metav1.Unix(second, 0)}
	}
	noClass := at(2, "CertificatePending", "The certificate from podstead.dev/internal waits: there is no SecretClass internal; create it, and then hunter2")
	unanswered := at(4, "FailedMount", `volume "tls": signer "podstead.dev/internal" has not answered PodCertificateRequest req-x`)
	for _, c := range []struct {
		events []corev1.Event
		want   string
	}{
		{[]corev1.Event{at(1, "Started", ""), noClass, unanswered}, unissued + ": there is no SecretClass internal; create it"},
		{[]corev1.Event{noClass, at(3, "Started", ""), unanswered}, unissued},
		{[]corev1.Event{noClass, at(3, "CertificatePending", "hunter2"), unanswered}, unissued},
		{[]corev1.Event{noClass, at(4, "FailedMount", "labelSelector matched zero ClusterTrustBundles")}, "(FailedMount: matched zero ClusterTrustBundles)"},
	} {
		if said := LastFailure(c.events).Message; !strings.HasSuffix(said, c.want) {
			t.Errorf("got %q, want it to end in %q", said, c.want)
		}
	}
}
