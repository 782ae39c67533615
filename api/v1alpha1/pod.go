package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// Pod holds plain Kubernetes settings, which win over what is derived.
// Its container fields reach the main container only.
type Pod struct {
	Metadata `json:",inline"`

	// StatefulSetLabels adds statefulset.kubernetes.io/pod-name and apps.kubernetes.io/pod-index,
	// for Services and programs that were written for a StatefulSet.
	// +optional
	StatefulSetLabels bool `json:"statefulSetLabels,omitempty"`

	// PriorityClassName names a PriorityClass.
	// +optional
	PriorityClassName ObjectName `json:"priorityClassName,omitempty"`
	// SchedulerName is the cluster's default scheduler if absent.
	// +optional
	SchedulerName ObjectName `json:"schedulerName,omitempty"`
	// RuntimeClassName names a RuntimeClass.
	// +optional
	RuntimeClassName ObjectName `json:"runtimeClassName,omitempty"`

	// NodeSelector lists labels that the node must have.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity must hold as well as placement.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// +kubebuilder:validation:MaxItems=16
	// +optional
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`

	// HostNetwork puts the pod on the node's network.
	// +optional
	HostNetwork bool `json:"hostNetwork,omitempty"`
	// +kubebuilder:validation:MaxItems=128
	// +optional
	HostAliases []corev1.HostAlias `json:"hostAliases,omitempty"`
	// +kubebuilder:validation:Enum=ClusterFirst;ClusterFirstWithHostNet;Default;None
	// +optional
	DNSPolicy corev1.DNSPolicy `json:"dnsPolicy,omitempty"`
	// +optional
	DNSConfig *corev1.PodDNSConfig `json:"dnsConfig,omitempty"`

	// ShareProcessNamespace lets containers of one user read each other's files and variables.
	// Every long-running container therefore needs a hardening.user of its own, or the exception sharedUser.
	// +optional
	ShareProcessNamespace *bool `json:"shareProcessNamespace,omitempty"`
	// +optional
	SecurityContext *corev1.PodSecurityContext `json:"securityContext,omitempty"`
	// KeepVolumeOwnership derives no fsGroup, so the group and modes of files in volumes stay as they are.
	// +optional
	KeepVolumeOwnership bool `json:"keepVolumeOwnership,omitempty"`

	// ServiceAccountName is the pod's account. Its token is mounted in the main container only.
	// +optional
	ServiceAccountName ObjectName `json:"serviceAccountName,omitempty"`
	// AutomountServiceAccountToken says whether the main container gets that token. If absent, it does when an account is named.
	// +optional
	AutomountServiceAccountToken *bool `json:"automountServiceAccountToken,omitempty"`
	// +kubebuilder:validation:MaxItems=32
	// +optional
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// TerminationGracePeriodSeconds is how long the pod has to stop before it is killed.
	// +kubebuilder:validation:Minimum=0
	// +optional
	TerminationGracePeriodSeconds *int64 `json:"terminationGracePeriodSeconds,omitempty"`

	// ExtraVolumes can be mounted by any container.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	// +optional
	ExtraVolumes []corev1.Volume `json:"extraVolumes,omitempty"`

	// Resources are laid over those that memory and cpu give the main container.
	// +optional
	Resources *corev1.ResourceRequirements `json:"resources,omitempty"`
	// ContainerSecurityContext is laid over the main container's hardening.
	// +optional
	ContainerSecurityContext *corev1.SecurityContext `json:"containerSecurityContext,omitempty"`
	// ExtraEnv comes after all other variables of the main container.
	// +kubebuilder:validation:MaxItems=512
	// +optional
	ExtraEnv []corev1.EnvVar `json:"extraEnv,omitempty"`
	// +kubebuilder:validation:MaxItems=64
	// +optional
	ExtraEnvFrom []corev1.EnvFromSource `json:"extraEnvFrom,omitempty"`
	// +kubebuilder:validation:MaxItems=64
	// +optional
	ExtraVolumeMounts []corev1.VolumeMount `json:"extraVolumeMounts,omitempty"`

	// DisruptionBudget makes a PodDisruptionBudget, which drains and the operator share.
	// +optional
	DisruptionBudget *DisruptionBudget `json:"disruptionBudget,omitempty"`
}

// DisruptionBudget limits voluntary disruptions, by a count or a percentage.
//
// +kubebuilder:validation:XValidation:rule="has(self.minAvailable) != has(self.maxUnavailable)",message="set exactly one of minAvailable and maxUnavailable, or remove disruptionBudget"
type DisruptionBudget struct {
	// MinAvailable is a count or a percentage. Set it or maxUnavailable.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? int(self) >= 0 : self.matches('^(100|[1-9]?[0-9])%$')",message="must be a count from 0, or a percentage such as 50%"
	// +optional
	MinAvailable *intstr.IntOrString `json:"minAvailable,omitempty"`
	// MaxUnavailable is a count or a percentage. Set it or minAvailable.
	// +kubebuilder:validation:XValidation:rule="type(self) == int ? int(self) >= 0 : self.matches('^(100|[1-9]?[0-9])%$')",message="must be a count from 0, or a percentage such as 50%"
	// +optional
	MaxUnavailable *intstr.IntOrString `json:"maxUnavailable,omitempty"`
}
