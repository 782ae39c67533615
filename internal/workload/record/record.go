// Package record reads and writes what the operator stores in the annotations of pods, Secrets and claims.
// Earlier releases have stored all of it, so no key or value may change its meaning.
package record

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

const annotationRecord = v1alpha1.Prefix + "record"

// Annotations of pods beside their records.
const (
	// PlaceholderRefused is the revision for which the cluster would not take a pod's placeholder.
	PlaceholderRefused = v1alpha1.Prefix + "placeholder-refused"
	// CheckedAt is written only so that the operator can wait until its cache shows it.
	CheckedAt = v1alpha1.Prefix + "checked-at"
)

// Pod is what has been done to a pod in place. It is written in the same request as the
// change that it describes, so the two cannot disagree.
type Pod struct {
	// Restarts holds the last planned restart of each container.
	Restarts map[string]Restart `json:"restarts,omitempty"`
	// ResizingSince is set until the node has applied the revision's memory and cpu.
	ResizingSince *metav1.Time `json:"resizingSince,omitempty"`
	// Refused is a revision for which the cluster turned down a step in place.
	Refused string `json:"refused,omitempty"`
	// AvailableAs is a main container that has already served for minReadySeconds. Restarting a
	// sidecar resets the pod's own time of becoming ready.
	AvailableAs string `json:"availableAs,omitempty"`
	// UnroutedAt is when the pod was last labelled out of the main Service to drain it.
	UnroutedAt *metav1.Time `json:"unroutedAt,omitempty"`
	// RevisedAt is when a revision last restarted or resized something in place, or a container that had crashed was restarted.
	RevisedAt metav1.Time `json:"revisedAt,omitzero"`
	// RenewingSince is set until a pod that was taken out of service for a renewal is available again.
	// It tells such a pod from one that is broken.
	RenewingSince metav1.Time `json:"renewingSince,omitzero"`
	// Restored is set if the pod was adopted with an init container that somebody else added.
	Restored bool `json:"restored,omitempty"`
	// RefusedSteps holds when the cluster last turned each down.
	RefusedSteps map[OptionalStep]metav1.Time `json:"refusedSteps,omitempty"`
	// Certified are the Services that the pod's certificate was to name when the pod was made, if it projects one.
	Certified []string `json:"certified,omitempty"`
	// Grants are keyed by container and name.
	Grants map[string]GrantRecord `json:"grants,omitempty"`
}

// Restart is one that the operator asked for.
type Restart struct {
	At metav1.Time `json:"at"`
	// Container is the ID that must go away. Image names in a status prove nothing: two names can share a digest.
	Container string `json:"container,omitempty"`
	// Image is what the spec had. If admission turns the new image into this one, no restart will come.
	Image string `json:"image"`
	// FailedBefore is set if the container was failing already, and not since a restart of ours.
	FailedBefore bool `json:"failedBefore,omitempty"`
	// PlaceholderImage is set while the container has an image that is not its own.
	PlaceholderImage bool `json:"standIn,omitempty"`
}

// OptionalStep only softens a disturbance, so there is a safe way on without it.
type OptionalStep string

// The optional steps.
const (
	// Without a manual endpoint, a sidecar's restart takes the pod out of its Services, and so is drained and draws on the budget.
	StepManualEndpoint OptionalStep = "pin"
	// Without a drain or a reservation, the pod is evicted, which asks the disruption budget by itself.
	StepDrain OptionalStep = "drain"
	// Without a placeholder image, the status says that the pod is unprotected.
	StepPlaceholderImage OptionalStep = "standIn"
)

// Consequence is what the step's refusal means, as the rest of a sentence about the pod.
func (s OptionalStep) Consequence() string {
	switch s {
	case StepManualEndpoint:
		return "cannot be listed in an EndpointSlice of the operator's, so it is out of its Service while any sidecar is down"
	case StepDrain:
		return "cannot be drained, so it is evicted instead"
	default:
		return "cannot run a placeholder image for its sidecar"
	}
}

// Of treats a record that somebody spoiled as empty, which at worst repeats a restart.
func Of(pod *corev1.Pod) Pod {
	return read[Pod](&pod.ObjectMeta, annotationRecord)
}

// Edit changes the record of a pod that is not shared with a snapshot.
func Edit(pod *corev1.Pod, edit func(*Pod)) {
	edited := Of(pod)
	edit(&edited)
	write(&pod.ObjectMeta, annotationRecord, edited)
}

// StartRenewal sets RenewingSince.
func StartRenewal(pod *corev1.Pod, now time.Time) {
	Edit(pod, func(r *Pod) { r.RenewingSince = metav1.NewTime(now) })
}
