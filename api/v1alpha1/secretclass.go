package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// SecretClass is a source of credentials that Workloads in chosen namespaces can grant to their containers.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:metadata:annotations="argocd.argoproj.io/sync-options=Prune=false,Delete=false"
// +kubebuilder:metadata:annotations="kustomize.toolkit.fluxcd.io/prune=disabled"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Authority expires",type=string,JSONPath=`.status.authorityExpiresAt`
// +kubebuilder:printcolumn:name="Rotation",type=string,JSONPath=`.status.conditions[?(@.type=="Rotating")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 63",message="metadata.name must have at most 63 characters, as it is used in labels"
type SecretClass struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec SecretClassSpec `json:"spec"`
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status SecretClassStatus `json:"status,omitzero"`
}

// SecretClassList is a list of SecretClasses.
//
// +kubebuilder:object:root=true
type SecretClassList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []SecretClass `json:"items"`
}

// SecretClassSpec has one backend.
//
// +kubebuilder:validation:XValidation:rule="has(self.autoTls) != has(self.k8sSearch)",message="set exactly one of autoTls and k8sSearch"
type SecretClassSpec struct {
	// AllowedNamespaces selects the namespaces that are served: all for {}, and none if absent.
	// +optional
	AllowedNamespaces *metav1.LabelSelector `json:"allowedNamespaces,omitempty"`

	// AutoTLS issues a key and certificate for each container of each instance.
	// +optional
	AutoTLS *AutoTLS `json:"autoTls,omitempty"`

	// K8sSearch hands out the Secret with this class's label that best matches a grant's scope.
	// +optional
	K8sSearch *K8sSearch `json:"k8sSearch,omitempty"`
}

// KeyAlgorithm is the kind and size of a key.
//
// +kubebuilder:validation:Enum=ECDSA-P256;RSA-2048;RSA-3072;RSA-4096
type KeyAlgorithm string

// The key algorithms.
const (
	ECDSAP256 KeyAlgorithm = "ECDSA-P256"
	RSA2048   KeyAlgorithm = "RSA-2048"
	RSA3072   KeyAlgorithm = "RSA-3072"
	RSA4096   KeyAlgorithm = "RSA-4096"
)

// AutoTLS issues certificates.
type AutoTLS struct {
	CA CertificateAuthority `json:"ca"`

	// MaxLifetime caps the lifetime that grants ask for. 360h if absent.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('30s')",message="must be at least 30s"
	// +optional
	MaxLifetime *metav1.Duration `json:"maxLifetime,omitempty"`

	// KeyAlgorithm is for certificates and for a generated authority. ECDSA-P256 if absent.
	// +optional
	KeyAlgorithm KeyAlgorithm `json:"keyAlgorithm,omitempty"`
}

// CertificateAuthority says where the signing key is.
//
// +kubebuilder:validation:XValidation:rule="!has(self.lifetime) || (has(self.autoGenerate) && self.autoGenerate)",message="lifetime is that of a generated authority; set autoGenerate: true, or remove it",fieldPath=".lifetime"
type CertificateAuthority struct {
	// SecretName is a Secret in the operator's namespace with tls.crt and tls.key and, if that
	// certificate is not itself the root, ca.crt.
	SecretName ObjectName `json:"secretName"`

	// AutoGenerate makes the Secret if there is none, and renews it when half its life is over.
	// A Secret that the operator did not make is never changed.
	// +optional
	AutoGenerate bool `json:"autoGenerate,omitempty"`

	// Lifetime is that of a generated authority. 8760h if absent.
	// +kubebuilder:validation:XValidation:rule="duration(self) >= duration('1m')",message="must be at least 1m"
	// +optional
	Lifetime *metav1.Duration `json:"lifetime,omitempty"`
}

// K8sSearch looks for existing Secrets.
type K8sSearch struct {
	// Namespace is where to look. It is the pod's own if absent.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	// +optional
	Namespace string `json:"namespace,omitempty"`
}

// ConditionRotating is true while a SecretClass is between two authorities. A class also has
// the conditions Ready, Stalled and Degraded.
const ConditionRotating = "Rotating"

// The reasons of a SecretClass's conditions.
const (
	ReasonAuthorityUnusable = "AuthorityUnusable"
	ReasonAuthorityExpiring = "AuthorityExpiring"
	ReasonAuthorityExpired  = "AuthorityExpired"
	ReasonSpreadingTrust    = "SpreadingTrust"
	ReasonReissuing         = "Reissuing"
)

// SecretClassStatus is what the operator last saw.
type SecretClassStatus struct {
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// AuthorityExpiresAt is when the authority that now signs expires.
	// +optional
	AuthorityExpiresAt *metav1.Time `json:"authorityExpiresAt,omitempty"`

	// TrustBundle names the ConfigMap, in each served namespace and the operator's, whose ca.crt holds every trusted root.
	// +optional
	TrustBundle string `json:"trustBundle,omitempty"`

	// SignerName is for podCertificate and clusterTrustBundle projections. It is absent on a cluster that lacks those.
	// +optional
	SignerName string `json:"signerName,omitempty"`

	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
