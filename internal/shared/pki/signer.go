package pki

import (
	"bytes"
	"crypto/sha256"
	"crypto/x509"
	"encoding/hex"
	"encoding/pem"
	"errors"
	"fmt"
	"slices"
	"time"

	certutil "k8s.io/client-go/util/cert"
)

// The keys of a Secret that holds a certificate.
const (
	CertificateKey = "tls.crt"
	PrivateKeyKey  = "tls.key"
	RootsKey       = "ca.crt"
)

// A Signer is an authority, with what a peer needs to believe it.
type Signer struct {
	Authority
	// Chain starts with the authority's own certificate.
	Chain []*x509.Certificate
	Roots []*x509.Certificate
}

// GenerateSigner makes a root.
func GenerateSigner(name string, rsaBits int, lifetime time.Duration, now time.Time) (*Signer, error) {
	key, err := NewKey(rsaBits)
	if err != nil {
		return nil, err
	}
	// Some clients choose among roots by name alone, so no two may share one.
	authority, err := NewAuthority(fmt.Sprintf("%.40s %s", name, now.UTC().Format("2006-01-02T15:04:05.000")), key, lifetime, now)
	own := []*x509.Certificate{authority.Certificate}
	return &Signer{authority, own, own}, err
}

// ParseSigner reads the content of a Secret. Without ca.crt, the last certificate in tls.crt is the root.
func ParseSigner(data map[string][]byte) (*Signer, error) {
	authority, err := ParseAuthority(data[CertificateKey], data[PrivateKeyKey])
	if err != nil {
		return nil, fmt.Errorf("%s and %s: %w", CertificateKey, PrivateKeyKey, err)
	}
	if usage := authority.Certificate.KeyUsage; usage != 0 && usage&x509.KeyUsageCertSign == 0 {
		return nil, errors.New(CertificateKey + ": its key usage does not include signing certificates")
	}
	signer := &Signer{Authority: authority}
	if signer.Chain, err = certutil.ParseCertsPEM(data[CertificateKey]); err != nil {
		return nil, fmt.Errorf("%s: %w", CertificateKey, err)
	}
	if !signer.Chain[0].Equal(authority.Certificate) {
		return nil, errors.New(CertificateKey + ": its first certificate has header lines; remove them")
	}
	top := signer.Chain[len(signer.Chain)-1]
	if signer.Roots = []*x509.Certificate{top}; len(data[RootsKey]) == 0 {
		return signer, nil
	}
	if signer.Roots, err = certutil.ParseCertsPEM(data[RootsKey]); err != nil {
		return nil, fmt.Errorf("%s: %w", RootsKey, err)
	}
	if !signer.vouchedFor(signer.Roots) {
		return nil, fmt.Errorf("no certificate in %s vouches for those in %s", RootsKey, CertificateKey)
	}
	return signer, nil
}

func (s *Signer) vouchedFor(roots []*x509.Certificate) bool {
	top := s.Chain[len(s.Chain)-1]
	return slices.ContainsFunc(roots, func(root *x509.Certificate) bool { return root.Equal(top) || top.CheckSignatureFrom(root) == nil })
}

// Data is what ParseSigner reads.
func (s *Signer) Data() (map[string][]byte, error) {
	key, err := KeyPEM(s.Key)
	return map[string][]byte{CertificateKey: encode(s.Chain), PrivateKeyKey: key, RootsKey: encode(s.Roots)}, err
}

// ID changes with any of the signer's certificates.
func (s *Signer) ID() string {
	return fingerprint(slices.Concat(s.Chain, s.Roots))
}

// Expiry is when the first of the certificates that a peer relies on expires.
func (s *Signer) Expiry() time.Time {
	top := s.Chain[len(s.Chain)-1]
	var expiry time.Time
	for _, root := range s.Roots {
		if (root.Equal(top) || bytes.Equal(root.RawSubject, top.RawIssuer)) && root.NotAfter.After(expiry) {
			expiry = root.NotAfter
		}
	}
	for _, certificate := range s.Chain {
		if expiry.IsZero() || certificate.NotAfter.Before(expiry) {
			expiry = certificate.NotAfter
		}
	}
	return expiry
}

// HalfLife is when a generated signer is due to be replaced.
func (s *Signer) HalfLife() time.Time { return s.WithLeft(2) }

// WithLeft is when this share of the signer's life remains.
func (s *Signer) WithLeft(divisor int64) time.Time {
	// In seconds, because a Duration cannot hold more than 292 years.
	born, expiry := s.Certificate.NotBefore.Add(Backdate).Unix(), s.Expiry().Unix()
	return time.Unix(expiry-max(expiry-born, 0)/divisor, 0)
}

func encode(certificates []*x509.Certificate) []byte {
	var text []byte
	for _, certificate := range certificates {
		text = append(text, pem.EncodeToMemory(&pem.Block{Type: certutil.CertificateBlockType, Bytes: certificate.Raw})...)
	}
	return text
}

func fingerprint(certificates []*x509.Certificate) string {
	sum := sha256.New()
	for _, certificate := range certificates {
		sum.Write(certificate.Raw)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
