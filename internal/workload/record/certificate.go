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
	refreshSeparator  = ", renewed from "
	namesSeparator    = ", for Services "
)

// The API server refuses a pod certificate that lasts under an hour, or is to be renewed in its first ten minutes.
const (
	ShortestPodCertificate = time.Hour
	EarliestRefresh        = 10 * time.Minute
)

// PodCertificate is the last that was signed for some of a pod's projections. It is kept as a condition of the pod.
type PodCertificate struct {
	Signer                         string
	NotBefore, RefreshAt, NotAfter time.Time
	// Services are those whose names it has, if a SecretClass signed it.
	Services []string
}

// Condition has one type for each signer and lifetime asked for. A request does not name its projection,
// but those that agree in these are renewed at the same pace.
func (c PodCertificate) Condition(maxExpirationSeconds int32) corev1.PodCondition {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", c.Signer, maxExpirationSeconds))
	message := c.Signer + untilSeparator + c.NotAfter.UTC().Format(time.RFC3339) + refreshSeparator + c.RefreshAt.UTC().Format(time.RFC3339)
	if len(c.Services) > 0 {
		message += namesSeparator + strings.Join(c.Services, " ")
	}
	return corev1.PodCondition{
		Type: corev1.PodConditionType(fmt.Sprintf("%s%x", certificatePrefix, sum[:4])), Status: corev1.ConditionTrue, Reason: "Signed",
		Message: message, LastTransitionTime: metav1.NewTime(c.NotBefore),
	}
}

// PodCertificates reads what Condition wrote.
func PodCertificates(pod *corev1.Pod) (all []PodCertificate) {
	for i := range pod.Status.Conditions {
		condition := &pod.Status.Conditions[i]
		if !strings.HasPrefix(string(condition.Type), certificatePrefix) {
			continue
		}
		rest, services, _ := strings.Cut(condition.Message, namesSeparator)
		rest, from, _ := strings.Cut(rest, refreshSeparator)
		signer, until, _ := strings.Cut(rest, untilSeparator)
		notAfter, untilErr := time.Parse(time.RFC3339, until)
		if refreshAt, err := time.Parse(time.RFC3339, from); err == nil && untilErr == nil {
			all = append(all, PodCertificate{signer, condition.LastTransitionTime.Time, refreshAt, notAfter, strings.Fields(services)})
		}
	}
	return all
}

// OverdueAt is when a sixth of its life is left, or half the time that its signer allows for the renewal if that is less.
func (c PodCertificate) OverdueAt() time.Time {
	return c.NotAfter.Add(-min(c.NotAfter.Sub(c.NotBefore)/6, c.NotAfter.Sub(c.RefreshAt)/2))
}

// RenewedEarly is true of one that the node is to replace as soon as it may.
func (c PodCertificate) RenewedEarly() bool {
	return c.RefreshAt.Sub(c.NotBefore) <= EarliestRefresh
}
