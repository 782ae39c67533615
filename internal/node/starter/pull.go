package starter

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
)

// wanted is the image of a container or of a volume.
type wanted struct {
	ref    string
	policy corev1.PullPolicy
	// filesOnly is set for a volume, whose image may be built for any platform.
	filesOnly bool
}

// fetchImage gets an image that a container needs, as its pull policy says.
func (s *Starter) fetchImage(ctx context.Context, pod *corev1.Pod, container *corev1.Container, want wanted, secrets []corev1.Secret) (image.Image, error) {
	ref, policy := want.ref, want.policy
	img, err := s.Images.Get(ref, secrets)
	switch {
	case errors.Is(err, image.ErrInvalidName):
		return img, plan.WithReason(plan.ReasonInvalidImageName, err)
	case policy == corev1.PullAlways:
	case err == nil:
		s.Events.Record(pod, container, corev1.EventTypeNormal, events.PulledImage, fmt.Sprintf("Container image %q already present on machine", ref))
		return img, nil
	case !errors.Is(err, image.ErrNotFound):
		return img, plan.WithReason(plan.ReasonImageInspect, err)
	case policy == corev1.PullNever:
		return img, plan.WithReason(plan.ReasonNeverPull, fmt.Errorf("container image %q is not present with pull policy of Never", ref))
	}

	s.Events.Record(pod, container, corev1.EventTypeNormal, events.PullingImage, fmt.Sprintf("Pulling image %q", ref))
	began := time.Now()
	pull := s.Images.Pull
	if want.filesOnly {
		pull = s.Images.PullFiles
	}
	if img, err = pull(ctx, ref, secrets); err != nil {
		return img, plan.WithReason(plan.ReasonErrImagePull, err)
	}
	s.Events.Record(pod, container, corev1.EventTypeNormal, events.PulledImage, fmt.Sprintf("Successfully pulled image %q in %s", ref, time.Since(began).Round(time.Millisecond)))
	return img, nil
}
