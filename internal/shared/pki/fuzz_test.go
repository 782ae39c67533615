package pki_test

import (
	"bytes"
	"slices"
	"testing"

	"github.com/podstead/podstead/internal/shared/pki"
)

func FuzzASignerThatIsAcceptedSurvivesStorage(f *testing.F) {
	own, other := must(signerAt(epoch).Data()), must(signerAt(epoch).Data())
	certificate, key := own[pki.CertificateKey], own[pki.PrivateKeyKey]
	f.Add(certificate, key, []byte(nil))
	f.Add(certificate, key, slices.Concat(other[pki.RootsKey], []byte("a comment\n"), certificate))
	f.Add(slices.Concat(key, certificate), slices.Concat(certificate, key), certificate)
	f.Add(bytes.ReplaceAll(certificate, []byte("\n"), []byte("\r\n")), key, other[pki.RootsKey])
	f.Add(certificate, slices.Concat(other[pki.PrivateKeyKey], key), []byte(nil))
	// crypto/tls takes a block with headers, and client-go passes over it.
	f.Add(slices.Concat(bytes.Replace(certificate, []byte("-\n"), []byte("-\nNote: x\n\n"), 1), other[pki.CertificateKey]), key, []byte(nil))
	f.Fuzz(func(t *testing.T, certificate, key, roots []byte) {
		signer, err := pki.ParseSigner(map[string][]byte{pki.CertificateKey: certificate, pki.PrivateKeyKey: key, pki.RootsKey: roots})
		if err != nil {
			if len(key) > 200 && bytes.Contains([]byte(err.Error()), key[40:70]) {
				t.Errorf("the error quotes the key: %v", err)
			}
			return
		}
		if !signer.Chain[0].Equal(signer.Certificate) {
			t.Error("the chain does not start with the authority")
		}
		trust := pki.Trust{Current: signer, Next: signer, Retired: signer.Roots, Since: epoch}
		stored, err := pki.ParseTrust(must(trust.Data()))
		if err != nil {
			t.Fatal(err)
		}
		if stored.Current.ID() != signer.ID() || stored.Next.ID() != signer.ID() || stored.BundleID() != trust.BundleID() || !stored.Since.Equal(epoch) {
			t.Errorf("%+v was read back as %+v", trust, stored)
		}
	})
}
