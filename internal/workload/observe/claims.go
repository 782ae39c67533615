package observe

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/expiry"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Claim is one of the Workload's claims.
type Claim struct {
	*corev1.PersistentVolumeClaim
	Instance instance.Instance
	Volume   v1alpha1.VolumeName
	Use      record.ClaimUse
	// AsSpecified is set if its labels, annotations and owner are what the spec now gives an instance's claim.
	AsSpecified bool

	ofInstance, fromVelero bool
}

// parseClaim leaves the claim itself out, so that a Memo does not keep it.
func parseClaim(s *State, found *corev1.PersistentVolumeClaim) Claim {
	of, labelled := instance.FromLabels(s.Workload, found.Labels)
	volume, named := strings.CutSuffix(found.Name, "-"+of.Name)
	parsed := Claim{
		Instance: of, Volume: v1alpha1.VolumeName(volume), Use: record.UseOf(found),
		ofInstance: labelled && named && s.MayUse(found) && record.JobOf(found) == "", fromVelero: expiry.FromVelero(found),
	}
	parsed.AsSpecified = parsed.ofInstance && s.ClaimMatches(found, s.ModelClaim(s.Catalog.Current[of.Template], parsed.Volume))
	return parsed
}

// ClaimMatches tells without rendering that the metadata of a claim in use needs no change. The model may be nil.
func (s *State) ClaimMatches(found, model *corev1.PersistentVolumeClaim) bool {
	referred := slices.ContainsFunc(found.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == s.Workload.UID })
	deleting := s.Retention().WhenDeleted == v1alpha1.Delete
	return model != nil && !record.HasUse(found) && (deleting && s.Owns(found) || !deleting && !referred) && render.HasMetadataOf(found, model)
}

type templateVolume struct {
	template *render.Template
	volume   v1alpha1.VolumeName
}

// ModelClaim is rendered once for all instances of a template. It is nil if that is, or has no such volume.
func (s *State) ModelClaim(template *render.Template, name v1alpha1.VolumeName) *corev1.PersistentVolumeClaim {
	key := templateVolume{template, name}
	if s.modelClaims[key] == nil && template != nil {
		if volume, used := template.Volume(name); used {
			s.modelClaims[key] = render.Claim(s.Workload, volume, instance.New(s.Workload, template.Name, 0))
		}
	}
	return s.modelClaims[key]
}

// Claim finds that of one volume of an instance.
func (s *State) Claim(name string, volume v1alpha1.VolumeName) (Claim, bool) {
	for _, found := range s.ClaimsOf[name] {
		if found.Volume == volume {
			return found, true
		}
	}
	return Claim{}, false
}

// HasClaimsInUse is false once every claim of an instance that is leaving says what becomes of it.
func (s *State) HasClaimsInUse(name string) bool {
	return slices.ContainsFunc(s.ClaimsOf[name], func(found Claim) bool { return found.Use == record.InUse && found.DeletionTimestamp == nil })
}

// MountedClaims are those of an instance's claims that a template uses, or all of them if that is nil.
func (s *State) MountedClaims(name string, template *render.Template) []Claim {
	return slices.DeleteFunc(slices.Clone(s.ClaimsOf[name]), func(c Claim) bool { return !c.UsedBy(template) })
}

// UsedBy is true of any claim if the template is nil.
func (c Claim) UsedBy(template *render.Template) bool {
	if template == nil {
		return true
	}
	_, used := template.Volume(c.Volume)
	return used
}

// NodesOfVolume selects the nodes that can use a claim's volume. It is nil if any can, or if that is not known.
func (s *Snapshot) NodesOfVolume(found Claim) *corev1.NodeSelector {
	if volume := s.Volumes[found.Spec.VolumeName]; volume != nil && volume.Spec.NodeAffinity != nil {
		return volume.Spec.NodeAffinity.Required
	}
	return nil
}

// Retention is spec.volumeRetention.
func (s *Snapshot) Retention() v1alpha1.VolumeRetention {
	return ptr.Deref(s.Workload.Spec.VolumeRetention, v1alpha1.VolumeRetention{})
}

// IsOffline reports whether spec.offlineInstances names an instance.
func (s *Snapshot) IsOffline(name string) bool {
	return slices.Contains(s.Workload.Spec.OfflineInstances, name)
}

// Supersedes is true of a claim that got no volume with a size that the spec has since lowered, or a class that it has changed.
// Neither can be changed in the claim, which holds nothing.
func (i *InstanceState) Supersedes(found Claim) bool {
	spec, pod := &found.Spec, i.Pod
	if found.Status.Phase != corev1.ClaimPending || spec.VolumeName != "" || spec.DataSource != nil || spec.DataSourceRef != nil || spec.Selector != nil ||
		expiry.FromVelero(found) || i.Target == nil || pod == nil || pod.Template == nil || pod.RestoringIn != "" || pod.Spec.NodeName != "" {
		return false
	}
	before, had := pod.Template.Volume(found.Volume)
	wanted, kept := i.Target.Volume(found.Volume)
	request := spec.Resources.Requests.Storage()
	if !had || !kept || before.Size.Value() != request.Value() {
		return false
	}
	// With no class in the spec, the claim has the cluster's default.
	ours := before.StorageClassName == nil || ptr.Equal(before.StorageClassName, spec.StorageClassName)
	moved := !ptr.Equal(wanted.StorageClassName, before.StorageClassName) && !ptr.Equal(wanted.StorageClassName, spec.StorageClassName)
	return wanted.Size.Value() < request.Value() || ours && moved
}

// findDeletedClaims gives each pod those that it keeps alive. A deleted claim lasts as long as a pod that is bound
// to a node has it, even one that has ended.
func findDeletedClaims(s *State) {
	deleted := map[string]bool{}
	for _, claim := range s.Claims {
		if claim.DeletionTimestamp != nil {
			deleted[claim.Name] = true
		}
	}
	if len(deleted) == 0 {
		return
	}
	for _, pod := range s.PodOf {
		if pod.DeletionTimestamp == nil && pod.Spec.NodeName != "" {
			pod.DeletedClaims = slices.DeleteFunc(s.ClaimNames(pod), func(name string) bool { return !deleted[name] })
		}
	}
	// Here the spec asks for the data to go.
	for _, each := range s.Surplus {
		if !s.SpecInvalid() && s.Retention().WhenScaled == v1alpha1.Delete && !s.IsOffline(each.Name) {
			each.Pod.DeletedClaims = slices.DeleteFunc(each.Pod.DeletedClaims, func(name string) bool {
				return slices.ContainsFunc(s.ClaimsOf[each.Name], func(c Claim) bool { return c.Name == name })
			})
		}
	}
}

// ClaimNames goes by the template, since a cached pod has no volumes. With none, any claim of the instance may be mounted.
func (s *State) ClaimNames(pod *Pod) (names []string) {
	if pod.Template == nil {
		for _, found := range s.ClaimsOf[pod.Name] {
			names = append(names, found.Name)
		}
		return append(names, extraClaims(s.Catalog.Current[pod.Instance.Template])...)
	}
	for _, volume := range pod.Template.Volumes {
		names = append(names, render.ClaimName(volume.Name, pod.Instance))
	}
	return append(names, extraClaims(pod.Template)...)
}
