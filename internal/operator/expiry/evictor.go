package expiry

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"k8s.io/utils/clock"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/podstead/podstead/internal/operator/metrics"
	"github.com/podstead/podstead/internal/operator/pace"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// blockedRetry is how soon an eviction that had to wait is tried again.
	blockedRetry = 2 * time.Second
	// infancy is how long an owner's new pod gets to become ready.
	infancy = 30 * time.Second
	// successorTimeout is how long an owner gets to make a pod in place of an evicted one.
	successorTimeout = time.Minute
)

// evictor has a single worker, so that no two evictions are decided at once.
type evictor struct {
	pods     client.Reader
	live     client.Reader
	evict    func(ctx context.Context, pod metav1.Object) error
	events   events.EventRecorder
	counters *metrics.Counters
	clock    clock.PassiveClock
	last     map[types.UID]eviction
}

func newEvictor(cluster Cluster) *evictor {
	return &evictor{
		pods: cluster.Client, live: cluster.Live, evict: cluster.Evict,
		events: cluster.Events, counters: cluster.Counters, clock: cluster.Clock, last: map[types.UID]eviction{},
	}
}

// eviction covers the moment in which an owner's pods all look well, because the cache does not
// show the evicted one leaving yet, or its successor has not been made.
type eviction struct {
	pod types.UID
	// size is how many pods the owner had, ready or not.
	size int
	at   time.Time
}

// then is the next eviction from the same owner. That of an unready pod need not have waited for this one's successor.
func (last eviction) then(pod *corev1.Pod, family []corev1.Pod, now time.Time) eviction {
	size := 0
	for i := range family {
		if family[i].DeletionTimestamp == nil && !render.Ended(&family[i]) {
			size++
		}
	}
	return eviction{pod.UID, max(size, last.size), now}
}

func (e *evictor) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	subject, waiting := metrics.PlainPods(request.Namespace), false
	defer func() {
		if !waiting {
			e.counters.Release(subject, func(pod string) bool { return pod == request.Name })
		}
	}()
	pod := &corev1.Pod{}
	if err := e.pods.Get(ctx, request.NamespacedName, pod); err != nil || pod.DeletionTimestamp != nil || render.Ended(pod) {
		return reconcile.Result{}, client.IgnoreNotFound(err)
	}
	valid, malformed := expiry.Annotations(pod.Annotations)
	if len(malformed) > 0 {
		e.warn(pod, "MalformedExpiry", "Ignoring %s: write the time as in 2030-01-31T12:00:00Z", strings.Join(malformed, ", "))
	}
	// A Workload evicts its own expired pods, within its budget.
	owner, ours := foreignOwner(pod)
	if len(valid) == 0 || ours || expiry.BeingRestored(pod) {
		return reconcile.Result{}, nil
	}
	now, expired := e.clock.Now(), expiry.Format(valid[0].At)
	due := valid[0].At
	// An expiry annotation in a pod template makes every successor expire at birth, which must not become a tight loop.
	if grown := pod.CreationTimestamp.Add(infancy); owner != nil && !serving(pod) && grown.After(due) {
		due = grown
	}
	if now.Before(due) {
		return reconcile.Result{RequeueAfter: min(due.Sub(now), pace.MaxWait)}, nil
	}

	waiting = true
	var family corev1.PodList
	if owner != nil {
		if err := e.pods.List(ctx, &family, client.InNamespace(pod.Namespace), client.MatchingFields{ownerIndex: string(owner.UID)}); err != nil {
			return reconcile.Result{}, err
		}
		maps.DeleteFunc(e.last, func(_ types.UID, last eviction) bool { return now.Sub(last.at) > successorTimeout })
		if awaited := awaited(family.Items, e.last[owner.UID]); awaited != "" && serving(pod) {
			e.warn(pod, "EvictionWaiting", "Expired at %s, and waiting for %s", expired, awaited)
			return reconcile.Result{RequeueAfter: blockedRetry}, nil
		}
	}

	switch claim, err := e.deletedClaim(ctx, pod); {
	case err != nil:
		return reconcile.Result{}, err
	case claim != "":
		e.warn(pod, "EvictionWaiting", "Expired at %s, but claim %s is being deleted and lasts only as long as the pod; save its data, and then delete the pod", expired, claim)
		return reconcile.Result{RequeueAfter: pace.MaxWait}, nil
	}

	err := e.evict(ctx, pod)
	if apierrors.IsTooManyRequests(err) {
		e.counters.Blocked(subject, pod.Name)
	}
	// Unless it was plainly refused, it may have happened.
	if len(family.Items) > 0 && !apierrors.IsTooManyRequests(err) && !apierrors.IsForbidden(err) && !apierrors.IsInternalError(err) {
		e.last[owner.UID] = e.last[owner.UID].then(pod, family.Items, now)
	}
	switch {
	case err == nil:
		why := fmt.Sprintf("Evicted, as its expiry annotation %s passed at %s", valid[0].Key, expired)
		if valid[0].Key == sourcesChanged {
			why = "Evicted, as a Secret or ConfigMap that it uses has changed"
		}
		log.FromContext(ctx).Info(why, "reason", "Expired")
		e.events.Eventf(pod, nil, corev1.EventTypeNormal, "Expired", "Evict", "%s", why)
	case !apierrors.IsNotFound(err):
		e.warn(pod, "EvictionWaiting", "Expired at %s, but cannot be evicted yet: %v", expired, err)
		return reconcile.Result{RequeueAfter: blockedRetry}, nil
	}
	return reconcile.Result{}, nil
}

// deletedClaim names one whose data would go with the pod, or is empty. It reads afresh, as the cached pod has no volumes.
func (e *evictor) deletedClaim(ctx context.Context, cached *corev1.Pod) (string, error) {
	pod := &corev1.Pod{}
	if err := e.live.Get(ctx, client.ObjectKeyFromObject(cached), pod); err != nil {
		return "", client.IgnoreNotFound(err)
	}
	for _, volume := range pod.Spec.Volumes {
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		claim := &corev1.PersistentVolumeClaim{}
		err := e.live.Get(ctx, types.NamespacedName{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName}, claim)
		if client.IgnoreNotFound(err) != nil {
			return "", err
		}
		if err == nil && claim.DeletionTimestamp != nil {
			return claim.Name, nil
		}
	}
	return "", nil
}

// awaited says what must recover before another serving pod of an owner goes, or is empty.
func awaited(family []corev1.Pod, last eviction) string {
	// The size is too low if another pod was missing at the time, so its return must not pass for the successor.
	up, replaced := 0, last.size == 0
	var down []string
	for i := range family {
		switch pod := &family[i]; {
		case render.Ended(pod):
		case serving(pod) && pod.UID != last.pod:
			up++
			replaced = replaced || !pod.CreationTimestamp.Time.Before(last.at.Truncate(time.Second))
		default:
			down = append(down, pod.Name)
		}
	}
	switch {
	case len(down) > 0:
		return fmt.Sprintf("pod %s, of the same owner, to be ready", slices.Min(down))
	case up < last.size || !replaced:
		return "its owner to replace the pod that was last evicted"
	}
	return ""
}

func serving(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}

func (e *evictor) warn(pod *corev1.Pod, reason, format string, args ...any) {
	e.events.Eventf(pod, nil, corev1.EventTypeWarning, reason, "Evict", "%.900s", fmt.Sprintf(format, args...))
}
