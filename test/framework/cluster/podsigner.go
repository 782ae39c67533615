package cluster

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"strings"
	"sync"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/podstead/podstead/internal/shared/pki"
)

// PodSigner answers the PodCertificateRequests of one namespace as a test tells it to.
type PodSigner struct {
	// Name is the signerName.
	Name      string
	ns        *Namespace
	authority pki.Authority

	mu     sync.Mutex
	answer string
}

// PodSigner starts a signer that answers nothing yet.
func (ns *Namespace) PodSigner() *PodSigner {
	s := &PodSigner{Name: "example.test/" + ns.Name, ns: ns, authority: ns.NewAuthority()}
	var running sync.WaitGroup
	running.Go(func() { wait.UntilWithContext(ns.t.Context(), s.answerAll, 50*time.Millisecond) })
	ns.t.Cleanup(running.Wait)
	return s
}

// NewAuthority returns a new root.
func (ns *Namespace) NewAuthority() pki.Authority {
	key, err := pki.NewKey(0)
	check(ns.t, err)
	authority, err := pki.NewAuthority(rand.Text(), key, 24*time.Hour, time.Now())
	check(ns.t, err)
	return authority
}

// Answer sets the condition that requests get: Issued, Denied or Failed, or none if it is empty.
func (s *PodSigner) Answer(condition string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.answer = condition
}

// Publish sets one of the signer's ClusterTrustBundles to an authority, and returns its name and content.
func (s *PodSigner) Publish(suffix string, authority pki.Authority) (name, content string) {
	name, content = strings.ReplaceAll(s.Name, "/", ":")+":"+suffix, string(authority.CertificatePEM())
	s.ns.Apply(`{apiVersion: certificates.k8s.io/v1, kind: ClusterTrustBundle, metadata: {name: %q, labels: {suffix: %s}}, spec: {signerName: %s, trustBundle: %q}}`,
		name, suffix, s.Name, content)
	return name, content
}

// Verify fails unless bundle is a private key, followed by a certificate that the signer issued for it.
func (s *PodSigner) Verify(bundle string) error {
	pair, err := tls.X509KeyPair([]byte(bundle), []byte(bundle))
	if err != nil {
		return err
	}
	if !strings.HasPrefix(bundle, "-----BEGIN PRIVATE KEY") {
		return fmt.Errorf("it starts with %.30q", bundle)
	}
	return pair.Leaf.CheckSignatureFrom(s.authority.Certificate)
}

// answerAll leaves what fails to its next pass, since tests stop the API server.
func (s *PodSigner) answerAll(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answer == "" {
		return
	}
	requests := s.ns.Cluster.Kube.CertificatesV1().PodCertificateRequests(s.ns.Name)
	list, err := requests.List(ctx, metav1.ListOptions{FieldSelector: "spec.signerName=" + s.Name})
	if err != nil {
		return
	}
	for _, request := range list.Items {
		if len(request.Status.Conditions) > 0 {
			continue
		}
		request.Status.Conditions = []metav1.Condition{{
			Type: s.answer, Status: metav1.ConditionTrue, Reason: "AsTold", Message: "100% by the test", LastTransitionTime: metav1.Now(),
		}}
		if s.answer == certificatesv1.PodCertificateRequestConditionTypeIssued {
			if err := s.issue(&request); err != nil {
				s.ns.t.Error(err)
			}
		}
		if _, err := requests.UpdateStatus(ctx, &request, metav1.UpdateOptions{}); err != nil && ctx.Err() == nil {
			s.ns.t.Logf("Answering %s: %v", request.Name, err)
		}
	}
}

// issue gives a certificate for two hours, to be renewed after one.
func (s *PodSigner) issue(request *certificatesv1.PodCertificateRequest) error {
	stub, err := x509.ParseCertificateRequest(request.Spec.StubPKCS10Request)
	if err != nil {
		return err
	}
	now := time.Now().Truncate(time.Second)
	leaf := &x509.Certificate{DNSNames: []string{request.Spec.PodName}, NotBefore: now, NotAfter: now.Add(2 * time.Hour)}
	leaf.Raw, err = x509.CreateCertificate(rand.Reader, leaf, s.authority.Certificate, stub.PublicKey, s.authority.Key)
	status := &request.Status
	status.CertificateChain = string(pki.Credential{Certificate: leaf}.CertificatePEM())
	status.NotBefore, status.NotAfter, status.BeginRefreshAt = new(metav1.NewTime(now)), new(metav1.NewTime(leaf.NotAfter)), new(metav1.NewTime(now.Add(time.Hour)))
	return err
}
