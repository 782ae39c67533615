package instance

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/podstead/podstead/api/v1alpha1"
)

func workloadOf(t *testing.T, spec string) *v1alpha1.Workload {
	t.Helper()
	workload := &v1alpha1.Workload{}
	workload.Name = "w"
	if err := yaml.UnmarshalStrict([]byte(spec), &workload.Spec); err != nil {
		t.Fatal(err)
	}
	return workload
}

// after goes through the status, as the operator does.
func after(set Set, workload *v1alpha1.Workload) Past {
	stored := workload.DeepCopy()
	stored.Status.Assignments = Recorded{Set: set}.Assignments()
	recorded := FromStatus(stored)
	return Past{Assigned: recorded.Wanted, Offline: recorded.Offline}
}

func describe(instances []Instance) string {
	var words []string
	for _, each := range instances {
		words = append(words, strings.TrimSuffix(each.Name+":"+each.Template, ":"))
	}
	return strings.Join(words, " ")
}

func TestEachEditGivesTheseInstances(t *testing.T) {
	for name, edits := range map[string][][2]string{
		"one instance by default": {{`{}`, "w-0"}},
		"separated templates count by themselves": {
			{`{replicas: 4, instances: [{name: b, replicas: 2}, {name: a}]}`, "w-0 w-a-0:a w-b-0:b w-b-1:b"},
		},
		"combined templates are served in name order": {
			{`{replicas: 4, podNamingRule: Combined, instances: [{name: b, replicas: 2}, {name: a}]}`, "w-0 w-1:a w-2:b w-3:b"},
		},
		"declared ordinals are left to their template": {
			{`{replicas: 3, podNamingRule: Combined, instances: [{name: a, ordinals: {discrete: [0, 1, 0]}}]}`, "w-0:a w-2 w-3"},
		},
		"the widest range costs nothing": {
			{`{replicas: 3, podNamingRule: Combined, instances: [{name: a, replicas: 2, ordinals: {ranges: [{start: 1, end: 2147483647}]}}]}`, "w-0 w-1:a w-2:a"},
			{`{replicas: 1, podNamingRule: Combined, ordinals: {ranges: [{start: 2147483647, end: 2147483647}]}}`, "w-2147483647"},
		},
		"scaling a template takes no instance from another": {
			{`{replicas: 4, podNamingRule: Combined, instances: [{name: a}]}`, "w-0 w-1 w-2 w-3:a"},
			{`{replicas: 4, podNamingRule: Combined, instances: [{name: a, replicas: 2}]}`, "w-0 w-1 w-3:a w-4:a"},
		},
		"ordinals move between templates": {
			{`{replicas: 6, podNamingRule: Combined, instances: [{name: a, replicas: 3, ordinals: {discrete: [0, 1, 2]}}, {name: b, replicas: 3, ordinals: {discrete: [3, 4, 5]}}]}`,
				"w-0:a w-1:a w-2:a w-3:b w-4:b w-5:b"},
			{`{replicas: 6, podNamingRule: Combined, instances: [{name: a, replicas: 3, ordinals: {discrete: [0, 1, 3]}}, {name: b, replicas: 3, ordinals: {discrete: [2, 4, 5]}}]}`,
				"w-0:a w-1:a w-2:b w-3:a w-4:b w-5:b"},
		},
		"a removed template's instance goes back to the default one": {
			{`{replicas: 2, podNamingRule: Combined, instances: [{name: a}]}`, "w-0 w-1:a"},
			{`{replicas: 2, podNamingRule: Combined}`, "w-0 w-1"},
		},
		"an instance returns from being offline after a scale-in": {
			{`{replicas: 5}`, "w-0 w-1 w-2 w-3 w-4"},
			{`{replicas: 4, offlineInstances: [w-4]}`, "w-0 w-1 w-2 w-3"},
			{`{replicas: 3, offlineInstances: [w-4]}`, "w-0 w-1 w-2"},
			{`{replicas: 4}`, "w-0 w-1 w-2 w-4"},
		},
		"a stand-in leaves when the instance returns": {
			{`{replicas: 3, offlineInstances: [w-1, w-9]}`, "w-0 w-2 w-3"},
			{`{replicas: 3}`, "w-0 w-1 w-2"},
		},
		"scaling in goes by the instances that there are": {
			{`{replicas: 3, offlineInstances: [w-0]}`, "w-1 w-2 w-3"},
			{`{replicas: 2, offlineInstances: [w-0]}`, "w-1 w-2"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			var past Past
			for _, edit := range edits {
				workload := workloadOf(t, edit[0])
				set, err := Assign(workload, past)
				if got := describe(set.Wanted); err != nil || got != edit[1] {
					t.Fatalf("%s gives %q, %v; want %q", edit[0], got, err, edit[1])
				}
				past = after(set, workload)
			}
		})
	}
}

