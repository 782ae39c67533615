package observe

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// Judge is what the later stages make of an instance that is alone in a State. If it may be parked, change
// holds all that they could tell it from others by, and is empty if it lacks nothing.
type Judge func(alone *State, of *InstanceState) (change string, mayPark bool)

// Park adds to the State's Parked, or to a new one, the examined instances that are at rest, and that the plan has not touched.
// It is nil if this Workload can have none. The snapshot must be of the cache that reports the changes for Release.
func Park(s *State, touched sets.Set[string], judge Judge) *Parked {
	if s.needsAll || !mayPark(s) {
		return nil
	}
	p := s.Parked
	if p == nil {
		p = &Parked{
			inputs: parkedInputsOf(s), offline: s.Offline, depth: s.Policy.MaxUnavailable + 1, tally: Tally{Pending: map[GrantName]int{}},
			byName: map[string]*standing{}, examined: map[string]instance.Instance{}, places: map[string]int{}, queues: map[queueKey][]queued{},
		}
		for i, each := range s.Wanted {
			p.examined[each.Name], p.places[each.Name] = each.Instance, i
		}
		p.others = instanceLabels(s.Pods).Union(instanceLabels(s.Claims)).Union(instanceLabels(s.Secrets)).Union(instanceLabels(s.Services)).
			Union(instanceLabels(s.Slices)).Insert("").Difference(sets.KeySet(p.places))
	}
	p.at, p.assignments = s.Now, s.Workload.Status.Assignments
	special := singledOut(s)
	for _, each := range s.Wanted {
		if special.Has(each.Name) || touched.Has(each.Name) {
			continue
		}
		found := p.lent[each.Name]
		if found == nil || s.Recorded.Revisions[each.Name] != each.Pod.Template.Revision {
			found = standingOf(s, each, judge)
		}
		if found != nil {
			p.park(found)
		}
	}
	p.lent = nil
	return p
}

func instanceLabels[T metav1.Object](objects []T) sets.Set[string] {
	labels := sets.New[string]()
	for _, object := range objects {
		labels.Insert(object.GetLabels()[v1alpha1.LabelInstance])
	}
	return labels
}

// mayPark is true while the status lists the wanted instances, and no rule is at work that looks at each one's data or role.
func mayPark(s *State) bool {
	if !s.AllNodes || s.Workload.Spec.Replication != nil || len(s.Workload.Status.Members) > 0 || len(s.PreparedGrants()) > 0 ||
		s.SpecInvalid() || len(s.Surplus) > 0 || s.Restore.UnderWay || s.AwaitsRestoreJobs() || s.Workload.Status.Revision != s.Revision {
		return false
	}
	for _, claim := range s.Claims {
		if claim.DeletionTimestamp != nil {
			return false
		}
	}
	for _, claims := range s.ClaimsOf {
		if slices.ContainsFunc(claims, func(c Claim) bool { return c.Use == record.Offline && !slices.Contains(s.Offline, c.Instance) }) {
			return false
		}
	}
	return slices.Equal(s.Offline, s.Recorded.Offline) &&
		slices.EqualFunc(s.Wanted, s.Recorded.Wanted, func(is *InstanceState, was instance.Instance) bool { return is.Instance == was })
}

// singledOut are the instances that something other than their pods, claims and Secrets names.
func singledOut(s *State) sets.Set[string] {
	names := sets.New[string]()
	for _, budget := range s.budgets {
		for name := range budget.Status.DisruptedPods {
			names.Insert(name)
		}
	}
	for _, renewal := range s.Workload.Status.Renewals {
		names.Insert(renewal.Instance)
	}
	for _, found := range s.Placeholder {
		names.Insert(PlaceholderOwner(found).Name)
	}
	for _, job := range s.Backups.Jobs {
		names.Insert(job.Record.Instance)
	}
	for _, slice := range s.Slices {
		if slice.Labels[discoveryv1.LabelManagedBy] == ManualEndpointManager {
			names.Insert(slice.Labels[v1alpha1.LabelInstance])
		}
	}
	// A snapshot leaves objects out by their label, so none may bear that of another instance.
	note := func(object metav1.Object, of string) {
		if label := object.GetLabels()[v1alpha1.LabelInstance]; label != of {
			names.Insert(label, of)
		}
	}
	for _, pod := range s.Pods {
		note(pod, pod.Name)
	}
	for _, service := range s.Services {
		note(service, service.Name)
	}
	own := map[metav1.Object]string{}
	for name, pod := range s.PodOf {
		for _, claim := range s.ClaimsOf[name] {
			own[claim.PersistentVolumeClaim] = name
		}
		for i := range pod.Grants {
			own[pod.Grants[i].Secret] = name
		}
	}
	for _, claim := range s.Claims {
		note(claim, own[claim])
	}
	for _, secret := range s.Secrets {
		note(secret, own[secret])
	}
	return names
}

