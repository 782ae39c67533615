package rollout

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/objects"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/replication"
	"github.com/podstead/podstead/internal/workload/status"
)

// Preview follows Decide as far as what each instance lacks. The snapshot holds the Workload as it would be, and
// needs no Jobs, Secrets, sources or classes. live is the Workload as it is, or nil; rewritten are sources that change with it.
func Preview(snapshot *observe.Snapshot, live *v1alpha1.Workload, rewritten sets.Set[grant.SourceRef]) Forecast {
	s := observe.Observe(assumePrepared(snapshot))
	if s.SpecInvalid() {
		return Forecast{Refusal: status.InvalidSpec(s)}
	}
	v := previewer{s: s, updates: append(policy().detectors.Updates, diff.UpcomingService), live: cmp.Or(live, s.Workload), rewritten: rewritten, replacing: map[[2]*render.Template][]string{}}
	v.membership = membershipFields(&v.live.Spec, &s.Workload.Spec)
	forecast := Forecast{Objects: objectForecasts(s)}
	if warning := diagnose.DeletedClaims(s); warning != "" {
		v.warnings = []string{warning}
	}
	if v.restore = PreviewRestore(s); v.restore.Obstacle != "" {
		v.warnings = append(v.warnings, v.restore.Obstacle)
	}
	for _, wanted := range s.Wanted {
		switch {
		case wanted.Rebuild:
			forecast.Instances = append(forecast.Instances, v.rebuild(wanted))
		case wanted.Pod.Live():
			forecast.Instances = append(forecast.Instances, v.update(wanted))
		default:
			forecast.Instances = append(forecast.Instances, v.creation(wanted))
		}
	}
	for _, surplus := range slices.Backward(s.Surplus) {
		forecast.Instances = append(forecast.Instances, v.removal(surplus))
	}
	forecast.Warnings, forecast.Notes = v.warnings, v.backupNotes()
	forecast.Steps = append(v.restore.steps(s.Workload.Spec.RestoreFrom), steps(s, v.changes, v.restore.Filled)...)
	return forecast
}

// assumePrepared has a forecast look past rotation.prepare, to what the instances get once that has run.
func assumePrepared(snapshot *observe.Snapshot) *observe.Snapshot {
	assumed := *snapshot
	assumed.AssumePrepared = true
	return &assumed
}

type previewer struct {
	s         *observe.State
	updates   []diff.Detector
	live      *v1alpha1.Workload
	rewritten sets.Set[grant.SourceRef]
	window    admit.Window
	restore   RestoreForecast
	// replacing and membership keep answers that are the same for many instances.
	replacing  map[[2]*render.Template][]string
	membership []string

	// changes are those that need no person.
	changes  []diff.Change
	warnings []string
}

const rebuildLoses = "its claims are deleted, with their data"

func (v *previewer) rebuild(of *observe.InstanceState) InstanceForecast {
	c, heldBy := diff.RequestedRebuild(v.s, diff.Change{Instance: of, Target: of.Target}), keptBy(of.Pod)
	if !of.Pod.Live() {
		c.Kind = diff.Create
	} else if verdict := (admit.LeaderLast{}).Check(v.s, c); len(verdict.Findings) > 0 && verdict.Findings[0].Severity == plan.Stalled {
		heldBy, v.warnings = "its role as leader", append(v.warnings, verdict.Findings[0].Message)
	}
	return v.unlessHeld(c, Effect{Action: ActionRebuild, Causes: append(c.Causes, rebuildLoses)}, heldBy)
}

func (v *previewer) creation(of *observe.InstanceState) InstanceForecast {
	effect := Effect{Action: ActionCreate, Fields: v.membership}
	if _, had := v.s.Recorded.Revisions[of.Name]; had {
		effect = Effect{Action: ActionCreate, Causes: []string{"it has no running pod"}}
	}
	heldBy := keptBy(of.Pod)
	if len(v.restore.Filled) > 0 {
		effect.Causes = []string{"after the restore"}
	} else if v.restore.Obstacle != "" {
		heldBy = "the Workload's claims"
	}
	// Until a restore hands its claims over, an instance is meant to have none.
	if finding := replication.StartOn(v.s, of); finding != nil && !v.s.AwaitsRestoreJobs() && finding.Severity == plan.Stalled {
		heldBy, v.warnings = "its claims", append(v.warnings, finding.Message)
	}
	return v.unlessHeld(diff.Change{Instance: of, Kind: diff.Create}, effect, heldBy)
}

