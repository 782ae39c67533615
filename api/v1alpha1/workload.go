package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Workload runs a stateful service as a set of instances with stable names and claims.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=pw,categories=all
// +kubebuilder:metadata:annotations="argocd.argoproj.io/sync-options=Prune=false,Delete=false"
// +kubebuilder:metadata:annotations="kustomize.toolkit.fluxcd.io/prune=disabled"
// +kubebuilder:subresource:status
// +kubebuilder:subresource:scale:specpath=.spec.replicas,statuspath=.status.replicas,selectorpath=.status.selector
// +kubebuilder:printcolumn:name="Desired",type=integer,JSONPath=`.spec.replicas`
// +kubebuilder:printcolumn:name="Ready",type=integer,JSONPath=`.status.readyReplicas`
// +kubebuilder:printcolumn:name="Updated",type=integer,JSONPath=`.status.updatedReplicas`
// +kubebuilder:printcolumn:name="Status",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="Leader",type=string,JSONPath=`.status.leader`
// +kubebuilder:printcolumn:name="Image",type=string,JSONPath=`.spec.image`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
// +kubebuilder:validation:XValidation:rule="self.metadata.name.size() <= 52",message="metadata.name must have at most 52 characters, to leave room for an ordinal in host names"
// +kubebuilder:validation:XValidation:rule="self.metadata.name.matches('^[a-z]([-a-z0-9]*[a-z0-9])?$')",message="metadata.name is used for Services: start it with a letter, and use only a-z, 0-9 and '-'"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.instances) || self.spec.podNamingRule == 'Combined' || self.spec.instances.all(t, self.metadata.name.size() + t.name.size() <= 51)",message="metadata.name and a name in spec.instances must have at most 51 characters together; shorten one, or use podNamingRule: Combined"
// +kubebuilder:validation:XValidation:rule="has(oldSelf.spec.restoreFrom) || !has(self.spec.restoreFrom)",message="restoreFrom is only for a new Workload, as a restore never writes over data; use `podstead restore NAME --as NEW`",fieldPath=".spec.restoreFrom"
// +kubebuilder:validation:XValidation:rule="!has(self.spec.restoreFrom) || oldSelf.spec.?restoreFrom.orValue(self.spec.restoreFrom) == self.spec.restoreFrom || oldSelf.?status.?backup.?restore.?phase.orValue('None') != 'Succeeded'",message="the restore is done, and never runs again; put the value back or remove it, and use `podstead restore NAME --as NEW` for another backup",fieldPath=".spec.restoreFrom"
// +kubebuilder:validation:XValidation:rule="has(self.spec.restoreFrom) || !has(oldSelf.spec.restoreFrom) || !(oldSelf.?status.?backup.?restore.?phase.orValue('None') in ['Running', 'Failed'])",message="the restore has yet to succeed, and without it the instances would start empty; to give it up, delete the Workload",fieldPath=".spec.restoreFrom"
type Workload struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec WorkloadSpec `json:"spec"`
	// +kubebuilder:default={observedGeneration:-1}
	// +optional
	Status WorkloadStatus `json:"status,omitzero"`
}

// WorkloadList is a list of Workloads.
//
// +kubebuilder:object:root=true
type WorkloadList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []Workload `json:"items"`
}

// Kubernetes 1.34 takes a number that is very nearly whole for an integer. Go cannot decode it, and one such
// object would stop the operator's watch. The last rule below reads every field, which CEL does strictly.

