package plan

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/internal/shared/message"
)

// Host is what a pod's status says of its node.
type Host struct {
	IP netip.Addr
	// Runtime is the scheme of container IDs, such as "runc".
	Runtime string
}

// The limits on termination messages, in bytes.
const (
	MaxMessage     = 4 << 10
	maxPodMessages = 12 << 10
)

// PodIP returns the pod's address, or "" if it has none yet.
func (s *Snapshot) PodIP(host Host) string {
	switch {
	case s.Pod.Spec.HostNetwork:
		return host.IP.String()
	case s.Sandbox.IP.IsValid():
		return s.Sandbox.IP.String()
	}
	return ""
}

// awaitsVolumes reports whether a new pod's sandbox may have been made ahead of its volumes. A kubelet's
// comes after them, so clients take it for a sign that they are mounted.
func (s *Snapshot) awaitsVolumes() bool { return !s.Prepared && len(s.Sandbox.Containers) == 0 }

// Starting reports whether the pod's sandbox or a container is being started, and no step has failed.
func (s *Snapshot) Starting() bool {
	return len(s.StepFailures) == 0 && slices.ContainsFunc(slices.Collect(maps.Values(s.Steps)), func(step Action) bool {
		return step.Verb == Prepare || step.Verb == Start
	})
}

// Status returns the parts of the pod's status that are the node's to write. Merge
// lays them over the rest.
func Status(s *Snapshot, host Host, now time.Time) corev1.PodStatus {
	all := s.containers()
	outcome, ending := s.outcome(all)
	r := report{Snapshot: s, host: host, now: now, all: all, ending: ending, blocker: s.blocker(all)}
	status := corev1.PodStatus{
		ObservedGeneration: s.Pod.Generation,
		Phase:              r.livePhase(),
		HostIP:             host.IP.String(),
		HostIPs:            []corev1.HostIP{{IP: host.IP.String()}},
		StartTime:          &metav1.Time{Time: s.AcceptedAt},
	}
	if r.over() {
		status.Phase = outcome
		if failure := s.Checkpoint.Failure; failure != nil {
			status.Reason, status.Message = failure.Reason, failure.Message
		}
	}
	if ip := s.PodIP(host); ip != "" && (s.Pod.Spec.HostNetwork || !s.awaitsVolumes()) {
		status.PodIP, status.PodIPs = ip, []corev1.PodIP{{IP: ip}}
	}
	for _, c := range all {
		list := &status.InitContainerStatuses
		switch c.kind {
		case regular:
			list = &status.ContainerStatuses
		case ephemeral:
			list = &status.EphemeralContainerStatuses
		}
		*list = append(*list, r.container(c))
	}
	// Scripts index these lists, which a kubelet sorts.
	byName := func(a, b corev1.ContainerStatus) int { return strings.Compare(a.Name, b.Name) }
	slices.SortFunc(status.ContainerStatuses, byName)
	slices.SortFunc(status.EphemeralContainerStatuses, byName)
	status.Conditions = r.conditions(status.Phase)
	r.addResources(&status)
	return status
}

