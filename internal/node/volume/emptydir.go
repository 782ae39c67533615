package volume

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/internal/node/tree"
	"github.com/podstead/podstead/internal/shared/quantity"
)

// setUpEmptyDir makes dir appear with its final group and mode in one step, so one that exists is never touched again.
func setUpEmptyDir(dir string, pod *corev1.Pod, source *corev1.EmptyDirVolumeSource, allocatable corev1.ResourceList) error {
	fsGroup := fsGroupOf(pod)
	if source.Medium == corev1.StorageMediumMemory {
		options := "mode=1777"
		if fsGroup != nil {
			options = fmt.Sprintf("mode=3777,gid=%d", *fsGroup)
		}
		return mountMemory(dir, fmt.Sprintf("%s,size=%d", options, memorySize(pod, source, allocatable)))
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	draft := dir + ".new"
	if err := os.MkdirAll(draft, 0o700); err != nil {
		return err
	}
	if err := os.Chmod(draft, 0o777); err != nil {
		return err
	}
	if err := giveToGroup(draft, fsGroup, nil, false); err != nil {
		return err
	}
	return os.Rename(draft, dir)
}

// memorySize is the least of the volume's, the pod's and the node's limits.
func memorySize(pod *corev1.Pod, source *corev1.EmptyDirVolumeSource, allocatable corev1.ResourceList) int64 {
	size := resource.NewQuantity(math.MaxInt64/2, resource.BinarySI)
	for _, limit := range []*resource.Quantity{source.SizeLimit, podMemoryLimit(pod), allocatable.Memory()} {
		if limit != nil && limit.Sign() > 0 && limit.Cmp(*size) < 0 {
			size = limit
		}
	}
	return size.Value()
}

// podMemoryLimit is nil if any container is unlimited and the pod itself sets no limit.
func podMemoryLimit(pod *corev1.Pod) *resource.Quantity {
	if limit, limited := quantity.PodLimits(pod)[corev1.ResourceMemory]; limited {
		return &limit
	}
	return nil
}

// OverLimit says why a pod is to be evicted if one of its emptyDirs on disk
// has outgrown its sizeLimit. Otherwise it returns the empty string.
func (m *Manager) OverLimit(pod *corev1.Pod) string {
	for _, v := range pod.Spec.Volumes {
		if !onDisk(v) || v.EmptyDir.SizeLimit == nil || v.EmptyDir.SizeLimit.Sign() <= 0 {
			continue
		}
		if used, limit := m.usage(pod, v), v.EmptyDir.SizeLimit.DeepCopy(); limit.CmpInt64(used) < 0 {
			return fmt.Sprintf("emptyDir %q holds %d bytes, more than its sizeLimit of %s", v.Name, used, &limit)
		}
	}
	return ""
}

// EmptyDirUsage returns the bytes of disk that all of a pod's emptyDirs take.
func (m *Manager) EmptyDirUsage(pod *corev1.Pod) (used int64) {
	for _, v := range pod.Spec.Volumes {
		if onDisk(v) {
			used += m.usage(pod, v)
		}
	}
	return used
}

// EmptyDirs returns the directories of a pod's emptyDirs on disk.
func (m *Manager) EmptyDirs(pod *corev1.Pod) (dirs []string) {
	for _, v := range pod.Spec.Volumes {
		if onDisk(v) {
			dirs = append(dirs, m.emptyDirOf(pod, v))
		}
	}
	return dirs
}

func (m *Manager) emptyDirOf(pod *corev1.Pod, v corev1.Volume) string {
	return filepath.Join(m.config.Dir, string(pod.UID), emptyDir, v.Name)
}

func onDisk(v corev1.Volume) bool {
	return v.EmptyDir != nil && v.EmptyDir.Medium == corev1.StorageMediumDefault
}

func (m *Manager) usage(pod *corev1.Pod, v corev1.Volume) int64 {
	return tree.DiskUsage(m.emptyDirOf(pod, v))
}
