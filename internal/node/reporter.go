package node

import (
	"context"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/kubernetes"
	"k8s.io/klog/v2"
	statusutil "k8s.io/kubernetes/pkg/util/pod"

	"github.com/podstead/podstead/internal/node/plan"
)

// pendingHold is how long a new pod's Pending status is held back. A pod that starts
// within it costs one write instead of three.
const pendingHold = 300 * time.Millisecond

// report is what a worker wants the API server to know.
type report struct {
	// pod is the version that status was worked out from.
	pod      *corev1.Pod
	status   corev1.PodStatus
	released bool
}

// reporter writes one pod's status, and finishes its deletion. It works apart from the
// worker, so that containers are looked after while the API server is away.
type reporter struct {
	client kubernetes.Interface
	latest atomic.Pointer[report]
	wake   signal
	// stored is the newest version seen, whether from the watch or from a write.
	stored  *corev1.Pod
	deleted bool
}

func newReporter(client kubernetes.Interface) *reporter {
	return &reporter{client: client, wake: newSignal()}
}

// submit replaces any report that has not been sent.
func (r *reporter) submit(next report) {
	r.latest.Store(&next)
	r.wake.signal()
}

func (r *reporter) run(ctx context.Context) {
	holdUntil := time.Now().Add(pendingHold)
	delay := firstRetry
	var again <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.wake:
		case <-again:
		}
		again = nil
		next := r.latest.Load()
		if hold := time.Until(holdUntil); hold > 0 && next.status.Phase == corev1.PodPending {
			again = time.After(hold)
			continue
		}
		err := r.send(ctx, next)
		if err == nil || apierrors.IsNotFound(err) || ctx.Err() != nil {
			delay = firstRetry
			continue
		}
		if delay == maxRetry {
			klog.FromContext(ctx).Error(err, "Could not report the pod's status; trying again")
		}
		again, delay = time.After(delay), min(2*delay, maxRetry)
	}
}

func (r *reporter) send(ctx context.Context, next *report) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if r.stored == nil || !older(next.pod, r.stored) {
		r.stored = next.pod
	}
	pod := r.stored
	status := plan.Merge(pod.Status, next.status, time.Now())
	written, _, unchanged, err := statusutil.PatchPodStatus(ctx, r.client, pod.Namespace, pod.Name, pod.UID, pod.Status, status)
	if err != nil {
		return err
	}
	if !unchanged {
		written.ManagedFields = nil
		r.stored = written
	}
	if !next.released || pod.DeletionTimestamp == nil || r.deleted {
		return nil
	}
	// The UID spares a new pod of the same name.
	err = r.client.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, metav1.DeleteOptions{
		GracePeriodSeconds: new(int64(0)),
		Preconditions:      metav1.NewUIDPreconditions(string(pod.UID)),
	})
	r.deleted = err == nil
	return err
}

func older(a, b *corev1.Pod) bool {
	order, err := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion)
	return err == nil && order < 0
}