func (v *previewer) removal(of *observe.InstanceState) InstanceForecast {
	effect := Effect{Action: ActionRemove, Causes: []string{"it is no longer wanted"}}
	if v.s.IsOffline(of.Name) {
		effect = Effect{Action: ActionRemove, Fields: []string{"offlineInstances"}}
	} else if len(v.membership) > 0 {
		effect = Effect{Action: ActionRemove, Fields: v.membership}
	}
	return v.unlessHeld(diff.Change{Instance: of, Kind: diff.Remove}, effect, keptBy(of.Pod))
}

func (v *previewer) unlessHeld(c diff.Change, effect Effect, by string) InstanceForecast {
	of := c.Instance
	if effect.HeldBy = by; by != "" {
		return InstanceForecast{Name: of.Name, Effect: Effect{Action: ActionNothing}, Held: []Effect{effect}}
	}
	if c.Kind != diff.None {
		v.changes = append(v.changes, c)
	}
	return InstanceForecast{Name: of.Name, Effect: effect}
}

func (v *previewer) update(of *observe.InstanceState) InstanceForecast {
	s, heldBy := v.s, ""
	now := diff.Update(s, of, of.Target, v.updates...)
	if by := keptBy(of.Pod); by != "" && now.Kind > diff.Patch {
		heldBy = by
	} else if (admit.Manual{}).Check(s, now).Outcome == admit.Hold {
		heldBy = "rollout.manual"
	}
	forecast := v.unlessHeld(now, v.effect(now), heldBy)
	if heldBy == "" && v.waitsForWindow(now) {
		whole := forecast.Effect
		whole.HeldBy, whole.Until = "rollout.windows", render.NextWindow(s.Policy.Windows, s.Now)
		forecast.Effect, forecast.Held = v.effect(v.outsideWindow(now)), []Effect{whole}
	}
	hold := func(by string, change diff.Change) {
		effect := v.effect(change)
		effect.HeldBy = by
		forecast.Held = append(forecast.Held, effect)
	}
	if current := s.Catalog.Current[of.Template]; of.Target != current && of.Partitioned {
		hold("rollout.partition", diff.Update(s, of, current, diff.Revision))
	} else if of.Target != current {
		hold("rollout.paused", diff.Update(s, of, current, diff.Revision))
	}
	if slices.ContainsFunc(s.Workload.Spec.Rebuilds, func(r v1alpha1.Rebuild) bool { return r.Instance == of.Name && r.At.After(s.Now) }) {
		forecast.Held = append(forecast.Held, Effect{Action: ActionRebuild, Causes: []string{rebuildLoses}, HeldBy: "rebuilds[].at"})
	}
	if forecast.Action != ActionReplace {
		if scheduled := diff.Update(s, of, of.Target, diff.ScheduledRestarts); scheduled.Kind != diff.None {
			hold("restarts[].at", scheduled)
		}
		forecast.Rotations = v.rotations(of, forecast.Action != ActionNothing)
	}
	return forecast
}

func (v *previewer) waitsForWindow(c diff.Change) bool {
	return v.window.Check(v.s, c).Outcome == admit.Hold
}

// outsideWindow is the part of a change that does not wait with the rest, such as a restart that was asked for.
func (v *previewer) outsideWindow(whole diff.Change) diff.Change {
	if whole.Instance.Pod.Template != nil {
		for _, fallback := range policy().detectors.Fallbacks {
			if part := fallback(v.s, whole, v.updates); part.Kind != diff.None && !v.waitsForWindow(part) {
				return part
			}
		}
	}
	return diff.Change{Instance: whole.Instance}
}

// keptBy names what keeps a pod from being disturbed, or is empty.
func keptBy(pod *observe.Pod) string {
	switch {
	case pod == nil:
	case len(pod.DeletedClaims) > 0:
		return "the deletion of claim " + pod.DeletedClaims[0]
	case pod.RestoringIn != "":
		return "init container " + pod.RestoringIn
	}
	return ""
}

var actions = map[diff.Kind]Action{diff.None: ActionNothing, diff.Patch: ActionPatch, diff.Resize: ActionResize, diff.Restart: ActionRestart, diff.Replace: ActionReplace, diff.Remove: ActionRemove}

