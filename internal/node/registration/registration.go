// Package registration creates the Node, and keeps its status and its Lease current.
package registration

import (
	"context"
	"fmt"
	"maps"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/component-helpers/apimachinery/lease"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"

	"github.com/podstead/podstead/internal/node/retry"
	"github.com/podstead/podstead/internal/shared/admission"
)

// The kubelet's intervals, which the node lifecycle controller's defaults assume.
const (
	leaseSeconds      = 40
	renewInterval     = 10 * time.Second
	heartbeatInterval = 5 * time.Minute
)

// Registration keeps the Node and its Lease in the API server.
type Registration struct {
	// Conditions, if set before Register, gives those of the Node other than Ready. Call Wake when they change.
	Conditions func() []corev1.NodeCondition

	woken  chan struct{}
	client kubernetes.Interface
	want   *corev1.Node
	// stored is the Node as last seen.
	stored atomic.Pointer[corev1.Node]
}

// New returns the Registration of the Node that want describes.
func New(client kubernetes.Interface, want *corev1.Node) *Registration {
	return &Registration{client: client, want: want, woken: make(chan struct{}, 1)}
}

// Wake has the Node's status written now, if it has changed. It does not block.
func (r *Registration) Wake() {
	select {
	case r.woken <- struct{}{}:
	default:
	}
}

func (r *Registration) status(stored corev1.NodeStatus) corev1.NodeStatus {
	own := r.want.Status
	if r.Conditions != nil {
		own.Conditions = r.Conditions()
	}
	return nodeStatus(stored, own, time.Now())
}

// Cached returns the Node as last seen, which may be renewInterval out of date.
func (r *Registration) Cached() *corev1.Node { return r.stored.Load() }

// Read returns the Node as it is now.
func (r *Registration) Read(ctx context.Context) (*corev1.Node, error) {
	node, err := r.client.CoreV1().Nodes().Get(ctx, r.want.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	node.Status = r.status(node.Status)
	return node, nil
}

// Register waits out an API server that is not up yet, and a webhook or policy, but no other refusal of the Node.
func (r *Registration) Register(ctx context.Context) error {
	var refused error
	retry.UntilSuccess(ctx, "Could not register the node; trying again", func(ctx context.Context) error {
		err := r.sync(ctx, true)
		if (apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err)) && !admission.Blocked(err) {
			refused = fmt.Errorf("registering node %s: %w", r.want.Name, err)
			return nil
		}
		return err
	})
	return refused
}

// KeepAlive renews the lease and repairs the Node until ctx ends.
func (r *Registration) KeepAlive(ctx context.Context) {
	name := r.want.Name
	ownedByNode := func(l *coordinationv1.Lease) error {
		l.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: name, UID: r.Cached().UID}}
		return nil
	}
	go lease.NewController(clock.RealClock{}, r.client, name, leaseSeconds, nil, renewInterval, name, corev1.NamespaceNodeLease, ownedByNode).Run(ctx)
	for ctx.Err() == nil {
		if err := r.sync(ctx, false); err != nil && !apierrors.IsConflict(err) && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Could not update the node's status")
		}
		select {
		case <-ctx.Done():
		case <-r.woken:
		case <-time.After(renewInterval):
		}
	}
}

// sync makes the Node exist and be Ready. Labels are set only on starting, so as not to
// fight an administrator.
func (r *Registration) sync(ctx context.Context, starting bool) error {
	ctx, cancel := context.WithTimeout(ctx, retry.RequestTimeout)
	defer cancel()
	nodes := r.client.CoreV1().Nodes()
	node, err := nodes.Get(ctx, r.want.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		node = r.want.DeepCopy()
		node.Status = r.status(corev1.NodeStatus{})
		node, err = nodes.Create(ctx, node, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}

	updated := node.DeepCopy()
	updated.Status = r.status(node.Status)
	if starting {
		updated.Labels = map[string]string{}
		maps.Copy(updated.Labels, node.Labels)
		maps.Copy(updated.Labels, r.want.Labels)
	}
	r.stored.Store(updated)
	if equality.Semantic.DeepEqual(node, updated) {
		return nil
	}
	return patchStatus(ctx, nodes, node, updated)
}
