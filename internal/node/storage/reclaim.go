package storage

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"

	"github.com/podstead/podstead/internal/node/storage/loopfile"
	"github.com/podstead/podstead/internal/shared/datadir"
)

func (p *provisioner) syncVolume(ctx context.Context, name cache.ObjectName) error {
	pv, err := p.volumes.Get(name.Name)
	if err == nil && reclaimActionFor(pv, p.NodeName) != leave {
		pv, err = p.core.PersistentVolumes().Get(ctx, name.Name, metav1.GetOptions{})
	}
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	switch reclaimActionFor(pv, p.NodeName) {
	case removeFinalizer:
		return p.removeFinalizer(ctx, pv)
	case erase:
		if err = p.erase(ctx, pv); err != nil && !apierrors.IsConflict(err) {
			p.events.Event(pv, corev1.EventTypeWarning, "VolumeFailedDelete", err.Error())
		}
	case leave:
		if BackendOf(pv) == File {
			err = p.UsesFile()
		}
		p.keepMounted(ctx, pv)
	}
	return err
}

// erase deletes the object first, on condition that nobody has changed it since it
// was read, so a last-moment switch to Retain wins. The finalizer then holds the
// object until the data is gone, and so carries the job across a crash.
func (p *provisioner) erase(ctx context.Context, pv *corev1.PersistentVolume) error {
	dir := filepath.Join(p.Dir, pv.Name)
	if pv.Spec.Local == nil || pv.Spec.Local.Path != dir {
		return fmt.Errorf("its path is not %s, so its data is left alone: set persistentVolumeReclaimPolicy to Retain and delete both by hand", dir)
	}
	ref := pv.Spec.ClaimRef
	claim, err := p.core.PersistentVolumeClaims(ref.Namespace).Get(ctx, ref.Name, metav1.GetOptions{})
	if err == nil && (claim.UID == ref.UID || claim.Spec.VolumeName == pv.Name) {
		return fmt.Errorf("claim %s/%s still refers to it, so its data is left alone", ref.Namespace, ref.Name)
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return err
	}

	if pv.DeletionTimestamp == nil {
		unchanged := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &pv.UID, ResourceVersion: &pv.ResourceVersion}}
		err := p.core.PersistentVolumes().Delete(ctx, pv.Name, unchanged)
		if err != nil || slices.Contains(pv.Finalizers, finalizer) {
			return err // The deletion brings the volume here again.
		}
	}
	// A plain directory too may hold a file, which the user has moved there from another volume.
	if err := loopfile.Remove(dir); err != nil {
		return err
	}
	if err := datadir.Sync(p.Dir); err != nil {
		return err
	}
	return p.removeFinalizer(ctx, pv)
}

func (p *provisioner) removeFinalizer(ctx context.Context, pv *corev1.PersistentVolume) error {
	at := slices.Index(pv.Finalizers, finalizer)
	if at < 0 {
		return nil
	}
	pv.Finalizers = slices.Delete(pv.Finalizers, at, at+1)
	_, err := p.core.PersistentVolumes().Update(ctx, pv, metav1.UpdateOptions{})
	return err
}

// sweep removes what was made for claims that vanished before their volume was created.
// It cannot lose data: it removes only empty directories, and files that have never been mounted.
func (p *provisioner) sweep(ctx context.Context) error {
	p.provisioning.Lock()
	defer p.provisioning.Unlock()
	volumes, err := p.volumes.List(labels.Everything())
	if err != nil {
		return err
	}
	wanted := sets.New[string]()
	for _, pv := range volumes {
		wanted.Insert(pv.Name)
		if pv.Spec.Local != nil {
			wanted.Insert(filepath.Base(pv.Spec.Local.Path))
		}
	}
	claims, err := p.claims.List(labels.Everything())
	if err != nil {
		return err
	}
	for _, claim := range claims {
		wanted.Insert(volumeName(claim))
	}
	dirs, err := os.ReadDir(p.Dir)
	for _, entry := range dirs {
		name := strings.TrimSuffix(entry.Name(), loopfile.StagingSuffix)
		if !entry.IsDir() || !strings.HasPrefix(name, volumePrefix) || wanted.Has(name) {
			continue
		}
		if _, failure := p.core.PersistentVolumes().Get(ctx, name, metav1.GetOptions{}); !apierrors.IsNotFound(failure) {
			err = errors.Join(err, failure)
			continue
		}
		dir := filepath.Join(p.Dir, name)
		err = errors.Join(err, loopfile.RemoveUnused(dir))
		_ = os.Remove(dir) // It fails for a retained volume's data.
	}
	return err
}
