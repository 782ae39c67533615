package rollout

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

// Action is the most that is done to an instance.
type Action string

// The actions.
const (
	ActionNothing Action = "nothing"
	ActionPatch   Action = "patch"
	ActionResize  Action = "resize"
	ActionRestart Action = "restart"
	ActionReplace Action = "replace"
	ActionCreate  Action = "create"
	ActionRemove  Action = "remove"
)

// Effect is what is done to one instance, and why.
type Effect struct {
	Action Action
	// Containers are those that restart. Resizes is set for a resize, with or without them.
	Containers []string
	Resizes    bool
	// Fields are the paths below spec that cause it. For a replacement, they leave out what could have been done in place.
	Fields []string
	// Causes are those that are not a change of template.
	Causes []string
	// HeldBy is what puts it off, if anything does: usually a field.
	HeldBy string
}

// Rotation is a grant whose content may come out different.
type Rotation struct {
	Container, Grant string
	Source           SourceRef
	// Method is what new content would take.
	Method v1alpha1.Tolerance
}

// InstanceForecast is what is in store for one instance.
type InstanceForecast struct {
	Name string
	Effect
	// Held is what waits for a person, or for a time.
	Held      []Effect
	Rotations []Rotation
}

// ObjectForecast is a write to a Service or the budget, or one that grows or deletes a claim.
type ObjectForecast struct {
	Kind, Name string
	Verb       Verb
}

// Forecast is what the operator will do about a spec, at whatever pace the budget allows.
type Forecast struct {
	// Refusal is set if the operator will leave everything as it is, and report this.
	Refusal string
	// Warnings are whole sentences about what needs a person, whatever the spec.
	Warnings  []string
	Instances []InstanceForecast
	Objects   []ObjectForecast
}

// Preview follows Decide as far as what each instance needs. The snapshot holds the Workload as it would be, and
// needs no Secrets, sources or classes. live is the Workload as it is, or nil; rewritten are sources that change with it.
func Preview(s *Snapshot, live *v1alpha1.Workload, rewritten sets.Set[SourceRef]) Forecast {
	p := newPlanner(s)
	if p.frozen {
		return Forecast{Refusal: p.plan.report.stalled.Message}
	}
	v := previewer{planner: p, live: cmp.Or(live, s.Workload), rewritten: rewritten, replacing: map[[2]string][]string{}}
	forecast := Forecast{Objects: v.objects()}
	if warning := p.deletedClaimsWarning(); warning != "" {
		forecast.Warnings = []string{warning}
	}
	for _, m := range p.members {
		forecast.Instances = append(forecast.Instances, v.member(m))
	}
	for _, pod := range slices.Backward(p.surplus) {
		removal := Effect{Action: ActionRemove, Causes: []string{"it is no longer wanted"}}
		if slices.Contains(p.Workload.Spec.OfflineInstances, pod.Name) {
			removal = Effect{Action: ActionRemove, Fields: []string{"offlineInstances"}}
		} else if fields := v.membershipFields(); len(fields) > 0 {
			removal = Effect{Action: ActionRemove, Fields: fields}
		}
		next := InstanceForecast{Name: pod.Name, Effect: removal}
		if removal.HeldBy = pod.keptBy(); removal.HeldBy != "" {
			next.Effect, next.Held = Effect{Action: ActionNothing}, []Effect{removal}
		}
		forecast.Instances = append(forecast.Instances, next)
	}
	return forecast
}

type previewer struct {
	*planner
	live      *v1alpha1.Workload
	rewritten sets.Set[SourceRef]
	// replacing and membership keep answers that are the same for many instances.
	replacing  map[[2]string][]string
	membership []string
}

func (v *previewer) member(m *member) InstanceForecast {
	forecast := InstanceForecast{Name: m.Name, Effect: Effect{Action: ActionCreate}}
	if !m.pod.live() {
		if _, had := v.recorded.Revisions[m.Name]; had {
			forecast.Causes = []string{"it has no running pod"}
		} else {
			forecast.Fields = v.membershipFields()
		}
		if m.pod != nil && m.pod.keptBy() != "" {
			forecast.HeldBy = m.pod.keptBy()
			forecast.Effect, forecast.Held = Effect{Action: ActionNothing}, []Effect{forecast.Effect}
		}
		return forecast
	}

	m.pod.holdings = v.holdings(m.pod, m.pod.template)
	now := v.needOf(m)
	forecast.Effect = v.effect(m, now)
	hold := func(by string, effect Effect) {
		effect.HeldBy = by
		forecast.Held = append(forecast.Held, effect)
	}
	if by := m.pod.keptBy(); by != "" && (now.restarts() || now.resize) {
		hold(by, forecast.Effect)
		forecast.Effect = Effect{Action: ActionNothing}
	} else if v.policy.manual && now.any() && !now.expired {
		hold("rollout.manual", forecast.Effect)
		forecast.Effect = Effect{Action: ActionNothing}
	}
	if current := v.Catalog.Current[m.Template]; m.target != current {
		released, by := &member{Instance: m.Instance, target: current, pod: m.pod}, "rollout.paused"
		if m.partitioned {
			by = "rollout.partition"
		}
		var later need
		v.needRevision(released, &later)
		v.chooseMeans(m.pod, &later)
		hold(by, v.effect(released, later))
	}
	if forecast.Action != ActionReplace {
		if scheduled := v.scheduledRestarts(m); scheduled.any() {
			hold("restarts[].at", v.effect(m, scheduled))
		}
		forecast.Rotations = v.rotations(m, forecast.Action != ActionNothing)
	}
	return forecast
}

