package observe

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
)

// Parked holds the instances of a large Workload that a pass need not examine, so that a pass costs the same however many there are.
// Each serves, has nothing to be done or said about it but perhaps a change that waits its turn, and has not changed since that was found.
//
// Instances that no rule can tell apart form a class. Each pass examines a few of each class in the place of the others, which answers
// every question of the form "is there one that" or "which is the first". What the rules count is tallied here.
type Parked struct {
	inputs parkedInputs
	// at is the time of the last pass, and assignments are those of its status.
	at          time.Time
	assignments []v1alpha1.Assignment
	offline     []instance.Instance

	byName map[string]*standing
	// examined are the other wanted instances.
	examined map[string]instance.Instance
	// others are the instance labels that are no wanted instance's, such as the empty one and those of retained claims.
	others sets.Set[string]
	// places has the position of each wanted instance, for rollout.partition.
	places map[string]int
	queues map[queueKey][]queued
	// lent were taken out of their queues for this pass only, and have not changed.
	lent map[string]*standing
	// witnesses are the last examined of each class that has more.
	witnesses []string
	// depth is one more than a pass can take out of service.
	depth int
	tally Tally
}

// Tally is what the rules count of the parked instances. All of them are available.
type Tally struct {
	Instances, Updated int
	// Pending counts, by grant, those that lack its latest content.
	Pending map[GrantName]int
}

// GrantName is how a status names one.
type GrantName struct{ Container, Name string }

// standing is what was found of one instance.
type standing struct {
	instance.Instance
	updated bool
	pending []GrantName
	places  []place
}

// A queue orders parked instances, so that a pass can examine the first.
type (
	queueKey struct {
		order queueOrder
		// of is a class or a grant.
		of string
	}
	place struct {
		queueKey
		rank int64
	}
	queued struct {
		rank int64
		*standing
	}
	queueOrder int
)

const (
	// A class is ordered as a rollout would take it. inLine is for one that has a change.
	highestFirst queueOrder = iota
	inLine
	// lowestFirst is for a class with content pending, of which the status names the lowest.
	lowestFirst
	// These are for the times that the status and the canary take from all instances.
	expiresFirst
	rotatedLast
	writtenFirst
	// dueFirst is by when a timer of the instance's own ends its rest.
	dueFirst
)

func (o queueOrder) compare(a, b queued) int {
	if o == lowestFirst || o == rotatedLast {
		return cmp.Or(cmp.Compare(a.rank, b.rank), instance.Compare(a.Instance, b.Instance))
	}
	return cmp.Or(cmp.Compare(a.rank, b.rank), instance.Compare(b.Instance, a.Instance))
}

// Tally is zero for nil.
func (p *Parked) Tally() Tally {
	if p == nil {
		return Tally{}
	}
	return p.tally
}

// Has is false for nil.
func (p *Parked) Has(name string) bool {
	return p != nil && p.byName[name] != nil
}

// Witnesses are examined instances that stand for parked ones. If a plan does anything to one, it might to those.
func (p *Parked) Witnesses() []string {
	if p == nil {
		return nil
	}
	return p.witnesses
}

// Release readies a pass, and returns the instance labels of the objects that its snapshot must hold. It takes out
// the instances whose objects have changed, those whose timers are due, and the first of each queue.
func (p *Parked) Release(changed sets.Set[string], now time.Time) []string {
	// Only Park adds to the queues, so these are still first, and stay in sight unless it has seen them since.
	for _, found := range p.lent {
		p.park(found)
	}
	for name := range changed {
		if _, wanted := p.places[name]; !wanted {
			p.others.Insert(name)
		}
		p.release(name)
	}
	timers := queueKey{order: dueFirst}
	for len(p.queues[timers]) > 0 && p.queues[timers][0].rank <= now.UnixNano() {
		p.release(p.queues[timers][0].Name)
	}
	p.lent, p.witnesses = map[string]*standing{}, nil
	for key, queue := range p.queues {
		depth := 1
		switch key.order {
		case dueFirst:
			continue
		case inLine:
			depth = min(p.depth, len(queue))
		default:
		}
		for _, head := range queue[:depth] {
			p.lent[head.Name] = head.standing
		}
		if key.order <= inLine && len(queue) > depth {
			p.witnesses = append(p.witnesses, queue[depth-1].Name)
		}
	}
	for name := range p.lent {
		p.release(name)
	}
	return append(sets.List(p.others), slices.Sorted(maps.Keys(p.examined))...)
}

