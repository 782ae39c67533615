package netpolicy

import (
	"context"
	"sync/atomic"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	coreinformers "k8s.io/client-go/informers/core/v1"
	networkinginformers "k8s.io/client-go/informers/networking/v1"
	"k8s.io/client-go/tools/cache"
)

// PolicyRules is the least that a node must be allowed: without it, no pod starts.
func PolicyRules() []rbacv1.PolicyRule {
	return []rbacv1.PolicyRule{{APIGroups: []string{"networking.k8s.io"}, Resources: []string{"networkpolicies"}, Verbs: []string{"list", "watch"}}}
}

// Rules adds to PolicyRules what it takes to find every peer.
func Rules() []rbacv1.PolicyRule {
	return append(PolicyRules(), rbacv1.PolicyRule{APIGroups: []string{""}, Resources: []string{"namespaces", "pods"}, Verbs: []string{"list", "watch"}})
}

// A watch is an informer that tells being refused from being slow.
type watch struct {
	cache.SharedIndexInformer
	forbidden atomic.Pointer[error]
}

// refusal is why the watch has never listed anything, if the reason is its identity.
func (w *watch) refusal() error {
	if err := w.forbidden.Load(); err != nil && !w.HasSynced() {
		return *err
	}
	return nil
}

func (w *watch) pending() bool { return !w.HasSynced() && w.refusal() == nil }

func (e *Enforcer) newWatches() (err error) {
	client := e.config.Client
	byNamespace := cache.Indexers{cache.NamespaceIndex: cache.MetaNamespaceIndexFunc}
	if e.policies, err = e.newWatch(networkinginformers.NewNetworkPolicyInformer(client, metav1.NamespaceAll, 0, byNamespace)); err != nil {
		return err
	}
	if e.namespaces, err = e.newWatch(coreinformers.NewNamespaceInformer(client, 0, nil)); err != nil {
		return err
	}
	e.remotePods, err = e.newWatch(coreinformers.NewFilteredPodInformer(client, metav1.NamespaceAll, 0, nil, func(o *metav1.ListOptions) {
		o.FieldSelector = fields.OneTermNotEqualSelector("spec.nodeName", e.config.NodeName).String()
	}))
	return err
}

func (e *Enforcer) newWatch(informer cache.SharedIndexInformer) (*watch, error) {
	w := &watch{SharedIndexInformer: informer}
	if err := w.SetTransform(trim); err != nil {
		return nil, err
	}
	err := w.SetWatchErrorHandlerWithContext(func(ctx context.Context, r *cache.Reflector, err error) {
		if apierrors.IsForbidden(err) {
			w.forbidden.Store(&err)
		}
		cache.DefaultWatchErrorHandler(ctx, r, err)
	})
	if err != nil {
		return nil, err
	}
	return w, e.wakeOn(informer)
}

func (e *Enforcer) wakeOn(informer cache.SharedInformer) error {
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    func(any) { e.wake() },
		UpdateFunc: func(_, _ any) { e.wake() },
		DeleteFunc: func(any) { e.wake() },
	})
	return err
}

// trim keeps only what policies can refer to.
func trim(object any) (any, error) {
	if meta, ok := object.(metav1.Object); ok {
		meta.SetManagedFields(nil)
		meta.SetAnnotations(nil)
	}
	if pod, ok := object.(*corev1.Pod); ok {
		pod.Spec = corev1.PodSpec{HostNetwork: pod.Spec.HostNetwork, Containers: []corev1.Container{{Ports: namedPorts(pod)}}}
		pod.Status = corev1.PodStatus{Phase: pod.Status.Phase, PodIPs: pod.Status.PodIPs}
	}
	return object, nil
}