// WorkloadSpec describes the main container inline, and everything around it.
//
// +kubebuilder:validation:XValidation:rule="!has(self.instances) || self.instances.map(t, t.replicas).sum() <= self.replicas",message="the replicas of spec.instances add up to more than spec.replicas, which is the total; raise it",fieldPath=".replicas"
// +kubebuilder:validation:XValidation:rule="!has(self.sidecars) || !has(self.initContainers) || self.sidecars.all(s, self.initContainers.all(i, i.name != s.name))",message="a sidecar and an init container have the same name; rename one",fieldPath=".initContainers"
// +kubebuilder:validation:XValidation:rule="!has(self.sidecars) || !has(self.provides) || self.sidecars.all(s, !has(s.provides) || s.provides.all(name, !(name in self.provides)))",message="a name in a sidecar's provides is also in spec.provides; port names are unique in a Workload, so rename one",fieldPath=".sidecars"
// +kubebuilder:validation:XValidation:rule="!has(self.restarts) || self.restarts.all(r, !has(r.container) || r.container == 'main' || (has(self.sidecars) && self.sidecars.exists(s, s.name == r.container)))",message="container must be main or the name of a sidecar; correct or remove the request",fieldPath=".restarts"
// +kubebuilder:validation:XValidation:rule="!has(self.replication) || self.replicas <= 100",message="the operator probes every instance of a Workload with replication, so it can have at most 100; lower replicas, or split it",fieldPath=".replicas"
// +kubebuilder:validation:XValidation:rule="!has(self.switchovers) || self.switchovers.size() == 0 || has(self.replication) && has(self.replication.switchover)",message="a switchover needs a command; set replication.switchover, or remove the request",fieldPath=".switchovers"
// +kubebuilder:validation:XValidation:rule="!has(self.rebuilds) || self.rebuilds.size() == 0 || has(self.replication) && has(self.replication.leader)",message="a rebuild deletes data, so it must know that another instance leads; set replication.leader, or remove the request",fieldPath=".rebuilds"
// +kubebuilder:validation:XValidation:rule="!has(self.restoreFrom) || has(self.backup) && has(self.backup.restore)",message="a restore needs a command; set backup.restore, or remove restoreFrom",fieldPath=".restoreFrom"
// +kubebuilder:validation:XValidation:rule="type(self == self) == bool",message="a field that takes a whole number has one such as 30.000000000000004; round it"
type WorkloadSpec struct {
	Container `json:",inline"`

	// Replicas is how many instances run, over all templates.
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=10000
	// +optional
	Replicas *int32 `json:"replicas,omitempty"`

	// Probes check the main container. No probe stands in for another.
	// +optional
	Probes *Probes `json:"probes,omitempty"`

	// Sidecars run beside the main container and inherit nothing from it.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	Sidecars []Sidecar `json:"sidecars,omitempty"`

	// InitContainers run to completion, in order, before the main container starts.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	// +optional
	InitContainers []NamedContainer `json:"initContainers,omitempty"`

	// Volumes give each instance a claim named <volume>-<instance>.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=12
	// +optional
	Volumes []Volume `json:"volumes,omitempty"`

	// VolumeRetention says what becomes of claims. By default they are kept.
	// +optional
	VolumeRetention *VolumeRetention `json:"volumeRetention,omitempty"`

	// Placement restricts the nodes that instances may run on.
	// +optional
	Placement *Placement `json:"placement,omitempty"`

	// Pod is laid over the derived pod, key by key.
	// +optional
	Pod *Pod `json:"pod,omitempty"`

	// PodNamingRule says how the instances of templates are named.
	// +kubebuilder:default=Separated
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="podNamingRule cannot change, because claims are named after instances; create a new Workload instead"
	// +optional
	PodNamingRule PodNamingRule `json:"podNamingRule,omitempty"`

	// Instances are templates for instances that differ from the rest.
	// What they leave of replicas goes to the default template.
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=100
	// +optional
	Instances []InstanceTemplate `json:"instances,omitempty"`

	// Ordinals are the numbers that the default template may use.
	// +optional
	Ordinals *Ordinals `json:"ordinals,omitempty"`

	// OfflineInstances name instances that must not run. Their claims stay, and
	// replicas is made up with other ordinals.
	// +kubebuilder:validation:MaxItems=10000
	// +kubebuilder:validation:items:MaxLength=63
	// +optional
	OfflineInstances []string `json:"offlineInstances,omitempty"`

	// Restarts ask for containers to be restarted once.
	// +kubebuilder:validation:MaxItems=256
	// +optional
	Restarts []Restart `json:"restarts,omitempty"`

	// Replication is for a database with a leader, or with a list of members.
	// +optional
	Replication *Replication `json:"replication,omitempty"`

	// Switchovers ask for another instance to lead.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Switchovers []Switchover `json:"switchovers,omitempty"`

	// Rebuilds ask for instances to start again with no data.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Rebuilds []Rebuild `json:"rebuilds,omitempty"`

	// Backup has Jobs back up the data, and restore it.
	// +optional
	Backup *Backup `json:"backup,omitempty"`

	// Backups ask for one outside the schedule.
	// +kubebuilder:validation:MaxItems=64
	// +optional
	Backups []BackupRequest `json:"backups,omitempty"`

	// RestoreFrom has backup.restore fill the claims of a new Workload, once, before any pod is made.
	// It is latest, or any text that the command understands.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="!self.matches('[[:cntrl:]]')",message="must be one line of text; remove the line break or other control character"
	// +optional
	RestoreFrom string `json:"restoreFrom,omitempty"`

	// Rollout paces changes.
	// +optional
	Rollout *Rollout `json:"rollout,omitempty"`

	// Service shapes the Services.
	// +optional
	Service *Service `json:"service,omitempty"`
}

// Volume is persistent storage for each instance.
type Volume struct {
	Name VolumeName `json:"name"`

	// Size can grow, if the storage class allows it. It cannot be lowered below what a claim has.
	Size resource.Quantity `json:"size"`

	VolumeOptions `json:",inline"`
}

// VolumeName names a volume.
//
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
type VolumeName string

// VolumeOptions are the optional settings of a volume.
type VolumeOptions struct {
	// MountPath mounts the volume in the main container. Other containers use volumeMounts.
	// +optional
	MountPath AbsolutePath `json:"mountPath,omitempty"`

	// StorageClassName is the cluster's default class if absent. A change reaches new claims only.
	// +kubebuilder:validation:MaxLength=253
	// +optional
	StorageClassName *string `json:"storageClassName,omitempty"`

	// AccessModes is ReadWriteOnce if absent. A change reaches new claims only.
	// +kubebuilder:validation:MaxItems=4
	// +kubebuilder:validation:items:Enum=ReadWriteOnce;ReadOnlyMany;ReadWriteMany;ReadWriteOncePod
	// +optional
	AccessModes []corev1.PersistentVolumeAccessMode `json:"accessModes,omitempty"`

	Metadata `json:",inline"`
}

// Metadata is put on the objects that are made.
type Metadata struct {
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('podstead.dev/') || key == 'podstead.dev/restart-on-change')",message="labels under podstead.dev/ are the operator's, and its selectors depend on them; use another prefix"
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('podstead.dev/'))",message="annotations under podstead.dev/ are the operator's; use another prefix"
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Retention is what becomes of a claim that its instance no longer needs.
//
// +kubebuilder:validation:Enum=Retain;Delete
type Retention string

// The retentions.
const (
	Retain Retention = "Retain"
	Delete Retention = "Delete"
)

// VolumeRetention says when claims are deleted.
type VolumeRetention struct {
	// WhenScaled applies to an instance that is scaled away, never to one that is offline. Retain if absent.
	// +optional
	WhenScaled Retention `json:"whenScaled,omitempty"`

	// WhenDeleted applies when the Workload is deleted. Retain if absent.
	// +optional
	WhenDeleted Retention `json:"whenDeleted,omitempty"`
}