func (v *previewer) effect(c diff.Change) Effect {
	effect := Effect{Action: actions[c.Kind], Containers: slices.Sorted(maps.Keys(c.Images)), Resizes: c.Resizes, Causes: c.Causes}
	pod, inPlace := c.Instance.Pod, true
	if c.Revises && pod.Template != nil {
		key, compared := [2]*render.Template{pod.Template, c.Target}, v.s.Compare(pod.Template, c.Target)
		// The first cause is the same fields, cut short.
		effect.Fields, effect.Causes, inPlace = compared.Fields, c.Causes[1:], !compared.Replace
		if _, known := v.replacing[key]; !known && !inPlace {
			v.replacing[key] = render.ReplacingFields(v.s.Workload, pod.Template, c.Target)
		}
		if len(v.replacing[key]) > 0 {
			effect.Fields = v.replacing[key]
		}
	}
	if c.Kind == diff.Replace && inPlace && !v.s.Policy.InPlace {
		effect.Causes = append(effect.Causes, "rollout.inPlace is false")
	} else if c.Kind == diff.Replace && inPlace && !pod.Started() {
		effect.Causes = append(effect.Causes, "its pod has not started")
	}
	return effect
}

// rotations cannot compare content, so they list the grants that will be asked for something else.
func (v *previewer) rotations(of *observe.InstanceState, revised bool) (rotations []Rotation) {
	template := of.Pod.Template
	if template == nil {
		return nil
	}
	before, was := template.Grants(), v.s.Resolver
	if was.Workload = v.live; revised {
		template = of.Target
	}
	for _, g := range v.s.GrantsOf(of.Pod, template) {
		i := slices.IndexFunc(before, func(old render.Granted) bool { return old.ID() == g.ID() })
		if i < 0 || g.Tolerates() == v1alpha1.ToleratesIgnore {
			continue
		}
		old, wanted := before[i].Grant, g.Grant
		old.Rotation, wanted.Rotation = nil, nil
		names := func(r *grant.Resolver) int {
			request, _ := r.CertificateRequest(template, g.Granted, of.Instance)
			return len(request.DNSNames)
		}
		if source := grant.SourceOf(g.Granted); v.rewritten.Has(source) || !equality.Semantic.DeepEqual(old, wanted) || g.Record.Has.Signer != "" && names(&was) != names(&v.s.Resolver) {
			rotations = append(rotations, Rotation{Container: g.Container, Grant: g.Name, Source: source, Method: g.Method(of.Pod)})
		}
	}
	return rotations
}

// membershipFields are the changed ones among those that say which instances there are.
func membershipFields(before, after *v1alpha1.WorkloadSpec) []string {
	shares := func(spec *v1alpha1.WorkloadSpec) (all []v1alpha1.InstanceTemplate) {
		for _, t := range spec.Instances {
			all = append(all, v1alpha1.InstanceTemplate{Name: t.Name, Replicas: t.Replicas, Ordinals: t.Ordinals})
		}
		return all
	}
	changed := []string{}
	for name, same := range map[string]bool{
		"replicas":         equality.Semantic.DeepEqual(before.Replicas, after.Replicas),
		"ordinals":         equality.Semantic.DeepEqual(before.Ordinals, after.Ordinals),
		"instances":        equality.Semantic.DeepEqual(shares(before), shares(after)),
		"offlineInstances": slices.Equal(before.OfflineInstances, after.OfflineInstances),
	} {
		if !same {
			changed = append(changed, name)
		}
	}
	slices.Sort(changed)
	return changed
}

func objectForecasts(s *observe.State) (all []ObjectForecast) {
	add := func(verb plan.Verb, object plan.Object) {
		all = append(all, ObjectForecast{Kind: reflect.TypeOf(object).Elem().Name(), Name: object.GetName(), Verb: verb})
	}
	out := objects.Services(s)
	out.Append(objects.Budget(s))
	out.Append(objects.LeaderBudget(s))
	// objects.Claims may leave a growth for its next pass.
	for _, wanted := range s.Wanted {
		for _, volume := range wanted.Target.Volumes {
			if found, exists := s.Claim(wanted.Name, volume.Name); exists {
				out.Append(objects.Grow(found, render.Claim(s.Workload, volume, instance.Instance{})))
			}
		}
	}
	for _, task := range out.Tasks {
		add(task.Steps[0].Verb, task.Steps[0].Object)
	}
	for _, task := range objects.Claims(s).Tasks {
		if claim := task.Steps[0].Object; record.UseOf(claim) == record.MarkedForDeletion {
			add(plan.Delete, claim)
		}
	}
	return all
}
