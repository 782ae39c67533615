package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
)

// PodNamingRule says how instances are named. The default template's are always <workload>-<n>.
//
// +kubebuilder:validation:Enum=Separated;Combined
type PodNamingRule string

// The naming rules.
const (
	// Separated gives <workload>-<template>-<n>, each template counting by itself.
	Separated PodNamingRule = "Separated"
	// Combined gives <workload>-<n>, with ordinals unique across templates.
	Combined PodNamingRule = "Combined"
)

// InstanceTemplate overrides part of the spec for some instances.
//
// +kubebuilder:validation:XValidation:rule="!has(self.ordinals) || !(has(self.ordinals.ranges) || has(self.ordinals.discrete)) || (has(self.ordinals.discrete) ? self.ordinals.discrete.size() : 0) + (has(self.ordinals.ranges) ? self.ordinals.ranges.map(r, r.end - r.start + 1).sum() : 0) >= self.replicas",message="there are fewer ordinals than replicas; add ordinals or lower replicas",fieldPath=".ordinals"
type InstanceTemplate struct {
	// Name identifies the template and, under the naming rule Separated, is part of its instances' names.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// Replicas is this template's share of spec.replicas.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Ordinals are the numbers that this template may use.
	// +optional
	Ordinals *Ordinals `json:"ordinals,omitempty"`

	// Image replaces spec.image.
	// +optional
	Image Image `json:"image,omitempty"`

	// Memory replaces spec.memory.
	// +optional
	Memory *resource.Quantity `json:"memory,omitempty"`

	// CPU replaces spec.cpu.
	// +optional
	CPU *resource.Quantity `json:"cpu,omitempty"`

	// Env merges with spec.env by name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=512
	// +optional
	Env []corev1.EnvVar `json:"env,omitempty"`

	// Placement merges with spec.placement by key.
	// +optional
	Placement *Placement `json:"placement,omitempty"`

	// Volumes merge with spec.volumes by name.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=12
	// +optional
	Volumes []VolumeOverride `json:"volumes,omitempty"`

	Metadata `json:",inline"`
}

// VolumeOverride changes a volume for one template, or adds one.
type VolumeOverride struct {
	Name VolumeName `json:"name"`

	// Size is required for a volume that spec.volumes does not have.
	// +optional
	Size *resource.Quantity `json:"size,omitempty"`

	VolumeOptions `json:",inline"`
}

// Ordinals is a set of instance numbers. Naming one twice is harmless.
type Ordinals struct {
	// Ranges are runs of numbers.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Ranges []OrdinalRange `json:"ranges,omitempty"`

	// Discrete are single numbers.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:Minimum=0
	// +optional
	Discrete []int32 `json:"discrete,omitempty"`
}

// OrdinalRange includes both its ends.
//
// +kubebuilder:validation:XValidation:rule="self.start <= self.end",message="start is above end; swap them"
type OrdinalRange struct {
	// Start is the first number.
	// +kubebuilder:validation:Minimum=0
	Start int32 `json:"start"`
	// End is the last number, and is included.
	// +kubebuilder:validation:Minimum=0
	End int32 `json:"end"`
}
