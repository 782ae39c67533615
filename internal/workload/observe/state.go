// Package observe is the first stage of a decision. It turns a snapshot into a State: which instances are
// wanted, what each should run, and how it is doing. The later stages change nothing in that
// but when its Clock is to be looked at again. It answers some questions lazily, so it is for one goroutine.
package observe

import (
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// State is what a snapshot shows.
type State struct {
	*Snapshot
	Clock  *plan.Clock
	Policy Policy
	// Recorded is what the status says of the instances.
	Recorded instance.Recorded
	// Revision names the history entry of the current templates.
	Revision string
	// Problems make the spec unusable. Instances are then kept going as they were recorded.
	Problems    field.ErrorList
	Restore     Restore
	Replication Replication
	Backups     Backups

	// Wanted are lowest first, and leave out those that are Parked. Surplus, which have a pod but are not wanted, are highest first.
	Wanted, Surplus []*InstanceState
	Offline         []instance.Instance
	// Unavailable is how many wanted instances are not available, and FirstUnavailable the lowest of them.
	Unavailable      int
	FirstUnavailable *InstanceState
	// Lagging is how many of those serve, but are not caught up.
	Lagging int

	// The Workload's own objects: pods, claims and manual endpoints by instance, and the rest by name.
	PodOf                                map[string]*Pod
	ClaimsOf                             map[string][]Claim
	ManualEndpointOf, FollowerEndpointOf map[string]*discoveryv1.EndpointSlice
	Service                              map[string]*corev1.Service
	Secret                               map[string]*corev1.Secret
	Placeholder                          map[string]*corev1.Pod

	// Budget is the Workload's own PodDisruptionBudget, or nil. BudgetPending is set until that stands as the spec has it.
	Budget        *policyv1.PodDisruptionBudget
	BudgetPending bool
	budgets       []*Budget
	// WantedBudget is what that should be, and LeaderBudget the leader's own. Either may be nil.
	WantedBudget, LeaderBudget *policyv1.PodDisruptionBudget

	Resolver grant.Resolver

	// These are worked out only in a pass that asks.
	canaries     func() map[Update]Canary
	working      func() map[*render.Template]bool
	firstRevised func() time.Time
	comparisons  map[[2]*render.Template]render.Change
	modelClaims  map[templateVolume]*corev1.PersistentVolumeClaim

	// lastRestored is when the newest object that came from a backup was made.
	lastRestored time.Time
	needsAll     bool
}

// InstanceState is an instance that is wanted, or has a pod.
type InstanceState struct {
	instance.Instance
	// Target is the template to run. It is nil if the instance is surplus, or if the spec is invalid and the history lost.
	Target *render.Template
	// Partitioned is set if the spec wants the instance left on an older revision.
	Partitioned bool
	// Promoted is set if it has lost its pod, and gets a new revision because that works elsewhere. The cache may
	// not show yet that it has crashed there, so this holds only once a fresh read makes the pod.
	Promoted bool
	Surplus  bool
	// Rebuild is set from a request in spec.rebuilds until its old pod and claims are gone.
	Rebuild bool
	// Pod is nil if there is none.
	Pod *Pod
}

// Observe is the whole stage.
func Observe(snapshot *Snapshot) *State {
	s := newState(snapshot)
	if s.Parked == nil {
		s.Recorded = instance.FromStatus(s.Workload)
	} else {
		s.Recorded = s.Parked.recorded(s)
	}
	index(s, memoFor(s))
	s.Restore = findRestore(s)
	findRoles(s)
	selectInstances(s)
	findRebuilds(s)
	findDeletedClaims(s)
	findBudgets(s)
	if s.Parked != nil && !s.Parked.holdsFor(s) {
		s.NeedAll()
	}
	return s
}

func newState(snapshot *Snapshot) *State {
	s := &State{
		Snapshot: snapshot, Clock: &plan.Clock{Now: snapshot.Now, Since: snapshot.Since},
		Policy: policyOf(snapshot.Workload), Revision: render.HistoryName(snapshot.Workload, snapshot.Catalog.Current),
		comparisons: map[[2]*render.Template]render.Change{}, modelClaims: map[templateVolume]*corev1.PersistentVolumeClaim{},
	}
	s.canaries = sync.OnceValue(func() map[Update]Canary { return findCanaries(s) })
	s.working = sync.OnceValue(func() map[*render.Template]bool { return findWorking(s) })
	s.firstRevised = sync.OnceValue(func() time.Time { return findFirstRevised(s) })
	s.Resolver = grant.Resolver{Contents: s.Contents, Workload: s.Workload, Clock: s.Clock, ClusterDomain: s.ClusterDomain, OwnsService: func(name string) bool {
		return s.Service[name] != nil && s.Owns(s.Service[name])
	}}
	s.Replication.Replication, s.Resolver.Prepared = render.ReplicationOf(s.Workload), findPrepared(s)
	indexServices(s)
	findBackups(s)
	return s
}

// SpecInvalid reports whether there are Problems.
func (s *State) SpecInvalid() bool {
	return len(s.Problems) > 0
}

// Instances are the wanted ones, and then the surplus.
func (s *State) Instances(yield func(*InstanceState) bool) {
	for _, group := range [][]*InstanceState{s.Wanted, s.Surplus} {
		for _, each := range group {
			if !yield(each) {
				return
			}
		}
	}
}

// PodsAhead reports whether an instance has a revision, or a version of a Secret, that the snapshot does not.
func (s *State) PodsAhead() bool {
	for each := range s.Instances {
		if revision := s.Recorded.Revisions[each.Name]; revision != "" && s.Catalog.ByRevision[revision] == nil {
			return true
		}
		if pod := each.Pod; pod != nil && (pod.Template == nil || slices.ContainsFunc(pod.Grants, GrantState.aheadOfSecret)) {
			return true
		}
	}
	return false
}

// RevisionTime is when the current templates were first seen.
func (s *State) RevisionTime() time.Time {
	if reported := &s.Workload.Status; reported.Revision == s.Revision && reported.RevisionTime != nil {
		return reported.RevisionTime.Time
	}
	return s.firstRevised()
}

// findFirstRevised is now, unless a pod got the current templates in a pass that could not write the status.
func findFirstRevised(s *State) time.Time {
	first, previous := s.Now, s.Workload.Status.RevisionTime
	for name, pod := range s.PodOf {
		// One that was about to get the previous templates has had these all along, if they are taken back.
		if previous != nil && pod.revisedAt().Before(previous.Time) {
			continue
		}
		current, recorded := s.Catalog.Current[pod.Instance.Template], s.Recorded.Revisions[name]
		if current != nil && pod.Template == current && recorded != "" && recorded != current.Revision && pod.revisedAt().Before(first) {
			first = pod.revisedAt()
		}
	}
	return first
}

// Renewal is nil unless the status lists the instance as drained for an expiry.
func (s *State) Renewal(name string) *v1alpha1.Renewal {
	renewals := s.Workload.Status.Renewals
	if i := slices.IndexFunc(renewals, func(r v1alpha1.Renewal) bool { return r.Instance == name }); i >= 0 {
		return &renewals[i]
	}
	return nil
}

// Compare is render.Compare, once for all instances.
func (s *State) Compare(from, to *render.Template) render.Change {
	key := [2]*render.Template{from, to}
	change, known := s.comparisons[key]
	if !known {
		change = render.Compare(s.Workload, from, to)
		s.comparisons[key] = change
	}
	return change
}

// MainService is nil if there is none, or it is not ours.
func (s *State) MainService() *corev1.Service {
	if service := s.Service[s.Workload.Name]; service != nil && service.Spec.Selector[v1alpha1.LabelRouted] != "" {
		return service
	}
	return nil
}

// Available is false of an instance with no pod.
func (i *InstanceState) Available() bool {
	return i.Pod != nil && i.Pod.Available
}

// As is the instance as a template has it. One that is held back has not changed template yet.
func (i *InstanceState) As(template *render.Template) instance.Instance {
	return instance.Instance{Name: i.Name, Template: template.Name, Ordinal: i.Ordinal}
}
