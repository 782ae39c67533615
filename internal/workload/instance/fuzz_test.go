package instance

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/podstead/podstead/api/v1alpha1"
)

// ordinalAt maps bytes, in order, onto both ends of the ordinals.
func ordinalAt(b byte) int32 {
	if b < 128 {
		return int32(b)
	}
	return math.MaxInt32 - int32(255-b)
}

func FuzzAnOrdinalSetAgreesWithItsRanges(f *testing.F) {
	f.Add([]byte{0, 3, 4, 9, 2, 2}, []byte{11})
	f.Add([]byte{100, 255, 250, 255}, []byte{255, 0})
	f.Fuzz(func(t *testing.T, ends, singles []byte) {
		var ranges []v1alpha1.OrdinalRange
		for pair := range slices.Chunk(ends, 2) {
			ranges = append(ranges, v1alpha1.OrdinalRange{Start: ordinalAt(slices.Min(pair)), End: ordinalAt(slices.Max(pair))})
		}
		var discrete []int32
		for _, b := range singles {
			discrete = append(discrete, ordinalAt(b))
		}
		set := newOrdinalSet(ranges, discrete)
		rest := set.complement()
		for b := range 256 {
			ordinal := ordinalAt(byte(b))
			want := slices.Contains(discrete, ordinal) ||
				slices.ContainsFunc(ranges, func(r v1alpha1.OrdinalRange) bool { return r.Start <= ordinal && ordinal <= r.End })
			if set.has(ordinal) != want || rest.has(ordinal) == want {
				t.Fatalf("%v and %v became %v, with the rest %v: wrong at %d", ranges, discrete, set, rest, ordinal)
			}
		}
	})
}

func FuzzTheStatusRecordsEveryInstance(f *testing.F) {
	f.Add([]byte{0, 0, 1, 0, 2, 1, 255, 2, 254, 6, 7, 7})
	f.Fuzz(func(t *testing.T, pairs []byte) {
		workload := &v1alpha1.Workload{}
		workload.Name = "w"
		want, seen := Recorded{Revisions: map[string]string{}}, map[Instance]bool{}
		for pair := range slices.Chunk(pairs, 2) {
			traits := pair[len(pair)-1]
			instance := New(workload, []string{"", "big"}[traits&1], ordinalAt(pair[0]))
			switch {
			case seen[instance]:
			case traits&4 != 0:
				want.Offline = append(want.Offline, instance)
			default:
				want.Wanted, want.Revisions[instance.Name] = append(want.Wanted, instance), []string{"old", "new"}[traits>>1&1]
			}
			seen[instance] = true
		}
		workload.Status.Assignments = want.Assignments()
		if diff := cmp.Diff(want, FromStatus(workload), cmpopts.SortSlices(Compare)); diff != "" {
			t.Errorf("(-written +read):\n%s", diff)
		}
	})
}

func FuzzLabelsNameOneInstanceOrNone(f *testing.F) {
	f.Add("w-big-3", "big", "3", false)
	f.Add("w-3", "big", "3", true)
	f.Add("w-2147483648", "", "2147483648", false)
	f.Add("w--1", "", "-1", false)
	f.Fuzz(func(t *testing.T, name, template, ordinal string, combined bool) {
		workload := &v1alpha1.Workload{}
		if workload.Name = "w"; combined {
			workload.Spec.PodNamingRule = v1alpha1.Combined
		}
		found, ok := FromLabels(workload, map[string]string{
			v1alpha1.LabelWorkload: "w", v1alpha1.LabelInstance: name, v1alpha1.LabelTemplate: template, v1alpha1.LabelOrdinal: ordinal,
		})
		if !ok {
			return
		}
		if again, ok := FromLabels(workload, found.Labels("w")); !ok || again != found || found.Name != name || found.Ordinal < 0 {
			t.Errorf("%q is read as %+v, whose own labels are read as %+v", name, found, again)
		}
	})
}
