package rollout

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// grow waits for the claim to be bound, before which its size cannot change.
func (p *planner) grow(found claim, wanted *corev1.PersistentVolumeClaim) {
	size := wanted.Spec.Resources.Requests.Storage()
	if found.Status.Phase != corev1.ClaimBound || !p.needsRequest(found, size) {
		return
	}
	grown := found.DeepCopy()
	grown.Spec.Resources.Requests[corev1.ResourceStorage] = *size
	p.add(Task{
		Steps: []Step{{Verb: Patch, Base: found.PersistentVolumeClaim, Object: grown}},
		// It cannot be undone.
		Risky: true,
		Event: &Note{"GrowingClaim", fmt.Sprintf("Asked for claim %s to grow to %s", found.Name, size)},
	})
}

// needsRequest reports whether the claim is to ask for this size, and says so if the storage has failed to supply it.
func (p *planner) needsRequest(found claim, size *resource.Quantity) bool {
	order := size.Cmp(*found.Spec.Resources.Requests.Storage())
	// Kubernetes lets a request be lowered, but only to more than the claim has.
	if order > 0 || size.Cmp(*found.Status.Capacity.Storage()) <= 0 {
		return order > 0
	}
	for _, condition := range found.Status.Conditions {
		if condition.Type != corev1.PersistentVolumeClaimControllerResizeError && condition.Type != corev1.PersistentVolumeClaimNodeResizeError {
			continue
		}
		if order < 0 {
			return true
		}
		note(&p.plan.report.degraded, v1alpha1.ReasonRefused, "the storage has not grown claim %s from %s to %s: %s; make room, or put the size back",
			found.Name, found.Status.Capacity.Storage(), size, condition.Message)
	}
	return false
}

// refusedAtBirth is true of a claim that got no volume at a size which the spec has since lowered. Its size cannot be changed, and it holds nothing.
func (p *planner) refusedAtBirth(found claim, m *member) bool {
	spec := &found.Spec
	if m == nil || found.Status.Phase != corev1.ClaimPending || spec.VolumeName != "" || spec.DataSource != nil || spec.DataSourceRef != nil || spec.Selector != nil ||
		expiry.FromVelero(found) || m.pod == nil || m.pod.template == nil || m.pod.restoring != "" || m.pod.Spec.NodeName != "" {
		return false
	}
	before, had := m.pod.template.Volume(found.volume)
	wanted, kept := m.target.Volume(found.volume)
	request := spec.Resources.Requests.Storage()
	return had && kept && before.Size.Value() == request.Value() && wanted.Size.Value() < request.Value()
}

func (p *planner) takeBack(found claim) {
	p.add(Task{
		Steps: []Step{{Verb: Delete, Object: found.PersistentVolumeClaim}},
		Risky: true,
		Event: &Note{"DeletedClaim", fmt.Sprintf("Deleted claim %s, which never got a volume of %s, to ask for the smaller size", found.Name, found.Spec.Resources.Requests.Storage())},
	})
}

// takingBack keeps the pod on its revision until then, as that is what shows that the larger size was ours.
func (p *planner) takingBack(m *member) bool {
	return !p.frozen && slices.ContainsFunc(p.claims[m.Name], func(found claim) bool { return found.DeletionTimestamp == nil && p.refusedAtBirth(found, m) })
}

// sizeFloors are the sizes that all claims of a volume have really reached. Down to there, a growth can be taken back.
func (p *planner) sizeFloors(wanted []instance.Instance) map[templateVolume]resource.Quantity {
	floors := map[templateVolume]resource.Quantity{}
	for _, each := range wanted {
		for _, found := range p.claims[each.Name] {
			size := *found.Spec.Resources.Requests.Storage()
			if capacity := found.Status.Capacity.Storage(); found.Status.Phase == corev1.ClaimPending || !capacity.IsZero() && capacity.Cmp(size) < 0 {
				// What it asked for before is not known.
				size = resource.Quantity{}
			}
			key := templateVolume{p.Catalog.Current[each.Template], found.volume}
			if floor, known := floors[key]; !known || size.Cmp(floor) < 0 {
				floors[key] = size
			}
		}
	}
	return floors
}

// checkVolumes refuses a spec under which an instance could not keep the claims that it has.
func (p *planner) checkVolumes(wanted []instance.Instance) field.ErrorList {
	floors := p.sizeFloors(wanted)
	for _, each := range wanted {
		template, previous := p.Catalog.Current[each.Template], p.previousTemplate(each.Name)
		if template == previous {
			continue
		}
		for _, found := range p.claims[each.Name] {
			if problem := misfit(found, previous, template, floors[templateVolume{template, found.volume}]); problem != "" && found.DeletionTimestamp == nil {
				at := field.NewPath("spec")
				if i := slices.IndexFunc(p.Workload.Spec.Instances, func(t v1alpha1.InstanceTemplate) bool { return t.Name == each.Template }); i >= 0 {
					at = at.Child("instances").Index(i)
				}
				return field.ErrorList{field.Forbidden(at.Child("volumes").Key(string(found.volume)), problem)}
			}
		}
	}
	return nil
}

// misfit says why a claim cannot serve a template, or is empty. previous may be nil.
func misfit(found claim, previous, template *render.Template, floor resource.Quantity) string {
	volume, kept := template.Volume(found.volume)
	var before v1alpha1.Volume
	mounted := false
	if previous != nil {
		before, mounted = previous.Volume(found.volume)
	}
	size := found.Spec.Resources.Requests.Storage()
	moves := found.instance.Template != template.Name
	cannotMove := func(why string) string {
		return fmt.Sprintf("%s cannot move to this template with its claim %s: %s; give both templates the same volume, or use another ordinal",
			found.instance.Name, found.Name, why)
	}

	switch {
	case !kept && moves && mounted:
		return cannotMove("the template has no such volume")
	case !kept:
		return ""
	case moves && volume.Size.Cmp(*size) < 0:
		return cannotMove("the claim has " + size.String() + ", and cannot shrink")
	case mounted && volume.Size.Cmp(before.Size) < 0 && volume.Size.Cmp(floor) < 0:
		return fmt.Sprintf("claim %s has %s, and cannot shrink; restore the size, or add a volume with another name and move the data", found.Name, size)
	case moves && (volume.StorageClassName != nil && !ptr.Equal(volume.StorageClassName, found.Spec.StorageClassName) ||
		volume.StorageClassName == nil && before.StorageClassName != nil):
		return cannotMove("the storage class differs")
	case moves && !sets.New(found.Spec.AccessModes...).HasAll(render.AccessModes(volume)...):
		return cannotMove("the access modes differ")
	}
	return ""
}
