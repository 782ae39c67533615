// Package podcert answers the PodCertificateRequests that name a SecretClass as their signer, and notes any signer's answer on a Workload's pod.
package podcert

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/ed25519"
	"crypto/rsa"
	"crypto/x509"
	"fmt"
	"slices"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	certificatesv1beta1 "k8s.io/api/certificates/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/shared/message"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// request has the fields of every version.
type request = certificatesv1beta1.PodCertificateRequest

const (
	// The API server refuses a certificate that starts five minutes from its own time.
	backdate        = 2 * time.Minute
	minLifetime     = record.ShortestPodCertificate
	earliestRefresh = record.EarliestRefresh

	defaultExpirationSeconds = 24 * 60 * 60
)

// patience is how long a request waits for an object that may have been applied together with its pod.
const patience = 5 * time.Second

// The reasons for a denial, beside the two that Kubernetes defines.
const (
	reasonPodMismatch         = "PodMismatch"
	reasonClassNotFound       = "SecretClassNotFound"
	reasonNotAutoTLS          = "NotAutoTLS"
	reasonNamespaceNotAllowed = "NamespaceNotAllowed"
	reasonMaxLifetimeTooShort = "MaxLifetimeTooShort"
)

// snapshot is all that a decision depends on. What does not exist is nil.
type snapshot struct {
	now           time.Time
	clusterDomain string
	request       *request
	pod           *corev1.Pod
	namespace     *corev1.Namespace
	class         *v1alpha1.SecretClass
	trust         *pki.Trust
	// published is the content of the class's ClusterTrustBundle.
	published string
	// workload is the one that the pod's label names.
	workload *v1alpha1.Workload
	services map[string]*corev1.Service
}

// verdict has a certificate to sign, or the reason for a denial. With neither, the request waits.
type verdict struct {
	certificate *certificate
	denial      string
	message     string
}

type certificate struct {
	identity
	key                            crypto.PublicKey
	notBefore, refreshAt, notAfter time.Time
}

func deny(reason, format string, args ...any) verdict {
	return verdict{denial: reason, message: fmt.Sprintf(format, args...)}
}

func wait(format string, args ...any) verdict {
	return verdict{message: fmt.Sprintf(format, args...)}
}

func decide(s *snapshot) verdict {
	spec := &s.request.Spec
	key := publicKey(spec)
	switch pod := s.pod; {
	case pod == nil || pod.UID != spec.PodUID || pod.Spec.NodeName != string(spec.NodeName) || pod.Spec.ServiceAccountName != spec.ServiceAccountName:
		return deny(reasonPodMismatch, "there is no pod %s with this UID, node and service account", spec.PodName)
	case len(spec.UnverifiedUserAnnotations) > 0:
		return deny(certificatesv1.PodCertificateRequestConditionInvalidUserConfig, "this signer takes no userAnnotations, as a pod cannot choose its names; remove them")
	case key == nil:
		return deny(certificatesv1.PodCertificateRequestConditionUnsupportedKeyType, "use the keyType ECDSAP256, or another of RSA, ECDSA or Ed25519")
	}
	if refusal := s.refusal(); refusal.denial != "" {
		// A kubelet never asks again after a denial, so a running pod could not recover from a class that was wrong for a moment.
		if s.renews() || s.age() < patience {
			refusal.denial = ""
		}
		return refusal
	}

	now, name := s.now.Truncate(time.Second), s.class.Name
	if s.trust == nil {
		return wait(message.ClassNoAuthority+"; see its status", name)
	}
	signer := s.trust.Current
	asked := time.Duration(ptr.Deref(spec.MaxExpirationSeconds, defaultExpirationSeconds)) * time.Second
	notBefore := now.Add(-backdate)
	lifetime := min(asked, secretclass.MaxLifetime(s.class.Spec.AutoTLS), signer.Expiry().Sub(notBefore)).Truncate(time.Second)
	switch {
	case lifetime < minLifetime:
		return wait(message.ClassExpires+", and Kubernetes takes no certificate for under an hour; replace it with one that lasts longer",
			name, expiry.Format(signer.Expiry()))
	case !signer.AnchoredIn([]byte(s.published)):
		return wait("ClusterTrustBundle %s does not hold the authority yet; "+message.ClassSeeStatus, secretclass.ClusterBundleName(name), name)
	}

	own, why := identify(s)
	if why != "" {
		return wait("%s", why)
	}
	issued := verdict{message: "signed by SecretClass " + name, certificate: &certificate{
		identity: own, key: key, notBefore: notBefore, notAfter: notBefore.Add(lifetime), refreshAt: notBefore.Add(lifetime - lifetime/3).Truncate(time.Second),
	}}
	if own.lacks != "" {
		issued.message += ", without the name of Service " + own.lacks
		issued.certificate.refreshAt = notBefore.Add(earliestRefresh)
	}
	return issued
}

