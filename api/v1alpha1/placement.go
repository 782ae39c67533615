package v1alpha1

import "k8s.io/apimachinery/pkg/api/resource"

// LabelWord can stand in a node label, as its value or as the name after a prefix.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?$`
type LabelWord string

// OS is a node's operating system.
//
// +kubebuilder:validation:Enum=linux;illumos
type OS string

// The operating systems.
const (
	// Linux is the default.
	Linux OS = "linux"
	// Illumos makes each pod a zone.
	Illumos OS = "illumos"
)

// Placement is what a node must have. Every term is a hard requirement.
type Placement struct {
	// OS is linux if absent. On illumos each pod is one zone: of the hardening only the user, the group
	// and non-root hold, and a change of image or size, or a restart, replaces the pod.
	// +optional
	OS OS `json:"os,omitempty"`

	// Arch lists the architectures that will do, such as amd64 and arm64.
	// +listType=set
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Arch []LabelWord `json:"arch,omitempty"`

	// Site is the node's topology.kubernetes.io/zone.
	// +optional
	Site LabelWord `json:"site,omitempty"`

	// +optional
	Disk *DiskPlacement `json:"disk,omitempty"`

	// +optional
	GPU *GPUPlacement `json:"gpu,omitempty"`

	// Capabilities must all be on the node.
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +optional
	Capabilities []LabelWord `json:"capabilities,omitempty"`
}

// DiskPlacement asks for a kind of disk.
type DiskPlacement struct {
	// Media lists the kinds that will do. One of them must be large enough for all the volumes.
	// +listType=set
	// +kubebuilder:validation:MaxItems=8
	// +optional
	Media []LabelWord `json:"media,omitempty"`
}

// GPUPlacement asks for a GPU.
type GPUPlacement struct {
	// Class is the node's gpu.podstead.dev/class.
	// +optional
	Class LabelWord `json:"class,omitempty"`

	// Memory is the least that the GPU must have.
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`
}
