package rollout

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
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
	// Rehearsal makes the write a dry run, to learn of a refusal before anything is given up for it.
	Rehearsal bool
	// WithinQuota is set for a rehearsed pod that asks for no more than the one that it will replace.
	WithinQuota bool
	// DefaultFSGroup is set for a new pod whose fsGroup nobody chose. A cluster that refuses it may assign its own.
	DefaultFSGroup bool
	// IfRefused takes the place of this step and the rest if the cluster does not allow it.
	// Warning, if set, is then recorded together with the error.
	IfRefused *Step
	Warning   *Note
	// Issue, if set, supplies the data of the Secret that is written.
	Issue *Issue
	// Command is what Exec starts.
	Command *Command
	// Failure, if set, is recorded as a warning once this step is done.
	Failure *Note
	// Event is recorded, and Rotations are counted, once this step is done. It cannot succeed twice.
	Event     *Note
	Rotations []RotationResult
}

// Task is steps that run in order, until one fails.
type Task struct {
	Steps []Step
	// Risky tasks disturb or destroy something, and may only come from a snapshot read past any cache.
	Risky bool
	// Event is recorded once all the steps are done.
	Event *Note
	// Starts names the instance whose pod this makes. One event tells of all of a plan's, as one each would be a write each.
	Starts string
	// Undo, if set, runs when a step fails for any reason but a lost race.
	Undo *Task
}

// Note is a stable reason, and a message for people.
type Note struct {
	Reason  string
	Message string
}

// Plan is what to do now. Its tasks are independent of each other.
type Plan struct {
	// Prelude must succeed before any of Tasks starts.
	Prelude []Step
	Tasks   []Task
	// Recheck is how soon the mere passing of time calls for a new plan, or zero for never.
	Recheck time.Duration
	// Evictions are, by pod, those that are due, whether or not their turn has come.
	Evictions map[string]Eviction

	report report
}

// Eviction is one that is due.
type Eviction struct {
	// Blocked is set if its turn has come, and a disruption budget does not allow it.
	Blocked bool
}

func (p *planner) do(steps ...Step) {
	p.add(Task{Steps: steps})
}

func (p *planner) add(task Task) {
	if len(task.Steps) > 0 {
		p.plan.Tasks = append(p.plan.Tasks, task)
	}
}

// reached reports whether a moment has come, and otherwise asks for a new plan then.
func (p *planner) reached(moment time.Time) bool {
	left := moment.Sub(p.Now)
	if left > 0 && (p.plan.Recheck == 0 || left < p.plan.Recheck) {
		p.plan.Recheck = left
	}
	return left <= 0
}

// waited is reached for a period that others get to act in. It starts again with the operator:
// the node and the Services may have been down for as long, as they are in the standalone.
func (p *planner) waited(from time.Time, period time.Duration) bool {
	return p.reached(later(from, p.Since).Add(period))
}
