package grant

import (
	"crypto/sha256"
	"crypto/x509"
	"encoding/binary"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	defaultCertificateLifetime = 24 * time.Hour
	defaultTokenLifetime       = time.Hour
	// maxShortening spreads the renewals of instances that started together.
	maxShortening = 0.2
)

func (r *Resolver) token(grant render.Granted, account Source) DesiredContent {
	roots, exists := r.Sources[ClusterRoots]
	if !exists {
		return lacking(grant, "waits for ConfigMap %s", ClusterRoots.Name)
	}
	beside := map[string][]byte{
		corev1.ServiceAccountRootCAKey:    roots.Data[corev1.ServiceAccountRootCAKey],
		corev1.ServiceAccountNamespaceKey: []byte(r.Workload.Namespace),
	}
	if missing := unknownKey(grant, corev1.ServiceAccountTokenKey, corev1.ServiceAccountRootCAKey, corev1.ServiceAccountNamespaceKey); missing != "" {
		return DesiredContent{Missing: missing}
	}
	if !grant.Uses(corev1.ServiceAccountTokenKey) {
		return copyOf(grant, Source{Data: beside}, "")
	}

	token := &plan.TokenIssue{
		Account: string(grant.ServiceAccount), Audience: grant.Audience, OtherKeys: beside,
		Lifetime: ptr.Deref(grant.Lifetime, metav1.Duration{Duration: defaultTokenLifetime}).Truncate(time.Second),
	}
	// A token dies with its account, even if another of that name follows.
	request := []string{string(account.UID), token.Audience, token.Lifetime.String()}
	if grant.Uses(corev1.ServiceAccountRootCAKey) {
		request = append(request, string(beside[corev1.ServiceAccountRootCAKey]))
	}
	return DesiredContent{Issue: &plan.Issue{Token: token}, Version: r.issued(request, token.Lifetime)}
}

func (r *Resolver) certificate(template *render.Template, grant render.Granted, class Class, of instance.Instance, node string) DesiredContent {
	keys, rootsKey := []string{pki.CertificateKey, pki.PrivateKeyKey, pki.RootsKey}, pki.RootsKey
	needs := [2]string{pki.PrivateKeyKey, pki.CertificateKey}
	if grant.Format == v1alpha1.FormatPKCS12 {
		needs = [2]string{pki.KeystoreKey, pki.PasswordKey}
		keys, rootsKey = []string{pki.KeystoreKey, pki.TruststoreKey, pki.PasswordKey}, pki.TruststoreKey
	}
	trust, className := class.Trust, string(grant.SecretClass)
	switch missing := unknownKey(grant, keys...); {
	case missing != "":
		return DesiredContent{Missing: missing}
	case grant.Uses(needs[0]) && !grant.Uses(needs[1]):
		return lacking(grant, "has %s without %s, and another grant's would not match it; list both in one grant", needs[0], needs[1])
	case grant.Tolerates() == v1alpha1.ToleratesIgnore:
		return lacking(grant, "ignores changes, but what SecretClass %s gives expires; set rotation.tolerates to restart, reload or replace", className)
	case !r.Clock.Now.Before(trust.Current.Expiry()):
		return lacking(grant, "gets nothing from SecretClass %s: its authority expired at %s", className, expiry.Format(trust.Current.Expiry()))
	case !grant.UsesEveryKey() && slices.Equal(grant.NamedKeys(), []v1alpha1.Key{pki.RootsKey}):
		return DesiredContent{Data: map[string][]byte{pki.RootsKey: trust.BundlePEM()}, Version: record.ContentVersion{Class: className, Bundle: trust.BundleID()}}
	}

	request, unowned := r.CertificateRequest(template, grant, of)
	if unowned != "" {
		return lacking(grant, "waits for Service %s to be the Workload's own, as the certificate names it", unowned)
	}
	request.RSABits = class.RSABits
	if !grant.HasScope(v1alpha1.ScopeNode) {
		node = ""
	} else if node != "" {
		request.DNSNames = append(request.DNSNames, node)
	}

	lifetime := min(ptr.Deref(grant.Lifetime, metav1.Duration{Duration: defaultCertificateLifetime}).Duration, class.MaxLifetime)
	bundle := ""
	if grant.Uses(rootsKey) {
		bundle = trust.BundleID()
	}
	asked := append([]string{className, trust.Current.ID(), bundle, keys[0], lifetime.String(), fmt.Sprint(class.RSABits, request.IPs, request.URIs)}, request.DNSNames...)

	issuedAt := r.Clock.Now.Truncate(time.Second)
	request.Lifetime = min(r.shortened(lifetime, grant.SecretName(of)), trust.Current.Expiry().Sub(issuedAt))
	content := DesiredContent{
		NeedsNode: grant.HasScope(v1alpha1.ScopeNode) && node == "",
		Issue:     &plan.Issue{Certificate: &plan.CertificateIssue{Trust: trust, Request: request, At: issuedAt, PKCS12: grant.Format == v1alpha1.FormatPKCS12, Node: node}},
		Version:   r.issued(asked, request.Lifetime),
	}
	content.Version.Class, content.Version.Signer, content.Version.Bundle = className, trust.Current.ID(), bundle
	return content
}

