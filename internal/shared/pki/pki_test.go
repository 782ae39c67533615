package pki_test

import (
	"crypto/ecdsa"
	"crypto/x509"
	"errors"
	"net"
	"net/url"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/shared/pki"
)

const day = 24 * time.Hour

var (
	epoch  = time.Date(2030, time.March, 1, 0, 0, 0, 0, time.UTC)
	server = pki.Request{
		CommonName: "db",
		DNSNames:   []string{"db.example"},
		IPs:        []net.IP{net.ParseIP("10.0.0.1")},
		URIs:       []*url.URL{{Scheme: "spiffe", Host: "example", Path: "/db"}},
		Usages:     []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
		Lifetime:   30 * day,
	}
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newAuthority(lifetime time.Duration) pki.Authority {
	return must(pki.NewAuthority("test", must(pki.NewKey(0)), lifetime, epoch))
}

func verify(leaf pki.Credential, root pki.Authority, host string, usage x509.ExtKeyUsage, now time.Time) error {
	roots := x509.NewCertPool()
	roots.AddCert(root.Certificate)
	_, err := leaf.Certificate.Verify(x509.VerifyOptions{Roots: roots, DNSName: host, KeyUsages: []x509.ExtKeyUsage{usage}, CurrentTime: now})
	return err
}

func TestCertificateIsGoodOnlyForWhatWasAsked(t *testing.T) {
	root := newAuthority(365 * day)
	leaf := must(root.Issue(server, epoch))
	for name, c := range map[string]struct {
		root  pki.Authority
		host  string
		usage x509.ExtKeyUsage
		after time.Duration
		good  bool
	}{
		"its name":          {root, "db.example", x509.ExtKeyUsageServerAuth, 0, true},
		"its address":       {root, "10.0.0.1", x509.ExtKeyUsageServerAuth, 0, true},
		"a slow peer":       {root, "db.example", x509.ExtKeyUsageServerAuth, -30 * time.Minute, true},
		"another name":      {root, "other.example", x509.ExtKeyUsageServerAuth, 0, false},
		"another use":       {root, "db.example", x509.ExtKeyUsageClientAuth, 0, false},
		"another authority": {newAuthority(day), "db.example", x509.ExtKeyUsageServerAuth, 0, false},
		"after its life":    {root, "db.example", x509.ExtKeyUsageServerAuth, 30*day + time.Second, false},
	} {
		if err := verify(leaf, c.root, c.host, c.usage, epoch.Add(c.after)); (err == nil) != c.good {
			t.Errorf("%s: got %v, want accepted = %t", name, err, c.good)
		}
	}
}

func TestCertificateNeverOutlivesItsAuthority(t *testing.T) {
	if got := must(newAuthority(day).Issue(server, epoch)).Certificate.NotAfter; !got.Equal(epoch.Add(day)) {
		t.Errorf("it expires at %s, and its authority at %s", got, epoch.Add(day))
	}
}

func TestAuthoritySignedAgainKeepsTrustBothWays(t *testing.T) {
	old, later := newAuthority(365*day), epoch.Add(10*day)
	extended := must(pki.NewAuthority("test", old.Key, 365*day, later))
	if err := verify(must(old.Issue(server, epoch)), extended, "db.example", x509.ExtKeyUsageServerAuth, later); err != nil {
		t.Errorf("an old certificate under the new authority: %v", err)
	}
	if err := verify(must(extended.Issue(server, later)), old, "db.example", x509.ExtKeyUsageServerAuth, later); err != nil {
		t.Errorf("a new certificate under the old authority: %v", err)
	}
}

func TestIssueRefusesWhatCouldNotWork(t *testing.T) {
	root := newAuthority(day)
	if _, err := root.Issue(server, epoch.AddDate(-5, 0, 0)); !errors.As(err, new(*pki.ClockError)) {
		t.Errorf("with the clock behind: got %v, want a ClockError", err)
	}
	if _, err := root.Issue(server, epoch.Add(day)); err == nil {
		t.Error("an expired authority issued a certificate")
	}
	if _, err := root.Issue(pki.Request{Lifetime: day}, epoch); err == nil {
		t.Error("a certificate without usages was issued")
	}
	if _, err := root.Issue(pki.Request{Usages: server.Usages}, epoch); err == nil {
		t.Error("a certificate without a lifetime was issued")
	}
}

func TestRenewalComesWithAThirdOfTheLifeLeft(t *testing.T) {
	root := newAuthority(290 * 365 * day)
	for _, lifetime := range []time.Duration{time.Minute, 30 * day, 270 * 365 * day} {
		request := server
		request.Lifetime = lifetime
		leaf, due := must(root.Issue(request, epoch)), epoch.Add(lifetime/3*2)
		if !leaf.Fresh(epoch) || !leaf.Fresh(due.Add(-time.Second)) || leaf.Fresh(due) || leaf.Fresh(epoch.Add(-day)) {
			t.Errorf("with a life of %s: due at %s, want fresh from issue until %s", lifetime, leaf.RenewAt(), due)
		}
	}
}

func TestCoversNoticesEachKindOfMissingName(t *testing.T) {
	leaf := must(newAuthority(day).Issue(server, epoch))
	if !leaf.Covers(server) || !leaf.Covers(pki.Request{IPs: server.IPs}) {
		t.Error("it does not cover what it was issued for")
	}
	for _, other := range []pki.Request{
		{DNSNames: []string{"db.example", "new.example"}},
		{IPs: []net.IP{net.ParseIP("10.0.0.2")}},
		{URIs: []*url.URL{{Scheme: "spiffe", Host: "example", Path: "/other"}}},
	} {
		if leaf.Covers(other) {
			t.Errorf("it covers %+v", other)
		}
	}
}

func TestParseAuthorityTakesOnlyAnAuthorityWithItsOwnKey(t *testing.T) {
	root := newAuthority(day)
	parsed := must(pki.ParseAuthority(root.CertificatePEM(), must(pki.KeyPEM(root.Key))))
	if !parsed.Certificate.Equal(root.Certificate) || !parsed.Key.(*ecdsa.PrivateKey).Equal(root.Key) {
		t.Error("the authority changed on its way through PEM")
	}
	leaf := must(root.Issue(server, epoch))
	if _, err := pki.ParseAuthority(root.CertificatePEM(), must(pki.KeyPEM(leaf.Key))); err == nil {
		t.Error("another certificate's key was accepted")
	}
	if _, err := pki.ParseAuthority(leaf.CertificatePEM(), must(pki.KeyPEM(leaf.Key))); err == nil {
		t.Error("a leaf was accepted as an authority")
	}
}
