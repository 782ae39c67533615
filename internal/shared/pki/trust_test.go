package pki_test

import (
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"fmt"
	mathrand "math/rand/v2"
	"strings"
	"testing"
	"time"

	certutil "k8s.io/client-go/util/cert"

	"github.com/podstead/podstead/internal/shared/pki"
)

const year = 365 * 24 * time.Hour

func signerAt(now time.Time) *pki.Signer { return must(pki.GenerateSigner("test", 0, year, now)) }

type peer struct {
	pki.Holder
	files map[string][]byte
}

func (p *peer) renew(trust pki.Trust, now time.Time) {
	p.files = must(trust.IssuePEM(pki.Request{Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, Lifetime: year}, now))
	p.Signer, p.Bundle, p.Since = trust.Current.ID(), trust.BundleID(), now
}

func (p *peer) trusts(other *peer, now time.Time) error {
	chain, intermediates := must(certutil.ParseCertsPEM(other.files[pki.CertificateKey])), x509.NewCertPool()
	for _, certificate := range chain[1:] {
		intermediates.AddCert(certificate)
	}
	_, err := chain[0].Verify(x509.VerifyOptions{Roots: must(certutil.NewPoolFromBytes(p.files[pki.RootsKey])), Intermediates: intermediates, CurrentTime: now})
	return err
}

func holdersOf(peers []*peer) (holders []pki.Holder) {
	for _, each := range peers {
		holders = append(holders, each.Holder)
	}
	return holders
}

func TestEveryPairCanShakeHandsAtEveryStep(t *testing.T) {
	for seed := range uint64(12) {
		random, now := mathrand.New(mathrand.NewPCG(seed, 0)), epoch
		wanted := signerAt(now)
		trust, _ := pki.Trust{}.Advance(wanted, nil, now)
		peers := []*peer{{Holder: pki.Holder{Name: "a"}}, {Holder: pki.Holder{Name: "b"}}, {Holder: pki.Holder{Name: "c"}}}
		for _, each := range peers {
			each.renew(trust, now)
		}
		for step := 0; step < 40 || trust.Next != nil || len(trust.Retired) > 0; step++ {
			if now = now.Add(2 * time.Second); step > 1000 {
				t.Fatalf("seed %d: the rotation never ends", seed)
			}
			if step < 40 && step%13 == 0 {
				wanted = signerAt(now)
			}
			trust, _ = trust.Advance(wanted, holdersOf(peers), now)
			trust = must(pki.ParseTrust(must(trust.Data())))

			changed := peers[random.IntN(len(peers))]
			if changed.Signer == trust.Current.ID() && changed.Bundle == trust.BundleID() {
				continue
			}
			changed.renew(trust, now)
			for _, other := range peers {
				if a, b := changed.trusts(other, now), other.trusts(changed, now); a != nil || b != nil {
					t.Fatalf("seed %d, step %d: %s and %s: %v, %v", seed, step, changed.Name, other.Name, a, b)
				}
			}
		}
		if trust.Current.ID() != wanted.ID() || len(trust.Bundle()) != 1 {
			t.Errorf("seed %d ends with %d roots", seed, len(trust.Bundle()))
		}
	}
}

func TestTheNextSignerWaitsForClientsAndForAPeerThatIsHeldBack(t *testing.T) {
	first := signerAt(epoch)
	now := first.HalfLife()
	next := signerAt(now)
	trust, _ := pki.Trust{Current: first}.Advance(next, nil, now)

	if _, wait := trust.Advance(next, nil, now); wait.Until.Sub(now) != year/12 {
		t.Errorf("clients get until %s", wait.Until)
	}
	behind := []pki.Holder{{Name: "held", Bundle: "old"}}
	if later, wait := trust.Advance(next, behind, now.Add(year/3)); later.Current != first || wait.For != "held" {
		t.Errorf("it waits for %q", wait.For)
	}
	if later, _ := trust.Advance(next, behind, first.Expiry().Add(-year/12)); later.Current != next {
		t.Error("one holder keeps the whole class on a signer that is about to expire")
	}
}

func TestASuppliedIntermediateSendsItsChainAndEndsWithItsRoot(t *testing.T) {
	authority := func(name string, lifetime time.Duration, parent *pki.Credential) pki.Credential {
		own := pki.Credential{Key: must(pki.NewKey(0)), Certificate: &x509.Certificate{
			Subject: pkix.Name{CommonName: name}, NotBefore: epoch, NotAfter: epoch.Add(lifetime), IsCA: true, BasicConstraintsValid: true,
		}}
		if parent == nil {
			parent = &own
		}
		own.Certificate = must(x509.ParseCertificate(must(x509.CreateCertificate(rand.Reader, own.Certificate, parent.Certificate, own.Key.Public(), parent.Key))))
		return own
	}
	root := authority("root", year, nil)
	intermediate := authority("intermediate", 2*year, &root)
	data := map[string][]byte{pki.CertificateKey: intermediate.CertificatePEM(), pki.PrivateKeyKey: must(pki.KeyPEM(intermediate.Key)), pki.RootsKey: root.CertificatePEM()}

	signer := must(pki.ParseSigner(data))
	var holder peer
	holder.renew(pki.Trust{Current: signer}, epoch)
	must(tls.X509KeyPair(holder.files[pki.CertificateKey], holder.files[pki.PrivateKeyKey]))
	if err := holder.trusts(&holder, epoch); err != nil || !signer.Expiry().Equal(root.Certificate.NotAfter) {
		t.Errorf("it lasts until %s: %v", signer.Expiry(), err)
	}

	data[pki.RootsKey] = signerAt(epoch).CertificatePEM()
	if _, err := pki.ParseSigner(data); !strings.Contains(fmt.Sprint(err), "no certificate in ca.crt vouches") {
		t.Errorf("another root gives %v", err)
	}
}
