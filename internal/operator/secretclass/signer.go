package secretclass

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/grant"
)

// annotationGenerated holds the ID of the signer that the operator put in a Secret. Once somebody
// puts another there, it no longer matches, and the Secret is theirs.
const annotationGenerated = v1alpha1.Prefix + "generated"

// readSigner finds the signer that the class is meant to have, and generates one if that is due.
func (r *reconciler) readSigner(ctx context.Context, view *source.View, class *v1alpha1.SecretClass, seen *findings) error {
	settings := class.Spec.AutoTLS
	where := "Secret " + r.namespace + "/" + string(settings.CA.SecretName)
	secret, err := r.secret(ctx, view, string(settings.CA.SecretName))
	if err != nil {
		return err
	}
	var signer *pki.Signer
	if secret != nil {
		if signer, err = pki.ParseSigner(secret.Data); err != nil {
			seen.unusable = fmt.Sprintf("%s holds no usable authority: %v", where, err)
			return nil
		}
	}
	seen.renews = settings.CA.AutoGenerate && (secret == nil || secret.Annotations[annotationGenerated] == signer.ID())

	switch {
	case seen.renews && (signer == nil || !seen.now.Before(signer.HalfLife()) && seen.mayRenew() || !seen.now.Before(signer.Expiry())):
		lifetime := ptr.Deref(settings.CA.Lifetime, metav1.Duration{Duration: defaultAuthorityLifetime}).Duration
		if signer, err = pki.GenerateSigner(class.Name, rsaBits[settings.KeyAlgorithm], lifetime, seen.now); err != nil {
			return err
		}
		data, err := signer.Data()
		if err != nil {
			return err
		}
		// It has no owner, so that deleting the class loses no key.
		made := metav1.ObjectMeta{Name: string(settings.CA.SecretName), Annotations: map[string]string{annotationGenerated: signer.ID()}}
		if err := r.save(ctx, secret, made, data); err != nil {
			return err
		}
		seen.wanted = signer
	case signer == nil:
		seen.unusable = where + " does not exist; create it, or set autoTls.ca.autoGenerate"
		seen.awaited = true
	case !seen.now.Before(signer.Expiry()):
		seen.unusable = fmt.Sprintf("the authority in %s expired at %s; replace it", where, expiry.Format(signer.Expiry()))
	case seen.now.Before(signer.Certificate.NotBefore):
		seen.unusable = fmt.Sprintf("the authority in %s is not valid before %s", where, expiry.Format(signer.Certificate.NotBefore))
		seen.awaited = true
	default:
		seen.wanted = signer
	}
	return nil
}

// secret reads one of the operator's Secrets past any cache, since a key must never be made twice. It is nil if absent.
func (r *reconciler) secret(ctx context.Context, view *source.View, name string) (*corev1.Secret, error) {
	key, secret := types.NamespacedName{Namespace: r.namespace, Name: name}, &corev1.Secret{}
	view.Follow(grant.SourceSecret, key)
	if err := r.live.Get(ctx, key, secret); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return secret, nil
}

// save creates the Secret, or changes it provided that it is still as it was read.
func (r *reconciler) save(ctx context.Context, read *corev1.Secret, meta metav1.ObjectMeta, data map[string][]byte) error {
	var err error
	if meta.Namespace = r.namespace; read == nil {
		err = r.client.Create(ctx, &corev1.Secret{ObjectMeta: meta, Type: corev1.SecretTypeTLS, Data: data})
	} else {
		changed := read.DeepCopy()
		changed.Data, changed.OwnerReferences = data, meta.OwnerReferences
		for key, value := range meta.Annotations {
			metav1.SetMetaDataAnnotation(&changed.ObjectMeta, key, value)
		}
		err = r.client.Patch(ctx, changed, client.MergeFromWithOptions(read, client.MergeFromWithOptimisticLock{}))
	}
	if err != nil {
		return fmt.Errorf("saving Secret %s/%s: %w", r.namespace, meta.Name, err)
	}
	return nil
}
