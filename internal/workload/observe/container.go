package observe

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/shared/message"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

const (
	// RestartTimeout is how long past its grace period a node may take to stop a container.
	RestartTimeout = 2 * time.Minute
	// settleTime is how long a container with no readiness probe must run before a rollout trusts
	// it. Kubernetes calls it ready at once, even if it is about to crash.
	settleTime = time.Second
	// crashMemory is how long after a crash a container still counts as failing.
	crashMemory = 15 * time.Second
	// retryTime is how long a node may take to try a new image.
	retryTime = time.Minute
)

var noStatus corev1.ContainerStatus

// Container is the status of one, and empty if there is none.
func (p *Pod) Container(name string) *corev1.ContainerStatus {
	for _, statuses := range [][]corev1.ContainerStatus{p.Status.ContainerStatuses, p.Status.InitContainerStatuses} {
		for i := range statuses {
			if statuses[i].Name == name {
				return &statuses[i]
			}
		}
	}
	return &noStatus
}

// ContainerStatuses is a new list of all a pod's, with the init containers' first.
func ContainerStatuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses)
}

// IsOptional is true of a sidecar that is not essential.
func (p *Pod) IsOptional(container string) bool {
	return slices.Contains(p.Optional, container)
}

// Running is what the node last reported.
func (p *Pod) Running(container string) bool {
	return p.Container(container).State.Running != nil
}

// Succeeded is true of a container that has exited with 0.
func (p *Pod) Succeeded(container string) bool {
	end := p.Container(container).State.Terminated
	return end != nil && end.ExitCode == 0
}

// RunningSince is zero if the container is not running.
func (p *Pod) RunningSince(container string) time.Time {
	if running := p.Container(container).State.Running; running != nil {
		return running.StartedAt.Time
	}
	return time.Time{}
}

// outlived is true while the container that a restart was meant to end still runs.
func (p *Pod) outlived(container string) bool {
	restart, planned := p.Record.Restarts[container]
	return planned && p.Running(container) && p.Container(container).ContainerID == restart.Container
}

// Stopping is true from asking for a restart until the node has stopped the old container.
func (p *Pod) Stopping(container string) bool {
	return p.outlived(container) && !p.RestartUndone(container)
}

// Restarting is true while any container is Stopping.
func (p *Pod) Restarting() bool {
	for container := range p.Record.Restarts {
		if p.Stopping(container) {
			return true
		}
	}
	return false
}

// RestartUndone is true if admission gave the container its old image back, so that no restart will come.
func (p *Pod) RestartUndone(container string) bool {
	spec := render.FindContainer(&p.Spec, container)
	return p.outlived(container) && (spec == nil || spec.Image == p.Record.Restarts[container].Image)
}

// RestartedWorking is true of a container that worked until the operator last restarted it.
func (p *Pod) RestartedWorking(container string) bool {
	restart, planned := p.Record.Restarts[container]
	return planned && !restart.FailedBefore
}

// Interrupted reports whether the container's last end was not one that was asked for. While
// a restart is on its way the record no longer says, as it is about the next end.
func (p *Pod) Interrupted(container string) bool {
	end := p.lastEnd(container)
	return end != nil && !p.Stopping(container) && end.ContainerID != p.Record.Restarts[container].Container
}

// Crashed is Interrupted, but not by the node's shutdown, or by an end that the runtime did not see, as in a power cut or a restore.
// Those start a canary's time again, but say nothing against the container.
func (p *Pod) Crashed(container string) bool {
	end := p.lastEnd(container)
	return p.Interrupted(container) && end.Reason != message.ReasonNodeShutdown && end.Reason != message.ReasonStatusUnknown &&
		(end.Reason != "Unknown" || end.ExitCode != 255)
}

// CrashedInRunAfter is true if an essential container has both started and crashed since then.
func (p *Pod) CrashedInRunAfter(then time.Time) bool {
	for _, container := range render.LongRunning(&p.Spec) {
		if !p.IsOptional(container.Name) && p.Crashed(container.Name) && p.lastEnd(container.Name).StartedAt.After(then) {
			return true
		}
	}
	return false
}

func (p *Pod) lastEnd(container string) *corev1.ContainerStateTerminated {
	reported := p.Container(container)
	return cmp.Or(reported.State.Terminated, reported.LastTerminationState.Terminated)
}

// Failing is true of a long-running container that cannot start, or has lately crashed.
func (s *State) Failing(pod *Pod, container string) bool {
	if pod.Record.Restarts[container].PlaceholderImage {
		return true
	}
	crashed := pod.Crashed(container)
	if pod.Running(container) {
		return crashed && !s.Clock.Reached(pod.RunningSince(container).Add(crashMemory))
	}
	return crashed || Stuck(pod.Container(container))
}

// FailsByItself is true of a container that is failing, and not since a restart of the operator's.
func (s *State) FailsByItself(pod *Pod, container string) bool {
	return s.Failing(pod, container) && !pod.RestartedWorking(container)
}

// Retrying is true from when a container gets a new image until its status is about that one.
func (s *State) Retrying(pod *Pod, container string) bool {
	restart, planned := pod.Record.Restarts[container]
	reported, spec := pod.Container(container), render.FindContainer(&pod.Spec, container)
	if !planned || restart.PlaceholderImage || reported.ContainerID != restart.Container || spec == nil {
		return false
	}
	tried := Stuck(reported) && strings.Contains(reported.State.Waiting.Message, strconv.Quote(spec.Image))
	return !tried && !s.Clock.Reached(restart.At.Add(retryTime))
}

// Steady is true of a container that runs, with no end in sight and no crash behind it.
func (s *State) Steady(pod *Pod, container string) bool {
	return pod.Running(container) && !pod.Stopping(container) && !s.Failing(pod, container)
}

// Settled is true of a steady container that gives a rollout no reason to wait.
func (s *State) Settled(pod *Pod, container *corev1.Container) bool {
	if container.ReadinessProbe != nil || container.StartupProbe != nil {
		return true
	}
	return s.Clock.Reached(pod.RunningSince(container.Name).Add(plan.TimestampPrecision + max(settleTime, s.Policy.MinReady)))
}

// Stuck is true of a container that waits for a reason other than being started.
func Stuck(reported *corev1.ContainerStatus) bool {
	waiting := reported.State.Waiting
	return waiting != nil && !slices.Contains([]string{"", "ContainerCreating", "PodInitializing"}, waiting.Reason)
}
