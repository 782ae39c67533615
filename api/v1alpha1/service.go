package v1alpha1

import corev1 "k8s.io/api/core/v1"

// Service shapes the Services of a Workload.
//
// +kubebuilder:validation:XValidation:rule="!has(self.externalTrafficPolicy) || (has(self.type) && self.type != 'ClusterIP')",message="externalTrafficPolicy needs type NodePort or LoadBalancer",fieldPath=".externalTrafficPolicy"
// +kubebuilder:validation:XValidation:rule="!has(self.ports) || (has(self.type) && self.type != 'ClusterIP') || self.ports.all(p, !has(p.nodePort))",message="nodePort needs type NodePort or LoadBalancer",fieldPath=".ports"
type Service struct {
	// Type is that of the main Service, ClusterIP if absent.
	// +kubebuilder:validation:Enum=ClusterIP;NodePort;LoadBalancer
	// +optional
	Type corev1.ServiceType `json:"type,omitempty"`

	// ClusterIP is the main Service's address, chosen by the cluster if absent. It counts when the Service is made.
	// +kubebuilder:validation:MaxLength=45
	// +kubebuilder:validation:XValidation:rule="isIP(self)",message="must be an IP address; for a headless Service alone, set headlessName to the Workload's name"
	// +optional
	ClusterIP string `json:"clusterIP,omitempty"`

	// PublishNotReadyAddresses has the main Service list instances that are not ready.
	// +optional
	PublishNotReadyAddresses bool `json:"publishNotReadyAddresses,omitempty"`

	// Labels go on the main Service.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('podstead.dev/'))",message="labels under podstead.dev/ are the operator's; use another prefix"
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations go on the main Service.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('podstead.dev/'))",message="annotations under podstead.dev/ are the operator's; use another prefix"
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// +kubebuilder:validation:Enum=Cluster;Local
	// +optional
	ExternalTrafficPolicy corev1.ServiceExternalTrafficPolicy `json:"externalTrafficPolicy,omitempty"`

	// Ports, if given, are the only ones on the main Service.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Ports []ServicePort `json:"ports,omitempty"`

	// HeadlessName is <workload>-headless if absent. If it is the Workload's name, there is no main Service.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	HeadlessName string `json:"headlessName,omitempty"`

	// Headless shapes the headless Service.
	// +optional
	Headless *HeadlessService `json:"headless,omitempty"`

	// PerInstance makes a ClusterIP Service for each instance, with its name.
	// +optional
	PerInstance bool `json:"perInstance,omitempty"`
}

// HeadlessService holds the settings of the Service that names the instances.
type HeadlessService struct {
	Metadata `json:",inline"`

	// PortNames maps a name in provides to the port's name on this Service, which is also that of its SRV record.
	// +kubebuilder:validation:MaxProperties=64
	// +optional
	PortNames map[string]string `json:"portNames,omitempty"`

	// PublishNotReadyAddresses is true if absent, so that peers can find each other before they are ready.
	// If false, only ready instances are listed and have DNS names.
	// +optional
	PublishNotReadyAddresses *bool `json:"publishNotReadyAddresses,omitempty"`
}

// ServicePort puts a provided port on the main Service.
type ServicePort struct {
	// Name is a name in some container's provides.
	// +kubebuilder:validation:MaxLength=15
	Name string `json:"name"`

	// As is the port's name on the Service, if that differs. The only port of a Service may have the empty name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-a-z0-9]*[a-z0-9])?)?$`
	// +optional
	As *string `json:"as,omitempty"`

	// Port is the provided number if absent.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	Port int32 `json:"port,omitempty"`

	// NodePort is chosen by the cluster if absent.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65535
	// +optional
	NodePort int32 `json:"nodePort,omitempty"`
}