// alone is a State of one instance, with a clock that learns only of that one's timers.
func (s *State) alone(of *InstanceState) *State {
	one := *s
	one.Clock = &plan.Clock{Now: s.Now, Since: s.Since}
	one.Resolver.Clock, one.Wanted, one.Placeholder = one.Clock, []*InstanceState{of}, nil
	one.Unavailable, one.FirstUnavailable = 0, nil
	one.Service = map[string]*corev1.Service{}
	for _, name := range []string{s.Workload.Name, of.Name} {
		if service := s.Service[name]; service != nil {
			one.Service[name] = service
		}
	}
	return &one
}

// plainlyServes is true of a pod that is in the middle of nothing, so that no gate has a reason of the pod's own to answer as it does.
func plainlyServes(s *State, pod *Pod) bool {
	running := func(run plan.CommandRun) bool { return run.State == plan.CommandRunning }
	if !pod.Live() || !pod.Available || !pod.Ready() || pod.SidecarUnready() || !pod.Gated() || pod.Template == nil || s.Unreachable(pod) || slices.ContainsFunc(s.Commands[pod.UID], running) ||
		s.Recorded.Revisions[pod.Name] != pod.Template.Revision || pod.Record.ResizingSince != nil || !pod.Record.RenewingSince.IsZero() ||
		len(pod.Record.RefusedSteps) > 0 || pod.Annotations[record.PlaceholderRefused] != "" || pod.RestoringIn != "" || s.JustCalledOff(pod) {
		return false
	}
	for _, container := range render.LongRunning(&pod.Spec) {
		if !s.Steady(pod, container.Name) || !s.Settled(pod, container) {
			return false
		}
	}
	return !slices.ContainsFunc(pod.Grants, func(g GrantState) bool {
		return g.Secret == nil || g.aheadOfSecret() || g.Pending() && (g.Undelivered() || g.Method(pod) == v1alpha1.ToleratesReload)
	})
}

// standingOf is nil for an instance that each pass must examine.
func standingOf(whole *State, of *InstanceState, judge Judge) *standing {
	if !of.Available() {
		return nil
	}
	s, pod := whole.alone(of), of.Pod
	if !plainlyServes(s, pod) {
		return nil
	}
	change, mayPark := judge(s, of)
	if !mayPark {
		return nil
	}
	// This sets the timers of renewals.
	s.GrantsOf(pod, pod.Template)

	found := &standing{Instance: of.Instance, updated: pod.Template == s.Catalog.Current[of.Template]}
	join := func(order queueOrder, of string, rank int64) {
		found.places = append(found.places, place{queueKey{order, of}, rank})
	}
	for i := range pod.Grants {
		g := &pod.Grants[i]
		if g.Pending() {
			found.pending = append(found.pending, GrantName{g.Container, g.Name})
		}
		if g.Record.Has.Expires() {
			join(expiresFirst, g.ID(), g.Record.Has.ExpiresAt.UnixNano())
		}
		if !g.Record.RotatedAt.IsZero() {
			join(rotatedLast, g.ID(), -g.Record.RotatedAt.UnixNano())
		}
		if g.Desired.Exists() && !g.Stale && !awaitsReplacement(s, pod, g) {
			join(writtenFirst, fmt.Sprint(ContentOf(g.Granted)), g.Stored.Written.UnixNano())
		}
	}
	class := classOf(s, of) + change
	if change == "" {
		join(highestFirst, class, 0)
	} else {
		join(inLine, class, 0)
	}
	if len(found.pending) > 0 {
		join(lowestFirst, class, 0)
	}
	if wait := s.Clock.Recheck(); wait > 0 {
		join(dueFirst, "", s.Now.Add(wait).UnixNano())
	}
	return found
}

// classOf holds all that the rules ask of an instance that plainly serves, when they decide about another.
func classOf(s *State, of *InstanceState) string {
	pod := of.Pod
	var class strings.Builder
	_, sourcesChanged := pod.Annotations[SourcesChanged]
	fmt.Fprintln(&class, of.Template, pod.Template.Revision, of.Target.Revision, of.Partitioned, pod.Spec.Subdomain, sourcesChanged, len(s.ClaimsOf[of.Name]) > 0,
		pod.revisedAt().Before(s.RevisionTime()), passedCanary(s, pod, func(string) bool { return false }), worksWith(s, pod, UsedSources))
	for i := range pod.Grants {
		g := &pod.Grants[i]
		fmt.Fprintln(&class, g.Pending(), g.Stale, g.Desired.Exists(), worksWith(s, pod, ContentOf(g.Granted)), pod.Record.Restarts[g.Container].FailedBefore)
	}
	for _, container := range render.LongRunning(&pod.Spec) {
		for _, port := range container.Ports {
			fmt.Fprintln(&class, port.Name, port.ContainerPort, port.Protocol)
		}
	}
	for _, budget := range s.Covering(pod) {
		fmt.Fprintln(&class, budget.Name)
	}
	if s.Policy.ByZone {
		fmt.Fprintln(&class, s.Zone(of))
	}
	return class.String()
}
