package node

import (
	"context"
	"fmt"
	"path/filepath"

	corev1 "k8s.io/api/core/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/node/tree"
)

func (w *worker) evictIfOverLimit(ctx context.Context, pod *corev1.Pod) {
	sandbox, _ := w.runtime.Sandbox(pod.UID)
	if !sandbox.Ready {
		return
	}
	message := w.volumes.OverLimit(pod)
	if message == "" {
		message = w.overStorageLimit(pod, sandbox)
	}
	if message == "" {
		return
	}
	w.post(func() {
		if !w.snapshot.Ending() {
			w.fail(ctx, &plan.Failure{Reason: "Evicted", Message: message})
		}
	})
}

// overStorageLimit says which ephemeral-storage limit the pod has passed, if any. A container
// answers for its writable layer and its log, and the pod for those and its emptyDirs on disk.
func (w *worker) overStorageLimit(pod *corev1.Pod, sandbox runtime.Sandbox) string {
	// Unlike that of memory, this sum binds even if it leaves out a container.
	podLimit := resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})[corev1.ResourceEphemeralStorage]
	if podLimit.IsZero() {
		return ""
	}
	total := w.volumes.EmptyDirUsage(pod)
	for _, run := range sandbox.Containers {
		if !run.Running() {
			continue
		}
		used := tree.DiskUsage(run.WritableDir) + tree.DiskUsage(filepath.Dir(run.LogPath))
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