// keptBy names what keeps the pod from being disturbed, or is empty.
func (p *pod) keptBy() string {
	switch {
	case len(p.deletedClaims) > 0:
		return "the deletion of claim " + p.deletedClaims[0]
	case p.restoring != "":
		return "init container " + p.restoring
	}
	return ""
}

func (v *previewer) effect(m *member, n need) Effect {
	effect := Effect{Action: ActionNothing, Containers: slices.Sorted(maps.Keys(n.images)), Resizes: n.resize, Causes: n.causes}
	switch {
	case n.replace:
		effect.Action = ActionReplace
	case len(n.images) > 0:
		effect.Action = ActionRestart
	case n.resize:
		effect.Action = ActionResize
	case n.revise:
		effect.Action = ActionPatch
	}
	inPlace := true
	if from := m.pod.template; n.revise && from != nil {
		key := [2]string{from.Revision, m.target.Revision}
		// The first cause is the same fields, cut short.
		effect.Fields, effect.Causes, inPlace = v.changes[key].Fields, n.causes[1:], !v.changes[key].Replace
		if _, known := v.replacing[key]; !known && !inPlace {
			v.replacing[key] = render.ReplacingFields(v.Workload, from, m.target)
		}
		if len(v.replacing[key]) > 0 {
			effect.Fields = v.replacing[key]
		}
	}
	if n.replace && inPlace && !v.policy.inPlace {
		effect.Causes = append(effect.Causes, "rollout.inPlace is false")
	} else if n.replace && inPlace && !m.pod.started() {
		effect.Causes = append(effect.Causes, "its pod has not started")
	}
	return effect
}

// scheduledRestarts is what the requests whose time has not come will need.
func (v *previewer) scheduledRestarts(m *member) (n need) {
	for _, request := range v.Workload.Spec.Restarts {
		if m.askedBy(request) && request.At.After(v.Now) {
			v.needRequestedRestart(m, request, &n)
		}
	}
	v.chooseMeans(m.pod, &n)
	return n
}

// rotations cannot compare content, so they list the grants that will be asked for something else.
func (v *previewer) rotations(m *member, revised bool) (rotations []Rotation) {
	template := m.pod.template
	if template == nil {
		return nil
	}
	before := template.Grants()
	if revised {
		template = m.target
	}
	was := &planner{Snapshot: &Snapshot{Workload: v.live}}
	for _, h := range v.holdings(m.pod, template) {
		i := slices.IndexFunc(before, func(g render.Granted) bool { return g.ID() == h.ID() })
		if i < 0 || h.Tolerates() == v1alpha1.ToleratesIgnore {
			continue
		}
		old, wanted := before[i].Grant, h.Grant
		old.Rotation, wanted.Rotation = nil, nil
		differs := v.rewritten.Has(sourceOf(h.Granted)) || !equality.Semantic.DeepEqual(old, wanted)
		if h.held.Has.Signer != "" {
			names := func(p *planner) int {
				request, _ := p.certificateRequest(template, h.Granted, m.Instance)
				return len(request.DNSNames)
			}
			differs = differs || names(was) != names(v.planner)
		}
		if differs {
			rotations = append(rotations, Rotation{Container: h.Container, Grant: h.Name, Source: sourceOf(h.Granted), Method: h.method(m.pod)})
		}
	}
	return rotations
}

// membershipFields are the changed ones among those that say which instances there are.
func (v *previewer) membershipFields() []string {
	if v.membership != nil {
		return v.membership
	}
	shares := func(spec *v1alpha1.WorkloadSpec) (all []v1alpha1.InstanceTemplate) {
		for _, t := range spec.Instances {
			all = append(all, v1alpha1.InstanceTemplate{Name: t.Name, Replicas: t.Replicas, Ordinals: t.Ordinals})
		}
		return all
	}
	v.membership = []string{}
	before, after := &v.live.Spec, &v.Workload.Spec
	for field, same := range map[string]bool{
		"replicas":         equality.Semantic.DeepEqual(before.Replicas, after.Replicas),
		"ordinals":         equality.Semantic.DeepEqual(before.Ordinals, after.Ordinals),
		"instances":        equality.Semantic.DeepEqual(shares(before), shares(after)),
		"offlineInstances": slices.Equal(before.OfflineInstances, after.OfflineInstances),
	} {
		if !same {
			v.membership = append(v.membership, field)
		}
	}
	slices.Sort(v.membership)
	return v.membership
}

func (v *previewer) objects() (objects []ObjectForecast) {
	planned := func(plan func()) (steps []Step) {
		v.plan.Tasks = nil
		plan()
		for _, task := range v.plan.Tasks {
			steps = append(steps, task.Steps...)
		}
		return steps
	}
	add := func(verb Verb, object Object) {
		objects = append(objects, ObjectForecast{Kind: reflect.TypeOf(object).Elem().Name(), Name: object.GetName(), Verb: verb})
	}
	for _, step := range slices.Concat(planned(v.keepServices), planned(v.keepBudget), planned(v.growClaims)) {
		add(step.Verb, step.Object)
	}
	for _, step := range planned(v.keepClaims) {
		if idleness(step.Object.GetAnnotations()[annotationIdle]) == idleDoomed {
			add(Delete, step.Object)
		}
	}
	return objects
}

// growClaims does at once what keepClaims may leave for its next pass.
func (v *previewer) growClaims() {
	for _, m := range v.members {
		for _, volume := range m.target.Volumes {
			if found, exists := v.claimOf(m.Name, volume.Name); exists {
				v.grow(found, render.Claim(v.Workload, volume, instance.Instance{}))
			}
		}
	}
}
