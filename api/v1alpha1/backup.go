package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Backup is the container of the Jobs that back up, restore and verify. Its command takes a backup of the
// host $(SOURCE). With volumeMounts, it gets that instance's claims, on its node. None of it is part of the revision.
//
// +kubebuilder:validation:XValidation:rule="!has(self.provides)",message="nothing connects to a backup; remove provides",fieldPath=".provides"
// +kubebuilder:validation:XValidation:rule="!has(self.verify) || has(self.restore)",message="a verification begins with a restore; set backup.restore",fieldPath=".verify"
type Backup struct {
	Container `json:",inline"`

	// Resources are laid over those that memory and cpu give.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`

	// The labels and annotations are those of the Jobs' pods, which get none of the instances'.
	Metadata `json:",inline"`

	// Schedule is when backups are taken. If absent, only on request.
	// +optional
	Schedule Schedule `json:"schedule,omitempty"`

	// TimeZone is that of both schedules, such as Europe/Berlin. UTC if absent.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self != 'Local' && !self.contains(':') && timestamp(0).getHours(self) >= 0",message="give a name from the time zone database, such as Europe/Berlin or UTC"
	// +optional
	TimeZone string `json:"timeZone,omitempty"`

	// Suspend stops both schedules, but no request. If absent, it is true of a restored
	// Workload until that has taken a backup on request, and otherwise false.
	// +optional
	Suspend *bool `json:"suspend,omitempty"`

	// Restore fills empty claims from the backup $(FROM).
	// +optional
	Restore Command `json:"restore,omitempty"`

	// Verify proves that the latest backup can be restored.
	// +optional
	Verify *Verify `json:"verify,omitempty"`

	// TimeoutSeconds is how long a Job may run before it counts as failed. If absent, a day, and a restore has no limit.
	// +kubebuilder:validation:Minimum=1
	// +optional
	TimeoutSeconds *int32 `json:"timeoutSeconds,omitempty"`

	// HoldSeconds is how long a backup may delay a planned disruption of the instance that it reads. 3600 if absent.
	// +kubebuilder:validation:Minimum=0
	// +optional
	HoldSeconds *int32 `json:"holdSeconds,omitempty"`
}

// Schedule is five cron fields in quotes, such as "0 3 * * *", or a name such as "@daily".
//
// +kubebuilder:validation:MaxLength=256
// +kubebuilder:validation:XValidation:rule="self.matches('^ *(@[a-z]+( [0-9hms]+)?|([*?]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[0-9]+)?(,([*?]|([0-5]?[0-9])(-([0-5]?[0-9]))?)(/[0-9]+)?)* +([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[0-9]+)?(,([*?]|([01]?[0-9]|2[0-3])(-([01]?[0-9]|2[0-3]))?)(/[0-9]+)?)* +([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[0-9]+)?(,([*?]|(0?[1-9]|[12][0-9]|3[01])(-(0?[1-9]|[12][0-9]|3[01]))?)(/[0-9]+)?)* +([*?]|(0?[1-9]|1[0-2]|[A-Za-z]{3})(-(0?[1-9]|1[0-2]|[A-Za-z]{3}))?)(/[0-9]+)?(,([*?]|(0?[1-9]|1[0-2]|[A-Za-z]{3})(-(0?[1-9]|1[0-2]|[A-Za-z]{3}))?)(/[0-9]+)?)* +([*?]|(0?[0-6]|[A-Za-z]{3})(-(0?[0-6]|[A-Za-z]{3}))?)(/[0-9]+)?(,([*?]|(0?[0-6]|[A-Za-z]{3})(-(0?[0-6]|[A-Za-z]{3}))?)(/[0-9]+)?)*) *$')",message="give minute (0-59), hour (0-23), day of month, month and day of week (0-6, from Sunday), such as \"0 3 * * *\", or an interval such as \"@every 24h\"; a time zone goes in backup.timeZone"
type Schedule string