func (p *Parked) park(found *standing) {
	p.byName[found.Name] = found
	delete(p.examined, found.Name)
	for _, in := range found.places {
		i, _ := slices.BinarySearchFunc(p.queues[in.queueKey], queued{in.rank, found}, in.order.compare)
		p.queues[in.queueKey] = slices.Insert(p.queues[in.queueKey], i, queued{in.rank, found})
	}
	p.count(found, 1)
}

func (p *Parked) release(name string) {
	found := p.byName[name]
	if found == nil {
		return
	}
	p.examined[name] = found.Instance
	delete(p.byName, name)
	for _, in := range found.places {
		i, _ := slices.BinarySearchFunc(p.queues[in.queueKey], queued{in.rank, found}, in.order.compare)
		if p.queues[in.queueKey] = slices.Delete(p.queues[in.queueKey], i, i+1); len(p.queues[in.queueKey]) == 0 {
			delete(p.queues, in.queueKey)
		}
	}
	p.count(found, -1)
}

func (p *Parked) count(found *standing, by int) {
	if p.tally.Instances += by; found.updated {
		p.tally.Updated += by
	}
	for _, name := range found.pending {
		p.tally.Pending[name] += by
	}
}

// parkedInputs are what an instance's standing depends on, besides its own objects and the time.
type parkedInputs struct {
	workload         types.UID
	generation       int64
	revision         string
	revisionTime     int64
	contents         grant.Contents
	authorityExpired map[string]bool
	nodes            map[string]*corev1.Node
	// versions are those of the history, and of the Services that are no instance's.
	versions map[types.UID]string
	budgets  []budgetScope
}

type budgetScope struct {
	name     string
	ours     bool
	selector *metav1.LabelSelector
}

func parkedInputsOf(s *State) parkedInputs {
	inputs := parkedInputs{
		workload: s.Workload.UID, generation: s.Workload.Generation, revision: s.Workload.Status.Revision, revisionTime: s.RevisionTime().Unix(),
		contents: s.Contents, authorityExpired: expiredAuthorities(s), nodes: s.Nodes, versions: map[types.UID]string{},
	}
	for _, entry := range s.History {
		inputs.versions[entry.UID] = entry.ResourceVersion
	}
	for _, service := range s.Services {
		if service.Labels[v1alpha1.LabelInstance] == "" {
			inputs.versions[service.UID] = service.ResourceVersion
		}
	}
	for _, budget := range s.budgets {
		inputs.budgets = append(inputs.budgets, budgetScope{budget.Name, budget.Ours, budget.Spec.Selector})
	}
	return inputs
}

// recorded is what the status says of the instances that are not parked. Of the others it must say what it did.
func (p *Parked) recorded(s *State) instance.Recorded {
	set := instance.Set{Wanted: slices.SortedFunc(maps.Values(p.examined), instance.Compare), Offline: p.offline}
	then, _ := instance.Extract(p.assignments, set)
	now, listed := instance.Extract(s.Workload.Status.Assignments, set)
	if !listed || !reflect.DeepEqual(now.Rest, then.Rest) {
		s.NeedAll()
	}
	return now
}

// holdsFor is false once anything has happened that could change a parked instance's standing.
func (p *Parked) holdsFor(s *State) bool {
	for name := range singledOut(s) {
		if p.Has(name) || slices.Contains(p.witnesses, name) {
			return false
		}
	}
	if timers := p.queues[queueKey{order: dueFirst}]; len(timers) > 0 && s.Clock.Reached(time.Unix(0, timers[0].rank)) {
		return false
	}
	return !s.Now.Before(p.at) && mayPark(s) && reflect.DeepEqual(p.inputs, parkedInputsOf(s))
}

// NeedAll is for a rule that cannot answer from a few instances of each class. If any are parked, the pass is then made again with all.
func (s *State) NeedAll() {
	s.needsAll = true
}

// Incomplete is true if some instances are parked, and the pass needs them.
func (s *State) Incomplete() bool {
	return s.needsAll && s.Parked != nil
}

// Replicas is how many instances are wanted, with the parked ones.
func (s *State) Replicas() int {
	return len(s.Wanted) + s.Parked.Tally().Instances
}
