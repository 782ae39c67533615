package starter

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
)

// startWithImages gives the runtime what it needs of a container's images, and keeps them
// from being removed until it has recorded their use.
func (s *Starter) startWithImages(ctx context.Context, spec runtime.ContainerSpec, inputs Inputs) (run runtime.Container, err error) {
	if spec.ImageMounts, err = imageMounts(spec.Pod, spec.Container, inputs); err != nil {
		return run, fmt.Errorf("%w: %w", runtime.ErrConfig, err)
	}
	spec.Image.Volumes = slices.Sorted(maps.Keys(inputs.image.Config.Volumes))
	spec.Warn = func(reason, message string) {
		s.Events.Record(spec.Pod, spec.Container, corev1.EventTypeWarning, reason, message)
	}
	release, err := s.Images.Hold(ctx, append(slices.Collect(maps.Values(inputs.volumeImages)), inputs.image))
	if err != nil {
		return run, err
	}
	defer release()
	done := s.Busy()
	defer done()
	return s.Runtime.StartContainer(ctx, spec)
}
