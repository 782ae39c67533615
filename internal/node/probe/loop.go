package probe

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/kubernetes/pkg/kubelet/events"
	kubeprobe "k8s.io/kubernetes/pkg/probe"
)

// triesOnError is how often an attempt that cannot be made is tried before it is dropped.
const triesOnError = 3

// Loop runs one probe of one run of a container.
type Loop struct {
	Target
	Spec      *corev1.Probe
	StartedAt time.Time
	// Early asks for frequent attempts until the first pass. Their failures do not count.
	Early bool
	// OnResult is called when a threshold is first met, and whenever the other one is.
	OnResult func(passed bool)
	// Warn is given an event's reason, and a message that lacks the probe's kind.
	Warn func(reason, message string)
}

// Run probes until ctx ends.
func (l Loop) Run(ctx context.Context) {
	s := newSchedule(l.Spec, l.StartedAt, time.Now(), l.Early)
	var last *bool
	for sleepUntil(ctx, s.next) {
		began := time.Now()
		counts := s.counts(began)
		result, output, err := l.check(ctx, l.Spec)
		for try := 1; err != nil && counts && ctx.Err() == nil && try < triesOnError; try++ {
			result, output, err = l.check(ctx, l.Spec)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			if counts {
				l.Warn(events.ContainerUnhealthy, "probe errored: "+err.Error())
			}
			s.advance(began, time.Now())
			continue
		}
		passed := result == kubeprobe.Success || result == kubeprobe.Warning
		switch {
		case result == kubeprobe.Warning:
			l.Warn(events.ContainerProbeWarning, "probe warning: "+output)
		case !passed && counts:
			l.Warn(events.ContainerUnhealthy, "probe failed: "+output)
		}
		if s.record(passed, began, time.Now()) && (last == nil || *last != passed) {
			last = &passed
			l.OnResult(passed)
		}
	}
}

// sleepUntil returns false if ctx ended first.
func sleepUntil(ctx context.Context, t time.Time) bool {
	timer := time.NewTimer(time.Until(t))
	defer timer.Stop()
	select {
	case <-ctx.Done():
	case <-timer.C:
	}
	return ctx.Err() == nil
}
