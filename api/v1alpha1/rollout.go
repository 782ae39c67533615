package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// StartOrder says whether instances wait for each other.
//
// +kubebuilder:validation:Enum=Parallel;Ordered
type StartOrder string

// The start orders.
const (
	// Parallel starts all instances at once.
	Parallel StartOrder = "Parallel"
	// Ordered starts an instance once all below it are available, and removes the highest first.
	Ordered StartOrder = "Ordered"
)

// Rollout paces everything that the operator does to running instances.
type Rollout struct {
	// MaxUnavailable is how many instances may be down at once, as a count or a percentage
	// that rounds down to at least one. 1 if absent.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? int(self) >= 1 : self.matches('^(100|[1-9][0-9]?)%$')",message="must be a count from 1, or a percentage such as 25%; to hold a rollout, set paused"
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`

	// MinReadySeconds is how long an instance must serve before it counts as available.
	// +kubebuilder:validation:Minimum=0
	// +optional
	MinReadySeconds int32 `json:"minReadySeconds,omitempty"`

	// CanarySeconds is how long the first instance must serve without a crash, on a new revision or on new
	// content that restarted a container, before a second gets it. If absent, 30 where there are volumes, else 0.
	// +kubebuilder:validation:Minimum=0
	// +optional
	CanarySeconds *int32 `json:"canarySeconds,omitempty"`

	// ProgressDeadlineSeconds is how long without progress makes the Workload Stalled. 600 if absent.
	// +kubebuilder:validation:Minimum=1
	// +optional
	ProgressDeadlineSeconds *int32 `json:"progressDeadlineSeconds,omitempty"`

	// DrainSeconds is how long an instance is out of its Services before it is stopped.
	// If absent, 2 where there is a Service, else 0.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=3600
	// +optional
	DrainSeconds *int32 `json:"drainSeconds,omitempty"`

	// Partition is how many instances, from the lowest ordinal, stay on the revision they have.
	// +kubebuilder:validation:Minimum=0
	// +optional
	Partition int32 `json:"partition,omitempty"`

	// Paused keeps every instance on the revision it has. Rotations go on.
	// +optional
	Paused bool `json:"paused,omitempty"`

	// Manual gives the new revision only to a pod that is deleted. Every other restart
	// but that of an expired pod waits, and is reported.
	// +optional
	Manual bool `json:"manual,omitempty"`

	// InPlace lets images and resources change, and containers restart, without a new pod. True if absent.
	// +optional
	InPlace *bool `json:"inPlace,omitempty"`

	// StartOrder is Parallel if absent.
	// +optional
	StartOrder StartOrder `json:"startOrder,omitempty"`

	// Windows are when a new revision or new content may begin to take an instance out of service. Always, if absent.
	// Repairs, requests, scaling and credentials that are about to expire do not wait.
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Windows []Window `json:"windows,omitempty"`

	// ByZone updates one zone at a time, while the others are available, and the leader's last.
	// +optional
	ByZone bool `json:"byZone,omitempty"`
}

// Window is a time of day, on some days of the week.
type Window struct {
	// Days are those on which it opens. Every day if absent.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=7
	// +optional
	Days []Weekday `json:"days,omitempty"`

	// From is when it opens.
	From TimeOfDay `json:"from"`

	// To is when it closes: on the next day, unless it is later than from.
	To TimeOfDay `json:"to"`

	// TimeZone is a name such as Europe/Berlin. UTC if absent.
	// +kubebuilder:validation:MaxLength=64
	// +kubebuilder:validation:XValidation:rule="self != 'Local' && !self.contains(':') && timestamp(0).getHours(self) >= 0",message="give a name from the time zone database, such as Europe/Berlin or UTC"
	// +optional
	TimeZone string `json:"timeZone,omitempty"`
}

// Weekday is the first three letters of one.
//
// +kubebuilder:validation:Enum=Mon;Tue;Wed;Thu;Fri;Sat;Sun
type Weekday string

// TimeOfDay is hours and minutes, in quotes, such as "02:30".
//
// +kubebuilder:validation:MaxLength=5
// +kubebuilder:validation:Pattern=`^([01][0-9]|2[0-3]):[0-5][0-9]$`
type TimeOfDay string

// Restart restarts, once, whatever matches and started before At.
type Restart struct {
	// At spares whatever started after it.
	At metav1.Time `json:"at"`

	// Instance is every instance if absent.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Instance string `json:"instance,omitempty"`

	// Container is the main container and every sidecar if absent.
	// +kubebuilder:validation:MaxLength=63
	// +optional
	Container string `json:"container,omitempty"`
}
