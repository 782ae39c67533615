package rollout

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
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

func (p *planner) owns(object metav1.Object) bool {
	return OwnershipOf(p.Workload, object) == Owned
}

// mayUse also allows what can be adopted. Only objects with a name that the spec derives are.
func (p *planner) mayUse(object metav1.Object) bool {
	ownership := OwnershipOf(p.Workload, object)
	return ownership == Owned || ownership == Unowned
}

// adopt makes the Workload the controller of a copy of an object, and reports whether it was not.
func (p *planner) adopt(object metav1.Object) bool {
	if p.owns(object) {
		return false
	}
	object.SetOwnerReferences(append(object.GetOwnerReferences(), render.Owner(p.Workload)))
	return true
}

func (p *planner) disown(object metav1.Object) {
	object.SetOwnerReferences(slices.DeleteFunc(object.GetOwnerReferences(), func(o metav1.OwnerReference) bool { return o.UID == p.Workload.UID }))
}

// index leaves out what is not the Workload's. If that holds a wanted name, creating it fails and says so.
func (p *planner) index() {
	p.pods = make(map[string]*pod, len(p.Pods))
	for i := range p.Pods {
		if of, ok := instance.FromLabels(p.Workload, p.Pods[i].Labels); ok && of.Name == p.Pods[i].Name && p.mayUse(&p.Pods[i]) {
			p.pods[of.Name] = p.observe(&p.Pods[i], of)
		}
	}

	p.claims = make(map[string][]claim, len(p.Pods))
	for i := range p.Claims {
		if found, ok := p.recognise(&p.Claims[i]); ok {
			p.claims[found.instance.Name] = append(p.claims[found.instance.Name], found)
		}
	}
	for _, claims := range p.claims {
		slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.Name, b.Name) })
	}

	p.services = usable(p, p.Services)
	p.secrets = usable(p, p.Secrets)

	p.pins = map[string]*discoveryv1.EndpointSlice{}
	for i := range p.Slices {
		slice := &p.Slices[i]
		pod, owner := p.pods[slice.Labels[v1alpha1.LabelInstance]], metav1.GetControllerOfNoCopy(slice)
		if pod != nil && owner != nil && owner.UID == pod.UID && slice.Labels[discoveryv1.LabelManagedBy] == PinManager {
			p.pins[pod.Name] = slice
		}
	}
}

func usable[T corev1.Service | corev1.Secret, P interface {
	*T
	metav1.Object
}](p *planner, objects []T) map[string]P {
	byName := make(map[string]P, len(objects))
	for i := range objects {
		if object := P(&objects[i]); p.mayUse(object) {
			byName[object.GetName()] = object
		}
	}
	return byName
}
