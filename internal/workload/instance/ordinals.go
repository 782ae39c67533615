package instance

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"

	"github.com/podstead/podstead/api/v1alpha1"
)

// ordinalSet is sorted ranges that neither overlap nor touch. Its cost never depends on their width.
type ordinalSet []v1alpha1.OrdinalRange

var everyOrdinal = ordinalSet{{Start: 0, End: math.MaxInt32}}

func newOrdinalSet(ranges []v1alpha1.OrdinalRange, discrete []int32) ordinalSet {
	all := slices.Clone(ranges)
	for _, ordinal := range discrete {
		all = append(all, v1alpha1.OrdinalRange{Start: ordinal, End: ordinal})
	}
	slices.SortFunc(all, func(a, b v1alpha1.OrdinalRange) int { return cmp.Compare(a.Start, b.Start) })

	var set ordinalSet
	for _, next := range all {
		if last := len(set) - 1; last >= 0 && int64(next.Start) <= int64(set[last].End)+1 {
			set[last].End = max(set[last].End, next.End)
		} else {
			set = append(set, next)
		}
	}
	return set
}

// declared is empty if the user named no ordinals.
func declared(ordinals *v1alpha1.Ordinals) ordinalSet {
	if ordinals == nil {
		return nil
	}
	return newOrdinalSet(ordinals.Ranges, ordinals.Discrete)
}

func (s ordinalSet) has(ordinal int32) bool {
	i := sort.Search(len(s), func(i int) bool { return s[i].End >= ordinal })
	return i < len(s) && s[i].Start <= ordinal
}

func (s ordinalSet) complement() ordinalSet {
	var gaps ordinalSet
	next := int64(0)
	for _, taken := range s {
		if int64(taken.Start) > next {
			gaps = append(gaps, v1alpha1.OrdinalRange{Start: int32(next), End: taken.Start - 1})
		}
		next = int64(taken.End) + 1
	}
	if next <= math.MaxInt32 {
		gaps = append(gaps, v1alpha1.OrdinalRange{Start: int32(next), End: math.MaxInt32})
	}
	return gaps
}

// ascending is lazy: callers stop when they have enough.
func (s ordinalSet) ascending() iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for _, span := range s {
			for ordinal := int64(span.Start); ordinal <= int64(span.End); ordinal++ {
				if !yield(int32(ordinal)) {
					return
				}
			}
		}
	}
}
