package observe

import (
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// checkVolumes refuses a spec under which an instance could not keep the claims that it has.
func checkVolumes(s *State, wanted []instance.Instance) field.ErrorList {
	floors := sync.OnceValue(func() map[templateVolume]resource.Quantity { return sizeFloors(s, wanted) })
	for _, each := range wanted {
		template, previous := s.Catalog.Current[each.Template], s.PreviousTemplate(each.Name)
		if template == previous {
			continue
		}
		for _, found := range s.ClaimsOf[each.Name] {
			if problem := misfit(found, previous, template, floors()[templateVolume{template, found.Volume}]); problem != "" && found.DeletionTimestamp == nil {
				at := field.NewPath("spec")
				if i := slices.IndexFunc(s.Workload.Spec.Instances, func(t v1alpha1.InstanceTemplate) bool { return t.Name == each.Template }); i >= 0 {
					at = at.Child("instances").Index(i)
				}
				return field.ErrorList{field.Forbidden(at.Child("volumes").Key(string(found.Volume)), problem)}
			}
		}
	}
	return nil
}

// sizeFloors are the sizes that all claims of a volume have really reached. Down to there, a growth can be taken back.
func sizeFloors(s *State, wanted []instance.Instance) map[templateVolume]resource.Quantity {
	floors := map[templateVolume]resource.Quantity{}
	for _, each := range wanted {
		for _, found := range s.ClaimsOf[each.Name] {
			size := *found.Spec.Resources.Requests.Storage()
			if capacity := found.Status.Capacity.Storage(); found.Status.Phase == corev1.ClaimPending || !capacity.IsZero() && capacity.Cmp(size) < 0 {
				// What it asked for before is not known.
				size = resource.Quantity{}
			}
			key := templateVolume{s.Catalog.Current[each.Template], found.Volume}
			if floor, known := floors[key]; !known || size.Cmp(floor) < 0 {
				floors[key] = size
			}
		}
	}
	return floors
}

// misfit says why a claim cannot serve a template, or is empty. previous may be nil.
func misfit(found Claim, previous, template *render.Template, floor resource.Quantity) string {
	volume, kept := template.Volume(found.Volume)
	var before v1alpha1.Volume
	mounted := false
	if previous != nil {
		before, mounted = previous.Volume(found.Volume)
	}
	size := found.Spec.Resources.Requests.Storage()
	moves := found.Instance.Template != template.Name
	cannotMove := func(why string) string {
		return fmt.Sprintf("%s cannot move to this template with its claim %s: %s; give both templates the same volume, or use another ordinal",
			found.Instance.Name, found.Name, why)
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
