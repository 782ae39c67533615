package storage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	volumehelper "k8s.io/component-helpers/storage/volume"
)

func (p *provisioner) syncClaim(ctx context.Context, name cache.ObjectName) error {
	claim, err := p.claims.PersistentVolumeClaims(name.Namespace).Get(name.Name)
	if err == nil && (awaitsVolume(claim, p.NodeName) || awaitsExpansion(claim)) {
		claim, err = p.core.PersistentVolumeClaims(name.Namespace).Get(ctx, name.Name, metav1.GetOptions{})
	}
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil:
		return err
	case awaitsVolume(claim, p.NodeName):
		if err = p.provision(ctx, claim); err != nil {
			p.events.Event(claim, corev1.EventTypeWarning, "ProvisioningFailed", err.Error())
		}
	case awaitsExpansion(claim):
		if err = p.expand(ctx, claim); err != nil && !apierrors.IsConflict(err) {
			p.events.Event(claim, corev1.EventTypeWarning, "VolumeResizeFailed", err.Error())
		}
	}
	return err
}

// provision makes the directory before the volume, so no pod is ever given a volume without one.
func (p *provisioner) provision(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	if _, err := p.core.PersistentVolumes().Get(ctx, volumeName(claim), metav1.GetOptions{}); !apierrors.IsNotFound(err) {
		return err
	}
	class, err := p.Client.StorageV1().StorageClasses().Get(ctx, volumehelper.GetPersistentVolumeClaimClass(claim), metav1.GetOptions{})
	if err != nil {
		return err
	}
	if why := refusal(claim, class); why != "" {
		return errors.New(why)
	}
	node, err := p.core.Nodes().Get(ctx, p.NodeName, metav1.GetOptions{})
	if err != nil {
		return err
	}
	if node.Labels[corev1.LabelHostname] == "" {
		return fmt.Errorf("node %s lacks the label %s, which ties a volume to it", node.Name, corev1.LabelHostname)
	}

	dir := filepath.Join(p.Dir, volumeName(claim))
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if err := errors.Join(os.Chmod(dir, 0o777), syncDir(dir), syncDir(p.Dir)); err != nil {
		return err
	}
	if _, err := p.core.PersistentVolumes().Create(ctx, newVolume(claim, class, node, dir), metav1.CreateOptions{}); err != nil {
		return err
	}
	p.events.Eventf(claim, corev1.EventTypeNormal, "ProvisioningSucceeded", "Made %s on node %s", dir, node.Name)
	return nil
}

// expand only writes the new size down: a directory can already fill its filesystem.
func (p *provisioner) expand(ctx context.Context, claim *corev1.PersistentVolumeClaim) error {
	pv, err := p.core.PersistentVolumes().Get(ctx, claim.Spec.VolumeName, metav1.GetOptions{})
	if err != nil || !provisionedOn(pv, p.NodeName) {
		return err
	}
	if wanted := claim.Spec.Resources.Requests.Storage(); pv.Spec.Capacity.Storage().Cmp(*wanted) < 0 {
		pv.Spec.Capacity[corev1.ResourceStorage] = *wanted
		if _, err := p.core.PersistentVolumes().Update(ctx, pv, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	claim.Status.Capacity = pv.Spec.Capacity
	if _, err := p.core.PersistentVolumeClaims(claim.Namespace).UpdateStatus(ctx, claim, metav1.UpdateOptions{}); err != nil {
		return err
	}
	p.events.Eventf(claim, corev1.EventTypeNormal, "VolumeResizeSuccessful", "The size is now %s; it is not enforced", pv.Spec.Capacity.Storage())
	return nil
}

func syncDir(dir string) error {
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
