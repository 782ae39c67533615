package secretclass

import (
	"context"
	"errors"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/shared/pki"
)

// listing is a cache that is never behind.
type listing struct {
	cache.Cache
	from client.Reader
}

func (l listing) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	return l.from.List(ctx, list, options...)
}

// Workloads get certificates as soon as the trust Secret exists.
func TestTheFirstRootIsPublishedBeforeItSigns(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	class := &v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: "c"}}
	class.Spec.AllowedNamespaces, class.Spec.AutoTLS = &metav1.LabelSelector{}, &v1alpha1.AutoTLS{}
	class.Spec.AutoTLS.CA.SecretName, class.Spec.AutoTLS.CA.AutoGenerate = "ca", true
	healthy := []string{"system", "a", "b", "c", "d"}
	builder := fake.NewClientBuilder().WithScheme(scheme).WithObjects(class).WithStatusSubresource(class)
	for _, name := range append(healthy, "broken") {
		builder.WithObjects(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}

	errWebhook, signs := errors.New("a webhook does not answer"), false
	c := builder.WithInterceptorFuncs(interceptor.Funcs{Create: func(ctx context.Context, c client.WithWatch, object client.Object, options ...client.CreateOption) error {
		if object.GetNamespace() == "broken" {
			return errWebhook
		}
		if secret, ok := object.(*corev1.Secret); ok && secret.Name == trustName("c") {
			signs = true
			trust, err := pki.ParseTrust(secret.Data)
			if err != nil {
				t.Fatal(err)
			}
			for _, namespace := range healthy {
				var bundle corev1.ConfigMap
				if err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: "c-trust"}, &bundle); err != nil || bundle.Data[pki.RootsKey] != string(trust.BundlePEM()) {
					t.Errorf("clients in namespace %s cannot verify it yet (%v)", namespace, err)
				}
			}
		}
		return c.Create(ctx, object, options...)
	}}).Build()

	_, err := New(c, c, source.Names{Cache: listing{from: c}}, "system", clock.RealClock{}).Reconcile(t.Context(), reconcile.Request{NamespacedName: client.ObjectKey{Name: "c"}})
	if !signs {
		t.Error("one namespace kept the class from signing")
	}
	if !errors.Is(err, errWebhook) {
		t.Errorf("the pass ended with %v, so that namespace is not tried again", err)
	}
}
