package check

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// checkShrinking finds a size that is lowered below what all of a volume's claims have reached.
// As for the operator, a growth that any of them lacks can be taken back.
func (s *subject) checkShrinking(live *v1alpha1.Workload, claims map[types.NamespacedName]*corev1.PersistentVolumeClaim) {
	if live == nil {
		return
	}
	before, reported := render.Templates(&live.Spec), sets.New[string]()
	for _, name := range slices.Sorted(maps.Keys(s.workload.Templates)) {
		for _, volume := range s.workload.Templates[name].Volumes {
			if previous, _ := cmp.Or(before[name], before[""]).Volume(volume.Name); volume.Size.Cmp(previous.Size) >= 0 {
				continue
			}
			var smallest *corev1.PersistentVolumeClaim
			for _, of := range s.workload.Instances.Wanted {
				claim := claims[types.NamespacedName{Namespace: live.Namespace, Name: render.ClaimName(volume.Name, of)}]
				if of.Template == name && claim != nil && (smallest == nil || reached(claim).Cmp(*reached(smallest)) < 0) {
					smallest = claim
				}
			}
			if path := s.sizePath(name, volume.Name); smallest != nil && volume.Size.Cmp(*reached(smallest)) < 0 && !reported.Has(path) {
				reported.Insert(path)
				s.report(CodeImmutable, path, "claim %s has %s, and cannot shrink; keep the size, or add a volume with another name and move the data",
					smallest.Name, reached(smallest))
			}
		}
	}
}

// reached is a claim's request if the storage has met it, and otherwise zero.
func reached(claim *corev1.PersistentVolumeClaim) *resource.Quantity {
	if request := claim.Spec.Resources.Requests.Storage(); claim.Status.Capacity.Storage().Cmp(*request) >= 0 {
		return request
	}
	return &resource.Quantity{}
}

// sizePath is where the size of a template's volume was written.
func (s *subject) sizePath(template string, volume v1alpha1.VolumeName) string {
	if !slices.ContainsFunc(s.workload.Spec.Instances, func(t v1alpha1.InstanceTemplate) bool {
		return t.Name == template && slices.ContainsFunc(t.Volumes, func(v v1alpha1.VolumeOverride) bool { return v.Name == volume && v.Size != nil })
	}) {
		template = ""
	}
	return templatePath(template) + ".volumes[" + string(volume) + "].size"
}
