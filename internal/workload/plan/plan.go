// Package plan holds what the stages of a decision produce: steps to carry out, and findings to report.
package plan

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Object is a Kubernetes object.
type Object interface {
	metav1.Object
	runtime.Object
}

// Verb is a kind of write.
type Verb string

// The verbs. An eviction fails if the pod has been replaced since it was seen, and other changes if the object has changed at all.
const (
	Create      Verb = "create"
	Patch       Verb = "update"
	PatchStatus Verb = "update the status of"
	Resize      Verb = "resize"
	Delete      Verb = "delete"
	Evict       Verb = "evict"
	Exec        Verb = "run a command in"
)

// Step is one write.
type Step struct {
	Verb Verb
	// Object is what is created or removed, or what Base should become.
	Object Object
	// Base is the object as it was seen, for the verbs that change one.
	Base Object
	// DryRun is for learning of a refusal before anything is given up for the step.
	DryRun bool
	// WithinQuota is set for the dry run of a pod that asks for no more than the one that it will replace.
	WithinQuota bool
	// DefaultFSGroup is set for a new pod or Job whose fsGroup nobody chose. A cluster that refuses it may assign its own.
	DefaultFSGroup bool
	// IfRefused takes the place of this step and the rest if the cluster does not allow it.
	// Warning, if set, is then recorded together with the error.
	IfRefused *Step
	Warning   *Note
	// Issue, if set, supplies the data of the Secret that is written.
	Issue *Issue
	// Command is what Exec starts.
	Command *Command
	// Event and Failure are recorded, and Rotations are counted, once this step is done. It cannot succeed twice.
	Event, Failure *Note
	Rotations      []RotationResult
}

// Task is steps that run in order, until one fails.
type Task struct {
	Steps []Step
	// NeedsFreshRead is set if the task disturbs or destroys something, and so must not rest on a cache that is behind.
	NeedsFreshRead bool
	// Promotes is set if it is a step toward labelling a new leader. Clients wait for that, so it goes alone, and only the pods are read afresh for it.
	Promotes bool
	// Instance, if set, is the only one whose claims and Secrets must be fresh for it.
	Instance string
	// Event is recorded once all the steps are done.
	Event *Note
	// Starts is set if the task makes the instance's pod. One event tells of all of a plan's, as one each would be a write each.
	Starts bool
	// ForJob is set if the task is part of a backup or a verification. No instance waits for it, so its failure is only Degraded.
	ForJob v1alpha1.JobKind
	// Undo, if set, runs when a step fails for any reason but a lost race.
	Undo *Task
}

// Do is a task of just these steps.
func Do(steps ...Step) *Task {
	return &Task{Steps: steps}
}

// AsDryRun changes the steps that it is given.
func AsDryRun(steps []Step) []Step {
	for i := range steps {
		steps[i].DryRun = true
	}
	return steps
}

// RotationResult is the end of an attempt to give one grant of one instance new content.
type RotationResult struct {
	Kind   v1alpha1.Tolerance
	Failed bool
}

// StepFailure is a step that the cluster did not carry out.
type StepFailure struct {
	Note
	// Final is set if trying again will not help until somebody changes something.
	Final bool
	// ForJob is that of the step's task.
	ForJob v1alpha1.JobKind
}
