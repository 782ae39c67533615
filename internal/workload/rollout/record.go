package rollout

import (
	"encoding/json"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

const annotationRecord = v1alpha1.Prefix + "record"

// record is what has been done to a pod in place. It is written in the same request as the
// change that it describes, so the two cannot disagree.
type record struct {
	// Restarts holds the last planned restart of each container.
	Restarts map[string]plannedRestart `json:"restarts,omitempty"`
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
	RenewingSince metav1.Time `json:"renewingSince,omitzero"`
	// Restored is set if the pod was adopted with an init container that somebody else added.
	Restored bool `json:"restored,omitempty"`
	// RefusedSteps holds when the cluster last turned each down.
	RefusedSteps map[optionalStep]metav1.Time `json:"refusedSteps,omitempty"`
	// Grants are keyed by container and name.
	Grants map[string]heldGrant `json:"grants,omitempty"`
}

type plannedRestart struct {
	At metav1.Time `json:"at"`
	// Container is the ID that must go away. Image names in a status prove nothing: two names can share a digest.
	Container string `json:"container,omitempty"`
	// Image is what the spec had. If admission turns the new image into this one, no restart will come.
	Image string `json:"image"`
	// FailedBefore is set if the container was failing already, and not since a restart of ours.
	FailedBefore bool `json:"failedBefore,omitempty"`
	// StandIn is set while the container has an image that is not its own. See standIn.
	StandIn bool `json:"standIn,omitempty"`
}

// recordOf treats a record that somebody spoiled as empty, which at worst repeats a restart.
func recordOf(pod *corev1.Pod) record {
	var found record
	if text, ok := pod.Annotations[annotationRecord]; !ok || json.Unmarshal([]byte(text), &found) != nil {
		return record{}
	}
	return found
}

// restartWith gives a container of a pod that is not shared with the snapshot another image, and records it.
func restartWith(changed *corev1.Pod, seen *pod, container, image string, restart plannedRestart) {
	spec := render.FindContainer(&changed.Spec, container)
	if spec == nil {
		return
	}
	restart.Container, restart.Image, spec.Image = seen.status(container).ContainerID, spec.Image, image
	editRecord(changed, func(r *record) {
		if r.Restarts == nil {
			r.Restarts = map[string]plannedRestart{}
		}
		r.Restarts[container] = restart
	})
}

// keepSoak lets an available pod stay so through a sidecar's restart.
func keepSoak(changed *corev1.Pod, seen *pod) {
	if seen.available {
		editRecord(changed, func(r *record) { r.AvailableAs = seen.status(v1alpha1.MainContainer).ContainerID })
	}
}

// recording is a step that changes nothing but the record.
func recording(pod *pod, edit func(*record)) Step {
	changed := pod.DeepCopy()
	editRecord(changed, edit)
	return Step{Verb: Patch, Base: pod.Pod, Object: changed}
}

// editRecord changes the record of a pod that is not shared with the snapshot.
func editRecord(pod *corev1.Pod, edit func(*record)) {
	edited := recordOf(pod)
	edit(&edited)
	text, err := json.Marshal(edited)
	utilruntime.Must(err)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, annotationRecord, string(text))
}
