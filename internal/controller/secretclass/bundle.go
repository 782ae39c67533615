package secretclass

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/pki"
)

// publish puts the bundle in each namespace that the class serves, and takes it out of the others.
func (r *reconciler) publish(ctx context.Context, class *v1alpha1.SecretClass, bundle []byte) error {
	lacking, err := r.served(ctx, class)
	if err != nil {
		return err
	}
	if bundle == nil {
		lacking = nil
	}
	var published corev1.ConfigMapList
	if err := r.client.List(ctx, &published, client.MatchingLabels{LabelBundleOf: class.Name}); err != nil {
		return err
	}
	data := map[string]string{pki.RootsKey: string(bundle)}
	for i := range published.Items {
		live := &published.Items[i]
		switch {
		case !metav1.IsControlledBy(live, class):
			continue
		case !lacking.Has(live.Namespace):
			err = r.client.Delete(ctx, live, client.Preconditions{UID: &live.UID})
		case live.Data[pki.RootsKey] != string(bundle):
			changed := live.DeepCopy()
			changed.Data = data
			err = r.client.Patch(ctx, changed, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))
		}
		if err = tolerate(ctx, live, err); err != nil {
			return err
		}
		lacking.Delete(live.Namespace)
	}
	for namespace := range lacking {
		made := &corev1.ConfigMap{Data: data, ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: bundleName(class.Name), Labels: map[string]string{LabelBundleOf: class.Name},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(class, v1alpha1.SecretClassKind)},
		}}
		if err := tolerate(ctx, made, client.IgnoreAlreadyExists(r.client.Create(ctx, made))); err != nil {
			return err
		}
	}
	return nil
}

// tolerate keeps one namespace's quota or policy from holding up the rotation for all.
func tolerate(ctx context.Context, bundle *corev1.ConfigMap, err error) error {
	if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsNotFound(err) {
		log.FromContext(ctx).Error(err, "Could not publish a trust bundle", "namespace", bundle.Namespace)
	} else if err != nil {
		return fmt.Errorf("publishing ConfigMap %s/%s: %w", bundle.Namespace, bundle.Name, err)
	}
	return nil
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
