package plan

import (
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/runtime"
	"github.com/podstead/podstead/internal/shared/message"
)

// Origin is what a run of a container was made from. It is stored as the run's
// metadata, so its keys may only grow.
type Origin struct {
	// Image is as the pod's spec had it, and RepoDigest what that resolved to.
	Image, RepoDigest string
	Epoch             int
	// BackOff is how long to wait after this run before the next.
	BackOff time.Duration
	Sidecar bool
	// Position is the container's place in the order of starting.
	Position int
	// Allocation is the generation of the one under which the run began.
	Allocation int64
}

// Metadata encodes the origin for the runtime.
func (o Origin) Metadata() map[string]string {
	return map[string]string{
		"image":      o.Image,
		"repoDigest": o.RepoDigest,
		"epoch":      strconv.Itoa(o.Epoch),
		"backOff":    o.BackOff.String(),
		"sidecar":    strconv.FormatBool(o.Sidecar),
		"position":   strconv.Itoa(o.Position),
		"allocation": strconv.FormatInt(o.Allocation, 10),
	}
}

// OriginOf decodes a run's metadata. What is absent reads as zero.
func OriginOf(c runtime.Container) Origin {
	o := Origin{Image: c.Metadata["image"], RepoDigest: c.Metadata["repoDigest"], Sidecar: c.Metadata["sidecar"] == "true"}
	o.Position, _ = strconv.Atoi(c.Metadata["position"])
	o.Epoch, _ = strconv.Atoi(c.Metadata["epoch"])
	o.Allocation, _ = strconv.ParseInt(c.Metadata["allocation"], 10, 64)
	o.BackOff, _ = time.ParseDuration(c.Metadata["backOff"])
	return o
}

// RunID returns the runtime's ID from the containerID of a status.
func RunID(status corev1.ContainerStatus) string {
	_, id, _ := strings.Cut(status.ContainerID, "://")
	return id
}

type containerKind int

const (
	regular containerKind = iota
	initContainer
	sidecar
	ephemeral
)

// run is one life of a container.
type run struct {
	runtime.Container
	Origin
	Progress
}

// container joins a container's spec to its last two runs, either of which may be nil.
type container struct {
	*corev1.Container
	kind           containerKind
	last, previous *run
}

// containers lists init containers in their order, then regular and ephemeral ones.
func (s *Snapshot) containers() []*container {
	var all []*container
	for spec, kind := range podutil.ContainerIter(&s.Pod.Spec, podutil.AllContainers) {
		c := &container{Container: spec}
		switch {
		case kind == podutil.EphemeralContainers:
			c.kind = ephemeral
		case kind == podutil.InitContainers && podutil.IsRestartableInitContainer(spec):
			c.kind = sidecar
		case kind == podutil.InitContainers:
			c.kind = initContainer
		}
		for _, r := range s.Sandbox.Containers {
			if r.Name == spec.Name {
				c.previous, c.last = c.last, &run{r, OriginOf(r), s.Progress[r.ID]}
			}
		}
		if c.last == nil {
			c.last = lostRun(s.Pod, spec)
		}
		all = append(all, c)
	}
	return all
}

// FindContainer returns nil if the pod has no container of that name.
func FindContainer(pod *corev1.Pod, name string) (*corev1.Container, podutil.ContainerType) {
	for container, kind := range podutil.ContainerIter(&pod.Spec, podutil.AllContainers) {
		if container.Name == name {
			return container, kind
		}
	}
	return nil, 0
}

// Reported returns what the API server holds of a container's status.
func Reported(pod *corev1.Pod, name string) corev1.ContainerStatus {
	for _, list := range [][]corev1.ContainerStatus{pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses, pod.Status.EphemeralContainerStatuses} {
		if status, ok := podutil.GetContainerStatus(list, name); ok {
			return status
		}
	}
	return corev1.ContainerStatus{}
}

const killedExitCode = 137

