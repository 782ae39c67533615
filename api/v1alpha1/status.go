package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// The types of a Workload's conditions.
const (
	// ConditionReady is true when every wanted instance is serving at the current generation.
	ConditionReady = "Ready"
	// ConditionReconciling is true while the operator is working toward the spec.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is true when the Workload is not expected to get there without help.
	ConditionStalled = "Stalled"
	// ConditionDegraded is true when something is wrong that does not keep instances from serving.
	ConditionDegraded = "Degraded"
)

// The reasons of a Workload's conditions.
const (
	ReasonServing                  = "Serving"
	ReasonAsExpected               = "AsExpected"
	ReasonStarting                 = "Starting"
	ReasonScalingDown              = "ScalingDown"
	ReasonRollingOut               = "RollingOut"
	ReasonPaused                   = "Paused"
	ReasonWaitingForManualRestart  = "WaitingForManualRestart"
	ReasonWaitingForBudget         = "WaitingForBudget"
	ReasonWaitingForGrant          = "WaitingForGrant"
	ReasonInvalidSpec              = "InvalidSpec"
	ReasonNameConflict             = "NameConflict"
	ReasonRefused                  = "Refused"
	ReasonRetrying                 = "Retrying"
	ReasonUnsupportedPodSpec       = "UnsupportedPodSpec"
	ReasonRunsAsRoot               = "RunsAsRoot"
	ReasonProgressDeadlineExceeded = "ProgressDeadlineExceeded"
	ReasonSidecarFailing           = "SidecarFailing"
	ReasonRotating                 = "Rotating"
	ReasonGrantUnavailable         = "GrantUnavailable"
	ReasonRotationFailing          = "RotationFailing"
	ReasonOverlappingBudgets       = "OverlappingBudgets"
	ReasonClaimBeingDeleted        = "ClaimBeingDeleted"
	ReasonRenewalOverdue           = "RenewalOverdue"
	ReasonRenewalUnknown           = "RenewalUnknown"
	ReasonCertificateUnavailable   = "CertificateUnavailable"
	ReasonCertificateIncomplete    = "CertificateIncomplete"
	ReasonUnschedulable            = "Unschedulable"
	ReasonNodeLost                 = "NodeLost"
	ReasonVolumeUnavailable        = "VolumeUnavailable"
	ReasonVolumeNotPersistent      = "VolumeNotPersistent"
	ReasonLoadBalancerPending      = "LoadBalancerPending"
	ReasonGrowthNeedsNewPod        = "GrowthNeedsNewPod"
	ReasonWaitingForWindow         = "WaitingForWindow"
	ReasonWaitingForFollower       = "WaitingForFollower"
	ReasonSwitchingOver            = "SwitchingOver"
	ReasonChangingMembers          = "ChangingMembers"
	ReasonRebuilding               = "Rebuilding"
	ReasonNeedsRebuild             = "NeedsRebuild"
	ReasonNoLeader                 = "NoLeader"
	ReasonMultipleLeaders          = "MultipleLeaders"
	ReasonProbeFailing             = "ProbeFailing"
	ReasonCommandFailing           = "CommandFailing"
	ReasonWaitingForBackup         = "WaitingForBackup"
	ReasonBackupFailed             = "BackupFailed"
	ReasonBackupOverdue            = "BackupOverdue"
	ReasonVerificationFailed       = "VerificationFailed"
	ReasonVerificationOverdue      = "VerificationOverdue"
	ReasonRestoring                = "Restoring"
	ReasonRestoreFailed            = "RestoreFailed"
)

// A kubelet's reasons for rejecting a pod because of its spec. The pod's Workload has ReasonUnsupportedPodSpec.
const (
	PodReasonOSNotSupported  = "PodOSNotSupported"
	PodReasonSysctlForbidden = "SysctlForbidden"
)

// PodConditionVolumeNotPersistent is set by Podstead's node while a container has a claim, and none of its image's VOLUMEs is on one.
const PodConditionVolumeNotPersistent = Prefix + ReasonVolumeNotPersistent

// ServiceConditionLoadBalancerReady is set by the standalone on a LoadBalancer Service, and says why it lacks its address or a port.
const ServiceConditionLoadBalancerReady = Prefix + "LoadBalancerReady"