func TestImpossibleSpecsNameTheField(t *testing.T) {
	for spec, want := range map[string]string{
		`{replicas: 1, instances: [{name: a, replicas: 2}]}`:                                                                                  "spec.replicas: Invalid value: 1: the templates alone have 2",
		`{replicas: 3, ordinals: {discrete: [1, 1, 2]}}`:                                                                                      "spec.ordinals: Forbidden: 1 too few",
		`{replicas: 1, offlineInstances: [w-a-7], instances: [{name: a, ordinals: {discrete: [7]}}]}`:                                         "spec.instances[0].ordinals: Forbidden: 1 too few",
		`{replicas: 2, podNamingRule: Combined, ordinals: {ranges: [{start: 0, end: 9}]}, instances: [{name: a, ordinals: {discrete: [5]}}]}`: "spec.instances[0].ordinals: Invalid value: 5: spec.ordinals has this ordinal too",
	} {
		if _, err := Assign(workloadOf(t, spec), Past{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", spec, err, want)
		}
	}
}

func TestAnOversizedRecordCountsAsLost(t *testing.T) {
	workload := workloadOf(t, `{}`)
	workload.Status.Assignments = []v1alpha1.Assignment{{Ordinals: []v1alpha1.OrdinalRange{{End: math.MaxInt32}}}}
	if got := FromStatus(workload); len(got.Wanted) != 0 {
		t.Errorf("read %d instances", len(got.Wanted))
	}
}

// randomWorkload gives each template either no ordinals or a block of its own, with repeats.
func randomWorkload(random *rand.Rand) *v1alpha1.Workload {
	workload := &v1alpha1.Workload{}
	workload.Name = "w"
	spec := &workload.Spec
	spec.PodNamingRule = []v1alpha1.PodNamingRule{v1alpha1.Combined, v1alpha1.Separated}[random.IntN(2)]
	spec.Replicas = new(random.Int32N(4))
	for i := range random.Int32N(4) {
		template := v1alpha1.InstanceTemplate{Name: string('a' + i), Replicas: new(random.Int32N(4))}
		if start := i*20 + random.Int32N(5); random.IntN(2) == 0 {
			template.Ordinals = &v1alpha1.Ordinals{Ranges: []v1alpha1.OrdinalRange{{Start: start, End: start + 12}}, Discrete: []int32{start + 1, start + 14}}
		}
		*spec.Replicas += *template.Replicas
		spec.Instances = append(spec.Instances, template)
	}
	for range random.IntN(4) {
		spec.OfflineInstances = append(spec.OfflineInstances, New(workload, []string{"", "a"}[random.IntN(2)], random.Int32N(6)).Name)
	}
	return workload
}

func TestAssignmentsAreStableUnderRandomEdits(t *testing.T) {
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		workload := randomWorkload(random)
		assign := func(workload *v1alpha1.Workload, past Past) Set {
			set, err := Assign(workload, past)
			if err != nil {
				t.Fatalf("seed %d: %v", seed, err)
			}
			return set
		}
		same := func(what string, want, got []Instance) {
			if diff := cmp.Diff(want, got); diff != "" {
				t.Fatalf("seed %d: %s changes the instances:\n%s", seed, what, diff)
			}
		}

		set := assign(workload, Past{})
		for range 6 {
			names := sets.New[string]()
			for _, each := range set.Wanted {
				names.Insert(each.Name)
			}
			if len(names) != int(*workload.Spec.Replicas) || names.HasAny(workload.Spec.OfflineInstances...) {
				t.Fatalf("seed %d: %q for %d replicas without %v", seed, describe(set.Wanted), *workload.Spec.Replicas, workload.Spec.OfflineInstances)
			}
			same("a second pass", set.Wanted, assign(workload, after(set, workload)).Wanted)
			same("losing the status", set.Wanted, assign(workload, Past{Running: set.Wanted}).Wanted)
			same("losing the status and the pods", set.Wanted, assign(workload, Past{Stored: set.Wanted}).Wanted)
			reordered := workload.DeepCopy()
			slices.Reverse(reordered.Spec.Instances)
			same("reordering templates", assign(workload, Past{}).Wanted, assign(reordered, Past{}).Wanted)

			scaled, by := "", random.Int32N(3)-1
			if n := len(workload.Spec.Instances); n > 0 {
				template := &workload.Spec.Instances[random.IntN(n)]
				scaled, by = template.Name, max(by, -*template.Replicas)
				*template.Replicas += by
			}
			*workload.Spec.Replicas = max(*workload.Spec.Replicas+by, 0)
			next := assign(workload, after(set, workload))
			others := func(set Set) []Instance {
				return append([]Instance{}, slices.DeleteFunc(slices.Clone(set.Wanted), func(i Instance) bool { return i.Template == scaled })...)
			}
			same(fmt.Sprintf("scaling template %q", scaled), others(set), others(next))
			set = next
		}
	}
}
