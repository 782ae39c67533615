package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
)

// Verb is a kind of action.
type Verb string

// These take no time. They change the snapshot, so a new decision follows at once.
const (
	// Fail ends the pod, for Failure.
	Fail Verb = "Fail"
	// MarkForStop begins or shortens Run's grace period, so that it ends at Deadline.
	MarkForStop Verb = "MarkForStop"
	// Reinitialize begins a new epoch in which every container runs again.
	Reinitialize Verb = "Reinitialize"
)

// These are steps: they run in the background, one at a time for each container.
const (
	// Prepare sets up the pod's volumes and sandbox.
	Prepare Verb = "Prepare"
	// Resize applies the allocated resources to the sandbox and the running containers.
	Resize Verb = "Resize"
	// Start fetches the image and starts a run, with Attempt and Origin.
	Start Verb = "Start"
	// PostStart and PreStop run those hooks.
	PostStart Verb = "PostStart"
	PreStop   Verb = "PreStop"
	// Stop signals Run, and kills it after Grace.
	Stop Verb = "Stop"
	// Release gives up the sandbox and volumes of a pod that has ended.
	Release Verb = "Release"
	// Remove erases what is left of a pod that is gone.
	Remove Verb = "Remove"
)

// Cancel interrupts the step under way for Container.
const Cancel Verb = "Cancel"

// Action is one thing to do.
type Action struct {
	Verb Verb
	// Container is nil for an action on the whole pod.
	Container *corev1.Container
	Run       runtime.Container

	Attempt  int32
	Origin   Origin
	Deadline time.Time
	Grace    time.Duration
	// Replace marks a MarkForStop after which the container starts again.
	Replace bool
	// Why explains a MarkForStop to the user.
	Why     string
	Failure *Failure
}

// Name is the action's key in Snapshot.Steps.
func (a Action) Name() string {
	switch {
	case a.Verb == Resize:
		return resizeStep
	case a.Container == nil:
		return WholePod
	}
	return a.Container.Name
}

// ProbeKind is one of a container's three probes, spelled as events spell it.
type ProbeKind string

// The kinds of probe.
const (
	Startup   ProbeKind = "Startup"
	Liveness  ProbeKind = "Liveness"
	Readiness ProbeKind = "Readiness"
)

// Probe is a probe that should be running.
type Probe struct {
	Kind      ProbeKind
	Spec      *corev1.Probe
	Container *corev1.Container
	Run       runtime.Container
}

// Plan is a decision.
type Plan struct {
	// BetweenImages is set if a container has been stopped for a new image, and has yet to start with it.
	BetweenImages bool

	Actions []Action
	// Probes are all those that should run now.
	Probes []Probe
	// WakeAt is when time alone will change the decision or the status; zero if never.
	WakeAt time.Time
}
