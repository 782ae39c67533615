package podcert

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	certificatesv1 "k8s.io/api/certificates/v1"
	certificatesv1beta1 "k8s.io/api/certificates/v1beta1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/certapi"
	"github.com/podstead/podstead/internal/operator/secretclass"
	"github.com/podstead/podstead/internal/shared/message"
	"github.com/podstead/podstead/internal/workload/render"
)

// +kubebuilder:rbac:groups=certificates.k8s.io,resources=podcertificaterequests,verbs=get;list;watch
// +kubebuilder:rbac:groups=certificates.k8s.io,resources=podcertificaterequests/status,verbs=patch
// +kubebuilder:rbac:groups=certificates.k8s.io,resources=signers,resourceNames=podstead.dev/*,verbs=sign
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get

const (
	workers = 4
	// A request that waits is looked at again after a quarter of its age, within these bounds.
	minRecheck, maxRecheck = 250 * time.Millisecond, 30 * time.Second
)

type reconciler struct {
	api    *certapi.API
	client client.Client
	// live serves every read that leads to a write, since a certificate cannot be taken back, and the cache keeps little of most pods.
	live                     client.Reader
	events                   events.EventRecorder
	clock                    clock.PassiveClock
	namespace, clusterDomain string
}

// Register adds the controller to a manager. It is idle while the cluster has no pod certificates. namespace is the operator's own.
func Register(ctx context.Context, mgr manager.Manager, api *certapi.API, namespace, clusterDomain string) error {
	r := &reconciler{
		api: api, client: mgr.GetClient(), live: mgr.GetAPIReader(), events: mgr.GetEventRecorder("podstead-operator"),
		clock: clock.RealClock{}, namespace: namespace, clusterDomain: clusterDomain,
	}
	return builder.ControllerManagedBy(mgr).Named("pod-certificate").
		WithOptions(controller.Options{
			MaxConcurrentReconciles: workers,
			RateLimiter:             workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](minRecheck, maxRecheck),
		}).
		WatchesRawSource(api.Watch(certapi.Requests, "", func(raw *unstructured.Unstructured) types.NamespacedName { return r.followed(ctx, raw) })).
		Complete(r)
}

// followed leaves out what another signer has yet to sign, and an answer that there is no call to note. A starting operator finds thousands of those.
func (r *reconciler) followed(ctx context.Context, raw *unstructured.Unstructured) types.NamespacedName {
	var seen request
	if runtime.DefaultUnstructuredConverter.FromUnstructured(raw.Object, &seen) == nil {
		_, ours := render.ClassOfSigner(seen.Spec.SignerName)
		if !ours && seen.Status.NotAfter == nil || len(seen.Status.Conditions) > 0 && r.needsNoNote(ctx, &seen) {
			return types.NamespacedName{}
		}
	}
	return client.ObjectKeyFromObject(raw)
}

func (r *reconciler) Reconcile(ctx context.Context, key reconcile.Request) (reconcile.Result, error) {
	result, err := r.answer(ctx, key.NamespacedName)
	switch {
	case apierrors.IsConflict(err), apierrors.IsNotFound(err):
		return reconcile.Result{RequeueAfter: minRecheck}, nil
	case errors.Is(err, certapi.ErrNotServed):
		return reconcile.Result{}, nil
	}
	return result, err
}

func (r *reconciler) answer(ctx context.Context, key types.NamespacedName) (reconcile.Result, error) {
	requests, err := r.api.Client(ctx, certapi.Requests)
	if err != nil {
		return reconcile.Result{}, err
	}
	asked, err := certapi.Read[request](ctx, requests.Namespace(key.Namespace), key.Name)
	if err != nil || asked == nil {
		return reconcile.Result{}, err
	}
	class, ours := render.ClassOfSigner(asked.Spec.SignerName)
	// Each of the conditions that a request can have is final.
	if !ours || len(asked.Status.Conditions) > 0 {
		return reconcile.Result{}, r.noteExpiry(ctx, asked)
	}
	s, authority, err := r.read(ctx, asked, class)
	if err != nil {
		return reconcile.Result{}, err
	}

	v := decide(s)
	var status certificatesv1beta1.PodCertificateRequestStatus
	condition := metav1.Condition{Status: metav1.ConditionTrue, Message: v.message, LastTransitionTime: metav1.NewTime(s.now)}
	switch {
	case v.certificate != nil:
		condition.Type, condition.Reason = certificatesv1.PodCertificateRequestConditionTypeIssued, "Signed"
		if status, err = r.sign(ctx, s, authority, v.certificate); err != nil {
			return reconcile.Result{}, err
		}
	case v.denial != "":
		condition.Type, condition.Reason = certificatesv1.PodCertificateRequestConditionTypeDenied, v.denial
	default:
		// A request has no condition for this.
		if s.age() >= patience {
			r.events.Eventf(s.pod, nil, corev1.EventTypeWarning, message.ReasonCertificatePending, "Sign", "The certificate from %s waits: %s", asked.Spec.SignerName, v.message)
		}
		return reconcile.Result{RequeueAfter: min(max(s.age()/4, minRecheck), maxRecheck)}, nil
	}
	status.Conditions = []metav1.Condition{condition}
	patch, err := json.Marshal(struct {
		Metadata metav1.ObjectMeta                               `json:"metadata"`
		Status   certificatesv1beta1.PodCertificateRequestStatus `json:"status"`
	}{metav1.ObjectMeta{ResourceVersion: asked.ResourceVersion}, status})
	if err != nil {
		return reconcile.Result{}, err
	}
	if _, err := requests.Namespace(key.Namespace).Patch(ctx, key.Name, types.MergePatchType, patch, metav1.PatchOptions{}, "status"); err != nil {
		return reconcile.Result{}, fmt.Errorf("answering the request: %w", err)
	}
	if v.certificate != nil && v.certificate.lacks != "" {
		r.events.Eventf(s.pod, nil, corev1.EventTypeWarning, v1alpha1.ReasonCertificateIncomplete, "Sign",
			"The certificate from %s lacks the name of Service %s, which is missing or does not name this pod; it is renewed early", asked.Spec.SignerName, v.certificate.lacks)
	}
	return reconcile.Result{}, nil
}

