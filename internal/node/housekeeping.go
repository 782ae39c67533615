package node

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/eviction"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/volume"
)

const (
	inspectInterval = 10 * time.Second
	collectInterval = 10 * time.Minute
	// keepUnusedImages leaves time to roll back without the registry.
	keepUnusedImages = 24 * time.Hour
)

// inspect looks for what sends no notice: a full emptyDir, an imported image, an edited hosts.toml.
func (a *agent) inspect(ctx context.Context) {
	for _, pod := range a.activePods() {
		sandbox, _ := a.runtime.Sandbox(pod.UID)
		if message := eviction.CheckStorage(pod, sandbox, a.volumes); message != "" {
			a.workers.Evict(ctx, pod.UID, message)
		}
		a.retryPulls(pod)
	}
}

// retryPulls spares a container the rest of its pull back-off if its image has arrived, or its registry has been configured.
func (a *agent) retryPulls(pod *corev1.Pod) {
	for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		waiting := plan.Reported(pod, container.Name).State.Waiting
		if waiting == nil || waiting.Reason != plan.ReasonImagePullBackOff {
			continue
		}
		for ref, always := range imagesOf(pod, container) {
			if !always && a.canRun(ref) || a.hostsJustEdited(ref) {
				a.workers.RetryPull(pod.UID, container.Name, ref)
			}
		}
	}
}

func (a *agent) canRun(ref string) bool {
	img, err := a.images.Get(ref, nil)
	return err == nil && img.CheckRunnable() == nil
}

// hostsJustEdited spans two inspections, since a pull may be under way at the first.
func (a *agent) hostsJustEdited(ref string) bool {
	age := time.Since(a.images.Hosts.ChangedAt(ref))
	return age >= 0 && age < 2*inspectInterval
}

// imagesOf returns a container's image and those of its volumes, and whether each is always pulled.
func imagesOf(pod *corev1.Pod, container *corev1.Container) map[string]bool {
	always := map[string]bool{container.Image: container.ImagePullPolicy == corev1.PullAlways}
	for _, mount := range container.VolumeMounts {
		if source := volume.ImageSource(pod, mount.Name); source != nil {
			always[source.Reference] = always[source.Reference] || source.PullPolicy == corev1.PullAlways
		}
	}
	return always
}

func (a *agent) collectImages(ctx context.Context) { a.collectImagesUnusedFor(ctx, keepUnusedImages) }

func (a *agent) collectImagesUnusedFor(ctx context.Context, period time.Duration) {
	// A container may wait long for its turn, and a disk that is short may not take its image again.
	var named []string
	for _, pod := range a.activePods() {
		for container := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
			named = slices.AppendSeq(named, maps.Keys(imagesOf(pod, container)))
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
			inUse = append(append(inUse, run.ImageID), run.VolumeImageIDs...)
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
