package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/node/storage/loopfile"
)

// expand writes a size down only once the pod has it.
func (p *provisioner) expand(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	pv, err := p.core.PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil || !provisionedOn(pv, p.NodeName) || pv.Spec.Local == nil {
		return err
	}
	wanted := claim.Spec.Resources.Requests.Storage()
	failure := backends[BackendOf(pv)].grow(ctx, pv.Spec.Local.Path, Bytes(wanted))
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if failure == nil && pv.Spec.Capacity.Storage().Cmp(*wanted) < 0 {
		pv.Spec.Capacity[corev1.ResourceStorage] = *wanted
		if _, err := p.core.PersistentVolumes().Update(ctx, pv, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	status := expansionStatus(claim.Status, pv, failure, metav1.Now())
	if equality.Semantic.DeepEqual(status, claim.Status) {
		return failure
	}
	claim.Status = status
	if _, err := p.core.PersistentVolumeClaims(claim.Namespace).UpdateStatus(ctx, claim, metav1.UpdateOptions{}); err != nil {
		return err
	}
	switch {
	case errors.Is(failure, loopfile.ErrGrowsAtNextMount):
		p.events.Event(claim, corev1.EventTypeNormal, "FileSystemResizeRequired", restartToGrow)
	case failure != nil:
		p.events.Event(claim, corev1.EventTypeWarning, "VolumeResizeFailed", failure.Error())
	case BackendOf(pv) == Directory:
		p.events.Eventf(claim, corev1.EventTypeNormal, "VolumeResizeSuccessful", "The size is now %s; a directory does not enforce it", pv.Spec.Capacity.Storage())
	default:
		p.events.Eventf(claim, corev1.EventTypeNormal, "VolumeResizeSuccessful", "The size is now %s", pv.Spec.Capacity.Storage())
	}
	return failure
}

var restartToGrow = fmt.Sprintf("Delete the claim's pods to finish growing it: %v", loopfile.ErrGrowsAtNextMount)

func isAboutExpansion(c corev1.PersistentVolumeClaimCondition) bool {
	return c.Type == corev1.PersistentVolumeClaimControllerResizeError || c.Type == corev1.PersistentVolumeClaimFileSystemResizePending
}

// expansionStatus is a claim's status after an attempt to grow its volume.
func expansionStatus(old corev1.PersistentVolumeClaimStatus, pv *corev1.PersistentVolume, failure error, now metav1.Time) corev1.PersistentVolumeClaimStatus {
	status := *old.DeepCopy()
	status.Conditions = slices.DeleteFunc(status.Conditions, isAboutExpansion)
	if failure == nil {
		status.Capacity = pv.Spec.Capacity
		return status
	}
	condition := corev1.PersistentVolumeClaimCondition{
		Type: corev1.PersistentVolumeClaimControllerResizeError, Status: corev1.ConditionTrue, Message: failure.Error(), LastTransitionTime: now,
	}
	if errors.Is(failure, loopfile.ErrGrowsAtNextMount) {
		condition.Type, condition.Message = corev1.PersistentVolumeClaimFileSystemResizePending, restartToGrow
		condition.Reason = v1alpha1.ReasonGrowthNeedsNewPod
	}
	for _, before := range old.Conditions {
		if before.Type != condition.Type {
			continue
		}
		// The free space that a message gives changes all the time, and each write would bring the claim here again.
		if now.Sub(before.LastProbeTime.Time) < recheckInterval || before.Message == condition.Message {
			return old
		}
		condition.LastTransitionTime = before.LastTransitionTime
	}
	condition.LastProbeTime = now
	status.Conditions = append(status.Conditions, condition)
	return status
}

// keepMounted has a volume's directory show its files, whether or not a pod uses it. It also restores
// the promised size to a file that has become sparse, or that a backup from before an expansion has replaced.
func (p *provisioner) keepMounted(ctx context.Context, pv *corev1.PersistentVolume) {
	dir := filepath.Join(p.Dir, pv.Name)
	if !provisionedOn(pv, p.NodeName) || BackendOf(pv) != File || pv.Spec.Local == nil || pv.Spec.Local.Path != dir {
		return
	}
	err := loopfile.Grow(ctx, dir, Bytes(pv.Spec.Capacity.Storage()))
	// A pod that needs the volume reports a missing one, and makes one from plain files.
	if err != nil && ctx.Err() == nil && !errors.Is(err, loopfile.ErrGrowsAtNextMount) && !errors.Is(err, loopfile.ErrNoFile) && !errors.Is(err, fs.ErrNotExist) {
		p.events.Event(pv, corev1.EventTypeWarning, "FailedMount", err.Error())
	}
	p.queue.AddAfter(cache.MetaObjectToName(pv), recheckInterval)
}
