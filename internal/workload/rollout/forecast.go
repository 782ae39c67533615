package rollout

import (
	"time"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Action is the most that is done to an instance.
type Action string

// The actions.
const (
	ActionNothing Action = "nothing"
	ActionPatch   Action = "patch"
	ActionResize  Action = "resize"
	ActionRestart Action = "restart"
	ActionReplace Action = "replace"
	ActionCreate  Action = "create"
	ActionRemove  Action = "remove"
	ActionRebuild Action = "rebuild"
)

// The actions that only a Step has. A failover is the database's own, when its leader is stopped with no switchover.
const (
	ActionPrepare    Action = "prepare"
	ActionRestore    Action = "restore"
	ActionJoin       Action = "join"
	ActionLeave      Action = "leave"
	ActionSwitchover Action = "switchover"
	ActionFailover   Action = "failover"
)

// Step is a disruption, a new pod or a command.
type Step struct {
	Action   Action
	Instance string
	// To is the follower that a switchover is expected to choose. It is empty if none could take over.
	To string
	// From is the backup that a restore reads.
	From string
	// Container and Grant say whose rotation.prepare runs. Uncertain is set if the values could not be compared.
	Container, Grant string
	Uncertain        bool
}

// Effect is what is done to one instance, and why.
type Effect struct {
	Action Action
	// Containers are those that restart. Resizes is set for a resize, with or without them.
	Containers []string
	Resizes    bool
	// Fields are the paths below spec that cause it. For a replacement, they leave out what could have been done in place.
	Fields []string
	// Causes are those that are not a change of template.
	Causes []string
	// HeldBy is what puts it off, if anything does: usually a field.
	HeldBy string
	// Until is when the window opens, if that is what it waits for.
	Until time.Time
}

// Rotation is a grant whose content may come out different.
type Rotation struct {
	Container, Grant string
	Source           grant.SourceRef
	// Method is what new content would take.
	Method v1alpha1.Tolerance
}

// JobContent is a grant of spec.backup that would give the next Job other content or, if Uncertain, might.
type JobContent struct {
	Grant     string
	Source    grant.SourceRef
	Keys      []string
	Uncertain bool
	// Missing says why the source would have nothing for it.
	Missing string
}

// InstanceForecast is what is in store for one instance.
type InstanceForecast struct {
	Name string
	Effect
	// Held is what waits for a person, or for a time.
	Held      []Effect
	Rotations []Rotation
}

// ObjectForecast is a write to a Service or the budget, or one that grows or deletes a claim.
type ObjectForecast struct {
	Kind, Name string
	Verb       plan.Verb
}

// Forecast is what the operator will do about a spec, at whatever pace the budget allows.
type Forecast struct {
	// Refusal is set if the operator will leave everything as it is, and report this.
	Refusal string
	// Warnings are whole sentences about what needs a person, whatever the spec.
	Warnings []string
	// Notes are whole sentences about backups and restores.
	Notes       []string
	JobContents []JobContent
	Instances   []InstanceForecast
	Objects     []ObjectForecast
	// Steps are in the order in which they get their turn. They leave out what waits for a person. But for
	// rotation.prepare and restores, there are none unless replication or rollout.byZone has a say in that order.
	Steps []Step
}