// refusal has a denial if the class, as it stands, signs nothing for the pod.
func (s *snapshot) refusal() verdict {
	const again = ", and then replace the pod if it does not start"
	name, _ := render.ClassOfSigner(s.request.Spec.SignerName)
	switch {
	case s.class == nil || s.class.DeletionTimestamp != nil:
		return deny(reasonClassNotFound, message.ClassMissing+again, name)
	case s.class.Spec.AutoTLS == nil:
		return deny(reasonNotAutoTLS, message.ClassNotAutoTLS+", and so signs nothing; use a class that has", name)
	}
	allowed, err := metav1.LabelSelectorAsSelector(s.class.Spec.AllowedNamespaces)
	switch {
	case err != nil || s.namespace == nil || !allowed.Matches(labels.Set(s.namespace.Labels)):
		return deny(reasonNamespaceNotAllowed, message.ClassNotAllowed+"; have it added"+again, name, s.request.Namespace)
	case secretclass.MaxLifetime(s.class.Spec.AutoTLS) < minLifetime:
		return deny(reasonMaxLifetimeTooShort, "Kubernetes takes no certificate for under an hour; "+message.ClassLifetimeShort+again, name)
	}
	return verdict{}
}

func (s *snapshot) age() time.Duration {
	return s.now.Sub(s.request.CreationTimestamp.Time)
}

// renews is true if the pod has had a certificate from this signer, as it could not have started without one.
func (s *snapshot) renews() bool {
	asks := func(source corev1.VolumeProjection) bool {
		return source.PodCertificate != nil && source.PodCertificate.SignerName == s.request.Spec.SignerName
	}
	ran := func(c corev1.ContainerStatus) bool {
		return c.ContainerID != "" || c.LastTerminationState.Terminated != nil
	}
	return slices.ContainsFunc(s.pod.Spec.Volumes, func(v corev1.Volume) bool {
		return v.Projected != nil && slices.ContainsFunc(v.Projected.Sources, asks)
	}) &&
		slices.ContainsFunc(slices.Concat(s.pod.Status.InitContainerStatuses, s.pod.Status.ContainerStatuses), ran)
}

// publicKey is nil if it is of no known type. The API server has checked that the node holds
// the private key. Whatever else a PKCS#10 request asks for is ignored.
func publicKey(spec *certificatesv1beta1.PodCertificateRequestSpec) (key crypto.PublicKey) {
	if stub, err := x509.ParseCertificateRequest(spec.StubPKCS10Request); err == nil {
		key = stub.PublicKey
	} else if parsed, err := x509.ParsePKIXPublicKey(spec.PKIXPublicKey); err == nil { //nolint:staticcheck // Older kubelets send only this.
		key = parsed
	}
	switch key.(type) {
	case *rsa.PublicKey, *ecdsa.PublicKey, ed25519.PublicKey:
		return key
	}
	return nil
}