// Merge returns the stored status with the node's parts replaced by own.
func Merge(stored, own corev1.PodStatus, now time.Time) corev1.PodStatus {
	merged := *stored.DeepCopy()
	merged.ObservedGeneration = max(own.ObservedGeneration, stored.ObservedGeneration)
	if !podutil.IsPodPhaseTerminal(stored.Phase) {
		merged.Phase, merged.Reason, merged.Message = own.Phase, own.Reason, own.Message
	}
	merged.HostIP, merged.HostIPs = own.HostIP, own.HostIPs
	if own.PodIP != "" {
		merged.PodIP, merged.PodIPs = own.PodIP, own.PodIPs
	}
	if merged.StartTime == nil {
		merged.StartTime = own.StartTime
	}
	merged.InitContainerStatuses = own.InitContainerStatuses
	merged.ContainerStatuses = own.ContainerStatuses
	merged.EphemeralContainerStatuses = own.EphemeralContainerStatuses
	mergeResources(&merged, own)
	merged.Conditions = slices.DeleteFunc(merged.Conditions, func(c corev1.PodCondition) bool {
		_, holds := podutil.GetPodCondition(&own, c.Type)
		return holds == nil && slices.Contains(whileTrue, c.Type)
	})
	for _, condition := range own.Conditions {
		condition.LastTransitionTime = metav1.NewTime(now)
		i, old := podutil.GetPodCondition(&merged, condition.Type)
		if old == nil {
			merged.Conditions = append(merged.Conditions, condition)
			continue
		}
		if old.Status == condition.Status {
			condition.LastTransitionTime = old.LastTransitionTime
		}
		merged.Conditions[i] = condition
	}
	return merged
}

type report struct {
	*Snapshot
	host    Host
	now     time.Time
	all     []*container
	ending  bool
	blocker int
}

// over is true once the pod may be shown in a final phase, which controllers take to
// mean that its ports and volumes are free.
func (r *report) over() bool { return r.Released || podutil.IsPodTerminal(r.Pod) }

// livePhase is Running once every regular container has run.
func (r *report) livePhase() corev1.PodPhase {
	if r.Pod.Status.Phase == corev1.PodRunning {
		return corev1.PodRunning
	}
	for _, c := range r.all {
		if c.kind == regular && (c.last == nil || c.last.Attempt == 0 && c.running() && !c.live()) {
			return corev1.PodPending
		}
	}
	return corev1.PodRunning
}

func (r *report) container(c *container) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: c.Name, Image: c.Image, Ready: r.isReady(c), Started: ptr.To(c.started())}
	if c.kind != ephemeral {
		status.VolumeMounts = mountStatuses(c.VolumeMounts)
	}
	if c.kind != ephemeral && r.Checkpoint.Allocation != nil {
		status.Resources, status.AllocatedResources = &c.Resources, c.Resources.Requests
	}
	if c.last == nil {
		status.State.Waiting = r.waiting(c)
		if r.over() && r.blocker == len(r.all) {
			status.State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
				ExitCode: killedExitCode, Reason: message.ReasonStatusUnknown, Message: "The pod ended before this container started",
			}}
		}
		return status
	}

	status.ContainerID = r.containerID(c.last)
	status.Image, status.ImageID = c.last.Image, c.last.RepoDigest
	status.RestartCount = c.last.Attempt
	status.User = &corev1.ContainerUser{Linux: &c.last.User}
	if c.kind != ephemeral && c.running() {
		status.Resources = &c.last.Resources
	}
	if c.previous != nil && !c.previous.Running() {
		status.LastTerminationState.Terminated = r.terminated(c.previous)
	}
	switch {
	case c.live():
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: metav1.NewTime(c.last.StartedAt)}
	case c.running():
		status.State.Waiting = &corev1.ContainerStateWaiting{Reason: ReasonCreating}
	default:
		waiting := r.waitingReason(c)
		if waiting == nil && r.isFinal(c, c.last.Exit.Code) {
			waiting = &corev1.ContainerStateWaiting{Reason: ReasonCreating}
		}
		if waiting != nil && !r.ending && r.due(c) {
			status.State.Waiting = waiting
			status.LastTerminationState.Terminated = r.terminated(c.last)
		} else {
			status.State.Terminated = r.terminated(c.last)
		}
	}
	// An init container that runs again in a new sandbox has to do so unseen.
	if stored := Reported(r.Pod, c.Name); status.State.Terminated == nil && stored.State.Terminated != nil && r.isFinal(c, stored.State.Terminated.ExitCode) {
		return stored
	}
	return status
}

