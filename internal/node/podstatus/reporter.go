// Package podstatus writes pods' statuses to the API server.
package podstatus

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
	"github.com/podstead/podstead/internal/node/retry"
)

// startHold is how long a status is held back while a new pod, or a new image, starts. A start within it costs one
// write instead of three. A client that has just changed an image also reads the pod as it would from a kubelet.
const startHold = 300 * time.Millisecond

// busyHold replaces it for as long as a new pod's start goes well. When many start at once, the
// statuses in between would take the CPU that they are waiting for.
const busyHold = 2 * time.Second

// Report is what a worker wants the API server to know.
type Report struct {
	// Pod is the version that Status was worked out from.
	Pod    *corev1.Pod
	Status corev1.PodStatus
	// Released is set once the pod runs nothing, so that its deletion may finish.
	Released bool
	// BetweenImages is as in plan.Plan, and Starting as plan.Snapshot says.
	BetweenImages, Starting bool
}

// Reporter writes one pod's status, and finishes its deletion. It works apart from the
// worker, so that containers are looked after while the API server is away.
type Reporter struct {
	client kubernetes.Interface
	latest atomic.Pointer[Report]
	wake   chan struct{}
	// stored is the newest version seen, whether from the watch or from a write.
	stored  *corev1.Pod
	deleted bool
}

// NewReporter returns the Reporter of one pod.
func NewReporter(client kubernetes.Interface) *Reporter {
	return &Reporter{client: client, wake: make(chan struct{}, 1)}
}

// Submit replaces any report that has not been sent.
func (r *Reporter) Submit(next Report) {
	r.latest.Store(&next)
	select {
	case r.wake <- struct{}{}:
	default:
	}
}

// Run sends the submitted reports until ctx ends.
func (r *Reporter) Run(ctx context.Context) {
	began := time.Now()
	var betweenUntil time.Time
	backoff := retry.Backoff()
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
		if !next.BetweenImages {
			betweenUntil = time.Time{}
		} else if betweenUntil.IsZero() {
			betweenUntil = time.Now().Add(startHold)
		}
		hold := time.Until(betweenUntil)
		if next.Status.Phase == corev1.PodPending {
			patience := startHold
			if next.Starting {
				patience = busyHold
			}
			hold = max(hold, patience-time.Since(began))
		}
		if hold > 0 {
			again = time.After(hold)
			continue
		}
		err := r.send(ctx, next)
		if err == nil || apierrors.IsNotFound(err) || ctx.Err() != nil {
			backoff = retry.Backoff()
			continue
		}
		delay := backoff.Step()
		if delay == retry.MaxDelay {
			klog.FromContext(ctx).Error(err, "Could not report the pod's status; trying again")
		}
		again = time.After(delay)
	}
}

func (r *Reporter) send(ctx context.Context, next *Report) error {
	ctx, cancel := context.WithTimeout(ctx, retry.RequestTimeout)
	defer cancel()
	if r.stored == nil || !older(next.Pod, r.stored) {
		r.stored = next.Pod
	}
	pod := r.stored
	status := plan.Merge(pod.Status, next.Status, time.Now())
	written, _, unchanged, err := statusutil.PatchPodStatus(ctx, r.client, pod.Namespace, pod.Name, pod.UID, pod.Status, status)
	if err != nil {
		return err
	}
	if !unchanged {
		written.ManagedFields = nil
		r.stored = written
	}
	if !next.Released || pod.DeletionTimestamp == nil || r.deleted {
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
