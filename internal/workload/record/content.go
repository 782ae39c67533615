package record

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/podstead/podstead/api/v1alpha1"
)

const annotationContentVersion = v1alpha1.Prefix + "provenance"

// Preparing is on the Secret with a grant's prepared content, from before rotation.prepare runs until it has succeeded.
const Preparing = v1alpha1.Prefix + "preparing"

// ContentVersion describes one version of a grant's content, on the instance's Secret and in the
// record of the pod that has it. Nothing in it is derived from a secret value.
type ContentVersion struct {
	// Written tells one version from another.
	Written metav1.MicroTime `json:"written,omitzero"`

	// Source is the Secret or ConfigMap that a grant names, if this is a copy of one.
	Source string `json:"source,omitempty"`

	// Request is a hash of what a certificate or token was issued for.
	Request   string      `json:"request,omitempty"`
	IssuedAt  metav1.Time `json:"issuedAt,omitzero"`
	ExpiresAt metav1.Time `json:"expiresAt,omitzero"`

	// BoundTo is the Secret that a token dies with. A restored copy of that has another UID.
	BoundTo types.UID `json:"boundTo,omitempty"`

	// These say who signed the certificate and which roots came with it, if the container uses them.
	Class  string `json:"class,omitempty"`
	Signer string `json:"signer,omitempty"`
	Bundle string `json:"bundle,omitempty"`
}

// Equal compares times as instants.
func (v ContentVersion) Equal(other *ContentVersion) bool {
	if !v.Written.Equal(&other.Written) || !v.IssuedAt.Equal(&other.IssuedAt) || !v.ExpiresAt.Equal(&other.ExpiresAt) {
		return false
	}
	v.Written, v.IssuedAt, v.ExpiresAt = other.Written, other.IssuedAt, other.ExpiresAt
	return v == *other
}

// Expires is true of a certificate or a token.
func (v ContentVersion) Expires() bool {
	return !v.ExpiresAt.IsZero()
}

// withLeft is when this share of the lifetime remains.
func (v ContentVersion) withLeft(divisor time.Duration) time.Time {
	return v.ExpiresAt.Add(-v.ExpiresAt.Sub(v.IssuedAt.Time) / divisor)
}

// RenewAt is when new content is issued.
func (v ContentVersion) RenewAt() time.Time { return v.withLeft(3) }

// EvictAt is the time in the pod's expiry annotation. It leaves time for a graceful eviction, and comes after RenewAt.
func (v ContentVersion) EvictAt() time.Time { return v.withLeft(6) }

// VersionOf is zero for a Secret that does not say.
func VersionOf(secret *corev1.Secret) ContentVersion {
	return read[ContentVersion](&secret.ObjectMeta, annotationContentVersion)
}

// SetVersion changes a Secret that is not shared with a snapshot.
func SetVersion(secret *corev1.Secret, version ContentVersion) {
	write(&secret.ObjectMeta, annotationContentVersion, version)
}

// SetLifetime completes the version of a Secret that has been given a token. An API server may cut its life short.
func SetLifetime(secret *corev1.Secret, seconds int64) {
	corrected := VersionOf(secret)
	corrected.ExpiresAt = metav1.NewTime(corrected.IssuedAt.Add(time.Duration(seconds) * time.Second))
	corrected.BoundTo = secret.UID
	SetVersion(secret, corrected)
}
