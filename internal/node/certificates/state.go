package certificates

import (
	"bytes"
	"cmp"
	"fmt"
	"time"

	"k8s.io/client-go/util/cert"
)

const (
	// A signer may take this long over a renewal, as while it restarts, before the pod is told.
	renewalPatience = time.Minute
	// A warning that still holds is repeated, since events last only an hour.
	warningInterval = 10 * time.Minute
)

// The kubelet's reasons for events.
const (
	reasonOverdue = "CertificateOverdueForRefresh"
	reasonExpired = "CertificateExpired"
)

// answer is what is known of a projection at one moment.
type answer struct {
	// credential is empty while the manager has none.
	credential Credential
	// refusal is the signer's, and obstacle anything else that holds up a request.
	refusal, obstacle error
}

func (a answer) settled() bool { return !a.credential.empty() && a.obstacle == nil }

// state is what is kept of a projection's answers.
type state struct {
	// credential outlasts a refusal, and a restart of the node.
	credential Credential
	expires    time.Time
	// refusal is the last since a certificate was issued.
	refusal error
	// troubledSince is zero while nothing stands in the way of a renewal.
	troubledSince time.Time
	warnedOf      string
	warnedAt      time.Time
}

type warning struct{ reason, message string }

// after returns the next state, whether that has a new credential, and any warning that is due.
// A pod with no credential gets none: its status has the cause.
func (s state) after(a answer, now time.Time) (next state, renewed bool, due *warning) {
	if !a.credential.empty() && !bytes.Equal(a.credential.Chain, s.credential.Chain) {
		s, renewed = state{credential: a.credential, expires: expiryOf(a.credential)}, true
	}
	s.refusal = cmp.Or(a.refusal, s.refusal)
	cause := cmp.Or(a.obstacle, s.refusal)
	expired := !s.expires.IsZero() && now.After(s.expires)
	if s.credential.empty() || cause == nil {
		s.troubledSince = time.Time{}
		return s, renewed, nil
	}
	if s.troubledSince.IsZero() {
		s.troubledSince = now
	}

	var w warning
	switch expiry := s.expires.UTC().Format(time.RFC3339); {
	case expired:
		w = warning{reasonExpired, fmt.Sprintf("the certificate expired at %s: %v", expiry, cause)}
	case a.refusal == nil && now.Sub(s.troubledSince) < renewalPatience:
		return s, renewed, nil
	case s.expires.IsZero():
		w = warning{reasonOverdue, fmt.Sprintf("the certificate cannot be renewed: %v", cause)}
	default:
		w = warning{reasonOverdue, fmt.Sprintf("the certificate expires at %s, and cannot be renewed: %v", expiry, cause)}
	}
	if w.reason == s.warnedOf && now.Sub(s.warnedAt) < warningInterval {
		return s, renewed, nil
	}
	s.warnedOf, s.warnedAt = w.reason, now
	return s, renewed, &w
}

// expiryOf is zero for a volume that shows only its key.
func expiryOf(c Credential) time.Time {
	chain, err := cert.ParseCertsPEM(c.Chain)
	if err != nil {
		return time.Time{}
	}
	return chain[0].NotAfter
}
