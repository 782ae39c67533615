package volume

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/storage/ephemeral"
	"k8s.io/utils/ptr"
)

// setUpClaim returns the claim's own path. Nothing is mounted for it, so there is nothing to delete through.
func (m *Manager) setUpClaim(ctx context.Context, p *podVolumes, pod *corev1.Pod, v *corev1.Volume) (string, error) {
	link := filepath.Join(p.dir, claimsDir, v.Name)
	if _, err := os.Stat(link); err == nil {
		// Applying fsGroup again would change the modes under a running database.
		return os.Readlink(link)
	}
	pv, err := m.boundVolume(ctx, pod, v)
	if err != nil {
		return "", err
	}
	var path string
	switch {
	case ptr.Deref(pv.Spec.VolumeMode, corev1.PersistentVolumeFilesystem) != corev1.PersistentVolumeFilesystem:
		err = fmt.Errorf("volumeMode %s is not supported", *pv.Spec.VolumeMode)
	case len(pv.Spec.MountOptions) > 0:
		err = fmt.Errorf("mountOptions %v are not supported: mount the filesystem with them on the host", pv.Spec.MountOptions)
	case pv.Spec.HostPath != nil:
		path, err = pv.Spec.HostPath.Path, setUpHostPath(pv.Spec.HostPath)
	case pv.Spec.Local != nil:
		path, err = pv.Spec.Local.Path, m.setUpLocal(pv.Spec.Local.Path, pod, readOnlyClaim(v))
	default:
		err = fmt.Errorf("this node mounts only %q and %q volumes", "local", "hostPath")
	}
	if err != nil {
		return "", fmt.Errorf("PersistentVolume %s: %w", pv.Name, err)
	}
	if err := os.MkdirAll(filepath.Dir(link), 0o700); err != nil {
		return "", err
	}
	if err := os.RemoveAll(link); err != nil {
		return "", err
	}
	return path, os.Symlink(path, link)
}

func (m *Manager) boundVolume(ctx context.Context, pod *corev1.Pod, v *corev1.Volume) (*corev1.PersistentVolume, error) {
	name := ephemeral.VolumeClaimName(pod, v)
	if v.PersistentVolumeClaim != nil {
		name = v.PersistentVolumeClaim.ClaimName
	}
	claim, err := get(ctx, m.config.Client.CoreV1().PersistentVolumeClaims(pod.Namespace).Get, name)
	if err != nil {
		return nil, err
	}
	if v.Ephemeral != nil {
		if err := ephemeral.VolumeIsForPod(pod, claim); err != nil {
			return nil, err
		}
	}
	switch {
	case claim.DeletionTimestamp != nil:
		return nil, fmt.Errorf("claim %q is being deleted", name)
	case claim.Status.Phase != corev1.ClaimBound:
		return nil, fmt.Errorf("claim %q is not bound", name)
	}
	pv, err := get(ctx, m.config.Client.CoreV1().PersistentVolumes().Get, claim.Spec.VolumeName)
	if err != nil {
		return nil, err
	}
	if pv.Spec.ClaimRef == nil || pv.Spec.ClaimRef.UID != claim.UID {
		return nil, fmt.Errorf("PersistentVolume %s does not belong to claim %q", pv.Name, name)
	}
	return pv, nil
}

// setUpLocal never creates the directory: on a disk that failed to mount, a database would start empty.
func (m *Manager) setUpLocal(path string, pod *corev1.Pod, readOnly bool) error {
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		return fmt.Errorf("local.path %s is not a directory: mount a device on the host, and name its mount point", path)
	}
	if readOnly || fsGroupOf(pod) == nil || m.claimedByAPod(path) {
		return nil
	}
	dir, err := realPath(path)
	if err != nil {
		return err
	}
	return giveToGroup(dir, fsGroupOf(pod), pod.Spec.SecurityContext.FSGroupChangePolicy, false)
}

// claimedByAPod lets the first pod alone set a shared volume's group, as under a kubelet.
func (m *Manager) claimedByAPod(path string) bool {
	uids, _ := m.Pods()
	for _, uid := range uids {
		dir := filepath.Join(m.config.Dir, string(uid), claimsDir)
		links, _ := os.ReadDir(dir) // Most pods have none, and any may be torn down meanwhile.
		for _, link := range links {
			if target, _ := os.Readlink(filepath.Join(dir, link.Name())); target == path {
				return true
			}
		}
	}
	return false
}

func readOnlyClaim(v *corev1.Volume) bool {
	return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ReadOnly
}
