package pki

import (
	"bytes"
	"crypto/x509"
	"fmt"
	"slices"
	"strings"
	"time"

	certutil "k8s.io/client-go/util/cert"

	"github.com/podstead/podstead/internal/shared/moment"
)

// Settle is how long a process is given to load files that have reached it.
const Settle = 3 * time.Second

// cutoffDivisor is the share of a signer's life, as a divisor, at which holders that are behind are left behind.
const cutoffDivisor = 12

// Cutoff is when a rotation stops waiting for peers to trust the next signer.
func (s *Signer) Cutoff() time.Time { return s.WithLeft(cutoffDivisor) }

// Trust takes a set of peers from one signer to the next in three steps, so that any two can
// always shake hands: all come to trust the next, then it signs, and then the old roots go.
type Trust struct {
	// Current signs. Next, if set, is trusted but does not sign yet.
	Current, Next *Signer
	// Retired roots no longer sign, but peers may still have certificates from them.
	Retired []*x509.Certificate
	// Since is the time of the last step.
	Since time.Time
	// SignedUntil and RetiredUntil are when the last pod certificate of the current signer, and of the retired
	// roots, has expired. Nothing tells who holds those, and a node cannot be made to renew them.
	SignedUntil, RetiredUntil time.Time
}

// A Holder is what one container is known to have. An empty ID is something that it does not use.
type Holder struct {
	Name           string
	Signer, Bundle string
	// Since is when a running process got them. It is zero for one that started with them.
	Since time.Time
}

// Bundle is every trusted root, in an order that does not depend on which of them signs.
func (t Trust) Bundle() []*x509.Certificate {
	roots := slices.Concat(t.Retired, t.Current.Roots)
	if t.Next != nil {
		roots = append(roots, t.Next.Roots...)
	}
	slices.SortFunc(roots, func(a, b *x509.Certificate) int { return bytes.Compare(a.Raw, b.Raw) })
	return slices.CompactFunc(roots, (*x509.Certificate).Equal)
}

// BundlePEM is the bundle as ca.crt holds it.
func (t Trust) BundlePEM() []byte { return encode(t.Bundle()) }

// AnchorsPEM is the bundle as a ClusterTrustBundle holds it, which refuses a certificate that is not marked as an authority.
func (t Trust) AnchorsPEM() []byte { return encode(slices.DeleteFunc(t.Bundle(), unmarked)) }

// AnchoredIn reports whether a peer that has this bundle accepts what the signer signs.
func (s *Signer) AnchoredIn(bundlePEM []byte) bool {
	anchors, err := certutil.ParseCertsPEM(bundlePEM)
	return err == nil && s.vouchedFor(anchors)
}

func unmarked(c *x509.Certificate) bool { return !c.IsCA || !c.BasicConstraintsValid }

// HasPodCertificates reports whether any may still be valid.
func (t Trust) HasPodCertificates(now time.Time) bool {
	return now.Before(t.SignedUntil) || now.Before(t.RetiredUntil)
}

// BundleID changes with the bundle.
func (t Trust) BundleID() string { return fingerprint(t.Bundle()) }

// A Wait says what keeps Advance from the next step. It is zero when no rotation is under way.
type Wait struct {
	// For names a holder that is behind.
	For string
	// Until is when to ask again, even if no holder changes.
	Until time.Time
}

