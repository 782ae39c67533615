// Package plan decides what the node does next for one pod, and what the pod's
// status says. It does no I/O, and the time is always passed in.
package plan

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/node/runtime"
)

// WholePod stands for the pod itself where steps and their failures are keyed by
// container name.
const WholePod = ""

// Snapshot is all that is known of a pod at one moment.
type Snapshot struct {
	// Pod has the resources of Checkpoint.Allocation. ResizePending says why, if its spec asks for others.
	Pod           *corev1.Pod
	ResizePending *Failure
	// Sandbox is the zero value until one has been made.
	Sandbox    runtime.Sandbox
	Checkpoint Checkpoint
	// AcceptedAt is when the node first took the pod on.
	AcceptedAt time.Time
	// Gone is set once the API server no longer has the pod.
	Gone bool
	// Prepared is set once this process has set up the volumes and the sandbox, and
	// Stale if the pod has changed since in a way that its volumes may show.
	Prepared, Stale bool
	// Released is set once the pod has ended and given up its sandbox and volumes.
	Released bool
	// Steps are the slow steps under way, by container name: one each at most.
	Steps map[string]Action
	// StepFailures are the last failures of steps, by container name.
	StepFailures map[string]StepFailure
	// Progress is keyed by container ID.
	Progress map[string]Progress
}

// Checkpoint holds the decisions that must outlive the agent. It is stored with the
// sandbox, so its encoding may only grow.
type Checkpoint struct {
	// Epoch counts the times that the pod has had to initialise again.
	Epoch int `json:"epoch,omitempty"`
	// RerunBefore is the epoch begun by the last RestartAllContainers rule. A container
	// from an earlier one runs again, whatever its policy.
	RerunBefore int `json:"rerunBefore,omitempty"`
	// Replace gives, by container name, the ID of a run that was stopped in order to
	// start another, so that its exit code decides nothing.
	Replace map[string]string `json:"replace,omitempty"`
	// Failure is set when the node itself ends the pod.
	Failure *Failure `json:"failure,omitempty"`
	// Disrupted is set if the Failure is an eviction under pressure.
	Disrupted bool `json:"disrupted,omitempty"`
	// GraceSeconds lets a pod that was deleted in the agent's absence stop gracefully.
	GraceSeconds *int64 `json:"graceSeconds,omitempty"`
	// Allocation is nil until the pod is admitted. ResizingFrom is the last that was wholly
	// in force, for as long as Allocation is not.
	Allocation   *Allocation `json:"allocation,omitempty"`
	ResizingFrom *Allocation `json:"resizingFrom,omitempty"`
}

// Failure is why the node ended a pod or holds back its resize, as its status will say.
type Failure struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// ReasonEvicted is that of a pod that the node has ended or refused for want of a resource.
const ReasonEvicted = "Evicted"

// Progress is what the agent knows of one run of a container beyond what the
// runtime records.
type Progress struct {
	// PostStarted and PreStopped are set when those hooks are over.
	PostStarted, PreStopped bool
	// Started and Ready are the results of the startup and readiness probes.
	Started, Ready bool
	// KillReason is set when a probe or the postStart hook has failed, so the run must stop.
	KillReason *KillReason
	// StopBy is when the grace period ends; zero until the run is told to stop.
	StopBy time.Time
	// Message is the termination message; nil until it has been read.
	Message *string
}

// KillReason says why a running container must be killed.
type KillReason struct {
	Message string
	// GraceSeconds overrides the pod's grace period.
	GraceSeconds *int64
}

// StepFailure is a failed step, to be tried again.
type StepFailure struct {
	Verb Verb
	// Reason and Message are shown as the container's waiting state.
	Reason, Message string
	// Image is the one that was asked for. A new image voids the failure.
	Image string
	// VolumeImage is set if it was the image of a volume that could not be had.
	VolumeImage string
	At          time.Time
	// Count is the number of failures in a row for this reason.
	Count int
}
