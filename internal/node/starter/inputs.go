package starter

import (
	"context"
	"errors"
	"net/url"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/podstead/podstead/internal/node/image"
	"github.com/podstead/podstead/internal/node/plan"
)

// Inputs are what a container's start needed the API server for. Those of the last
// start stay in memory, so that a crash during an outage does not keep the container down.
type Inputs struct {
	ref          string
	image        image.Image
	volumeImages map[string]image.Image
	env          map[string]string
	pullSecrets  []corev1.Secret
}

func (s *Starter) gather(ctx context.Context, pod *corev1.Pod, podIP string, container *corev1.Container, last *Inputs) (next Inputs, err error) {
	// A restart by a new image name is meant to pick up changes, so it waits for them.
	again := last != nil && last.ref == container.Image
	next.ref = container.Image
	next.pullSecrets, err = s.Objects.PullSecrets(ctx, pod)
	if again && isOutage(err) {
		next.pullSecrets = last.pullSecrets
	} else if err != nil {
		s.warnOfPullSecret(pod, err)
	}
	if next.image, err = s.imageFor(ctx, pod, container, next.pullSecrets); err != nil {
		return next, err
	}
	if next.volumeImages, err = s.volumeImages(ctx, pod, container, next.pullSecrets); err != nil {
		return next, err
	}
	next.env, err = s.environment(ctx, pod, podIP, container)
	if again && isOutage(err) {
		next.env = last.env
	} else if err != nil {
		return next, plan.WithReason(plan.ReasonConfigError, err)
	}
	return next, nil
}

func (s *Starter) warnOfPullSecret(pod *corev1.Pod, err error) {
	s.Events.Record(pod, nil, corev1.EventTypeWarning, "FailedToRetrieveImagePullSecret", "Going on without a pull secret: "+err.Error())
}

// isOutage tells an API server that cannot answer from one that says no.
func isOutage(err error) bool {
	_, unreachable := errors.AsType[*url.Error](err)
	return unreachable || errors.Is(err, context.DeadlineExceeded) || apierrors.IsTimeout(err) || apierrors.IsServerTimeout(err) ||
		apierrors.IsServiceUnavailable(err) || apierrors.IsInternalError(err) || apierrors.IsTooManyRequests(err)
}