// Verify restores the backup named latest into claims of its own, runs a command on them, and removes them.
type Verify struct {
	// Schedule is when that is done. If absent, only on request.
	// +optional
	Schedule Schedule `json:"schedule,omitempty"`

	// Command must fail unless the claims hold the data.
	Command Command `json:"command"`
}

// BackupRequest asks, once, for a backup.
type BackupRequest struct {
	// At is met by a backup that began at this time or later. A time before the Workload's creation is ignored.
	At metav1.Time `json:"at"`

	// Verify has a verification follow the backup.
	// +optional
	Verify bool `json:"verify,omitempty"`
}

// JobKind is the value of LabelJob, and the name of the container that does the work.
type JobKind string

// The kinds.
const (
	JobBackup  JobKind = "backup"
	JobRestore JobKind = "restore"
	JobVerify  JobKind = "verify"
)

// BackupStatus is how backups, verifications and the restore have gone.
type BackupStatus struct {
	// LastSuccess is when a backup last succeeded.
	// +optional
	LastSuccess *metav1.Time `json:"lastSuccess,omitempty"`

	// LastFailure is when a backup or a verification last failed.
	// +optional
	LastFailure *metav1.Time `json:"lastFailure,omitempty"`

	// LastVerified is when a verification last succeeded.
	// +optional
	LastVerified *metav1.Time `json:"lastVerified,omitempty"`

	// SpecHash is that of the spec apart from backup and backups. A generation that keeps it does not take Ready away.
	// +optional
	SpecHash string `json:"specHash,omitempty"`

	// Backups, Verifications and Restore each describe the Jobs of one kind.
	// +optional
	Backups JobStatus `json:"backups,omitzero"`
	// +optional
	Verifications JobStatus `json:"verifications,omitzero"`
	// +optional
	Restore JobStatus `json:"restore,omitzero"`
}

// Of points to the status of one kind.
func (b *BackupStatus) Of(kind JobKind) *JobStatus {
	switch kind {
	case JobRestore:
		return &b.Restore
	case JobVerify:
		return &b.Verifications
	default:
		return &b.Backups
	}
}

// JobPhase is how far a Job has come.
type JobPhase string

// The phases.
const (
	JobRunning   JobPhase = "Running"
	JobSucceeded JobPhase = "Succeeded"
	JobFailed    JobPhase = "Failed"
)

// JobStatus describes the latest Job of one kind, and the next.
type JobStatus struct {
	// Job is its name. Of a restore's several, it is the first that has failed, or else has yet to succeed.
	// +optional
	Job string `json:"job,omitempty"`

	// Number counts the attempts, and ends the name.
	// +optional
	Number int64 `json:"number,omitempty"`

	// Phase is Running, Succeeded or Failed.
	// +optional
	Phase JobPhase `json:"phase,omitempty"`

	// Instance is the one that it reads or fills.
	// +optional
	Instance string `json:"instance,omitempty"`

	// Message says how it failed, or why it has yet to start. It never has the Job's output.
	// +optional
	Message string `json:"message,omitempty"`

	// ObservedGeneration is the Workload's when it began.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`

	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`

	// Failures counts those since the last success.
	// +optional
	Failures int32 `json:"failures,omitempty"`

	// LastSuccessStartTime is when the last one that succeeded began. A backup holds what was written before then.
	// +optional
	LastSuccessStartTime *metav1.Time `json:"lastSuccessStartTime,omitempty"`

	// NextTime is the first scheduled time that no success has followed.
	// +optional
	NextTime *metav1.Time `json:"nextTime,omitempty"`

	// Schedule is the one, with its time zone, that NextTime came from.
	// +optional
	Schedule string `json:"schedule,omitempty"`

	// Blocked says why a Job that is due does not begin.
	// +optional
	Blocked string `json:"blocked,omitempty"`

	// Overdue is set once one has been due for too long.
	// +optional
	Overdue bool `json:"overdue,omitempty"`
}
