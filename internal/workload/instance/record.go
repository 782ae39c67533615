package instance

import (
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Recorded is a Set as a Workload's status keeps it.
type Recorded struct {
	Set
	// Revisions holds the revision of each wanted instance, by name, and of each offline one that left while it was failing on a new revision.
	Revisions map[string]string
	// Rest is what Extract has left unread.
	Rest []v1alpha1.Assignment
}

// Assignments writes the record as ranges, so that it stays small for any number of instances.
func (r Recorded) Assignments() []v1alpha1.Assignment {
	type group struct {
		template, revision string
		offline            bool
	}
	ranges := map[group][]v1alpha1.OrdinalRange{}
	add := func(instances []Instance, offline bool) {
		for _, instance := range instances {
			key := group{instance.Template, r.Revisions[instance.Name], offline}
			ranges[key] = append(ranges[key], v1alpha1.OrdinalRange{Start: instance.Ordinal, End: instance.Ordinal})
		}
	}
	add(r.Wanted, false)
	add(r.Offline, true)
	for _, rest := range r.Rest {
		key := group{rest.Template, rest.Revision, rest.Offline}
		ranges[key] = append(ranges[key], rest.Ordinals...)
	}

	var assignments []v1alpha1.Assignment
	for key, ordinals := range ranges {
		assignments = append(assignments, v1alpha1.Assignment{
			Template: key.template, Revision: key.revision, Offline: key.offline, Ordinals: newOrdinalSet(ordinals, nil),
		})
	}
	sortAssignments(assignments)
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
