package adopt

import (
	"context"
	"fmt"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/kubectl/pkg/util/podutils"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
)

// drainPeriod is how long clients get to move off a pod once it is seen to be unready.
const drainPeriod = 2 * time.Second

type moveKind int

const (
	moveDone moveKind = iota
	moveWait
	// moveReplace is for a pod that is out of service already.
	moveReplace
	moveDrain
	moveReopen
)

// move is the next thing to do about the pods that the Workload made.
type move struct {
	kind moveKind
	pod  *corev1.Pod
	why  string
}

// nextMove does no I/O. It takes first what does not work, and a pod that does only while all the others are available.
func nextMove(set *appsv1.StatefulSet, all []corev1.Pod, now time.Time) move {
	// Nothing is deleted before the StatefulSet's controller has shown that it would make it again.
	if set.Status.ObservedGeneration < set.Generation {
		return move{kind: moveWait, why: "Kubernetes has yet to see the StatefulSet"}
	}
	byName := make(map[string]*corev1.Pod, len(all))
	for i := range all {
		byName[all[i].Name] = &all[i]
	}
	var serving, drained *corev1.Pod
	var down []string
	first := ptr.Deref(set.Spec.Ordinals, appsv1.StatefulSetOrdinals{}).Start
	for i := range ptr.Deref(set.Spec.Replicas, 1) {
		name := fmt.Sprintf("%s-%d", set.Name, first+i)
		pod := byName[name]
		if pod == nil || pod.DeletionTimestamp != nil {
			down = append(down, name)
			continue
		}
		controller := metav1.GetControllerOf(pod)
		ours := madeByWorkload(pod) && pod.Labels[v1alpha1.LabelWorkload] == set.Name && (controller == nil || controller.UID == set.UID)
		gate := condition(pod, v1alpha1.ReadinessGate)
		switch {
		case ours && gate == corev1.ConditionFalse && condition(pod, corev1.ContainersReady) == corev1.ConditionTrue && drained == nil:
			drained = pod
		case ours && !podutils.IsPodReady(pod):
			return move{moveReplace, pod, name + " is not ready, and is replaced"}
		case !podutils.IsPodAvailable(pod, set.Spec.MinReadySeconds, metav1.NewTime(now)), !ours && !metav1.IsControlledBy(pod, set):
			down = append(down, name)
		case ours && serving == nil:
			serving = pod
		}
	}
	switch {
	case len(down) > 0 && drained != nil:
		return move{moveReopen, drained, fmt.Sprintf("%s serves again, as %s is not available", drained.Name, down[0])}
	case len(down) > 0:
		return move{kind: moveWait, why: "Waiting for " + down[0] + " to be available"}
	case drained != nil && podutils.IsPodReady(drained):
		return move{kind: moveWait, why: "Taking " + drained.Name + " out of its Services"}
	case drained != nil:
		return move{moveReplace, drained, drained.Name + " is out of its Services, and is replaced"}
	case serving != nil:
		return move{moveDrain, serving, "Taking " + serving.Name + " out of its Services"}
	}
	return move{kind: moveDone}
}

func condition(pod *corev1.Pod, kind corev1.PodConditionType) corev1.ConditionStatus {
	if i := slices.IndexFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); i >= 0 {
		return pod.Status.Conditions[i].Status
	}
	return corev1.ConditionUnknown
}

// replacePods deletes, as a StatefulSet's own update does. A budget would not let a pod be evicted while two are broken.
func (u *Undo) replacePods(ctx context.Context) error {
	var said string
	var since time.Time
	return poll(ctx, func(ctx context.Context) (bool, error) {
		set := &appsv1.StatefulSet{}
		if err := u.client.Get(ctx, client.ObjectKey{Name: u.set.Name}, set); err != nil {
			return false, err
		}
		var pods corev1.PodList
		if err := u.client.List(ctx, &pods); err != nil {
			return false, err
		}
		next := nextMove(set, pods.Items, time.Now())
		// The undo may have waited long since it looked at the claims.
		if (next.kind == moveDrain || next.kind == moveReplace) && !u.acceptLosses {
			var claims corev1.PersistentVolumeClaimList
			if err := u.client.List(ctx, &claims); err != nil {
				return false, err
			} else if err := endsDeletedClaim(next.pod, claims.Items); err != nil {
				return false, err
			}
		}
		if next.why != said && next.kind != moveDone {
			said, since = next.why, time.Now()
			u.Progress(said)
		}
		var err error
		switch next.kind {
		case moveDone:
			return true, nil
		case moveReopen:
			if err = u.setGate(ctx, next.pod, corev1.ConditionTrue); apierrors.IsForbidden(err) {
				err = u.replace(ctx, next.pod)
			}
		case moveDrain:
			if err = u.setGate(ctx, next.pod, corev1.ConditionFalse); apierrors.IsForbidden(err) {
				u.Progress(fmt.Sprintf("It is replaced without that, as in a StatefulSet's own update: %v", err))
				err = u.replace(ctx, next.pod)
			}
		case moveReplace:
			if time.Since(since) >= drainPeriod {
				err = u.replace(ctx, next.pod)
			}
		}
		if apierrors.IsConflict(err) {
			return false, nil
		}
		return false, client.IgnoreNotFound(err)
	})
}

// replace fails if the pod has changed since it was judged: one that was not ready may be by now.
func (u *Undo) replace(ctx context.Context, pod *corev1.Pod) error {
	return u.client.Delete(ctx, pod, client.Preconditions{UID: &pod.UID, ResourceVersion: &pod.ResourceVersion})
}

func (u *Undo) setGate(ctx context.Context, pod *corev1.Pod, status corev1.ConditionStatus) error {
	gated := pod.DeepCopy()
	gated.Status.Conditions = append(
		slices.DeleteFunc(gated.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == v1alpha1.ReadinessGate }),
		corev1.PodCondition{Type: v1alpha1.ReadinessGate, Status: status, Reason: "UndoingAdoption", LastTransitionTime: metav1.Now()},
	)
	return u.client.Status().Patch(ctx, gated, client.StrategicMergeFrom(pod, client.MergeFromWithOptimisticLock{}))
}
