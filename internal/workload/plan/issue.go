package plan

import (
	"time"

	"github.com/podstead/podstead/internal/shared/pki"
)

// Issue asks for a Secret's data to be made as it is written, which takes randomness or the API server.
// One of Certificate and Token is set.
type Issue struct {
	Certificate *CertificateIssue
	Token       *TokenIssue
}

// CertificateIssue describes a certificate.
type CertificateIssue struct {
	Trust   *pki.Trust
	Request pki.Request
	At      time.Time
	PKCS12  bool
	// Node, if set, is a node whose addresses are to be added.
	Node string
}

// TokenIssue describes a token, to be bound to the Secret that holds it.
type TokenIssue struct {
	Account  string
	Audience string
	Lifetime time.Duration
	// OtherKeys are the Secret's other keys.
	OtherKeys map[string][]byte
}
