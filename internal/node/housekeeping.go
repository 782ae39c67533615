package node

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/eviction"
	"github.com/podstead/podstead/internal/node/plan"
)

const (
	inspectInterval = 10 * time.Second
	collectInterval = 10 * time.Minute
	// keepUnusedImages leaves time to roll back without the registry.
	keepUnusedImages = 24 * time.Hour
)

// inspect looks for what sends no notice: a full emptyDir, an imported image.
func (a *agent) inspect(ctx context.Context) {
	for _, object := range a.pods.GetStore().List() {
		pod := object.(*corev1.Pod)
		if podutil.IsPodTerminal(pod) {
			continue
		}
		sandbox, _ := a.runtime.Sandbox(pod.UID)
		if message := eviction.CheckStorage(pod, sandbox, a.volumes); message != "" {
			a.workers.Evict(ctx, pod.UID, message)
		}
		a.retryImported(pod)
	}
}

// retryImported spares a container the rest of its pull back-off if its image has arrived.
func (a *agent) retryImported(pod *corev1.Pod) {
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		waiting := plan.Reported(pod, container.Name).State.Waiting
		if waiting == nil || waiting.Reason != plan.ReasonImagePullBackOff || container.ImagePullPolicy == corev1.PullAlways {
			continue
		}
		if _, err := a.images.Get(container.Image, nil); err == nil {
			a.workers.RetryStart(pod.UID, container.Name)
		}
	}
}

func (a *agent) collectImages(ctx context.Context) { a.collectImagesUnusedFor(ctx, keepUnusedImages) }

func (a *agent) collectImagesUnusedFor(ctx context.Context, period time.Duration) {
	// A container may wait long for its turn, and a disk that is short may not take its image again.
	var named []string
	for _, pod := range a.activePods() {
		for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
			named = append(named, container.Image)
		}
	}
	inUse, err := a.images.IDs(named)
	if err != nil {
		klog.FromContext(ctx).Error(err, "Could not tell which images are in use")
		return
	}
	for _, sandbox := range a.runtime.Sandboxes() {
		inUse = append(inUse, sandbox.ImageID)
		for _, run := range sandbox.Containers {
			inUse = append(inUse, run.ImageID)
		}
	}
	removed, err := a.images.Collect(inUse, time.Now().Add(-period))
	if err != nil {
		klog.FromContext(ctx).Error(err, "Could not remove unused images")
	}
	if len(removed) > 0 {
		klog.FromContext(ctx).Info("Removed unused images", "images", removed)
	}
}
