package secretclass

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
)

// Authority is an autoTls class as the signer of pod certificates reads it.
type Authority struct {
	pki.Trust
	stored *corev1.Secret
}

// ReadAuthority is nil for a class that has none yet. namespace is the operator's own.
func ReadAuthority(ctx context.Context, live client.Reader, namespace string, class *v1alpha1.SecretClass) (*Authority, error) {
	stored := &corev1.Secret{}
	if err := live.Get(ctx, client.ObjectKey{Namespace: namespace, Name: trustName(class.Name)}, stored); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	trust, err := pki.ParseTrust(stored.Data)
	if err != nil {
		return nil, fmt.Errorf("the Secret %s/%s is damaged: %w", namespace, stored.Name, err)
	}
	return &Authority{Trust: trust, stored: stored}, nil
}

// KeepTrusted comes before a certificate is given out, and has its root stay in the bundle until it expires.
// It fails with a conflict if a rotation has taken a step since the authority was read.
func (a *Authority) KeepTrusted(ctx context.Context, writer client.Writer, notAfter, now time.Time) error {
	if !notAfter.After(a.SignedUntil) {
		return nil
	}
	// The margin spares the certificates that follow a write each.
	extended := a.Trust
	if extended.SignedUntil = notAfter.Add(notAfter.Sub(now) / 16).Truncate(time.Second); extended.SignedUntil.After(a.Current.Expiry()) {
		extended.SignedUntil = a.Current.Expiry()
	}
	changed := a.stored.DeepCopy()
	var err error
	if changed.Data, err = extended.Data(); err != nil {
		return err
	}
	return writer.Patch(ctx, changed, client.MergeFromWithOptions(a.stored, client.MergeFromWithOptimisticLock{}))
}
