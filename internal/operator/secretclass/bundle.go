package secretclass

import (
	"context"
	"errors"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/shared/pki"
)

// publish gives out the roots in both forms or, without a trust, withdraws them.
func (r *reconciler) publish(ctx context.Context, class *v1alpha1.SecretClass, trust *pki.Trust, seen *findings) error {
	var bundle []byte
	if trust != nil {
		bundle = trust.BundlePEM()
	}
	return errors.Join(r.publishConfigMaps(ctx, class, bundle, seen), r.publishClusterBundle(ctx, class, trust, seen))
}

// publishConfigMaps puts the bundle in each namespace that the class serves, and takes it out of the others.
func (r *reconciler) publishConfigMaps(ctx context.Context, class *v1alpha1.SecretClass, bundle []byte, seen *findings) error {
	wanted, err := r.served(ctx, class)
	if err != nil {
		return err
	}
	if bundle == nil {
		wanted = nil
	}
	var published corev1.ConfigMapList
	if err := r.client.List(ctx, &published, client.MatchingLabels{LabelBundleOf: class.Name}); err != nil {
		return err
	}
	for i := range published.Items {
		switch live := &published.Items[i]; {
		case !metav1.IsControlledBy(live, class):
		case !wanted.Has(live.Namespace):
			if err := r.client.Delete(ctx, live, client.Preconditions{UID: &live.UID}); client.IgnoreNotFound(err) != nil {
				return fmt.Errorf("withdrawing ConfigMap %s/%s: %w", live.Namespace, live.Name, err)
			}
		case live.Data[pki.RootsKey] == string(bundle):
			wanted.Delete(live.Namespace)
		}
	}
	var failure error
	for _, namespace := range sets.List(wanted) {
		// One namespace's quota or policy must not hold up the rotation for all.
		err := r.publishIn(ctx, namespace, class, bundle)
		if errors.Is(err, errForeign) || apierrors.IsForbidden(err) || apierrors.IsInvalid(err) {
			seen.unpublished = append(seen.unpublished, namespace)
		} else if err != nil && failure == nil {
			failure = fmt.Errorf("publishing ConfigMap %s/%s: %w", namespace, bundleName(class.Name), err)
		}
	}
	return failure
}

var errForeign = errors.New("it is something else's")

func (r *reconciler) publishIn(ctx context.Context, namespace string, class *v1alpha1.SecretClass, bundle []byte) error {
	wanted := &corev1.ConfigMap{Data: map[string]string{pki.RootsKey: string(bundle)}, ObjectMeta: metav1.ObjectMeta{
		Namespace: namespace, Name: bundleName(class.Name), Labels: map[string]string{LabelBundleOf: class.Name},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(class, v1alpha1.SecretClassKind)},
	}}
	live := &corev1.ConfigMap{}
	switch err := r.live.Get(ctx, client.ObjectKeyFromObject(wanted), live); {
	case apierrors.IsNotFound(err):
		return r.client.Create(ctx, wanted)
	case err != nil:
		return err
	case live.Labels[LabelBundleOf] != class.Name && !metav1.IsControlledBy(live, class):
		return errForeign
	}
	changed := live.DeepCopy()
	changed.Data, changed.OwnerReferences = wanted.Data, wanted.OwnerReferences
	metav1.SetMetaDataLabel(&changed.ObjectMeta, LabelBundleOf, class.Name)
	return r.client.Patch(ctx, changed, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
}

func (r *reconciler) served(ctx context.Context, class *v1alpha1.SecretClass) (sets.Set[string], error) {
	allowed, err := metav1.LabelSelectorAsSelector(class.Spec.AllowedNamespaces)
	if err != nil {
		return nil, fmt.Errorf("spec.allowedNamespaces: %w", err)
	}
	namespaces := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "NamespaceList"}}
	if err := r.names.List(ctx, namespaces); err != nil {
		return nil, err
	}
	served := sets.New(r.namespace)
	for _, namespace := range namespaces.Items {
		if namespace.DeletionTimestamp == nil && allowed.Matches(labels.Set(namespace.Labels)) {
			served.Insert(namespace.Name)
		}
	}
	return served, nil
}
