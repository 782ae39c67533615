package record

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	certificatePrefix = v1alpha1.Prefix + "certificate-"
	untilSeparator    = " until "
)

// PodCertificate is the last that a SecretClass signed for some of a pod's projections. It is kept as a condition of the pod.
type PodCertificate struct {
	Signer              string
	NotBefore, NotAfter time.Time
}

// Condition has one type for each signer and lifetime asked for. A request does not name its projection,
// but those that agree in these are renewed at the same pace.
func (c PodCertificate) Condition(maxExpirationSeconds int32) corev1.PodCondition {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", c.Signer, maxExpirationSeconds))
	return corev1.PodCondition{
		Type: corev1.PodConditionType(fmt.Sprintf("%s%x", certificatePrefix, sum[:4])), Status: corev1.ConditionTrue, Reason: "Signed",
		Message: c.Signer + untilSeparator + c.NotAfter.UTC().Format(time.RFC3339), LastTransitionTime: metav1.NewTime(c.NotBefore),
	}
}

// PodCertificates reads what Condition wrote.
func PodCertificates(pod *corev1.Pod) (all []PodCertificate) {
	for i := range pod.Status.Conditions {
		condition := &pod.Status.Conditions[i]
		if !strings.HasPrefix(string(condition.Type), certificatePrefix) {
			continue
		}
		signer, until, _ := strings.Cut(condition.Message, untilSeparator)
		if notAfter, err := time.Parse(time.RFC3339, until); err == nil {
			all = append(all, PodCertificate{signer, condition.LastTransitionTime.Time, notAfter})
		}
	}
	return all
}

// OverdueAt is when a sixth of its life is left. A node renews it within minutes of a third.
func (c PodCertificate) OverdueAt() time.Time {
	return c.NotAfter.Add(-c.NotAfter.Sub(c.NotBefore) / 6)
}
