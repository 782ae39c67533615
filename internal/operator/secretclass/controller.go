// Package secretclass keeps the authority of each autoTls class, rotates it, and publishes its roots.
package secretclass

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/operator/certapi"
	"github.com/podstead/podstead/internal/operator/source"
	"github.com/podstead/podstead/internal/shared/pki"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// +kubebuilder:rbac:groups=podstead.dev,resources=secretclasses,verbs=get;list;watch
// +kubebuilder:rbac:groups=podstead.dev,resources=secretclasses/status;secretclasses/finalizers,verbs=update
// +kubebuilder:rbac:groups="",resources=secrets,verbs=create;patch
// +kubebuilder:rbac:groups="",resources=configmaps,verbs=create;patch;delete

const (
	// LabelBundleOf is on each published bundle, and names its class.
	LabelBundleOf = v1alpha1.Prefix + "trust-bundle"

	holderIndex = "holder"
	// holderRecheck is how often pods are looked at during a rotation, which saves following them between rotations.
	holderRecheck = time.Second
)

type reconciler struct {
	client  client.Client
	live    client.Reader
	names   source.Names
	sources *source.Store
	// api is nil in a simulation.
	api       *certapi.API
	namespace string
	clock     clock.PassiveClock
}

// New returns a reconciler that no manager runs, for a simulation.
func New(cached client.Client, live client.Reader, names source.Names, namespace string, now clock.PassiveClock) reconcile.Reconciler {
	return newReconciler(cached, live, names, namespace, now)
}

func newReconciler(cached client.Client, live client.Reader, names source.Names, namespace string, now clock.PassiveClock) *reconciler {
	return &reconciler{client: cached, live: live, names: names, namespace: namespace, sources: source.NewStore(names, live), clock: now}
}

// Register adds the controller to a manager. namespace is the operator's own.
func Register(ctx context.Context, mgr manager.Manager, names source.Names, api *certapi.API, namespace string) error {
	r := newReconciler(mgr.GetClient(), mgr.GetAPIReader(), names, namespace, clock.RealClock{})
	r.api = api
	err := mgr.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, holderIndex, func(pod client.Object) []string {
		return slices.Collect(maps.Keys(record.Holders(pod.(*corev1.Pod))))
	})
	if err != nil {
		return err
	}
	namespaces := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"}}
	return builder.ControllerManagedBy(mgr).
		For(&v1alpha1.SecretClass{}).
		Owns(&corev1.ConfigMap{}).
		WatchesRawSource(api.Watch(certapi.Bundles, LabelBundleOf, classOfBundle)).
		WatchesRawSource(r.sources.Watch(grant.SourceSecret)).
		WatchesRawSource(watch.Kind[client.Object](names, namespaces, handler.EnqueueRequestsFromMapFunc(r.everyClass))).
		Complete(r)
}

func (r *reconciler) everyClass(ctx context.Context, _ client.Object) []reconcile.Request {
	var classes v1alpha1.SecretClassList
	if err := r.client.List(ctx, &classes); err != nil {
		return nil
	}
	var requests []reconcile.Request
	for _, class := range classes.Items {
		requests = append(requests, reconcile.Request{NamespacedName: types.NamespacedName{Name: class.Name}})
	}
	return requests
}

func (r *reconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	class := &v1alpha1.SecretClass{}
	// Read afresh, or an authority could be generated to settings that were changed just before.
	if err := r.live.Get(ctx, request.NamespacedName, class); err != nil || class.DeletionTimestamp != nil {
		r.sources.Forget(request.NamespacedName)
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	seen := findings{now: r.clock.Now()}
	view := r.sources.View(request.NamespacedName, seen.now)
	defer view.Done()

	var err error
	if class.Spec.AutoTLS != nil {
		err = r.keepAuthority(ctx, view, class, &seen)
	} else {
		err = r.publish(ctx, class, nil, &seen)
	}
	if apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) {
		return reconcile.Result{RequeueAfter: holderRecheck}, nil
	}
	seen.failure = err

	reported := class.DeepCopy()
	if reported.Status = statusOf(class, seen); !equality.Semantic.DeepEqual(reported.Status, class.Status) {
		if updateErr := r.client.Status().Update(ctx, reported); !apierrors.IsConflict(updateErr) {
			err = errors.Join(err, updateErr)
		}
	}
	if err != nil || class.Spec.AutoTLS == nil {
		return reconcile.Result{}, err
	}
	return reconcile.Result{RequeueAfter: seen.recheck(class.Spec.AutoTLS)}, nil
}

// keepAuthority takes at most one step, and only once the roots as they stand have been published.
func (r *reconciler) keepAuthority(ctx context.Context, view *source.View, class *v1alpha1.SecretClass, seen *findings) error {
	stored, err := r.secret(ctx, view, trustName(class.Name))
	if err != nil {
		return err
	}
	if stored != nil {
		if seen.trust, err = pki.ParseTrust(stored.Data); err != nil {
			return fmt.Errorf("the Secret %s/%s is damaged; delete it to start again from the authority: %w", r.namespace, stored.Name, err)
		}
		if err := r.publish(ctx, class, &seen.trust, seen); err != nil {
			return err
		}
		seen.published = true
	}
	if err := r.readSigner(ctx, view, class, seen); err != nil {
		return err
	}
	// With no usable authority, a rotation that is under way still ends.
	wanted := cmp.Or(seen.wanted, seen.trust.Next, seen.trust.Current)
	if wanted == nil {
		return nil
	}

	holders, err := r.holders(ctx, class, seen)
	if err != nil {
		return err
	}
	advanced, wait := seen.trust.Advance(wanted, holders, seen.now)
	if seen.wait = wait; advanced.Since.Equal(seen.trust.Since) {
		return nil
	}
	data, err := advanced.Data()
	if err != nil {
		return err
	}
	// Workloads get certificates as soon as the Secret exists, so the first root goes out before it.
	// A namespace that fails to take it does not keep certificates from the others.
	var unpublished error
	if stored == nil {
		unpublished = r.publish(ctx, class, &advanced, seen)
		seen.published = unpublished == nil
	}
	fresh := metav1.ObjectMeta{Name: trustName(class.Name), OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(class, v1alpha1.SecretClassKind)}}
	if err := r.save(ctx, stored, fresh, data); err != nil {
		return err
	}
	seen.trust = advanced
	return unpublished
}

func (r *reconciler) holders(ctx context.Context, class *v1alpha1.SecretClass, seen *findings) ([]pki.Holder, error) {
	if !seen.rotating() {
		return nil, nil
	}
	var pods corev1.PodList
	if err := r.client.List(ctx, &pods, client.MatchingFields{holderIndex: class.Name}, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	// A pod in a namespace that is no longer served can never catch up.
	served, err := r.served(ctx, class)
	if err != nil {
		return nil, err
	}
	var holders []pki.Holder
	if seen.trust.Next != nil && seen.trust.HasPodCertificates(seen.now) {
		holders = append(holders, pki.Holder{Since: seen.projectedAt()})
	}
	for i := range pods.Items {
		pod := &pods.Items[i]
		// A pod's deletion time is the end of its grace period.
		if served.Has(pod.Namespace) && !render.Ended(pod) && (pod.DeletionTimestamp == nil || pod.DeletionTimestamp.After(seen.now)) {
			holders = append(holders, record.Holders(pod)[class.Name]...)
		}
	}
	return holders, nil
}