// CertificateRequest also finds a Service that the Workload does not control, since a spec can name any.
func (r *Resolver) CertificateRequest(template *render.Template, grant render.Granted, of instance.Instance) (request pki.Request, unowned string) {
	workload := r.Workload
	request = InstanceRequest(workload, of, r.ClusterDomain, "/container/"+grant.Container)
	var hosts []render.Host
	if grant.HasScope(v1alpha1.ScopePod) {
		hosts = render.InstanceHosts(workload, template.Headless(workload), of)
	}
	if grant.HasScope(v1alpha1.ScopeService) {
		hosts = append(hosts, render.SharedHosts(workload, template.Headless(workload))...)
	}
	for _, host := range hosts {
		if !r.OwnsService(host.Service) {
			unowned = host.Service
		}
		request.DNSNames = append(request.DNSNames, host.DNSNames(workload.Namespace, r.ClusterDomain)...)
	}
	if grant.HasScope(v1alpha1.ScopeLocalhost) {
		request.DNSNames = append(request.DNSNames, "localhost")
		request.IPs = []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback}
	}
	return request, unowned
}

// PeerRequest is for a client and server, with a SPIFFE ID below its namespace.
// Some clients fall back on a common name as a host name, so that must have a space in it.
func PeerRequest(commonName, clusterDomain, namespace, path string) pki.Request {
	return pki.Request{
		CommonName: commonName,
		Usages:     []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth, x509.ExtKeyUsageClientAuth},
		URIs:       []*url.URL{{Scheme: "spiffe", Host: clusterDomain, Path: "/ns/" + namespace + path}},
	}
}

// InstanceRequest is PeerRequest for an instance, or for the part of it that path names.
func InstanceRequest(workload *v1alpha1.Workload, of instance.Instance, clusterDomain, path string) pki.Request {
	return PeerRequest(fmt.Sprintf("%.60s pod", of.Name), clusterDomain, workload.Namespace, "/workload/"+workload.Name+path)
}

func (r *Resolver) issued(request []string, lifetime time.Duration) record.ContentVersion {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", request))
	now := r.Clock.Now.Truncate(time.Second)
	return record.ContentVersion{Request: fmt.Sprintf("%x", sum[:8]), IssuedAt: metav1.NewTime(now), ExpiresAt: metav1.NewTime(now.Add(lifetime))}
}

// shortened draws its chance from the clock and the holder, so that a plan stays a function of its snapshot.
func (r *Resolver) shortened(lifetime time.Duration, holder string) time.Duration {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %s %d", r.Workload.UID, holder, r.Clock.Now.UnixNano()))
	chance := float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
	return lifetime.Truncate(time.Second) - time.Duration(chance*maxShortening*float64(lifetime)).Truncate(time.Second)
}
