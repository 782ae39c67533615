// Package pki makes certificate authorities and certificates.
// It does no I/O, and the caller supplies the time.
package pki

import (
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"net"
	"net/url"
	"slices"
	"time"
)

// Backdate is how long before its issue a certificate is valid, so that a peer with a slow clock accepts it.
const Backdate = time.Hour

// A Credential is a certificate and its key.
type Credential struct {
	Certificate *x509.Certificate
	Key         crypto.Signer
}

// An Authority is a credential that signs others.
type Authority struct{ Credential }

// A Request says what a certificate is for.
type Request struct {
	CommonName    string
	Organizations []string
	DNSNames      []string
	IPs           []net.IP
	URIs          []*url.URL
	Usages        []x509.ExtKeyUsage
	Lifetime      time.Duration
	// RSABits asks for an RSA key of this size, and not for ECDSA P-256.
	RSABits int
}

// A ClockError says that the clock reads earlier than a time that is known to have passed.
type ClockError struct{ Now, Earliest time.Time }

func (e *ClockError) Error() string {
	return fmt.Sprintf("the clock is behind: it reads %s, but it is known to be %s or later",
		e.Now.UTC().Format(time.RFC3339), e.Earliest.UTC().Format(time.RFC3339))
}

// NewKey returns a new RSA key of this size or, for 0, an ECDSA P-256 key.
func NewKey(rsaBits int) (crypto.Signer, error) {
	if rsaBits > 0 {
		return rsa.GenerateKey(rand.Reader, rsaBits)
	}
	return ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
}

// NewAuthority returns a self-signed authority. Authorities with the same name and key
// vouch for each other's certificates, so calling it again extends an authority's life.
func NewAuthority(name string, key crypto.Signer, lifetime time.Duration, now time.Time) (Authority, error) {
	template := &x509.Certificate{
		Subject:               pkix.Name{CommonName: name},
		NotBefore:             now.Add(-Backdate),
		NotAfter:              now.Add(lifetime),
		KeyUsage:              x509.KeyUsageCertSign | x509.KeyUsageDigitalSignature,
		BasicConstraintsValid: true,
		IsCA:                  true,
		MaxPathLenZero:        true,
	}
	signed, err := sign(template, key.Public(), Credential{template, key})
	return Authority{Credential{signed, key}}, err
}

// Issue returns a new key and a certificate for it, which never outlives the authority.
func (a Authority) Issue(r Request, now time.Time) (Credential, error) {
	key, err := NewKey(r.RSABits)
	if err != nil {
		return Credential{}, err
	}
	certificate, err := a.certify(r, key.Public(), now, Backdate)
	if err != nil {
		return Credential{}, err
	}
	return Credential{certificate, key}, nil
}

func (a Authority) certify(r Request, public crypto.PublicKey, now time.Time, backdate time.Duration) (*x509.Certificate, error) {
	switch ca := a.Certificate; {
	case len(r.Usages) == 0:
		return nil, errors.New("a certificate without usages would be good for all of them")
	case r.Lifetime <= 0:
		return nil, fmt.Errorf("a certificate's lifetime must be positive, not %s", r.Lifetime)
	case now.Before(ca.NotBefore):
		return nil, &ClockError{Now: now, Earliest: ca.NotBefore}
	case !now.Before(ca.NotAfter):
		return nil, fmt.Errorf("the authority %q expired at %s", ca.Subject.CommonName, ca.NotAfter.Format(time.RFC3339))
	}
	notAfter := now.Add(r.Lifetime)
	if notAfter.After(a.Certificate.NotAfter) {
		notAfter = a.Certificate.NotAfter
	}
	usage := x509.KeyUsageDigitalSignature
	if _, isRSA := public.(*rsa.PublicKey); isRSA {
		// Those who need RSA tend to have the older key exchange too.
		usage |= x509.KeyUsageKeyEncipherment
	}
	return sign(&x509.Certificate{
		Subject:               pkix.Name{CommonName: r.CommonName, Organization: r.Organizations},
		DNSNames:              r.DNSNames,
		IPAddresses:           r.IPs,
		URIs:                  r.URIs,
		NotBefore:             now.Add(-backdate),
		NotAfter:              notAfter,
		KeyUsage:              usage,
		ExtKeyUsage:           r.Usages,
		BasicConstraintsValid: true,
	}, public, a.Credential)
}

func sign(template *x509.Certificate, public crypto.PublicKey, signer Credential) (*x509.Certificate, error) {
	der, err := x509.CreateCertificate(rand.Reader, template, signer.Certificate, public, signer.Key)
	if err != nil {
		return nil, fmt.Errorf("signing a certificate for %q: %w", template.Subject.CommonName, err)
	}
	return x509.ParseCertificate(der)
}

// RenewAt returns the moment at which a third of the credential's life is left.
func (c Credential) RenewAt() time.Time {
	// In seconds, because a Duration cannot hold more than 292 years.
	issued, expires := c.Certificate.NotBefore.Add(Backdate).Unix(), c.Certificate.NotAfter.Unix()
	return time.Unix(expires-(expires-issued)/3, 0)
}

// Fresh reports whether the credential is valid at now and not yet due for renewal.
func (c Credential) Fresh(now time.Time) bool {
	return !now.Before(c.Certificate.NotBefore) && now.Before(c.RenewAt())
}

// Covers reports whether the certificate has every name, address and URI that r asks for.
func (c Credential) Covers(r Request) bool {
	return containsAll(c.Certificate.DNSNames, r.DNSNames, func(a, b string) bool { return a == b }) &&
		containsAll(c.Certificate.IPAddresses, r.IPs, net.IP.Equal) &&
		containsAll(c.Certificate.URIs, r.URIs, func(a, b *url.URL) bool { return a.String() == b.String() })
}

func containsAll[T any](have, want []T, equal func(T, T) bool) bool {
	for _, w := range want {
		if !slices.ContainsFunc(have, func(h T) bool { return equal(h, w) }) {
			return false
		}
	}
	return true
}