// Advance takes at most one step toward having wanted as the only signer.
func (t Trust) Advance(wanted *Signer, holders []Holder, now time.Time) (Trust, Wait) {
	switch {
	case t.Current == nil || wanted.ID() != t.Current.ID() && !now.Before(t.Current.Expiry()):
		// No certificate of this signer is valid any more, so there is no handshake to keep working. Those of an earlier one may be.
		if now.Before(t.RetiredUntil) {
			return Trust{Current: wanted, Retired: t.Retired, RetiredUntil: t.RetiredUntil, Since: now}, Wait{}
		}
		return Trust{Current: wanted, Since: now}, Wait{}
	case wanted.ID() == t.Current.ID() && t.Next != nil:
		t.Next, t.Since = nil, now
	case wanted.ID() != t.Current.ID() && (t.Next == nil || t.Next.ID() != wanted.ID()):
		t.Next, t.Since = wanted, now
	case t.Next != nil:
		bundle := t.BundleID()
		wait := waitFor(holders, func(h Holder) bool { return h.Bundle != "" && h.Bundle != bundle }, t.Since.Add(t.notice()))
		if wait.For != "" {
			// To wait for one holder until the end would have every other's certificate expire.
			wait.Until = moment.Later(t.Current.Cutoff(), t.Since.Add(t.Current.Expiry().Sub(t.Since)/2))
		}
		if now.Before(wait.Until) {
			return t, wait
		}
		return Trust{Current: t.Next, Retired: slices.Concat(t.Retired, t.Current.Roots), RetiredUntil: moment.Later(t.RetiredUntil, t.SignedUntil), Since: now}, Wait{}
	case len(t.Retired) > 0:
		signer := t.Current.ID()
		wait := waitFor(holders, func(h Holder) bool { return h.Signer != "" && h.Signer != signer }, moment.Later(t.Since.Add(Settle), t.RetiredUntil))
		if wait.For != "" {
			wait.Until = slices.MaxFunc(t.Retired, func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) }).NotAfter
		}
		if now.Before(wait.Until) {
			return t, wait
		}
		t.Retired, t.RetiredUntil, t.Since = nil, time.Time{}, now
	}
	return t, Wait{}
}

// notice is how long clients that we cannot see get to fetch the next root: a month, for an authority
// of a year. One that is replaced early may have been exposed, and is given up as soon as peers allow.
func (t Trust) notice() time.Duration {
	if t.Since.Before(t.Current.HalfLife()) {
		return Settle
	}
	return max(Settle, t.Current.Expiry().Sub(t.Since)/6)
}

func waitFor(holders []Holder, behind func(Holder) bool, earliest time.Time) Wait {
	wait := Wait{Until: earliest}
	for _, holder := range holders {
		if behind(holder) && (wait.For == "" || holder.Name < wait.For) {
			wait.For = holder.Name
		}
		if loaded := holder.Since.Add(Settle); loaded.After(wait.Until) {
			wait.Until = loaded
		}
	}
	return wait
}

// The keys of a Secret that holds a Trust, beside those of its current signer.
const (
	nextPrefix = "next."
	retiredKey = "retired.crt"
	sinceKey   = "since"
)

// expiries are the times that a Secret has only if they are set, by key.
func (t *Trust) expiries() map[string]*time.Time {
	return map[string]*time.Time{"signed-until": &t.SignedUntil, "retired-until": &t.RetiredUntil}
}

// Data is what ParseTrust reads.
func (t Trust) Data() (map[string][]byte, error) {
	data, err := t.Current.Data()
	if err != nil {
		return nil, err
	}
	data[sinceKey] = []byte(t.Since.UTC().Format(time.RFC3339Nano))
	for key, until := range t.expiries() {
		if !until.IsZero() {
			data[key] = []byte(until.UTC().Format(time.RFC3339Nano))
		}
	}
	if len(t.Retired) > 0 {
		data[retiredKey] = encode(t.Retired)
	}
	if t.Next == nil {
		return data, nil
	}
	next, err := t.Next.Data()
	for key, value := range next {
		data[nextPrefix+key] = value
	}
	return data, err
}

// ParseTrust reads the content of a Secret.
func ParseTrust(data map[string][]byte) (t Trust, err error) {
	if t.Current, err = ParseSigner(data); err != nil {
		return Trust{}, err
	}
	if err = t.Since.UnmarshalText(data[sinceKey]); err != nil {
		return Trust{}, fmt.Errorf("%s: %w", sinceKey, err)
	}
	for key, until := range t.expiries() {
		if text, set := data[key]; set {
			if err = until.UnmarshalText(text); err != nil {
				return Trust{}, fmt.Errorf("%s: %w", key, err)
			}
		}
	}
	if len(data[retiredKey]) > 0 {
		if t.Retired, err = certutil.ParseCertsPEM(data[retiredKey]); err != nil {
			return Trust{}, fmt.Errorf("%s: %w", retiredKey, err)
		}
	}
	next := map[string][]byte{}
	for key, value := range data {
		if plain, ok := strings.CutPrefix(key, nextPrefix); ok {
			next[plain] = value
		}
	}
	if len(next) > 0 {
		if t.Next, err = ParseSigner(next); err != nil {
			return Trust{}, fmt.Errorf("the next signer's %w", err)
		}
	}
	return t, nil
}
