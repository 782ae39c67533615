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
	"github.com/podstead/podstead/internal/workload/replication"
)

// Claims keeps the metadata and sizes of those that exist, and deletes what volumeRetention says. A new one comes with its pod.
func Claims(s *observe.State) (out plan.Output) {
	kept := 0
	for _, wanted := range s.Wanted {
		if out.Append(ClaimsOf(s, wanted)); len(s.ClaimsOf[wanted.Name]) > 0 {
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
			out.Append(keepClaim(s, found, nil))
		}
	}
	return out
}

// ClaimsOf is Claims for one wanted instance.
func ClaimsOf(s *observe.State, wanted *observe.InstanceState) (out plan.Output) {
	for _, found := range s.ClaimsOf[wanted.Name] {
		out.Append(keepClaim(s, found, wanted))
	}
	return out
}

// keepClaim is given no instance if that is not wanted.
func keepClaim(s *observe.State, found observe.Claim, of *observe.InstanceState) (out plan.Output) {
	switch {
	case found.DeletionTimestamp != nil:
	case s.SpecInvalid():
		out.Add(protect(s, found))
	case of != nil && of.Supersedes(found):
		out.Add(deleteClaim(found, "Deleted claim %s, which never got a volume of %s, to ask again with the new size or class", found.Name, found.Spec.Resources.Requests.Storage()))
	case of != nil && upToDate(s, found, of):
		return Grow(found, s.ModelClaim(of.Target, found.Volume))
	case found.Use == record.MarkedForDeletion && deletesWhenScaled(s, found) && !s.PodOf[found.Instance.Name].Live() && replication.DataIsElsewhere(s, found.Instance.Name):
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
func upToDate(s *observe.State, found observe.Claim, of *observe.InstanceState) bool {
	switch {
	case found.Instance != of.As(of.Target):
		return false
	case of.Target == s.Catalog.Current[found.Instance.Template]:
		return found.AsSpecified
	}
	return s.ClaimMatches(found.PersistentVolumeClaim, s.ModelClaim(of.Target, found.Volume))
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
