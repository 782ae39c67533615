package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// AbsolutePath is a path inside a container.
//
// +kubebuilder:validation:MaxLength=1024
// +kubebuilder:validation:XValidation:rule="self.startsWith('/')",message="must be an absolute path; start it with '/'"
type AbsolutePath string

// Image is a reference to a container image.
//
// +kubebuilder:validation:MinLength=1
// +kubebuilder:validation:MaxLength=512
// +kubebuilder:validation:XValidation:rule="!self.matches('[[:space:]]')",message="an image reference cannot hold white space; remove it"
type Image string

// Container is what the main container, a sidecar and an init container all carry.
//
// +kubebuilder:validation:XValidation:rule="!has(self.hostPorts) || (has(self.provides) && self.hostPorts.all(name, name in self.provides))",message="every name in hostPorts must be in this container's provides",fieldPath=".hostPorts"
type Container struct {
	Image Image `json:"image"`

	// ImagePullPolicy is IfNotPresent if absent, whatever the tag.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	// +optional
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// Command replaces the image's entrypoint.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Command []string `json:"command,omitempty"`

	// Args replace the image's arguments.
	// +kubebuilder:validation:MaxItems=1024
	// +optional
	Args []string `json:"args,omitempty"`

	// WorkingDir is the image's if absent.
	// +optional
	WorkingDir AbsolutePath `json:"workingDir,omitempty"`

	// Env comes after the variables of grants, so a value can refer to them as $(NAME).
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=512
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`

	// +kubebuilder:validation:MaxItems=64
	// +optional
	EnvFrom []corev1.EnvFromSource `json:"envFrom,omitempty"`

	// +optional
	Lifecycle *corev1.Lifecycle `json:"lifecycle,omitempty"`

	// Memory is both the request and the limit, unless an exception allows unlimitedMemory.
	Memory resource.Quantity `json:"memory"`

	// CPU is a request; there is no limit.
	CPU resource.Quantity `json:"cpu"`

	// Provides maps a port's name to its number, as 5432 or 53/UDP.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(name, name.size() <= 15 && name.matches('^[a-z0-9]+(-[a-z0-9]+)*$') && name.matches('[a-z]'))",message="a port's name has at most 15 of a-z, 0-9 and single inner dashes, and at least one letter"
	// +kubebuilder:validation:XValidation:rule="self.all(name, type(self[name]) != int || (int(self[name]) >= 1 && int(self[name]) <= 65535))",message="a port's number must be from 1 to 65535"
	// +optional
	Provides map[string]intstr.IntOrString `json:"provides,omitempty"`

	// HostPorts maps a name in provides to a port on the node.
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(name, self[name] >= 1 && self[name] <= 65535)",message="a port's number must be from 1 to 65535"
	// +optional
	HostPorts map[string]int32 `json:"hostPorts,omitempty"`

	// Hardening adjusts the default, which is Kubernetes' restricted profile with a read-only root.
	// +optional
	Hardening *Hardening `json:"hardening,omitempty"`

	// Grants give this container, and no other, credentials and configuration.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Grants []Grant `json:"grants,omitempty"`

	// VolumeMounts mount entries of volumes and of pod.extraVolumes.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	VolumeMounts []corev1.VolumeMount `json:"volumeMounts,omitempty"`
}

// NamedContainer is a container other than the main one.
type NamedContainer struct {
	// Name is unique in the Workload, and is not main.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +kubebuilder:validation:XValidation:rule="self != 'main'",message="main is the name of the main container; choose another"
	Name string `json:"name"`

	Container `json:",inline"`

	// Resources are laid over those that memory and cpu give.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
}

// Sidecar is a container that runs beside the main one.
//
// +kubebuilder:validation:XValidation:rule="(has(self.essential) && self.essential) || !has(self.probes) || !(has(self.probes.readiness) || has(self.probes.startup))",message="only an essential sidecar may have a readiness or startup probe; remove the probe or set essential: true",fieldPath=".probes"
type Sidecar struct {
	NamedContainer `json:",inline"`

	// Essential makes it a native sidecar: started first, stopped last, and counted toward
	// readiness. The failure of any other sidecar does not keep the instance out of service.
	// +optional
	Essential bool `json:"essential,omitempty"`

	// +optional
	Probes *Probes `json:"probes,omitempty"`
}

// Probes are a container's health checks.
type Probes struct {
	// +optional
	Readiness *corev1.Probe `json:"readiness,omitempty"`
	// +optional
	Liveness *corev1.Probe `json:"liveness,omitempty"`
	// +optional
	Startup *corev1.Probe `json:"startup,omitempty"`
}

// Hardening says who a container runs as, and what it may do beyond the restricted default.
//
// +kubebuilder:validation:XValidation:rule="!has(self.user) || self.user != 0 || (has(self.exceptions) && self.exceptions.exists(e, e.allow == 'runAsRoot'))",message="user 0 is root; choose another user, or add an exception that allows runAsRoot",fieldPath=".user"
type Hardening struct {
	// User is the image's if absent.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	User *int64 `json:"user,omitempty"`

	// Group is the image's if absent. The main container's group also owns the volumes.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	// +optional
	Group *int64 `json:"group,omitempty"`

	// WritablePaths are empty directories that last as long as the pod.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +optional
	WritablePaths []AbsolutePath `json:"writablePaths,omitempty"`

	// Exceptions each loosen one restriction.
	// +listType=map
	// +listMapKey=allow
	// +kubebuilder:validation:MaxItems=48
	// +optional
	Exceptions []Exception `json:"exceptions,omitempty"`
}

// Allowance is one departure from the restricted default.
//
// +kubebuilder:validation:MaxLength=48
// +kubebuilder:validation:XValidation:rule="self.matches('^(runAsRoot|writableRootFilesystem|privilegeEscalation|seccompUnconfined|unlimitedMemory|sharedUser|capability:[A-Z][A-Z_]*)$') && !self.startsWith('capability:CAP_')",message="must be runAsRoot, writableRootFilesystem, privilegeEscalation, seccompUnconfined, unlimitedMemory, sharedUser or capability:NAME, as in capability:NET_BIND_SERVICE"
type Allowance string

// The allowances.
const (
	AllowRunAsRoot              Allowance = "runAsRoot"
	AllowWritableRootFilesystem Allowance = "writableRootFilesystem"
	AllowPrivilegeEscalation    Allowance = "privilegeEscalation"
	AllowSeccompUnconfined      Allowance = "seccompUnconfined"
	// AllowUnlimitedMemory makes memory a request only.
	AllowUnlimitedMemory Allowance = "unlimitedMemory"
	// AllowSharedUser lets another container run as this one's user under shareProcessNamespace, and so read its credentials.
	AllowSharedUser Allowance = "sharedUser"
	// AllowCapabilityPrefix is followed by the capability's name, without CAP_.
	AllowCapabilityPrefix Allowance = "capability:"
)

// Exception loosens the hardening, on the record.
type Exception struct {
	// Allow is runAsRoot, writableRootFilesystem, privilegeEscalation, seccompUnconfined,
	// unlimitedMemory, sharedUser or capability:NAME.
	Allow Allowance `json:"allow"`

	// Reason says why the container needs it.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:XValidation:rule="self.matches('[^[:space:]]')",message="say why the container needs this exception"
	Reason string `json:"reason"`
}