// WorkloadStatus is what the operator last saw.
type WorkloadStatus struct {
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Replicas counts the pods that exist and are not on their way out.
	// +optional
	Replicas int32 `json:"replicas"`

	// ReadyReplicas counts the wanted instances that are serving.
	// +optional
	ReadyReplicas int32 `json:"readyReplicas"`

	// AvailableReplicas counts those that have served for minReadySeconds.
	// +optional
	AvailableReplicas int32 `json:"availableReplicas"`

	// UpdatedReplicas counts the wanted instances that are on the current revision.
	// +optional
	UpdatedReplicas int32 `json:"updatedReplicas"`

	// Selector matches the Workload's pods.
	// +optional
	Selector string `json:"selector,omitempty"`

	// Revision names the ControllerRevision that holds the current templates.
	// +optional
	Revision string `json:"revision,omitempty"`

	// RevisionTime is when that became so.
	// +optional
	RevisionTime *metav1.Time `json:"revisionTime,omitempty"`

	// LastProgressTime is where the progress deadline counts from. It is absent at rest.
	// +optional
	LastProgressTime *metav1.Time `json:"lastProgressTime,omitempty"`

	// Assignments record which template and revision each instance has.
	// +listType=atomic
	// +optional
	Assignments []Assignment `json:"assignments,omitempty"`

	// Renewals are the instances that were drained for an expiry, and have no available pod yet.
	// +listType=atomic
	// +optional
	Renewals []Renewal `json:"renewals,omitempty"`

	// Leader is the instance that is labelled so.
	// +optional
	Leader string `json:"leader,omitempty"`

	// LastLeader is the one that was, while there is none.
	// +optional
	LastLeader string `json:"lastLeader,omitempty"`

	// LeaderSince is when that instance took over from another.
	// +optional
	LeaderSince *metav1.MicroTime `json:"leaderSince,omitempty"`

	// Members are kept under replication.join or replication.leave.
	// +listType=map
	// +listMapKey=name
	// +optional
	Members []Member `json:"members,omitempty"`

	// Backup is kept under spec.backup, and after a restore.
	// +optional
	Backup BackupStatus `json:"backup,omitzero"`

	// Grants sum up each grant over the instances.
	// +listType=atomic
	// +optional
	Grants []GrantStatus `json:"grants,omitempty"`

	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// Proof is how a rotation is known to be done.
type Proof string

// The proofs.
const (
	// ProofConfirmed means that the new content was read back from the container.
	ProofConfirmed Proof = "Confirmed"
	// ProofSettled means that it could not be, and that the node was given time to deliver it.
	ProofSettled Proof = "Settled"
)

// GrantStatus is the state of one grant.
type GrantStatus struct {
	Container string `json:"container"`
	Name      string `json:"name"`

	// ExpiresAt is the earliest expiry of the content that any instance has.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`

	// Pending counts the instances that have yet to take new content.
	// +optional
	Pending int32 `json:"pending,omitempty"`

	// LastRotationTime is when a running pod last took new content.
	// +optional
	LastRotationTime *metav1.Time `json:"lastRotationTime,omitempty"`

	// LastRotationProof is Confirmed or Settled.
	// +optional
	LastRotationProof Proof `json:"lastRotationProof,omitempty"`
}

// Assignment is a group of instances with the same template and revision.
type Assignment struct {
	// Template is absent for the default one.
	// +optional
	Template string `json:"template,omitempty"`

	// Revision is what the instances run. Of offline ones it is set only if they left while failing on a revision that has halted.
	// +optional
	Revision string `json:"revision,omitempty"`

	// Offline instances are the first to be chosen once they may run again.
	// +optional
	Offline bool `json:"offline,omitempty"`

	// +kubebuilder:validation:MaxItems=10000
	Ordinals []OrdinalRange `json:"ordinals"`
}

// Renewal is an instance that is between two pods because of an expiry. The next one waits for it.
type Renewal struct {
	// Instance is its name.
	Instance string `json:"instance"`
	// Since is when it began to leave its Services.
	Since metav1.Time `json:"since"`
}