func (r *reconciler) sign(ctx context.Context, s *snapshot, authority *secretclass.Authority, c *certificate) (status certificatesv1beta1.PodCertificateRequestStatus, err error) {
	if err := authority.KeepTrusted(ctx, r.client, c.notAfter, s.now); err != nil {
		return status, fmt.Errorf("recording the certificate's expiry: %w", err)
	}
	if c.workload != "" && certifiedFor(s.pod) != c.workload {
		if err := r.markCertified(ctx, s, c.workload); err != nil {
			return status, fmt.Errorf("marking pod %s: %w", s.pod.Name, err)
		}
	}
	at := c.notBefore.Add(backdate)
	c.Lifetime = c.notAfter.Sub(at)
	chain, err := authority.Current.CertifyPEM(c.Request, c.key, at, backdate)
	return certificatesv1beta1.PodCertificateRequestStatus{
		CertificateChain: string(chain),
		NotBefore:        &metav1.Time{Time: c.notBefore}, BeginRefreshAt: &metav1.Time{Time: c.refreshAt}, NotAfter: &metav1.Time{Time: c.notAfter},
	}, err
}

func (r *reconciler) markCertified(ctx context.Context, s *snapshot, workload types.UID) error {
	// With the UID among the differences, the patch fails on another pod of the same name.
	base, marked := &corev1.Pod{}, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: s.pod.Namespace, Name: s.pod.Name, UID: s.pod.UID}}
	marked.Status.Conditions = []corev1.PodCondition{{
		Type: conditionCertified, Status: corev1.ConditionTrue, Reason: "InstanceOfWorkload", Message: string(workload), LastTransitionTime: metav1.NewTime(s.now),
	}}
	return r.client.Status().Patch(ctx, marked, client.StrategicMergeFrom(base))
}

// read stops once it has enough for a denial.
func (r *reconciler) read(ctx context.Context, asked *request, class string) (*snapshot, *secretclass.Authority, error) {
	s := &snapshot{now: r.clock.Now(), clusterDomain: r.clusterDomain, request: asked, services: map[string]*corev1.Service{}}
	var err error
	if s.pod, err = get[corev1.Pod](ctx, r.live, asked.Namespace, asked.Spec.PodName); err != nil || s.pod == nil {
		return s, nil, err
	}
	if s.class, err = get[v1alpha1.SecretClass](ctx, r.live, "", class); err != nil {
		return s, nil, err
	}
	if s.namespace, err = get[corev1.Namespace](ctx, r.live, "", asked.Namespace); err != nil || s.refusal().denial != "" {
		return s, nil, err
	}

	authority, err := secretclass.ReadAuthority(ctx, r.live, r.namespace, s.class)
	if err != nil || authority == nil {
		return s, nil, err
	}
	s.trust = &authority.Trust
	bundles, err := r.api.Client(ctx, certapi.Bundles)
	if err != nil {
		return s, nil, err
	}
	if bundle, err := certapi.Read[certificatesv1.ClusterTrustBundle](ctx, bundles, secretclass.ClusterBundleName(class)); err != nil {
		return s, nil, err
	} else if bundle != nil {
		s.published = bundle.Spec.TrustBundle
	}

	if claimsInstance(s.pod) {
		if s.workload, err = get[v1alpha1.Workload](ctx, r.live, asked.Namespace, s.pod.Labels[v1alpha1.LabelWorkload]); err != nil {
			return s, nil, err
		}
	}
	for _, name := range render.ServicesOf(hostsOf(s.pod, s.workload)) {
		if s.services[name], err = get[corev1.Service](ctx, r.live, asked.Namespace, name); err != nil {
			return s, nil, err
		}
	}
	return s, authority, nil
}

// get is nil if there is no such object.
func get[T any, P interface {
	*T
	client.Object
}](ctx context.Context, from client.Reader, namespace, name string) (P, error) {
	object := P(new(T))
	if err := from.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, object); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return object, nil
}
