package secretclass

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	dynamicfake "k8s.io/client-go/dynamic/fake"
	clocktesting "k8s.io/utils/clock/testing"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/certapi"
	"github.com/podstead/podstead/internal/operator/source"
)

// signing is a class on a cluster that has pod certificates.
type signing struct {
	*testing.T
	*reconciler
	time    *clocktesting.FakeClock
	class   *v1alpha1.SecretClass
	bundles certapi.Client
}

func newSigning(t *testing.T) *signing {
	scheme := runtime.NewScheme()
	s := &signing{T: t, time: clocktesting.NewFakeClock(time.Now()), class: &v1alpha1.SecretClass{ObjectMeta: metav1.ObjectMeta{Name: "c", UID: "c"}}}
	s.check(errors.Join(corev1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)))
	s.class.Spec.AutoTLS = &v1alpha1.AutoTLS{CA: v1alpha1.CertificateAuthority{SecretName: "ca", AutoGenerate: true}}
	c := fake.NewClientBuilder().WithScheme(scheme).WithObjects(s.class).WithStatusSubresource(s.class).
		WithIndex(&corev1.Pod{}, holderIndex, func(client.Object) []string { return nil }).Build()
	s.reconciler = newReconciler(c, c, source.Names{Cache: listing{from: c}}, "system", s.time)
	s.api = certapi.New(dynamicfake.NewSimpleDynamicClient(runtime.NewScheme()), func(context.Context, string) (*metav1.APIResourceList, error) {
		return &metav1.APIResourceList{APIResources: []metav1.APIResource{{Name: string(certapi.Requests)}, {Name: string(certapi.Bundles)}}}, nil
	})
	var err error
	s.bundles, err = s.api.Client(t.Context(), certapi.Bundles)
	s.check(err)
	s.after(0)
	return s
}

func (s *signing) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

// after lets time pass, and the class come to rest.
func (s *signing) after(period time.Duration) *Authority {
	for range 4 {
		s.time.Step(period + time.Millisecond)
		period = 0
		_, err := s.Reconcile(s.Context(), reconcile.Request{NamespacedName: client.ObjectKey{Name: "c"}})
		s.check(err)
	}
	s.check(s.client.Get(s.Context(), client.ObjectKey{Name: "c"}, s.class))
	authority, err := ReadAuthority(s.Context(), s.client, "system", s.class)
	s.check(err)
	return authority
}

func (s *signing) bundle() *certificatesv1.ClusterTrustBundle {
	bundle, err := certapi.Read[certificatesv1.ClusterTrustBundle](s.Context(), s.bundles, "podstead.dev:c:roots")
	s.check(err)
	return bundle
}

func (s *signing) signForADay(with *Authority) error {
	return with.KeepTrusted(s.Context(), s.client, s.time.Now().Add(24*time.Hour), s.time.Now())
}

func (s *signing) loseAuthority() {
	s.check(s.client.Delete(s.Context(), &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "system", Name: "ca"}}))
}

func (s *signing) wantCondition(kind, text string) {
	s.Helper()
	if got := meta.FindStatusCondition(s.class.Status.Conditions, kind); got.Status != metav1.ConditionTrue || !strings.Contains(got.Message, text) {
		s.Errorf("got %+v, want %q", got, text)
	}
}

func TestARotationWaitsForProjectionsAndForPodCertificates(t *testing.T) {
	s := newSigning(t)
	stale := s.after(0)
	first := stale.Current
	s.check(s.signForADay(stale))
	s.loseAuthority()
	next := s.after(0).Next
	for _, step := range []struct {
		after                 time.Duration
		switched, firstIsKept bool
	}{{90 * time.Second, false, true}, {time.Minute, true, true}, {24*time.Hour - 3*time.Minute, true, true}, {2 * time.Hour, true, false}} {
		signs, published := s.after(step.after).Current, []byte(s.bundle().Spec.TrustBundle)
		if (signs.ID() == next.ID()) != step.switched || first.AnchoredIn(published) != step.firstIsKept || !next.AnchoredIn(published) {
			t.Fatalf("at %+v, the class has %+v", step, s.class.Status)
		}
		if step.switched && step.firstIsKept {
			s.wantCondition(v1alpha1.ConditionRotating, "pod certificates")
		}
	}
	if err := s.signForADay(stale); !apierrors.IsConflict(err) {
		t.Errorf("signing with the authority that is gone: %v", err)
	}
}

func TestARotationWithoutPodCertificatesIsAsQuickAsEver(t *testing.T) {
	s := newSigning(t)
	s.loseAuthority()
	next := s.after(0).Next
	s.after(4 * time.Second)
	if last := s.after(4 * time.Second); last.Current.ID() != next.ID() || len(last.Bundle()) != 1 {
		t.Errorf("the class has %+v", s.class.Status)
	}
}

func TestAnOldRootDoesNotKeepABriefAuthorityFromBeingRenewed(t *testing.T) {
	s := newSigning(t)
	s.check(s.signForADay(s.after(0)))
	s.class.Spec.AutoTLS.CA.Lifetime = &metav1.Duration{Duration: 4 * time.Hour}
	s.check(s.client.Update(t.Context(), s.class))
	s.loseAuthority()
	s.after(0)
	s.after(3 * time.Minute)
	if s.after(2*time.Hour).Next == nil {
		t.Errorf("the class has %+v", s.class.Status)
	}
}

func TestABundleThatIsNotTheClasssIsLeftAloneAndHoldsTheRotation(t *testing.T) {
	s := newSigning(t)
	first := s.after(0)
	s.check(s.signForADay(first))
	foreign := s.bundle()
	foreign.Labels, foreign.OwnerReferences = nil, nil
	raw, err := s.bundles.Encode("ClusterTrustBundle", foreign)
	s.check(err)
	_, err = s.bundles.Update(t.Context(), raw, metav1.UpdateOptions{})
	s.check(err)

	s.loseAuthority()
	s.after(0)
	if s.after(time.Hour).Current.ID() != first.Current.ID() {
		t.Error("an authority that pods cannot trust has begun to sign")
	}
	s.wantCondition(v1alpha1.ConditionReady, "")
	s.wantCondition(v1alpha1.ConditionDegraded, "podstead.dev:c:roots is something else's")

	s.class.Spec.AutoTLS, s.class.Spec.K8sSearch = nil, &v1alpha1.K8sSearch{}
	s.check(s.client.Update(t.Context(), s.class))
	if s.after(0); s.bundle() == nil || s.bundle().Spec != foreign.Spec {
		t.Errorf("the bundle is now %+v", s.bundle())
	}
}

func TestAClassThatStopsSigningWithdrawsItsBundle(t *testing.T) {
	s := newSigning(t)
	if got := s.class.Status.SignerName; got != "podstead.dev/c" || s.bundle().Spec.SignerName != got {
		t.Errorf("the signer is %q, and the bundle %+v", got, s.bundle())
	}
	s.class.Spec.AutoTLS, s.class.Spec.K8sSearch = nil, &v1alpha1.K8sSearch{}
	s.check(s.client.Update(t.Context(), s.class))
	if s.after(0); s.bundle() != nil || s.class.Status.SignerName != "" {
		t.Errorf("the class has %+v, and the bundle is %+v", s.class.Status, s.bundle())
	}
}
