package starter

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
	"github.com/podstead/podstead/internal/node/poddir"
	"github.com/podstead/podstead/internal/node/runtime"
)

// makeRoot gets what a zone needs before it boots. Admission has seen to it that all containers have main's image and mounts.
func (s *Starter) makeRoot(ctx context.Context, pod *corev1.Pod) (*runtime.Root, error) {
	container := &pod.Spec.Containers[0]
	secrets, err := s.Objects.PullSecrets(ctx, pod)
	if err != nil {
		s.warnOfPullSecret(pod, err)
	}
	img, err := s.imageFor(ctx, pod, container, secrets)
	if err != nil {
		return nil, err
	}
	// These two are filled once the zone has its address.
	for _, path := range []string{s.dir(pod).Hosts(), s.dir(pod).ResolvConf()} {
		if err := poddir.Write(path, "", 0o644); err != nil {
			return nil, err
		}
	}
	if err := writeResolved(s.dir(pod).RootImage(), container.Image, img); err != nil {
		return nil, err
	}
	mounts, err := s.sharedMounts(ctx, pod, container, nil)
	return &runtime.Root{ImageID: img.ID, Archive: img.WriteRoot, Mounts: mounts}, err
}

// imageFor is fetchImage, unless the container names the image of its zone's root.
func (s *Starter) imageFor(ctx context.Context, pod *corev1.Pod, container *corev1.Container, secrets []corev1.Secret) (image.Image, error) {
	if img, ok := s.readResolved(s.dir(pod).RootImage(), container.Image, secrets); ok {
		return img, nil
	}
	img, err := s.fetchImage(ctx, pod, container, wanted{ref: container.Image, policy: container.ImagePullPolicy}, secrets)
	// It may be here because a volume has asked for it.
	if foreign := img.CheckRunnable(); err == nil && foreign != nil {
		err = plan.WithReason(plan.ReasonErrImagePull, fmt.Errorf("%s: %w", container.Image, foreign))
	}
	return img, err
}