// isFinal reports whether the API server, once told that the container has terminated
// with code, refuses every status that shows it in another state.
func (r *report) isFinal(c *container, code int32) bool {
	return !podutil.AllContainersCouldRestart(&r.Pod.Spec) && !podutil.ContainerShouldRestart(*c.Container, r.Pod.Spec, code)
}

func (r *report) isReady(c *container) bool {
	switch c.kind {
	case initContainer:
		return r.initDone(c)
	case ephemeral:
		return false
	}
	return c.ready()
}

func (r *report) containerID(run *run) string { return r.host.Runtime + "://" + run.ID }

// waiting says why a container has not yet run.
func (r *report) waiting(c *container) *corev1.ContainerStateWaiting {
	if waiting := r.waitingReason(c); waiting != nil {
		return waiting
	}
	waiting := &corev1.ContainerStateWaiting{Reason: ReasonCreating, Message: r.StepFailures[WholePod].Message}
	if len(r.Pod.Spec.InitContainers) > 0 {
		waiting.Reason = ReasonInitializing
	}
	return waiting
}

// waitingReason returns the failure or back-off that keeps a container from starting, if any.
func (r *report) waitingReason(c *container) *corev1.ContainerStateWaiting {
	failure, ok := r.StepFailures[c.Name]
	ok = ok && failure.Image == c.Image
	// A sandbox that is made from an image fails in the words of its containers.
	if whole := r.StepFailures[WholePod]; slices.Contains(imageReasons, whole.Reason) {
		failure, ok = whole, true
	}
	if ok {
		if failure.Reason == ReasonErrImagePull && !r.now.Before(failure.At.Add(pullErrorShown)) {
			return &corev1.ContainerStateWaiting{
				Reason:  ReasonImagePullBackOff,
				Message: fmt.Sprintf("%s: %s: %s", PullBackOffMessage(cmp.Or(failure.VolumeImage, c.Image)), failure.Reason, failure.Message),
			}
		}
		return &corev1.ContainerStateWaiting{Reason: failure.Reason, Message: failure.Message}
	}
	if wait := r.backOff(c); wait > 0 {
		return &corev1.ContainerStateWaiting{
			Reason:  ReasonCrashLoopBackOff,
			Message: fmt.Sprintf("back-off %s restarting failed container=%s pod=%s_%s(%s)", wait, c.Name, r.Pod.Name, r.Pod.Namespace, r.Pod.UID),
		}
	}
	return nil
}

func (r *report) terminated(run *run) *corev1.ContainerStateTerminated {
	message := run.Exit.Message
	if written := ptr.Deref(run.Message, ""); written != "" {
		if message != "" {
			message += ": "
		}
		message += written
	}
	return &corev1.ContainerStateTerminated{
		ContainerID: r.containerID(run),
		ExitCode:    run.Exit.Code,
		Reason:      run.Exit.Reason,
		// A cut or binary message must read back as written, or the status never settles.
		Message:    strings.ToValidUTF8(message[:min(len(message), maxPodMessages/len(r.all))], "\uFFFD"),
		StartedAt:  metav1.NewTime(run.StartedAt),
		FinishedAt: metav1.NewTime(run.Exit.FinishedAt),
	}
}

func mountStatuses(mounts []corev1.VolumeMount) []corev1.VolumeMountStatus {
	var statuses []corev1.VolumeMountStatus
	for _, m := range mounts {
		status := corev1.VolumeMountStatus{Name: m.Name, MountPath: m.MountPath, ReadOnly: m.ReadOnly}
		if m.ReadOnly {
			// IfPossible promises nothing, so only Enabled is reported as such.
			status.RecursiveReadOnly = ptr.To(corev1.RecursiveReadOnlyDisabled)
			if ptr.Deref(m.RecursiveReadOnly, "") == corev1.RecursiveReadOnlyEnabled {
				status.RecursiveReadOnly = m.RecursiveReadOnly
			}
		}
		statuses = append(statuses, status)
	}
	return statuses
}
