package check

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/render"
)

// checkShrinking finds a size that is lowered below what a claim has. A request that the storage never met can be taken back.
func (s *subject) checkShrinking(live *v1alpha1.Workload, claims map[types.NamespacedName]*corev1.PersistentVolumeClaim) {
	if live == nil {
		return
	}
	before, reported := render.Templates(&live.Spec), sets.New[string]()
	for _, of := range s.workload.Instances.Wanted {
		for _, volume := range s.workload.Templates[of.Template].Volumes {
			claim := claims[types.NamespacedName{Namespace: live.Namespace, Name: render.ClaimName(volume.Name, of)}]
			previous, _ := cmp.Or(before[of.Template], before[""]).Volume(volume.Name)
			if claim == nil || volume.Size.Cmp(previous.Size) >= 0 {
				continue
			}
			has := claim.Spec.Resources.Requests.Storage()
			if capacity := claim.Status.Capacity.Storage(); capacity.Cmp(*has) < 0 {
				has = capacity
			}
			if path := s.sizePath(of.Template, volume.Name); volume.Size.Cmp(*has) < 0 && !reported.Has(path) {
				reported.Insert(path)
				s.report(CodeImmutable, path, "claim %s has %s, and cannot shrink; keep the size, or add a volume with another name and move the data", claim.Name, has)
			}
		}
	}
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
