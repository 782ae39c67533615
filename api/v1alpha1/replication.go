package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Replication tells the operator which instance leads, and how to ask the database for a change. The database
// elects and fences; the operator only observes, routes and orders disruptions. None of it is part of the revision.
//
// +kubebuilder:validation:XValidation:rule="has(self.leader) || !has(self.switchover)",message="only a probe can show that a switchover has happened; set replication.leader",fieldPath=".switchover"
// +kubebuilder:validation:XValidation:rule="has(self.leader) || !has(self.caughtUp)",message="caughtUp is asked of those that do not lead; set replication.leader",fieldPath=".caughtUp"
// +kubebuilder:validation:XValidation:rule="has(self.join) || !has(self.joined)",message="joined finishes what join began; set replication.join",fieldPath=".joined"
type Replication struct {
	// Leader succeeds in the instance that leads.
	// +optional
	Leader *RoleProbe `json:"leader,omitempty"`

	// CaughtUp succeeds in a follower that could take over. Readiness if absent.
	// +optional
	CaughtUp *RoleProbe `json:"caughtUp,omitempty"`

	// Switchover runs in the leader, and makes $(CANDIDATE) lead in place of $(LEADER).
	// +optional
	Switchover Command `json:"switchover,omitempty"`

	// Join adds $(MEMBER) to the database before its pod is made.
	// +optional
	Join Command `json:"join,omitempty"`

	// Joined runs once the pod of $(MEMBER) has started, until it succeeds.
	// +optional
	Joined Command `json:"joined,omitempty"`

	// Leave takes $(MEMBER) out of the database before its pod is removed.
	// +optional
	Leave Command `json:"leave,omitempty"`

	// Container is where exec probes and commands run: a sidecar, or main if absent.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Container string `json:"container,omitempty"`

	// TimeoutSeconds is how long a command may take before it counts as failed. 30 if absent.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=3600
	// +optional
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`
}

// Command is a program and its arguments. No shell is involved, and it must be safe to repeat.
//
// +kubebuilder:validation:MinItems=1
// +kubebuilder:validation:MaxItems=64
// +kubebuilder:validation:items:MaxLength=16384
type Command []string

// RoleProbe asks an instance a question. The operator runs it, at a pace of its own.
//
// +kubebuilder:validation:XValidation:rule="has(self.exec) != has(self.httpGet)",message="set exactly one of exec and httpGet"
type RoleProbe struct {
	// Exec answers yes by exiting with 0.
	// +optional
	Exec *ExecProbe `json:"exec,omitempty"`

	// HTTPGet answers yes with a status from 200 to 299.
	// +optional
	HTTPGet *HTTPProbe `json:"httpGet,omitempty"`
}

// ExecProbe runs a program in the container.
type ExecProbe struct {
	Command Command `json:"command"`
}

// HTTPProbe is a request to the pod's own address. No redirect is followed.
type HTTPProbe struct {
	// Path may end with a query. / if absent.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:Pattern=`^/`
	// +optional
	Path string `json:"path,omitempty"`

	// Port is a name in provides, or a number.
	Port intstr.IntOrString `json:"port"`

	// Scheme is HTTP if absent. As with a kubelet's probes, the certificate is not verified.
	// +kubebuilder:validation:Enum=HTTP;HTTPS
	// +optional
	Scheme corev1.URIScheme `json:"scheme,omitempty"`
}

// Switchover asks, once, for another instance to lead.
type Switchover struct {
	// At spares a leader that took over after it.
	At metav1.Time `json:"at"`

	// To is any follower that is caught up, if absent.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	To string `json:"to,omitempty"`
}

// Rebuild asks, once, for an instance's claims to be deleted, so that it starts empty and copies the leader's data.
type Rebuild struct {
	// At spares the claims that were made after it.
	At metav1.Time `json:"at"`

	// Instance is its name.
	// +kubebuilder:validation:MaxLength=63
	Instance string `json:"instance"`
}

// Role is the value of LabelRole.
type Role string

// The roles.
const (
	RoleLeader   Role = "leader"
	RoleFollower Role = "follower"
)

// MemberPhase is how far an instance has come into the database, or out of it.
type MemberPhase string

// The phases.
const (
	// MemberFounding is one of the first instances, until it has served.
	MemberFounding MemberPhase = "Founding"
	// MemberJoining waits for replication.join, and has no pod.
	MemberJoining MemberPhase = "Joining"
	// MemberAdded may have its pod, and waits for replication.joined.
	MemberAdded MemberPhase = "Added"
	// MemberJoined is a full member.
	MemberJoined MemberPhase = "Joined"
	// MemberLeaving waits for replication.leave.
	MemberLeaving MemberPhase = "Leaving"
	// MemberLeft stays listed until its pod is gone.
	MemberLeft MemberPhase = "Left"
)

// Member is an instance as the database knows it.
type Member struct {
	// Name is the instance's.
	Name string `json:"name"`

	// Phase is Founding, Joining, Added, Joined, Leaving or Left.
	Phase MemberPhase `json:"phase"`

	// Since is when it entered the phase.
	Since metav1.Time `json:"since"`

	// Failure is set while the phase's command keeps failing.
	// +optional
	Failure *CommandFailure `json:"failure,omitempty"`
}

// CommandFailure is the last of a command's failures in a row.
type CommandFailure struct {
	// Count is how many there have been.
	Count int32 `json:"count"`

	// At is when the last was noticed.
	At metav1.Time `json:"at"`

	// ObservedGeneration is the Workload's at that time. After a change to the spec, the command is run again at once.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Message has the exit code, and never the output.
	Message string `json:"message"`
}
