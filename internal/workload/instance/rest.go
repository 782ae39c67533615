package instance

import (
	"cmp"
	"slices"
	"sort"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Extract reads only some instances from a record, at a cost that does not grow with the width of its ranges. The others
// stay as ranges, in Rest. It fails unless the record lists each of the set, as wanted or offline as it is there.
func Extract(assignments []v1alpha1.Assignment, set Set) (Recorded, bool) {
	recorded := Recorded{Set: set, Revisions: make(map[string]string, len(set.Wanted))}
	found := 0
	for _, assignment := range assignments {
		among, left := set.Wanted, newOrdinalSet(assignment.Ordinals, nil)
		if assignment.Offline {
			among = set.Offline
		}
		for _, each := range among {
			if each.Template != assignment.Template || !left.has(each.Ordinal) {
				continue
			}
			if found, left = found+1, left.without(each.Ordinal); !assignment.Offline || assignment.Revision != "" {
				recorded.Revisions[each.Name] = assignment.Revision
			}
		}
		if assignment.Ordinals = left; len(left) > 0 {
			recorded.Rest = append(recorded.Rest, assignment)
		}
	}
	sortAssignments(recorded.Rest)
	return recorded, found == len(set.Wanted)+len(set.Offline)
}

func sortAssignments(assignments []v1alpha1.Assignment) {
	slices.SortFunc(assignments, func(a, b v1alpha1.Assignment) int {
		return cmp.Or(cmp.Compare(a.Template, b.Template), cmp.Compare(a.Ordinals[0].Start, b.Ordinals[0].Start))
	})
}

// without changes a set that has the ordinal.
func (s ordinalSet) without(ordinal int32) ordinalSet {
	i := sort.Search(len(s), func(i int) bool { return s[i].End >= ordinal })
	var left []v1alpha1.OrdinalRange
	if s[i].Start < ordinal {
		left = append(left, v1alpha1.OrdinalRange{Start: s[i].Start, End: ordinal - 1})
	}
	if ordinal < s[i].End {
		left = append(left, v1alpha1.OrdinalRange{Start: ordinal + 1, End: s[i].End})
	}
	return slices.Replace(s, i, i+1, left...)
}
