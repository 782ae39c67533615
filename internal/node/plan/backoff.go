package plan

import (
	"fmt"
	"time"
)

// The reasons for which a container waits, as the kubelet spells them.
const (
	ReasonCreating         = "ContainerCreating"
	ReasonInitializing     = "PodInitializing"
	ReasonCrashLoopBackOff = "CrashLoopBackOff"
	ReasonErrImagePull     = "ErrImagePull"
	ReasonImagePullBackOff = "ImagePullBackOff"
	ReasonNeverPull        = "ErrImageNeverPull"
	ReasonInvalidImageName = "InvalidImageName"
	ReasonImageInspect     = "ImageInspectError"
	ReasonConfigError      = "CreateContainerConfigError"
	ReasonCreateError      = "CreateContainerError"
)

var imageReasons = []string{ReasonErrImagePull, ReasonNeverPull, ReasonInvalidImageName, ReasonImageInspect}

const (
	firstBackOff = 10 * time.Second
	maxBackOff   = 5 * time.Minute
	// A run that lasts longer than this clears the crash back-off.
	healthyRun = 10 * time.Minute

	// Failures that cost no registry anything are retried sooner.
	firstRetry = 250 * time.Millisecond
	maxRetry   = 10 * time.Second

	// How long a status shows ErrImagePull before ImagePullBackOff.
	pullErrorShown = 2 * time.Second
)

// After returns the failure that follows s when a step fails again.
func (s StepFailure) After(step Action, reason, message string, now time.Time) StepFailure {
	next := StepFailure{Verb: step.Verb, Reason: reason, Message: message, Image: step.Origin.Image, At: now, Count: 1}
	if s.concerns(step) && s.Reason == reason {
		next.Count = s.Count + 1
	}
	return next
}

// PullBackOffMessage begins the message of a container that waits to pull ref again.
func PullBackOffMessage(ref string) string { return fmt.Sprintf("Back-off pulling image %q", ref) }

func (s StepFailure) concerns(step Action) bool {
	return s.Verb == step.Verb && s.Image == step.Origin.Image
}

func (s StepFailure) retryAt() time.Time {
	delay, limit := firstRetry, maxRetry
	if s.Reason == ReasonErrImagePull {
		delay, limit = firstBackOff, maxBackOff
	}
	for i := 1; i < s.Count && delay < limit; i++ {
		delay *= 2
	}
	return s.At.Add(min(delay, limit))
}

// backOff is how long after its last exit a container may start again.
func (s *Snapshot) backOff(c *container) time.Duration {
	last := c.last
	switch {
	case last == nil || last.Running(), last.Image != c.Image, c.resized():
		return 0
	case last.Exit.FinishedAt.Sub(last.StartedAt) > healthyRun:
		return 0
	case last.Epoch < s.Checkpoint.Epoch && s.Checkpoint.RerunBefore != s.Checkpoint.Epoch:
		// The sandbox was lost, which is not the container's fault.
		return 0
	}
	return last.BackOff
}

// nextBackOff is the back-off that the container's next run will incur if it exits.
func (s *Snapshot) nextBackOff(c *container) time.Duration {
	// Being stopped for a new image or size is no crash.
	if c.last == nil || (c.last.Image != c.Image || c.resized()) && s.Checkpoint.Replace[c.Name] == c.last.ID {
		return 0
	}
	return min(max(2*s.backOff(c), firstBackOff), maxBackOff)
}
