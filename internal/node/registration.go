package node

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/component-helpers/apimachinery/lease"
	"k8s.io/klog/v2"
	"k8s.io/utils/clock"
)

// The kubelet's intervals, which the node lifecycle controller's defaults assume.
const (
	leaseSeconds      = 40
	renewInterval     = 10 * time.Second
	heartbeatInterval = 5 * time.Minute
)

// requestTimeout bounds a write, so that a dead connection stalls nothing for long.
const requestTimeout = 10 * time.Second

// registration keeps the Node and its Lease in the API server.
type registration struct {
	client kubernetes.Interface
	want   *corev1.Node
	// stored is the Node as last seen.
	stored atomic.Pointer[corev1.Node]
}

// node may be renewInterval out of date.
func (r *registration) node() *corev1.Node { return r.stored.Load() }

// read returns the Node as it is now.
func (r *registration) read(ctx context.Context) (*corev1.Node, error) {
	node, err := r.client.CoreV1().Nodes().Get(ctx, r.want.Name, metav1.GetOptions{})
	if err != nil {
		return nil, err
	}
	node.Status = nodeStatus(node.Status, r.want.Status, time.Now())
	return node, nil
}

// register waits out an API server that is not up yet, but not one that refuses the Node.
func (r *registration) register(ctx context.Context) error {
	for delay := firstRetry; ; delay = min(2*delay, maxRetry) {
		err := r.sync(ctx, true)
		if err == nil || ctx.Err() != nil {
			return nil
		}
		if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) {
			return fmt.Errorf("registering node %s: %w", r.want.Name, err)
		}
		klog.FromContext(ctx).Error(err, "Could not register the node; trying again")
		sleep(ctx, delay)
	}
}

// keepAlive renews the lease and repairs the Node until ctx ends.
func (r *registration) keepAlive(ctx context.Context) {
	name := r.want.Name
	ownedByNode := func(l *coordinationv1.Lease) error {
		l.OwnerReferences = []metav1.OwnerReference{{APIVersion: "v1", Kind: "Node", Name: name, UID: r.node().UID}}
		return nil
	}
	go lease.NewController(clock.RealClock{}, r.client, name, leaseSeconds, nil, renewInterval, name, corev1.NamespaceNodeLease, ownedByNode).Run(ctx)
	wait.UntilWithContext(ctx, func(ctx context.Context) {
		if err := r.sync(ctx, false); err != nil && !apierrors.IsConflict(err) && ctx.Err() == nil {
			klog.FromContext(ctx).Error(err, "Could not update the node's status")
		}
	}, renewInterval)
}

// sync makes the Node exist and be Ready. Labels are set only on starting, so as not to
// fight an administrator.
func (r *registration) sync(ctx context.Context, starting bool) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	nodes := r.client.CoreV1().Nodes()
	node, err := nodes.Get(ctx, r.want.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		node = r.want.DeepCopy()
		node.Status = nodeStatus(corev1.NodeStatus{}, r.want.Status, time.Now())
		node, err = nodes.Create(ctx, node, metav1.CreateOptions{})
	}
	if err != nil {
		return err
	}

	updated := node.DeepCopy()
	updated.Status = nodeStatus(node.Status, r.want.Status, time.Now())
	if starting {
		updated.Labels = map[string]string{}
		maps.Copy(updated.Labels, node.Labels)
		maps.Copy(updated.Labels, r.want.Labels)
	}
	r.stored.Store(updated)
	if equality.Semantic.DeepEqual(node, updated) {
		return nil
	}
	_, err = nodes.UpdateStatus(ctx, updated.DeepCopy(), metav1.UpdateOptions{})
	return err
}

// nodeStatus lays what the node knows over the stored status. Conditions and extended
// resources that others have added stay.
func nodeStatus(stored, own corev1.NodeStatus, now time.Time) corev1.NodeStatus {
	status := *stored.DeepCopy()
	status.Addresses, status.DaemonEndpoints = own.Addresses, own.DaemonEndpoints
	status.NodeInfo, status.DeclaredFeatures = own.NodeInfo, own.DeclaredFeatures
	status.Capacity = corev1.ResourceList{}
	maps.Copy(status.Capacity, stored.Capacity)
	maps.Copy(status.Capacity, own.Capacity)
	status.Allocatable = status.Capacity.DeepCopy()
	maps.Copy(status.Allocatable, own.Allocatable)

	ready := corev1.NodeCondition{
		Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "NodeReady", Message: "the node is running pods",
		LastHeartbeatTime: metav1.NewTime(now), LastTransitionTime: metav1.NewTime(now),
	}
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c corev1.NodeCondition) bool {
		if c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue {
			ready.LastTransitionTime = c.LastTransitionTime
			if now.Sub(c.LastHeartbeatTime.Time) < heartbeatInterval {
				ready.LastHeartbeatTime = c.LastHeartbeatTime
			}
		}
		// In the node's absence the control plane adds pressure conditions, as Unknown.
		// The node does not measure pressure, so they would stay so.
		return c.Type == corev1.NodeReady || c.Reason == "NodeStatusUnknown" || c.Reason == "NodeStatusNeverUpdated"
	})
	status.Conditions = append(status.Conditions, ready)
	return status
}
