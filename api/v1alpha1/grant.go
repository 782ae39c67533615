package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ObjectName names another object.
//
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9.]*[a-z0-9])?$`
type ObjectName string

// Key is a key of a Secret or ConfigMap.
//
// +kubebuilder:validation:MaxLength=253
// +kubebuilder:validation:Pattern=`^[-._a-zA-Z0-9]+$`
type Key string

// Grant gives one container something from one source, as files, variables or both.
//
// +kubebuilder:validation:XValidation:rule="[has(self.secret), has(self.configMap), has(self.secretClass), has(self.serviceAccount)].exists_one(set, set)",message="set exactly one of secret, configMap, secretClass and serviceAccount"
// +kubebuilder:validation:XValidation:rule="has(self.secretClass) || !(has(self.scope) || has(self.format))",message="scope and format are for a secretClass; remove them"
// +kubebuilder:validation:XValidation:rule="has(self.serviceAccount) || !has(self.audience)",message="audience is for a serviceAccount; remove it",fieldPath=".audience"
// +kubebuilder:validation:XValidation:rule="!has(self.lifetime) || has(self.secretClass) && duration(self.lifetime) >= duration('30s') || has(self.serviceAccount) && duration(self.lifetime) >= duration('10m')",message="lifetime is at least 30s for a secretClass and 10m for a serviceAccount, and is for no other source",fieldPath=".lifetime"
// +kubebuilder:validation:XValidation:rule="!has(self.rotation) || !has(self.rotation.tolerates) || self.rotation.tolerates != 'ignore' || !(has(self.serviceAccount) || has(self.lifetime) || has(self.format))",message="what expires cannot be ignored; use restart, reload or replace",fieldPath=".rotation.tolerates"
// +kubebuilder:validation:XValidation:rule="has(self.mountPath) || (has(self.env) && self.env.size() > 0)",message="set mountPath for files, or env for variables"
// +kubebuilder:validation:XValidation:rule="has(self.mountPath) || !(has(self.keys) || has(self.mode) || has(self.subPath))",message="keys, mode and subPath describe files; set mountPath too"
// +kubebuilder:validation:XValidation:rule="!has(self.subPath) || !has(self.keys)",message="subPath already names the one key to mount; remove keys"
// +kubebuilder:validation:XValidation:rule="!has(self.rotation) || !has(self.rotation.tolerates) || self.rotation.tolerates != 'reload' || !(has(self.subPath) || has(self.env))",message="variables and subPath files cannot change under a running process; use tolerates: restart, or mount a directory",fieldPath=".rotation.tolerates"
// +kubebuilder:validation:XValidation:rule="!has(self.rotation) || !has(self.rotation.prepare) || has(self.secret) || has(self.configMap)",message="prepare is for content that all instances share; use a secret or a configMap, or remove it",fieldPath=".rotation.prepare"
type Grant struct {
	// Name is unique among the container's grants.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// Secret names a Secret in the Workload's namespace.
	// +optional
	Secret ObjectName `json:"secret,omitempty"`

	// ConfigMap names a ConfigMap in the Workload's namespace.
	// +optional
	ConfigMap ObjectName `json:"configMap,omitempty"`

	// SecretClass names a SecretClass that serves the Workload's namespace.
	// +optional
	SecretClass ObjectName `json:"secretClass,omitempty"`

	// ServiceAccount names an account in the Workload's namespace. The keys are token, ca.crt and namespace.
	// +optional
	ServiceAccount ObjectName `json:"serviceAccount,omitempty"`

	// Scope is what a SecretClass's content stands for. Pod and service if absent.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=4
	// +optional
	Scope []Scope `json:"scope,omitempty"`

	// Lifetime is that of a certificate, 24h if absent, or of a token, 1h if absent.
	// +optional
	Lifetime *metav1.Duration `json:"lifetime,omitempty"`

	// Format is that of a certificate, pem if absent.
	// +optional
	Format CertificateFormat `json:"format,omitempty"`

	// Audience is who a token is for, the API server if absent.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	Audience string `json:"audience,omitempty"`

	// MountPath is the directory that holds a file for each key or, with subPath, the one file.
	// +optional
	MountPath AbsolutePath `json:"mountPath,omitempty"`

	// Keys limits the files to these. All keys are files if absent.
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=128
	// +optional
	Keys []Key `json:"keys,omitempty"`

	// Mode is the files' permissions, 0640 if absent.
	// +kubebuilder:validation:XValidation:rule="self >= 0 && self <= 511",message="write the mode in octal with a leading zero, such as 0640, or in decimal up to 511"
	// +optional
	Mode *int32 `json:"mode,omitempty"`

	// SubPath is the one key to mount, as a file at mountPath.
	// +optional
	SubPath Key `json:"subPath,omitempty"`

	// Env maps a variable to the key that gives its value.
	// +kubebuilder:validation:MaxProperties=128
	// +optional
	Env map[string]Key `json:"env,omitempty"`

	// Rotation says what the container can put up with when the content changes.
	// +optional
	Rotation *Rotation `json:"rotation,omitempty"`
}

// Scope is something that a certificate names, or that a searched-for Secret is particular to.
//
// +kubebuilder:validation:Enum=pod;service;node;localhost
type Scope string

// The scopes.
const (
	ScopePod       Scope = "pod"
	ScopeService   Scope = "service"
	ScopeNode      Scope = "node"
	ScopeLocalhost Scope = "localhost"
)

// CertificateFormat decides the keys of a grant from an autoTls class.
//
// +kubebuilder:validation:Enum=pem;pkcs12
type CertificateFormat string

// The formats.
const (
	// FormatPEM gives tls.crt, tls.key and ca.crt.
	FormatPEM CertificateFormat = "pem"
	// FormatPKCS12 gives keystore.p12, truststore.p12 and the password of both in keystore.password.
	FormatPKCS12 CertificateFormat = "pkcs12"
)

// Tolerance is the least disturbance that makes a container use new content.
//
// +kubebuilder:validation:Enum=restart;reload;replace;ignore
type Tolerance string

// The tolerances.
const (
	// ToleratesRestart restarts that container alone.
	ToleratesRestart Tolerance = "restart"
	// ToleratesReload swaps the files under the running process.
	ToleratesReload Tolerance = "reload"
	// ToleratesReplace evicts the pod.
	ToleratesReplace Tolerance = "replace"
	// ToleratesIgnore leaves the content as it is until the pod is next replaced.
	ToleratesIgnore Tolerance = "ignore"
)

// Rotation says how a grant's new content reaches its container.
//
// +kubebuilder:validation:XValidation:rule="!has(self.command) || (has(self.tolerates) && self.tolerates == 'reload')",message="command runs after a reload; set tolerates: reload",fieldPath=".command"
type Rotation struct {
	// Tolerates is restart if absent.
	// +optional
	Tolerates Tolerance `json:"tolerates,omitempty"`

	// Command runs in the container, without a shell, once the new files are there.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Command []string `json:"command,omitempty"`

	// Prepare tells the database of a new value before any instance gets it.
	// +optional
	Prepare *Prepare `json:"prepare,omitempty"`
}

// Prepare is a command that runs for each new value of a key, in main of the leader, or else of the first instance that serves.
type Prepare struct {
	// Key is the one whose value the command gets on standard input.
	Key Key `json:"key"`

	// Command must succeed before any instance gets the new content.
	Command Command `json:"command"`
}
