package objects

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Claims keeps the metadata and sizes of those that exist, and deletes what volumeRetention says. A new one comes with its pod.
func Claims(s *observe.State) (out plan.Output) {
	models, kept := claimModels{}, 0
	for _, wanted := range s.Wanted {
		for _, found := range s.ClaimsOf[wanted.Name] {
			out.Append(keepClaim(s, found, wanted, models))
		}
		if len(s.ClaimsOf[wanted.Name]) > 0 {
			kept++
		}
	}
	if kept == len(s.ClaimsOf) || s.Restore.UnderWay {
		return out
	}
	others := maps.Clone(s.ClaimsOf)
	for _, wanted := range s.Wanted {
		delete(others, wanted.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(others)) {
		for _, found := range others[name] {
			out.Append(keepClaim(s, found, nil, models))
		}
	}
	return out
}

// keepClaim is given no instance if that is not wanted.
func keepClaim(s *observe.State, found observe.Claim, of *observe.InstanceState, models claimModels) (out plan.Output) {
	switch {
	case found.DeletionTimestamp != nil:
	case s.SpecInvalid():
		out.Add(protect(s, found))
	case of != nil && of.TooLargeToBind(found):
		out.Add(deleteClaim(found, "Deleted claim %s, which never got a volume of %s, to ask for the smaller size", found.Name, found.Spec.Resources.Requests.Storage()))
	case of != nil && upToDate(s, found, of, models):
		return Grow(found, models.of(s, of, found.Volume))
	case found.Use == record.MarkedForDeletion && deletesWhenScaled(s, found) && !s.PodOf[found.Instance.Name].Live():
		out.Add(deleteClaim(found, "Deleted claim %s, as volumeRetention.whenScaled is Delete", found.Name))
	default:
		return updateClaim(s, found, of)
	}
	return out
}

func deletesWhenScaled(s *observe.State, found observe.Claim) bool {
	return s.Retention().WhenScaled == v1alpha1.Delete && !s.IsOffline(found.Instance.Name)
}

func deleteClaim(found observe.Claim, format string, args ...any) *plan.Task {
	return &plan.Task{
		Steps: []plan.Step{{Verb: plan.Delete, Object: found.PersistentVolumeClaim}}, NeedsFreshRead: true, Instance: found.Instance.Name,
		Event: plan.Notef("DeletedClaim", format, args...),
	}
}

// protect honours a wish to keep the data, whatever else is wrong with the spec.
func protect(s *observe.State, found observe.Claim) *plan.Task {
	kept := found.DeepCopy()
	if s.Owns(found) && s.Retention().WhenDeleted != v1alpha1.Delete {
		s.Disown(kept)
	}
	render.ProtectFromPruning(kept)
	if equality.Semantic.DeepEqual(kept.ObjectMeta, found.ObjectMeta) {
		return nil
	}
	return plan.Do(plan.Step{Verb: plan.Patch, Base: found.PersistentVolumeClaim, Object: kept})
}

// upToDate tells without rendering, as is true of nearly all in any pass, that updateClaim would leave a claim's metadata alone.
func upToDate(s *observe.State, found observe.Claim, of *observe.InstanceState, models claimModels) bool {
	if record.HasUse(found.PersistentVolumeClaim) || found.Instance != of.As(of.Target) {
		return false
	}
	referred := slices.ContainsFunc(found.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == s.Workload.UID })
	deleting, sample := s.Retention().WhenDeleted == v1alpha1.Delete, models.of(s, of, found.Volume)
	return (deleting && s.Owns(found.PersistentVolumeClaim) || !deleting && !referred) && sample != nil && render.HasMetadataOf(found.PersistentVolumeClaim, sample)
}

// claimModels are rendered once for all instances of a template.
type claimModels map[templateVolume]*corev1.PersistentVolumeClaim

type templateVolume struct {
	template *render.Template
	volume   v1alpha1.VolumeName
}

// of is nil if the instance's target has no such volume.
func (m claimModels) of(s *observe.State, of *observe.InstanceState, name v1alpha1.VolumeName) *corev1.PersistentVolumeClaim {
	key := templateVolume{of.Target, name}
	if m[key] == nil {
		if volume, used := of.Target.Volume(name); used {
			m[key] = render.Claim(s.Workload, volume, of.As(of.Target))
		}
	}
	return m[key]
}

func nextUse(s *observe.State, found observe.Claim, of *observe.InstanceState) record.ClaimUse {
	// Only an instance that this Workload is known to have run is scaled away by it.
	_, assigned := s.Recorded.Revisions[found.Instance.Name]
	ran := assigned || s.PodOf[found.Instance.Name] != nil
	switch {
	case of != nil:
		return record.InUse
	case s.IsOffline(found.Instance.Name):
		return record.Offline
	case deletesWhenScaled(s, found) && (found.Use == record.MarkedForDeletion || found.Use == record.InUse && ran):
		return record.MarkedForDeletion
	}
	return record.Retained
}

func updateClaim(s *observe.State, found observe.Claim, of *observe.InstanceState) (out plan.Output) {
	updated := &corev1.PersistentVolumeClaim{ObjectMeta: *found.ObjectMeta.DeepCopy(), Spec: found.Spec, Status: found.Status}
	record.SetUse(updated, nextUse(s, found, of))
	task := &plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: found.PersistentVolumeClaim, Object: updated}}, NeedsFreshRead: true, Instance: found.Instance.Name}
	if s.Retention().WhenDeleted != v1alpha1.Delete {
		s.Disown(updated)
	} else if s.Adopt(updated) {
		task.Instance = ""
	}
	render.ProtectFromPruning(updated)
	var wanted *corev1.PersistentVolumeClaim
	if of != nil {
		volume, used := of.Target.Volume(found.Volume)
		if wanted = render.Claim(s.Workload, volume, of.As(of.Target)); !used {
			// The volume has left the spec. Its claim stays, and follows the instance from template to template.
			wanted = &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Labels: of.As(of.Target).Labels(s.Workload.Name)}}
		}
		render.MergeMetadata(updated, wanted)
		if found.Use != record.InUse && !of.Pod.Live() {
			task.Event = plan.Notef("ReusedClaim", "%s returns to its retained claim %s, with the data that it left", of.Name, found.Name)
		}
	}

	if !equality.Semantic.DeepEqual(updated.ObjectMeta, found.ObjectMeta) {
		out.Add(task)
	} else if wanted != nil {
		return Grow(found, wanted)
	}
	return out
}
