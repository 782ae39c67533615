package observe

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/render"
)

// Ownership is how an object stands to a Workload.
type Ownership int

// The ownerships.
const (
	// Foreign objects are never changed, mounted or deleted.
	Foreign Ownership = iota
	// Owned objects are controlled by the Workload.
	Owned
	// Unowned objects have its label and no controller: retained claims, or what an orphaning delete left.
	Unowned
	// Inherited objects belong to a deleted Workload of the same name, and are about to be collected.
	Inherited
)

// OwnershipOf judges by the object's label and controller, never by its name.
func OwnershipOf(workload *v1alpha1.Workload, object metav1.Object) Ownership {
	controller := metav1.GetControllerOfNoCopy(object)
	switch {
	case object.GetLabels()[v1alpha1.LabelWorkload] != workload.Name:
		return Foreign
	case controller == nil:
		return Unowned
	case controller.UID == workload.UID:
		return Owned
	case controller.Kind == v1alpha1.WorkloadKind.Kind && controller.APIVersion == v1alpha1.GroupVersion.String() && controller.Name == workload.Name:
		return Inherited
	default:
		return Foreign
	}
}

// metadata is what every pass asks of an object.
type metadata struct {
	ownership  Ownership
	fromVelero bool
}

func metadataOf(s *State, object metav1.Object) metadata {
	return metadata{OwnershipOf(s.Workload, object), expiry.FromVelero(object)}
}

func (o Ownership) usable() bool {
	return o == Owned || o == Unowned
}

// Owns is true of what the Workload controls.
func (s *Snapshot) Owns(object metav1.Object) bool {
	return OwnershipOf(s.Workload, object) == Owned
}

// MayUse also allows what can be adopted. Only objects with a name that the spec derives are.
func (s *Snapshot) MayUse(object metav1.Object) bool {
	return OwnershipOf(s.Workload, object).usable()
}

// Adopt makes the Workload the controller of a copy of an object, and reports whether it was not.
func (s *Snapshot) Adopt(object metav1.Object) bool {
	if s.Owns(object) {
		return false
	}
	object.SetOwnerReferences(append(object.GetOwnerReferences(), render.Owner(s.Workload)))
	return true
}

// Disown takes the Workload out of the owners of a copy of an object.
func (s *Snapshot) Disown(object metav1.Object) {
	object.SetOwnerReferences(slices.DeleteFunc(object.GetOwnerReferences(), func(o metav1.OwnerReference) bool { return o.UID == s.Workload.UID }))
}
