package source

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	watch "sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
)

const classIndex = "class"

// Names reads metadata alone.
type Names struct {
	cache.Cache
	// whole, if set, is the manager's cache. It has the Secrets and claims with a Workload's label, which the other then leaves out.
	whole cache.Cache
}

// NewNames adds the cache to a manager.
func NewNames(ctx context.Context, mgr manager.Manager) (Names, error) {
	others, err := labels.Parse("!" + v1alpha1.LabelWorkload)
	if err != nil {
		return Names{}, err
	}
	names, err := cache.New(mgr.GetConfig(), cache.Options{
		HTTPClient: mgr.GetHTTPClient(), Scheme: mgr.GetScheme(), Mapper: mgr.GetRESTMapper(), DefaultTransform: keepIdentity,
		ByObject: map[client.Object]cache.ByObject{metadataOf(grant.SourceSecret): {Label: others}, metadataOf(Claim): {Label: others}},
	})
	if err != nil {
		return Names{}, err
	}
	classOf := func(secret client.Object) []string {
		if class, labelled := secret.GetLabels()[v1alpha1.LabelClass]; labelled {
			return []string{class}
		}
		return nil
	}
	err = errors.Join(names.IndexField(ctx, metadataOf(grant.SourceSecret), classIndex, classOf), mgr.GetCache().IndexField(ctx, &corev1.Secret{}, classIndex, classOf))
	if err != nil {
		return Names{}, err
	}
	n := Names{names, mgr.GetCache()}
	return n, mgr.Add(n)
}

// NeedLeaderElection lets a standby fill the cache too, which it must to become ready.
func (Names) NeedLeaderElection() bool { return false }

// inWhole is an empty object of a kind of which some are in the manager's cache instead, or else nil.
func (n Names) inWhole(kind grant.SourceKind) client.Object {
	switch {
	case n.whole == nil:
	case kind == grant.SourceSecret:
		return &corev1.Secret{}
	case kind == Claim:
		return &corev1.PersistentVolumeClaim{}
	}
	return nil
}

// Get implements client.Reader.
func (n Names) Get(ctx context.Context, name client.ObjectKey, into client.Object, options ...client.GetOption) error {
	kind := grant.SourceKind(into.GetObjectKind().GroupVersionKind().Kind)
	err := n.Cache.Get(ctx, name, into, options...)
	partial, isPartial := into.(*metav1.PartialObjectMetadata)
	if !apierrors.IsNotFound(err) || !isPartial || n.inWhole(kind) == nil {
		return err
	}
	whole := n.inWhole(kind)
	if err := n.whole.Get(ctx, name, whole); err != nil {
		return err
	}
	partial.ObjectMeta = identityOf(whole)
	return nil
}

// ofClass has the labels of each Secret of a namespace that carries a class's, by name.
func (n Names) ofClass(ctx context.Context, namespace, class string) (map[string]map[string]string, error) {
	options, labelsOf := []client.ListOption{client.InNamespace(namespace), client.MatchingFields{classIndex: class}}, map[string]map[string]string{}
	others := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "SecretList"}}
	err := n.List(ctx, others, options...)
	var labelled corev1.SecretList
	if err == nil && n.whole != nil {
		err = n.whole.List(ctx, &labelled, options...)
	}
	for i := range others.Items {
		labelsOf[others.Items[i].Name] = others.Items[i].Labels
	}
	for i := range labelled.Items {
		labelsOf[labelled.Items[i].Name] = labelled.Items[i].Labels
	}
	return labelsOf, err
}

func (n Names) watch(kind grant.SourceKind, handler handler.EventHandler) watch.Source {
	all := sources{watch.Kind[client.Object](n.Cache, metadataOf(kind), handler)}
	if whole := n.inWhole(kind); whole != nil {
		all = append(all, watch.Kind(n.whole, whole, handler))
	}
	return all
}

// sources are several as one.
type sources []watch.SyncingSource

func (all sources) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) (err error) {
	for _, each := range all {
		err = errors.Join(err, each.Start(ctx, queue))
	}
	return err
}

func (all sources) WaitForSync(ctx context.Context) (err error) {
	for _, each := range all {
		err = errors.Join(err, each.WaitForSync(ctx))
	}
	return err
}

func keepIdentity(object any) (any, error) {
	if partial, ok := object.(*metav1.PartialObjectMetadata); ok {
		partial.ObjectMeta = identityOf(partial)
	}
	return object, nil
}

// identityOf drops annotations above all: `kubectl apply` records a Secret's whole content in one.
func identityOf(object metav1.Object) metav1.ObjectMeta {
	kept := metav1.ObjectMeta{
		Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID(),
		ResourceVersion: object.GetResourceVersion(), DeletionTimestamp: object.GetDeletionTimestamp(),
	}
	if ignored, labelled := object.GetLabels()[v1alpha1.LabelIgnoreChanges]; kept.Namespace == "" || object.GetLabels()[v1alpha1.LabelClass] != "" {
		kept.Labels = object.GetLabels()
	} else if labelled {
		kept.Labels = map[string]string{v1alpha1.LabelIgnoreChanges: ignored}
	}
	return kept
}

func metadataOf(kind grant.SourceKind) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: string(kind)}}
}
