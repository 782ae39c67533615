package volume

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/storage/ephemeral"
	volumehelper "k8s.io/component-helpers/storage/volume"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/storage"
	"github.com/podstead/podstead/internal/node/storage/loopfile"
	"github.com/podstead/podstead/internal/shared/datadir"
)

// inFileSuffix ends a name that no volume can have, since a volume's has no dot.
const inFileSuffix = ".in-file"

// setUpClaim returns the claim's own path. Nothing is mounted in the pod's directory, so there is nothing to delete through.
func (m *Manager) setUpClaim(ctx context.Context, p *podVolumes, pod *corev1.Pod, v *corev1.Volume) (string, error) {
	link := filepath.Join(p.dir, claimsDir, v.Name)
	if _, err := os.Stat(link); err == nil {
		// Applying fsGroup again would change the modes under a running database.
		switch err := p.mountClaim(ctx, v.Name); {
		case err == nil:
			return os.Readlink(link)
		case !errors.Is(err, loopfile.ErrNoFile):
			return "", err
		}
	}
	// Without its link, the pod does not count as one that uses the volume.
	if err := errors.Join(os.RemoveAll(link), os.RemoveAll(link+inFileSuffix), os.MkdirAll(filepath.Dir(link), 0o700)); err != nil {
		return "", err
	}
	claim, pv, err := m.boundVolume(ctx, pod, v)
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
		path = pv.Spec.HostPath.Path
		defer m.claims.Lock(path)()
		if err = setUpHostPath(pv.Spec.HostPath); err == nil {
			err = m.setUpFile(ctx, claim, pv, path, link)
		}
	case pv.Spec.Local != nil:
		path = pv.Spec.Local.Path
		// The first pod may unmount the volume, so no other may take it between the look and the link.
		defer m.claims.Lock(path)()
		if err = m.setUpFile(ctx, claim, pv, path, link); err == nil {
			err = m.setUpLocal(path, pod, readOnlyClaim(v))
		}
	default:
		err = fmt.Errorf("this node mounts only %q and %q volumes", "local", "hostPath")
	}
	if err != nil {
		return "", fmt.Errorf("PersistentVolume %s: %w", pv.Name, err)
	}
	return path, os.Symlink(path, link)
}

// setUpFile mounts a volume that is kept in a file, and notes beside the link that it is one.
func (m *Manager) setUpFile(ctx context.Context, claim *corev1.PersistentVolumeClaim, pv *corev1.PersistentVolume, path, link string) (err error) {
	certain, alike := loopfile.Recognise(path)
	switch {
	case storage.BackendOf(pv) == storage.File || certain:
	case alike && pv.Annotations[volumehelper.AnnDynamicallyProvisioned] == "":
		// Mounting fails, and says how to vouch for the file. The bare directory would start a database empty.
	default:
		return nil
	}
	switch {
	case m.claimedByAPod(path):
		if err = loopfile.Mount(ctx, path); errors.Is(err, loopfile.ErrNoFile) {
			err = fmt.Errorf("%w, and cannot be made while another pod has the claim: delete that pod", err)
		}
	default:
		err = loopfile.Prepare(ctx, path, max(storage.Bytes(pv.Spec.Capacity.Storage()), storage.Bytes(claim.Spec.Resources.Requests.Storage())))
	}
	if err != nil {
		return err
	}
	// If a power cut kept the link and lost this, the pod would get the bare directory.
	if err := os.Mkdir(link+inFileSuffix, 0o700); err != nil {
		return err
	}
	return datadir.Sync(filepath.Dir(link))
}

// mountClaim mounts a prepared volume again if it is kept in a file, as after a reboot.
func (p *podVolumes) mountClaim(ctx context.Context, name string) error {
	link := filepath.Join(p.dir, claimsDir, name)
	if _, err := os.Lstat(link + inFileSuffix); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	path, err := os.Readlink(link)
	if err != nil {
		return err
	}
	return loopfile.Mount(ctx, path)
}

func (m *Manager) boundVolume(ctx context.Context, pod *corev1.Pod, v *corev1.Volume) (*corev1.PersistentVolumeClaim, *corev1.PersistentVolume, error) {
	name := ephemeral.VolumeClaimName(pod, v)
	if v.PersistentVolumeClaim != nil {
		name = v.PersistentVolumeClaim.ClaimName
	}
	claim, err := get(ctx, m.config.Client.CoreV1().PersistentVolumeClaims(pod.Namespace).Get, name)
	if err != nil {
		return nil, nil, err
	}
	if v.Ephemeral != nil {
		if err := ephemeral.VolumeIsForPod(pod, claim); err != nil {
			return nil, nil, err
		}
	}
	switch {
	case claim.DeletionTimestamp != nil:
		return nil, nil, fmt.Errorf("claim %q is being deleted", name)
	case claim.Status.Phase != corev1.ClaimBound:
		return nil, nil, fmt.Errorf("claim %q is not bound", name)
	}
	pv, err := get(ctx, m.config.Client.CoreV1().PersistentVolumes().Get, claim.Spec.VolumeName)
	if err != nil {
		return nil, nil, err
	}
	if pv.Spec.ClaimRef == nil || pv.Spec.ClaimRef.UID != claim.UID {
		return nil, nil, fmt.Errorf("PersistentVolume %s does not belong to claim %q", pv.Name, name)
	}
	return claim, pv, nil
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
