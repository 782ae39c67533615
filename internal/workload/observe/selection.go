package observe

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// selectInstances works out the wanted instances once, so that everything follows one answer.
func selectInstances(s *State) {
	var set instance.Set
	if set, s.Problems = assign(s); s.SpecInvalid() {
		set = s.Recorded.Set
	}
	s.Offline, s.Wanted = set.Offline, make([]*InstanceState, len(set.Wanted))

	// An instance that is new and held back takes the revision of the lowest one of its template.
	lowest, all, withPod := map[string]*render.Template{}, make([]InstanceState, len(set.Wanted)), 0
	for i, each := range set.Wanted {
		wanted := &all[i]
		place := i
		if s.Parked != nil {
			place = s.Parked.places[each.Name]
		}
		*wanted = InstanceState{Instance: each, Target: s.Catalog.Current[each.Template], Pod: s.PodOf[each.Name], Partitioned: place < s.Policy.Partition}
		switch {
		case s.SpecInvalid():
			wanted.Target = s.PreviousTemplate(each.Name)
		case wanted.Partitioned || s.Policy.Paused:
			if s.PreviousTemplate(each.Name) == nil {
				s.NeedAll()
			}
			wanted.Target = cmp.Or(s.PreviousTemplate(each.Name), lowest[each.Template], wanted.Target)
		case !wanted.Pod.Live():
			wanted.Target, wanted.Promoted = returnsTo(s, wanted)
		}
		if s.Wanted[i] = wanted; lowest[each.Template] == nil {
			lowest[each.Template] = wanted.Target
		}
		if wanted.Pod != nil {
			withPod++
		}
	}
	if withPod < len(s.PodOf) {
		s.Surplus = findSurplus(s)
	}
	countUnavailable(s)
}

func countUnavailable(s *State) {
	for _, each := range s.Wanted {
		if !each.Available() {
			s.Unavailable, s.FirstUnavailable = s.Unavailable+1, cmp.Or(s.FirstUnavailable, each)
		}
		if each.Pod.OnlyLags() {
			s.Lagging++
		}
	}
}

func findSurplus(s *State) (surplus []*InstanceState) {
	left := maps.Clone(s.PodOf)
	for _, wanted := range s.Wanted {
		delete(left, wanted.Name)
	}
	for _, pod := range left {
		surplus = append(surplus, &InstanceState{Instance: pod.Instance, Surplus: true, Pod: pod})
	}
	slices.SortFunc(surplus, func(a, b *InstanceState) int { return instance.Compare(b.Instance, a.Instance) })
	return surplus
}

func assign(s *State) (instance.Set, field.ErrorList) {
	if s.Parked != nil {
		return s.Recorded.Set, checkVolumes(s, s.Recorded.Wanted)
	}
	if problems := render.Validate(s.Workload, s.Catalog.Current); len(problems) > 0 {
		return instance.Set{}, problems
	}
	set, problem := instance.Assign(s.Workload, past(s))
	if problem != nil {
		return instance.Set{}, field.ErrorList{problem}
	}
	return set, checkVolumes(s, set.Wanted)
}

// past gathers the evidence of which instances there have been.
func past(s *State) instance.Past {
	past := instance.Past{
		Offline: slices.Clip(s.Recorded.Offline),
		Running: make([]instance.Instance, 0, len(s.PodOf)), Stored: make([]instance.Instance, 0, len(s.Claims)),
	}
	// What was chosen before the pods and claims were all back was a guess.
	if !s.Restore.UnderWay {
		past.Assigned = s.Recorded.Wanted
	}
	for _, pod := range s.PodOf {
		// One that was scaled away had its claims marked before it began to stop.
		if pod.DeletionTimestamp == nil || s.HasClaimsInUse(pod.Name) {
			past.Running = append(past.Running, pod.Instance)
		}
	}
	for _, claims := range s.ClaimsOf {
		for _, claim := range claims {
			switch claim.Use {
			case record.InUse:
				past.Stored = append(past.Stored, claim.Instance)
			case record.Offline:
				past.Offline = append(past.Offline, claim.Instance)
			default:
				past.Retired = append(past.Retired, claim.Instance)
			}
		}
	}
	return past
}

// PreviousTemplate is what an instance runs or, with no pod, last ran. It is nil if unknown.
func (s *State) PreviousTemplate(name string) *render.Template {
	if pod := s.PodOf[name]; pod != nil && pod.DeletionTimestamp == nil {
		return pod.Template
	}
	return s.Catalog.ByRevision[s.Recorded.Revisions[name]]
}

// returnsTo is the template for an instance that has lost its pod. It keeps a revision that has halted from
// spreading by way of a drain, a crash or an expiry.
func returnsTo(s *State, lost *InstanceState) (target *render.Template, promoted bool) {
	current, previous := lost.Target, s.PreviousTemplate(lost.Name)
	switch {
	case previous == nil, previous == current, s.Policy.Manual, s.Recorded.Revisions[lost.Name] == current.Revision:
		return current, false
	case lost.Pod != nil && lost.Pod.Template == current:
		// It may have touched its data already.
		return current, false
	case s.Workload.Status.Revision != s.Revision:
		// It was down before this revision, which may be its cure.
		return current, false
	case s.working()[current]:
		return current, true
	case s.MissingContent(lost, previous, true) != "":
		return current, false
	}
	return previous, false
}
