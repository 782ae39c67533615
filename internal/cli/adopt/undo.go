package adopt

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// labelUndoing is on the StatefulSet that an undo has made, until that has its own update strategy and retention policy back.
// An annotation would be copied to its history.
const labelUndoing = v1alpha1.Prefix + "undoing-adoption"

// ErrUndone says that there is nothing to undo.
var ErrUndone = errors.New("it is a StatefulSet already")

// Undo gives an unfinished adoption's objects back to a StatefulSet.
type Undo struct {
	// Progress is told what is being waited for or done to a pod, whenever that changes.
	Progress func(string)

	namespace
	record
	originals
	// workload and liveSet are as they were found. Each is nil if there was none.
	workload *v1alpha1.Workload
	liveSet  *appsv1.StatefulSet

	acceptLosses bool
}

// PrepareUndo changes nothing. Its error has a line for each reason not to go on.
func PrepareUndo(ctx context.Context, cluster client.Client, name client.ObjectKey, acceptLosses bool) (*Undo, error) {
	u := &Undo{namespace: namespace{client.NewNamespacedClient(cluster, name.Namespace)}, Progress: func(string) {}, acceptLosses: acceptLosses}
	set, workload := &appsv1.StatefulSet{}, &v1alpha1.Workload{}
	if found, err := u.find(ctx, name.Name, set); err != nil {
		return nil, err
	} else if found {
		u.liveSet = set
	}
	if found, err := u.find(ctx, name.Name, workload); err != nil {
		return nil, err
	} else if found {
		u.workload = workload
	}
	var err error
	switch u.record, err = u.readRecord(ctx, name.Name); {
	case err != nil:
		return nil, err
	case u.plan != nil:
	case u.workload != nil:
		return nil, fmt.Errorf(`there is no ConfigMap %s, so the adoption has ended, or there was none; see "Going back later" in docs/guides/adopt.md`, name.Name+recordSuffix)
	case u.liveSet == nil:
		return nil, fmt.Errorf("namespace %s has no such StatefulSet, and no adoption of one", name.Namespace)
	default:
		// An adoption that was killed as it checked for an operator has stored nothing, and left this.
		if found, err := u.find(ctx, probeName(set.UID), &v1alpha1.Workload{}); found || err != nil {
			return u, err
		}
		return nil, ErrUndone
	}
	if u.originals, err = u.plan.readOriginals(u.manifests); err != nil {
		return nil, fmt.Errorf("in ConfigMap %s, %w; put your own manifest under that key, or finish the adoption", name.Name+recordSuffix, err)
	}

	var (
		pods   corev1.PodList
		claims corev1.PersistentVolumeClaimList
	)
	if err := errors.Join(u.client.List(ctx, &pods, client.MatchingLabels(render.Selector(u.plan.Workload))), u.client.List(ctx, &claims)); err != nil {
		return nil, err
	}
	return u, errors.Join(u.refusals(pods.Items, claims.Items)...)
}

// untouched is true if the adoption has yet to delete the StatefulSet.
func (u *Undo) untouched() bool {
	return u.liveSet != nil && u.liveSet.UID == u.plan.SetUID && u.liveSet.DeletionTimestamp == nil
}

// refusals does no I/O. The pods are those with the Workload's label.
func (u *Undo) refusals(pods []corev1.Pod, claims []corev1.PersistentVolumeClaim) (refusals []error) {
	refuse := func(format string, args ...any) { refusals = append(refusals, fmt.Errorf(format, args...)) }
	if u.workload != nil && u.liveSet != nil && u.liveSet.DeletionTimestamp == nil {
		refuse("both a StatefulSet and a Workload have the name; stop whatever made the StatefulSet again, and delete it with --cascade=orphan")
	} else if u.untouched() {
		return nil
	}

	for i := range pods {
		pod := &pods[i]
		// A StatefulSet would remove it and, under whenScaled: Delete, its claims.
		if _, planned := u.plan.Pods[pod.Name]; !planned && pod.DeletionTimestamp == nil && madeByWorkload(pod) {
			refuse("the StatefulSet has no pod %s; scale the Workload back to the instances that it began with", pod.Name)
		}
		if err := endsDeletedClaim(pod, claims); err != nil && madeByWorkload(pod) && !u.acceptLosses {
			refusals = append(refusals, err)
		}
	}
	if u.acceptLosses {
		return refusals
	}

	for _, name := range slices.Sorted(maps.Keys(u.plan.Claims)) {
		pod := instance.New(u.plan.Workload, "", u.plan.Claims[name]).Name
		if _, used := u.plan.Pods[pod]; used && !slices.ContainsFunc(claims, func(claim corev1.PersistentVolumeClaim) bool { return claim.Name == name }) {
			refuse("claim %s is gone, so %s would start on an empty one; restore it, or pass --accept-losses", name, pod)
		}
	}
	// Once the undo has begun, that has been accepted.
	if w, planned := u.workload, u.plan.Workload.Spec.Image; w != nil && !u.undoing && w.Spec.Image != planned {
		refuse("the Workload's image has been changed to %s, and %s may not read what that has written; if it can, pass --accept-losses", w.Spec.Image, planned)
	}
	if u.workload != nil && !u.undoing && u.workload.Spec.Backup != nil {
		refuse("the StatefulSet would have no backups, and the Workload's Jobs would be left behind; remove spec.backup first, or pass --accept-losses")
	}
	return refusals
}

// endsDeletedClaim is an error if any claim that the pod mounts, its own or not, lasts only as long as its pods.
func endsDeletedClaim(pod *corev1.Pod, claims []corev1.PersistentVolumeClaim) error {
	for i := range claims {
		claim := &claims[i]
		if claim.DeletionTimestamp != nil && slices.ContainsFunc(pod.Spec.Volumes, func(volume corev1.Volume) bool {
			return volume.PersistentVolumeClaim != nil && volume.PersistentVolumeClaim.ClaimName == claim.Name
		}) {
			return fmt.Errorf("claim %s is being deleted, and would go when %s is replaced; save its data, and pass --accept-losses", claim.Name, pod.Name)
		}
	}
	return nil
}

func madeByWorkload(pod *corev1.Pod) bool {
	return pod.Labels[v1alpha1.LabelRevision] != ""
}
