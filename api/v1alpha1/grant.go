package v1alpha1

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
// +kubebuilder:validation:XValidation:rule="has(self.secret) != has(self.configMap)",message="set exactly one of secret and configMap"
// +kubebuilder:validation:XValidation:rule="has(self.mountPath) || (has(self.env) && self.env.size() > 0)",message="set mountPath for files, or env for variables"
// +kubebuilder:validation:XValidation:rule="has(self.mountPath) || !(has(self.keys) || has(self.mode) || has(self.subPath))",message="keys, mode and subPath describe files; set mountPath too"
// +kubebuilder:validation:XValidation:rule="!has(self.subPath) || !has(self.keys)",message="subPath already names the one key to mount; remove keys"
// +kubebuilder:validation:XValidation:rule="!has(self.rotation) || !has(self.rotation.tolerates) || self.rotation.tolerates != 'reload' || !(has(self.subPath) || has(self.env))",message="variables and subPath files cannot change under a running process; use tolerates: restart, or mount a directory",fieldPath=".rotation.tolerates"
type Grant struct {
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Name string `json:"name"`

	// Secret names a Secret in the Workload's namespace.
	// +optional
	Secret ObjectName `json:"secret,omitempty"`

	// ConfigMap names a ConfigMap in the Workload's namespace.
	// +optional
	ConfigMap ObjectName `json:"configMap,omitempty"`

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
}
