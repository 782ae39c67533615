package observe

import (
	"time"

	"github.com/podstead/podstead/internal/shared/moment"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// maxStableAfter bounds how long a container that crashed must outlast the run that it crashed in.
	maxStableAfter = 5 * time.Minute
	// readyTimeout is how long new content may keep a pod unready before it counts as failed.
	readyTimeout = time.Minute
)

// passedCanary reports whether the pod has served on its revision for rollout.canarySeconds, with no crash but in the excused sidecars.
func passedCanary(s *State, pod *Pod, excused func(sidecar string) bool) bool {
	if !pod.Live() || pod.Record.ResizingSince != nil {
		return false
	}
	// Frequent renewals would otherwise keep it from ever passing.
	return hasServed(s, pod, pod.revisedAt(), excused, func(container string) bool {
		return pod.Record.Restarts[container].At.After(pod.revisedAt()) && !pod.Interrupted(container)
	})
}

func worksWith(s *State, pod *Pod, content Update) bool {
	switch {
	case !pod.Live():
		return false
	case content.Sidecar == "":
		return hasServed(s, pod, time.Time{}, pod.IsOptional, func(string) bool { return false })
	}
	sidecar := render.FindContainer(&pod.Spec, content.Sidecar)
	if sidecar == nil || !s.Steady(pod, sidecar.Name) || !s.Settled(pod, sidecar) {
		return false
	}
	return s.Policy.Canary == 0 || s.Clock.Reached(pod.RunningSince(sidecar.Name).Add(plan.TimestampPrecision+max(s.Policy.Canary, stableAfter(pod, sidecar.Name))))
}

// hasServed counts from since, or from the last start of a container if that is later and not forgiven.
func hasServed(s *State, pod *Pod, since time.Time, excused, forgiven func(container string) bool) bool {
	if !pod.Available {
		return false
	}
	period, interrupted := s.Policy.Canary, false
	for _, container := range render.LongRunning(&pod.Spec) {
		switch {
		case pod.IsOptional(container.Name) && excused(container.Name):
			interrupted = interrupted || pod.Container(container.Name).RestartCount > 0
		case !s.Steady(pod, container.Name) || !s.Settled(pod, container):
			return false
		case forgiven(container.Name):
			interrupted = true
		default:
			since, period = moment.Later(since, pod.RunningSince(container.Name)), max(period, stableAfter(pod, container.Name))
		}
	}
	// The restart of any container resets the pod's time of becoming ready.
	if !interrupted {
		since = moment.Later(since, pod.servingSince())
	}
	return s.Policy.Canary == 0 || s.Clock.Reached(since.Add(plan.TimestampPrecision+period))
}

// stableAfter is how long a container must run to show that it will not crash as it did the last time.
func stableAfter(pod *Pod, container string) time.Duration {
	end := pod.Container(container).LastTerminationState.Terminated
	if end == nil || !pod.Crashed(container) || end.StartedAt.Time.Before(pod.revisedAt()) {
		return 0
	}
	return min(end.FinishedAt.Sub(end.StartedAt.Time), maxStableAfter) + crashMemory
}

// brokenBy does not hold an image that cannot be pulled against the content.
func brokenBy(s *State, pod *Pod, content Update) bool {
	broken := func(container string) bool {
		return s.Failing(pod, container) && !s.Retrying(pod, container) && !Unpullable(pod.Container(container)) && !pod.Record.Restarts[container].PlaceholderImage
	}
	switch {
	case !pod.Live():
		return false
	case content.Sidecar != "":
		return broken(content.Sidecar) && !pod.Record.Restarts[content.Sidecar].FailedBefore
	}
	for _, container := range render.LongRunning(&pod.Spec) {
		if !pod.IsOptional(container.Name) && broken(container.Name) {
			return true
		}
	}
	return !pod.Healthy && pod.Spec.NodeName != "" && s.Clock.Reached(pod.UnreadySince().Add(readyTimeout))
}
