package pki

import (
	"cmp"
	"crypto"
	"crypto/rand"
	"crypto/x509"
	"slices"
	"time"

	"software.sslmate.com/src/go-pkcs12"
)

// The keys of a Secret that holds a certificate as PKCS#12.
const (
	KeystoreKey   = "keystore.p12"
	TruststoreKey = "truststore.p12"
	PasswordKey   = "keystore.password"
)

// IssuePEM returns a new key, its certificate with the chain behind it, and the bundle.
func (t Trust) IssuePEM(r Request, now time.Time) (map[string][]byte, error) {
	leaf, err := t.Current.Issue(r, now)
	if err != nil {
		return nil, err
	}
	key, err := KeyPEM(leaf.Key)
	chain := append([]*x509.Certificate{leaf.Certificate}, t.Current.intermediates()...)
	return map[string][]byte{CertificateKey: encode(chain), PrivateKeyKey: key, RootsKey: t.BundlePEM()}, err
}

// IssuePKCS12 keeps the password if there is one, since a process that reloads its stores may not read that again.
func (t Trust) IssuePKCS12(r Request, password string, now time.Time) (map[string][]byte, error) {
	leaf, err := t.Current.Issue(r, now)
	if err != nil {
		return nil, err
	}
	password = cmp.Or(password, rand.Text())
	keystore, err := pkcs12.Modern2023.Encode(leaf.Key, leaf.Certificate, t.Current.intermediates(), password)
	if err != nil {
		return nil, err
	}
	truststore, err := pkcs12.Modern2023.EncodeTrustStore(t.Bundle(), password)
	return map[string][]byte{KeystoreKey: keystore, TruststoreKey: truststore, PasswordKey: []byte(password)}, err
}

// CertifyPEM returns a certificate for somebody else's key, with the chain behind it. It is valid from backdate before now.
func (s *Signer) CertifyPEM(r Request, public crypto.PublicKey, now time.Time, backdate time.Duration) ([]byte, error) {
	leaf, err := s.certify(r, public, now, backdate)
	if err != nil {
		return nil, err
	}
	return encode(append([]*x509.Certificate{leaf}, s.intermediates()...)), nil
}

func (s *Signer) intermediates() []*x509.Certificate {
	return slices.DeleteFunc(slices.Clone(s.Chain), func(c *x509.Certificate) bool { return slices.ContainsFunc(s.Roots, c.Equal) })
}