// lostRun stands in for a run that the API server knows and the runtime does not, so
// that losing the node's directory never repeats a container that may run only once.
func lostRun(pod *corev1.Pod, spec *corev1.Container) *run {
	status := Reported(pod, spec.Name)
	if status.ContainerID == "" {
		return nil
	}
	r := &run{
		Container: runtime.Container{ID: RunID(status), Name: spec.Name, Attempt: status.RestartCount},
		Origin:    Origin{Image: spec.Image, RepoDigest: status.ImageID, Epoch: -1},
	}
	ended := status.State.Terminated
	if status.State.Waiting != nil {
		ended = status.LastTerminationState.Terminated
	}
	if ended == nil {
		r.Exit = &runtime.Exit{Code: killedExitCode, Reason: message.ReasonStatusUnknown, Message: "The node has no record of this container"}
		return r
	}
	r.StartedAt = ended.StartedAt.Time
	r.Exit = &runtime.Exit{Code: ended.ExitCode, Reason: ended.Reason, Message: ended.Message, FinishedAt: ended.FinishedAt.Time}
	return r
}

func (c *container) running() bool { return c.last != nil && c.last.Running() }
func (c *container) exited() bool  { return c.last != nil && !c.last.Running() }

// live is true of a running container whose postStart hook is over.
func (c *container) live() bool {
	return c.running() && (c.last.PostStarted || c.Lifecycle == nil || c.Lifecycle.PostStart == nil)
}

func (c *container) started() bool {
	return c.live() && (c.StartupProbe == nil || c.last.Started)
}

func (c *container) ready() bool {
	return c.started() && (c.ReadinessProbe == nil || c.last.Ready)
}

// current is true if the container has run since the pod last began to initialise.
func (s *Snapshot) current(c *container) bool {
	return c.last != nil && c.last.Epoch == s.Checkpoint.Epoch
}

// due is true of a container that does not run, and should when its turn comes.
func (s *Snapshot) due(c *container) bool {
	switch {
	case c.last == nil:
		return true
	case c.running(), c.kind == ephemeral:
		return false
	case c.kind == sidecar, s.Checkpoint.Replace[c.Name] == c.last.ID:
		return true
	case s.Checkpoint.RerunBefore > 0 && c.last.Epoch < s.Checkpoint.RerunBefore:
		return true
	case c.kind == initContainer && c.last.Exit.Code == 0:
		return !s.current(c)
	}
	return podutil.ContainerShouldRestart(*c.Container, s.Pod.Spec, c.last.Exit.Code)
}

// initDone is true of an init container that no longer holds up those after it.
func (s *Snapshot) initDone(c *container) bool {
	if c.kind == sidecar {
		return c.started()
	}
	return c.exited() && c.last.Exit.Code == 0 && !s.due(c)
}

// blocker returns the index of the init container that the rest wait for, or
// len(all) if there is none. Once a later container has run, a sidecar that fails
// holds nothing up.
func (s *Snapshot) blocker(all []*container) int {
	blocker := len(all)
	for i := len(all) - 1; i >= 0; i-- {
		c := all[i]
		if c.kind == ephemeral {
			continue
		}
		if c.kind != regular && !s.initDone(c) {
			blocker = i
		}
		if s.current(c) {
			break
		}
	}
	return blocker
}

// restartingAll is true from an exit that matches a RestartAllContainers rule until
// the next epoch begins.
func (s *Snapshot) restartingAll(all []*container) bool {
	for _, c := range all {
		if !c.exited() || !s.current(c) || s.Checkpoint.Replace[c.Name] == c.last.ID {
			continue
		}
		rule, ok := podutil.FindMatchingContainerRestartRule(*c.Container, c.last.Exit.Code)
		if ok && rule.Action == corev1.ContainerRestartRuleActionRestartAllContainers {
			return true
		}
	}
	return false
}

// outcome returns the phase in which the pod will end, once it is to run nothing more.
func (s *Snapshot) outcome(all []*container) (phase corev1.PodPhase, ending bool) {
	switch {
	case podutil.IsPodTerminal(s.Pod):
		return s.Pod.Status.Phase, true
	case s.Checkpoint.Failure != nil:
		return corev1.PodFailed, true
	}
	phase = corev1.PodSucceeded
	var unfinished, initFailed bool
	for _, c := range all {
		over := c.exited() && !s.due(c)
		switch c.kind {
		case initContainer:
			initFailed = initFailed || over && c.last.Exit.Code != 0
		case regular:
			unfinished = unfinished || !over
			if !c.exited() || c.last.Exit.Code != 0 {
				phase = corev1.PodFailed
			}
		}
	}
	if s.Gone || s.Pod.DeletionTimestamp != nil {
		return phase, true
	}
	return phase, (initFailed || !unfinished) && !s.restartingAll(all)
}

// Ending reports whether the pod is to run nothing more.
func (s *Snapshot) Ending() bool {
	_, ending := s.outcome(s.containers())
	return ending
}
