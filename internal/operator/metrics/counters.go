package metrics

import (
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Subject is what a count is about.
type Subject struct {
	types.NamespacedName
	uid types.UID
}

// Of tells a Workload from an earlier one of its name.
func Of(workload *v1alpha1.Workload) Subject {
	return Subject{types.NamespacedName{Namespace: workload.Namespace, Name: workload.Name}, workload.UID}
}

// PlainPods are those of a namespace that belong to no Workload.
func PlainPods(namespace string) Subject {
	return Subject{NamespacedName: types.NamespacedName{Namespace: namespace}}
}

// Counters counts what has happened. Its zero value is ready for use.
type Counters struct {
	mu       sync.Mutex
	subjects map[types.NamespacedName]*counts
}

type counts struct {
	uid       types.UID
	rotations map[plan.RotationResult]int64
	blocked   int64
	// waiting names the pods whose present eviction is in blocked already.
	waiting sets.Set[string]
}

// Rotated counts one rotation.
func (t *Counters) Rotated(subject Subject, rotation plan.RotationResult) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.open(subject).rotations[rotation]++
}

// Blocked counts a pod's eviction, however often it is refused before Release.
func (t *Counters) Blocked(subject Subject, pod string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if counted := t.open(subject); !counted.waiting.Has(pod) {
		counted.waiting.Insert(pod)
		counted.blocked++
	}
}

// Release ends the wait of the pods that are no longer to be evicted.
func (t *Counters) Release(subject Subject, released func(pod string) bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if counted := t.subjects[subject.NamespacedName]; counted != nil {
		maps.DeleteFunc(counted.waiting, func(pod string, _ sets.Empty) bool { return released(pod) })
	}
}

// Forget drops the counts of a subject that is gone.
func (t *Counters) Forget(name types.NamespacedName) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.subjects, name)
}

func (t *Counters) open(subject Subject) *counts {
	if t.subjects == nil {
		t.subjects = map[types.NamespacedName]*counts{}
	}
	if found := t.subjects[subject.NamespacedName]; found == nil || found.uid != subject.uid {
		t.subjects[subject.NamespacedName] = &counts{uid: subject.uid, rotations: map[plan.RotationResult]int64{}, waiting: sets.New[string]()}
	}
	return t.subjects[subject.NamespacedName]
}

// read returns a copy.
func (t *Counters) read(subject Subject) counts {
	t.mu.Lock()
	defer t.mu.Unlock()
	found := t.subjects[subject.NamespacedName]
	if found == nil || found.uid != subject.uid {
		return counts{}
	}
	return counts{found.uid, maps.Clone(found.rotations), found.blocked, found.waiting.Clone()}
}

func (t *Counters) plainPods() (subjects []Subject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for name := range t.subjects {
		if name.Name == "" {
			subjects = append(subjects, PlainPods(name.Namespace))
		}
	}
	return subjects
}
