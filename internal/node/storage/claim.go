package storage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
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
		if err = p.provision(ctx, claim); err != nil && ctx.Err() == nil {
			p.events.Event(claim, corev1.EventTypeWarning, "ProvisioningFailed", err.Error())
		}
	case awaitsExpansion(claim):
		err = p.expand(ctx, claim)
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
	kind := cmp.Or(Backend(class.Parameters[backendParameter]), p.DefaultBackend, File)
	if kind == File {
		if err := p.UsesFile(); err != nil {
			return err
		}
	}
	p.provisioning.RLock()
	defer p.provisioning.RUnlock()
	if err := backends[kind].create(ctx, dir, Bytes(claim.Spec.Resources.Requests.Storage())); err != nil {
		return err
	}
	if _, err := p.core.PersistentVolumes().Create(ctx, newVolume(claim, class, node, dir, kind), metav1.CreateOptions{}); err != nil {
		return err
	}
	p.events.Eventf(claim, corev1.EventTypeNormal, "ProvisioningSucceeded", "Made %s on node %s", dir, node.Name)
	return nil
}
