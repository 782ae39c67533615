package node

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/runtime"
)

const (
	inspectInterval = 10 * time.Second
	collectInterval = 10 * time.Minute
	// keepUnusedImages leaves time to roll back without the registry.
	keepUnusedImages = 24 * time.Hour
	maxLogSize       = 10 << 20
)

// inspect looks for what sends no notice: a full log or emptyDir, an imported image.
func (a *agent) inspect(ctx context.Context) {
	for _, sandbox := range a.runtime.Sandboxes() {
		for _, run := range sandbox.Containers {
			if err := a.rotateLog(ctx, run); err != nil && ctx.Err() == nil {
				klog.FromContext(ctx).Error(err, "Could not rotate a log", "path", run.LogPath)
			}
		}
	}
	for _, object := range a.pods.GetStore().List() {
		pod := object.(*corev1.Pod)
		if w := a.worker(pod.UID); w != nil && !podutil.IsPodTerminal(pod) {
			w.evictIfOverLimit(ctx, pod)
			w.retryImported(pod)
		}
	}
}

// rotateLog keeps one full file beside the current one.
func (a *agent) rotateLog(ctx context.Context, run runtime.Container) error {
	if !run.Running() {
		return nil
	}
	switch info, err := os.Stat(run.LogPath); {
	case errors.Is(err, fs.ErrNotExist):
		// An earlier rotation was cut short.
	case err != nil || info.Size() < maxLogSize:
		return err
	default:
		if err := os.Rename(run.LogPath, run.LogPath+".1"); err != nil {
			return err
		}
	}
	err := a.runtime.ReopenLog(ctx, run.ID)
	if _, missing := os.Stat(run.LogPath); err != nil && errors.Is(missing, fs.ErrNotExist) {
		// The container may have just exited, and its last lines must stay readable.
		return errors.Join(err, os.Rename(run.LogPath+".1", run.LogPath))
	}
	return err
}

// retryImported spares a container the rest of its pull back-off if its image has arrived.
func (w *worker) retryImported(pod *corev1.Pod) {
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		waiting := plan.Reported(pod, container.Name).State.Waiting
		if waiting == nil || waiting.Reason != plan.ReasonImagePullBackOff || container.ImagePullPolicy == corev1.PullAlways {
			continue
		}
		if _, err := w.images.Get(container.Image, nil); err == nil {
			w.post(func() { w.retryNow(container.Name) })
		}
	}
}

func (a *agent) collectImages(ctx context.Context) {
	var inUse []string
	for _, sandbox := range a.runtime.Sandboxes() {
		inUse = append(inUse, sandbox.ImageID)
		for _, run := range sandbox.Containers {
			inUse = append(inUse, run.ImageID)
		}
	}
	removed, err := a.images.Collect(inUse, time.Now().Add(-keepUnusedImages))
	if err != nil {
		klog.FromContext(ctx).Error(err, "Could not remove unused images")
	}
	if len(removed) > 0 {
		klog.FromContext(ctx).Info("Removed unused images", "images", removed)
	}
}
