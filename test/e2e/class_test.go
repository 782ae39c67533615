package e2e

import (
	"context"
	"errors"
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/test/framework/cluster"
)

const operatorNamespace = "podstead-system"

// deleteClassLater is needed because a class, unlike the rest, does not go with the test's namespace.
func deleteClassLater(t *testing.T, ns *cluster.Namespace, name string) {
	t.Cleanup(func() {
		check(t, client.IgnoreNotFound(ns.Cluster.Client.Delete(context.Background(), &v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: name}})))
	})
}

// changeAutoTLS merges JSON into a class's spec.autoTls.
func changeAutoTLS(t *testing.T, ns *cluster.Namespace, name, settings string) {
	t.Helper()
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"autoTls": %s}}`, settings))
	check(t, ns.Cluster.Client.Patch(t.Context(), &v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: name}}, patch))
}

// publishedBundle finds a class's roots as a client in the namespace would.
func publishedBundle(ctx context.Context, ns *cluster.Namespace, name string) ([]byte, error) {
	var class v1alpha1.SecretClass
	if err := ns.Cluster.Client.Get(ctx, client.ObjectKey{Name: name}, &class); err != nil {
		return nil, err
	}
	if class.Status.TrustBundle == "" {
		return nil, errors.New("the class's status names no trust bundle")
	}
	var bundle corev1.ConfigMap
	err := ns.Get(ctx, class.Status.TrustBundle, &bundle)
	return []byte(bundle.Data["ca.crt"]), err
}
