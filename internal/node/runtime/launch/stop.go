package launch

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/node/runtime"
)

// StopSignal returns the name or number of the signal that asks a container to stop.
func StopSignal(spec runtime.ContainerSpec) string {
	if hooks := spec.Container.Lifecycle; hooks != nil && hooks.StopSignal != nil {
		return string(*hooks.StopSignal)
	}
	return cmp.Or(spec.Image.StopSignal, "SIGTERM")
}

// Grace is what a runtime records to stop a container without the API server.
type Grace struct {
	GraceSeconds int64 `json:"graceSeconds"`
	Sidecar      bool  `json:"sidecar,omitempty"`
}

// GraceOf reads a container's Grace from its pod.
func GraceOf(spec runtime.ContainerSpec) Grace {
	return Grace{
		GraceSeconds: ptr.Deref(spec.Pod.Spec.TerminationGracePeriodSeconds, corev1.DefaultTerminationGracePeriodSeconds),
		Sidecar: slices.ContainsFunc(spec.Pod.Spec.InitContainers, func(init corev1.Container) bool {
			return init.Name == spec.Container.Name && ptr.Deref(init.RestartPolicy, "") == corev1.ContainerRestartPolicyAlways
		}),
	}
}

// StopAll stops a pod's containers, given by ID, and then its sidecars, in one grace period.
func StopAll(ctx context.Context, r runtime.Runtime, containers map[string]Grace) (err error) {
	const minimumGrace = 2 * time.Second
	began := time.Now()
	for _, sidecars := range []bool{false, true} {
		var stopping errgroup.Group
		for id, c := range containers {
			if c.Sidecar == sidecars {
				left := time.Duration(min(c.GraceSeconds, math.MaxInt32))*time.Second - time.Since(began)
				stopping.Go(func() error { return r.StopContainer(ctx, id, max(left, minimumGrace)) })
			}
		}
		err = errors.Join(err, stopping.Wait())
	}
	return err
}
