package simulation

import (
	"bytes"
	"crypto/x509"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	certutil "k8s.io/client-go/util/cert"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/model"
)

const (
	tlsClass    = "tls"
	tlsBundle   = tlsClass + "-trust"
	tlsSteps    = "podstead-trust." + tlsClass
	tlsSigner   = "ca"
	rootsKey    = "ca.crt"
	longestLag  = 20 * time.Second
	grantedPath = "/g/"
)

func (s *scenario) addAuthority() {
	class := &v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: tlsClass}, Spec: v1alpha1.SecretClassSpec{
		AllowedNamespaces: &metav1.LabelSelector{}, AutoTLS: &v1alpha1.AutoTLS{CA: v1alpha1.CertificateAuthority{SecretName: tlsSigner, AutoGenerate: true}},
	}}
	if s.Current(class) == nil {
		s.neighbour(class)
	}
}

func (s *scenario) replaceAuthority() {
	if signer := s.Get("Secret", operatorNamespace, tlsSigner); signer != nil {
		s.delete(signer)
	}
}

// rotateAuthority has the steps to a new authority meet whatever else happens.
func (s *scenario) rotateAuthority() {
	s.awaitServing()
	s.replaceAuthority()
	s.chaos(disturbances - afterLongFault)
}

type trustTracker struct {
	// steps are when the class moved on toward another authority.
	steps []time.Time
	// madeInChaos holds the pods that were made while the cache could be far behind, and when.
	madeInChaos map[types.UID]time.Time
	parsed      map[string][]*x509.Certificate
}

func newTrustTracker() trustTracker {
	return trustTracker{madeInChaos: map[types.UID]time.Time{}, parsed: map[string][]*x509.Certificate{}}
}

func (l *trustTracker) parse(text []byte) []*x509.Certificate {
	if l.parsed[string(text)] == nil {
		l.parsed[string(text)] = must(certutil.ParseCertsPEM(text))
	}
	return l.parsed[string(text)]
}

// trusts goes by key identifiers, as checking signatures would be most of a seed's time.
func (l *trustTracker) trusts(roots, certificate []byte) bool {
	issuer := l.parse(certificate)[0].AuthorityKeyId
	return len(issuer) > 0 && slices.ContainsFunc(l.parse(roots), func(root *x509.Certificate) bool { return bytes.Equal(root.SubjectKeyId, issuer) })
}

// unforeseen is true of a pod that crossed a step, so that neither controller can have seen what the other did, or that comes from a backup.
func (l *trustTracker) unforeseen(pod *corev1.Pod) bool {
	born, duringChaos := l.madeInChaos[pod.UID]
	return pod.Labels[labelRestore] != "" || duringChaos && slices.ContainsFunc(l.steps, func(step time.Time) bool { return step.Sub(born).Abs() < longestLag })
}

// peer is a container, with the certificate and roots that it has loaded.
type peer struct {
	name               string
	certificate, roots []byte
}

func (c *checker) peers() (peers []peer) {
	for _, pod := range c.pods() {
		for _, container := range model.Containers(pod) {
			running := c.Running(pod, container.Name)
			if running != nil && running.Files[grantedPath+corev1.TLSCertKey] != nil && pod.DeletionTimestamp == nil && !c.trust.unforeseen(pod) {
				peers = append(peers, peer{container.Name + " of " + pod.Name, running.Files[grantedPath+corev1.TLSCertKey], running.Files[grantedPath+rootsKey]})
			}
		}
	}
	return peers
}

// watchTrust requires that any two containers can shake hands, and a client with the published roots with any of them.
func (c *checker) watchTrust(change model.Change) {
	tracker := &c.trust
	if change.After == nil || c.Get("SecretClass", "", tlsClass) == nil {
		return
	}
	if change.After.GetName() == tlsSteps && change.Before != nil && c.actor == byClasses {
		tracker.steps = append(tracker.steps, c.now)
		c.note(authorityReplaced, len(tracker.steps) >= 3)
	}
	if _, isPod := change.After.(*corev1.Pod); isPod && change.Before == nil && (c.inChaos || c.operator.began.Before(c.operator.cache.lagsUntil)) {
		tracker.madeInChaos[change.After.GetUID()] = c.now
	}

	peers := c.peers()
	verifiers := peers
	if published := model.Find[corev1.ConfigMap](c.Objects, namespace, tlsBundle); published != nil {
		verifiers = append(slices.Clip(peers), peer{name: title(published), roots: []byte(published.Data[rootsKey])})
	}
	for _, verifier := range verifiers {
		for _, other := range peers {
			if !tracker.trusts(verifier.roots, other.certificate) {
				c.fail(keepsTrust, "%s does not trust the certificate in %s", verifier.name, other.name)
			}
		}
	}
}

// unmetTrust wants the authority that is in its Secret now to be the only one.
func (c *checker) unmetTrust() string {
	class := model.Find[v1alpha1.SecretClass](c.Objects, "", tlsClass)
	if class == nil {
		return ""
	}
	signer, published := model.Find[corev1.Secret](c.Objects, operatorNamespace, tlsSigner), model.Find[corev1.ConfigMap](c.Objects, namespace, tlsBundle)
	if signer == nil || published == nil || !meta.IsStatusConditionTrue(class.Status.Conditions, v1alpha1.ConditionReady) {
		return "the class is not ready"
	}
	for _, each := range append(c.peers(), peer{name: title(published), roots: []byte(published.Data[rootsKey])}) {
		if roots := c.trust.parse(each.roots); len(roots) != 1 || !roots[0].Equal(c.trust.parse(signer.Data[corev1.TLSCertKey])[0]) {
			return each.name + " has other roots than the authority's"
		}
	}
	return ""
}
