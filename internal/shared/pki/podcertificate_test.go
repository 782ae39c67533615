package pki_test

import (
	"testing"
	"time"

	"github.com/podstead/podstead/internal/shared/pki"
)

// advance takes the trust through its Secret at each step, as the operator does.
func advance(trust pki.Trust, wanted *pki.Signer, at ...time.Duration) pki.Trust {
	for _, since := range at {
		trust, _ = trust.Advance(wanted, nil, epoch.Add(since))
		trust = must(pki.ParseTrust(must(trust.Data())))
	}
	return trust
}

func TestARootStaysUntilItsPodCertificatesHaveExpired(t *testing.T) {
	first, brief, third := signerAt(epoch), must(pki.GenerateSigner("brief", 0, 3*time.Hour, epoch)), signerAt(epoch.Add(time.Second))
	trust := advance(pki.Trust{Current: first, SignedUntil: epoch.Add(24 * time.Hour)}, brief, 0, time.Minute, time.Hour)
	if trust.Current.ID() != brief.ID() || !trust.SignedUntil.IsZero() {
		t.Fatalf("the second authority has not begun afresh: %+v", trust)
	}
	for name, at := range map[string][]time.Duration{
		"a further rotation":       {time.Hour, 2 * time.Hour, 23 * time.Hour},
		"the next signer's expiry": {4 * time.Hour, 23 * time.Hour},
	} {
		later := advance(trust, third, at...)
		if later.Current.ID() != third.ID() || !first.AnchoredIn(later.AnchorsPEM()) {
			t.Errorf("%s did not end with the third signing and the first trusted", name)
		}
		if last := advance(later, third, 24*time.Hour); len(last.Bundle()) != 1 || last.HasPodCertificates(epoch) {
			t.Errorf("after %s, %d roots stay for ever", name, len(last.Bundle()))
		}
	}
}

// The simulation signs no pod certificates, so its frozen Secrets lack these keys.
func TestStoredExpiriesAreStillRead(t *testing.T) {
	data := must(pki.Trust{Current: signerAt(epoch)}.Data())
	data["signed-until"], data["retired-until"] = []byte("2031-01-02T00:00:00Z"), []byte("2031-01-01T00:00:00Z")
	if trust := must(pki.ParseTrust(data)); trust.SignedUntil.Day() != 2 || trust.RetiredUntil.Year() != 2031 {
		t.Errorf("got %s and %s", trust.SignedUntil, trust.RetiredUntil)
	}
}
