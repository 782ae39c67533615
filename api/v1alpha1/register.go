// Package v1alpha1 holds the podstead.dev API.
//
// Every list and string that a CEL rule reads is bounded, because the API server refuses a
// rule whose worst-case cost it cannot bound. Fields that shape a pod have their defaults in
// the renderer, not in the schema: a default added to the schema would change every revision.
//
// +kubebuilder:object:generate=true
// +groupName=podstead.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion identifies this API.
var GroupVersion = schema.GroupVersion{Group: "podstead.dev", Version: "v1alpha1"}

// WorkloadKind is the group, version and kind of a Workload.
var WorkloadKind = GroupVersion.WithKind("Workload")

// SecretClassKind is the group, version and kind of a SecretClass.
var SecretClassKind = GroupVersion.WithKind("SecretClass")

// AddToScheme registers this API's types.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Workload{}, &WorkloadList{}, &SecretClass{}, &SecretClassList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
