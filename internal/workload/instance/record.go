package instance

import (
	"cmp"
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Recorded is a Set as a Workload's status keeps it.
type Recorded struct {
	Set
	// Revisions holds the revision of each wanted instance, by name, and of each offline one that left while it was failing on a new revision.
	Revisions map[string]string
}

// Assignments writes the record as ranges, so that it stays small for any number of instances.
func (r Recorded) Assignments() []v1alpha1.Assignment {
	type group struct {
		template, revision string
		offline            bool
	}
	ordinals := map[group][]int32{}
	for _, instance := range r.Wanted {
		key := group{template: instance.Template, revision: r.Revisions[instance.Name]}
		ordinals[key] = append(ordinals[key], instance.Ordinal)
	}
	for _, instance := range r.Offline {
		key := group{template: instance.Template, revision: r.Revisions[instance.Name], offline: true}
		ordinals[key] = append(ordinals[key], instance.Ordinal)
	}

	var assignments []v1alpha1.Assignment
	for key, instances := range ordinals {
		assignments = append(assignments, v1alpha1.Assignment{
			Template: key.template, Revision: key.revision, Offline: key.offline, Ordinals: newOrdinalSet(nil, instances),
		})
	}
	slices.SortFunc(assignments, func(a, b v1alpha1.Assignment) int {
		return cmp.Or(cmp.Compare(a.Template, b.Template), cmp.Compare(a.Ordinals[0].Start, b.Ordinals[0].Start))
	})
	return assignments
}

// FromStatus reads the record back. One that is too large to be ours counts as lost.
func FromStatus(workload *v1alpha1.Workload) Recorded {
	size := min(max(int(workload.Status.Replicas), 0), MaxReplicas)
	recorded := Recorded{Revisions: make(map[string]string, size)}
	for _, assignment := range workload.Status.Assignments {
		if !assignment.Offline && recorded.Wanted == nil {
			recorded.Wanted = slices.Grow(recorded.Wanted, size)
		}
		for ordinal := range ordinalSet(assignment.Ordinals).ascending() {
			instance := New(workload, assignment.Template, ordinal)
			if assignment.Offline {
				recorded.Offline = append(recorded.Offline, instance)
			} else {
				recorded.Wanted = append(recorded.Wanted, instance)
			}
			if !assignment.Offline || assignment.Revision != "" {
				recorded.Revisions[instance.Name] = assignment.Revision
			}
			if max(len(recorded.Wanted), len(recorded.Offline)) > MaxReplicas {
				return Recorded{}
			}
		}
	}
	slices.SortFunc(recorded.Wanted, Compare)
	slices.SortFunc(recorded.Offline, Compare)
	return recorded
}
