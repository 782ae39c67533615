package secretclass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/certapi"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/render"
)

// +kubebuilder:rbac:groups=certificates.k8s.io,resources=clustertrustbundles,verbs=get;list;watch;create;update;delete
// +kubebuilder:rbac:groups=certificates.k8s.io,resources=signers,resourceNames=podstead.dev/*,verbs=attest

const (
	// annotationPublished is when a ClusterTrustBundle got its roots.
	annotationPublished = v1alpha1.Prefix + "published-at"
	// projectionDelay is how long a bundle may take to reach a pod. A kubelet syncs each every 60 to 90 seconds.
	projectionDelay = 2 * time.Minute
)

// ClusterBundleName names a class's ClusterTrustBundle. Kubernetes fixes all but the last part.
func ClusterBundleName(class string) string {
	return strings.ReplaceAll(render.SignerName(class), "/", ":") + ":roots"
}

func classOfBundle(bundle *unstructured.Unstructured) types.NamespacedName {
	return types.NamespacedName{Name: bundle.GetLabels()[LabelBundleOf]}
}

// projectedAt is when pods that project the bundle are taken to have the roots as they stand.
func (f *findings) projectedAt() time.Time {
	if f.unanchored != "" {
		return f.trust.Current.Cutoff()
	}
	return cmp.Or(f.anchoredAt, f.trust.Since).Add(projectionDelay)
}

// publishClusterBundle does nothing on a cluster without pod certificates.
func (r *reconciler) publishClusterBundle(ctx context.Context, class *v1alpha1.SecretClass, trust *pki.Trust, seen *findings) error {
	bundles, err := r.api.Client(ctx, certapi.Bundles)
	if errors.Is(err, certapi.ErrNotServed) {
		return nil
	} else if err != nil {
		return err
	}
	seen.signs = true
	// As with a ConfigMap, what will not pass by itself must not hold up the grants.
	switch err = keepClusterBundle(ctx, bundles, class, trust, seen); {
	case errors.Is(err, errForeign):
		seen.unanchored = "is something else's; delete it"
	case apierrors.IsForbidden(err), apierrors.IsInvalid(err):
		seen.unanchored = "cannot be written: " + err.Error()
	case err != nil:
		return fmt.Errorf("publishing ClusterTrustBundle %s: %w", ClusterBundleName(class.Name), err)
	}
	return nil
}

func keepClusterBundle(ctx context.Context, bundles certapi.Client, class *v1alpha1.SecretClass, trust *pki.Trust, seen *findings) error {
	name := ClusterBundleName(class.Name)
	bundle, err := certapi.Read[certificatesv1.ClusterTrustBundle](ctx, bundles, name)
	exists := bundle != nil
	switch {
	case err != nil:
		return err
	case trust == nil && exists && metav1.IsControlledBy(bundle, class):
		return client.IgnoreNotFound(bundles.Delete(ctx, name, *metav1.NewPreconditionDeleteOptions(string(bundle.UID))))
	case trust == nil:
		return nil
	case !exists:
		bundle = &certificatesv1.ClusterTrustBundle{ObjectMeta: metav1.ObjectMeta{Name: name}}
	case bundle.Labels[LabelBundleOf] != class.Name && !metav1.IsControlledBy(bundle, class):
		return errForeign
	}

	wanted := certificatesv1.ClusterTrustBundleSpec{SignerName: render.SignerName(class.Name), TrustBundle: string(trust.AnchorsPEM())}
	published, err := time.Parse(time.RFC3339, bundle.Annotations[annotationPublished])
	if err != nil || bundle.Spec != wanted {
		published = seen.now
	} else if bundle.Labels[LabelBundleOf] == class.Name && metav1.IsControlledBy(bundle, class) {
		seen.anchoredAt = published
		return nil
	}
	bundle.Spec, bundle.OwnerReferences = wanted, []metav1.OwnerReference{*metav1.NewControllerRef(class, v1alpha1.SecretClassKind)}
	metav1.SetMetaDataLabel(&bundle.ObjectMeta, LabelBundleOf, class.Name)
	metav1.SetMetaDataAnnotation(&bundle.ObjectMeta, annotationPublished, published.UTC().Format(time.RFC3339))
	raw, err := bundles.Encode("ClusterTrustBundle", bundle)
	if err != nil {
		return err
	}
	if exists {
		_, err = bundles.Update(ctx, raw, metav1.UpdateOptions{})
	} else {
		_, err = bundles.Create(ctx, raw, metav1.CreateOptions{})
	}
	if err == nil {
		seen.anchoredAt = published
	}
	return err
}
