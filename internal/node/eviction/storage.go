package eviction

import (
	"fmt"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/tree"
)

// EmptyDirs measures pods' emptyDir volumes.
type EmptyDirs interface {
	// OverLimit says which of them has passed its sizeLimit, if any.
	OverLimit(pod *corev1.Pod) string
	// EmptyDirUsage is the size of those on disk.
	EmptyDirUsage(pod *corev1.Pod) int64
}

// CheckStorage returns the message with which to evict a pod that has written more than it
// may, and otherwise "". It walks the pod's files, so it may be slow.
func CheckStorage(pod *corev1.Pod, sandbox runtime.Sandbox, emptyDirs EmptyDirs) string {
	if !sandbox.Ready {
		return ""
	}
	if message := emptyDirs.OverLimit(pod); message != "" {
		return message
	}
	return overStorageLimit(pod, sandbox, emptyDirs)
}

// overStorageLimit says which ephemeral-storage limit the pod has passed, if any. A container
// answers for its writable layer and its log, and the pod for those and its emptyDirs on disk.
func overStorageLimit(pod *corev1.Pod, sandbox runtime.Sandbox, emptyDirs EmptyDirs) string {
	// Unlike that of memory, this sum binds even if it leaves out a container.
	podLimit := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})[corev1.ResourceEphemeralStorage]
	if podLimit.IsZero() {
		return ""
	}
	total := emptyDirs.EmptyDirUsage(pod)
	for _, run := range sandbox.Containers {
		if !run.Running() {
			continue
		}
		used := tree.DiskUsage(run.WritableDir) + tree.DiskUsage(run.KeptDir) + tree.DiskUsage(filepath.Dir(run.LogPath))
		if limit := run.Resources.Limits.StorageEphemeral(); !limit.IsZero() && limit.CmpInt64(used) < 0 {
			return fmt.Sprintf("container %s has written %d bytes, more than its ephemeral-storage limit of %s", run.Name, used, limit)
		}
		total += used
	}
	if podLimit.CmpInt64(total) < 0 {
		return fmt.Sprintf("the pod has written %d bytes, more than its containers' ephemeral-storage limits of %s in all", total, &podLimit)
	}
	return ""
}
