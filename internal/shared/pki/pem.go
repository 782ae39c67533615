package pki

import (
	"crypto"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"

	"k8s.io/client-go/util/keyutil"
)

// CertificatePEM returns the certificate as PEM.
func (c Credential) CertificatePEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: c.Certificate.Raw})
}

// KeyPEM returns a key as PEM.
func KeyPEM(key crypto.Signer) ([]byte, error) {
	return keyutil.MarshalPrivateKeyToPEM(key)
}

// ParseKey reads what KeyPEM wrote.
func ParseKey(keyPEM []byte) (crypto.Signer, error) {
	parsed, err := keyutil.ParsePrivateKeyPEM(keyPEM)
	if err != nil {
		return nil, err
	}
	key, ok := parsed.(crypto.Signer)
	if !ok {
		return nil, fmt.Errorf("the key is a %T, which cannot sign", parsed)
	}
	return key, nil
}

// ParseCredential reads a certificate and its key, and checks that they belong together.
func ParseCredential(certificatePEM, keyPEM []byte) (Credential, error) {
	pair, err := tls.X509KeyPair(certificatePEM, keyPEM)
	if err != nil {
		return Credential{}, err
	}
	key, err := ParseKey(keyPEM)
	return Credential{pair.Leaf, key}, err
}

// ParseAuthority is ParseCredential for a certificate that may sign others.
func ParseAuthority(certificatePEM, keyPEM []byte) (Authority, error) {
	credential, err := ParseCredential(certificatePEM, keyPEM)
	if err != nil {
		return Authority{}, err
	}
	if !credential.Certificate.IsCA {
		return Authority{}, errors.New("the certificate is not an authority's")
	}
	return Authority{credential}, nil
}
