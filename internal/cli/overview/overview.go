// Package overview describes Workloads for people and for scripts. It reads nothing from a cluster.
package overview

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Report is the output of "status -o json". Its names and states never change, though more may be added.
type Report struct {
	Workloads []Workload `json:"workloads"`
}

// State is one word for how a Workload, an instance or a container stands.
type State string

// The states of a Workload.
const (
	Ready       State = "Ready"
	Degraded    State = "Degraded"
	Reconciling State = "Reconciling"
	Held        State = "Held"
	NotReady    State = "NotReady"
	Stalled     State = "Stalled"
	Unobserved  State = "Unobserved"
	Deleting    State = "Deleting"
)

// The states of an instance.
const (
	Serving    State = "Serving"
	Pending    State = "Pending"
	NotServing State = "NotServing"
	Draining   State = "Draining"
	Stopping   State = "Stopping"
	Offline    State = "Offline"
)

// The states of a container.
const (
	Running    State = "Running"
	Waiting    State = "Waiting"
	Restarting State = "Restarting"
	Failing    State = "Failing"
	Exited     State = "Exited"
)

// Workload is one Workload. Reason and Message are those of the condition that decides State.
type Workload struct {
	Namespace  string             `json:"namespace"`
	Name       string             `json:"name"`
	State      State              `json:"state"`
	Reason     string             `json:"reason,omitempty"`
	Message    string             `json:"message,omitempty"`
	Replicas   Replicas           `json:"replicas"`
	Conditions []metav1.Condition `json:"conditions"`
	Instances  []Instance         `json:"instances"`
	// Leader is the instance that the operator last reported as leading.
	Leader string `json:"leader,omitempty"`
	// Held is set if nothing is under way, and an update is put off. The Workload may be Ready meanwhile.
	Held *Cause `json:"held,omitempty"`
	// Backup is nil without spec.backup.
	Backup *Backup `json:"backup,omitempty"`
	// Warnings are what needs a person, whether or not the operator has reported it.
	Warnings []string `json:"warnings,omitempty"`

	// rotating is the most instances that any one grant has yet to reach.
	rotating int
}

// Instance is zero for a name that the Workload does not list.
func (w *Workload) Instance(name string) Instance {
	if i := slices.IndexFunc(w.Instances, func(each Instance) bool { return each.Name == name }); i >= 0 {
		return w.Instances[i]
	}
	return Instance{}
}

// Cause is the reason and message of a condition.
type Cause struct {
	Reason  string `json:"reason"`
	Message string `json:"message"`
}

// String is one line.
func (c Cause) String() string {
	return printable(join(": ", c.Reason, c.Message))
}

// Replicas counts the wanted instances.
type Replicas struct {
	Desired   int32 `json:"desired"`
	Ready     int32 `json:"ready"`
	Available int32 `json:"available"`
	Updated   int32 `json:"updated"`
}

// Instance is one that is wanted, offline or on its way out.
type Instance struct {
	Name       string      `json:"name"`
	Template   string      `json:"template"`
	Ordinal    int32       `json:"ordinal"`
	State      State       `json:"state"`
	Message    string      `json:"message,omitempty"`
	Wanted     bool        `json:"wanted"`
	Updated    bool        `json:"updated"`
	Revision   string      `json:"revision,omitempty"`
	Node       string      `json:"node,omitempty"`
	CreatedAt  time.Time   `json:"createdAt,omitzero"`
	Containers []Container `json:"containers"`

	// ReplicationRole is that of its label, which it has had since RoleSince.
	ReplicationRole v1alpha1.Role `json:"replicationRole,omitempty"`
	RoleSince       time.Time     `json:"roleSince,omitzero"`
	// Lagging is set for a follower that is not caught up with the leader.
	Lagging bool `json:"lagging,omitempty"`
	// Member is its phase in status.members.
	Member v1alpha1.MemberPhase `json:"member,omitempty"`
	// Rebuilding is set until its old pod and claims are gone.
	Rebuilding bool `json:"rebuilding,omitempty"`
	// Volumes are the claims whose use the cluster reports.
	Volumes []Volume `json:"volumes,omitempty"`

	// next is what is still to be done to it. It is prose, and so not for scripts.
	next []string
}

// ContainerKind is a container's part in its pod.
type ContainerKind string

// The kinds of container. An injected container is one that the Workload does not declare.
const (
	KindMain      ContainerKind = "main"
	KindSidecar   ContainerKind = "sidecar"
	KindEssential ContainerKind = "essentialSidecar"
	KindInit      ContainerKind = "init"
	KindInjected  ContainerKind = "injected"
)

// Container is one of a pod's. It has no Kind if the pod's revision is no longer known.
type Container struct {
	Name      string        `json:"name"`
	Kind      ContainerKind `json:"role,omitempty"`
	Image     string        `json:"image"`
	State     State         `json:"state"`
	Message   string        `json:"message,omitempty"`
	Ready     bool          `json:"ready"`
	Restarts  int32         `json:"restartCount"`
	StartedAt time.Time     `json:"startedAt,omitzero"`
	Grants    []Grant       `json:"grants"`
	// Memory is nil unless the cluster reports it.
	Memory *Memory `json:"memory,omitempty"`
}

// Grant is the content that one container has.
type Grant struct {
	Name      string             `json:"name"`
	Source    Source             `json:"source"`
	Tolerates v1alpha1.Tolerance `json:"tolerates"`
	Rotating  bool               `json:"rotating"`
	ExpiresAt time.Time          `json:"expiresAt,omitzero"`
	RotatedAt time.Time          `json:"rotatedAt,omitzero"`
}

// Source is what a grant draws on.
type Source struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}
