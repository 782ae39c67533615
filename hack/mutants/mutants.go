package main

// mutant is the operator with one guard broken.
type mutant struct {
	name, invariant string
	// guard must be in file exactly once, and broken takes its place.
	file, guard, broken string
}

const (
	reconciler = "internal/operator/workload/"
	rollout    = "internal/workload/rollout/"
	render     = "internal/workload/render/"
)

var mutants = []mutant{
	{"max-unavailable", "budget", rollout + "budget.go", "return others < b.limit", "return true"},
	{"ask-budget", "budget", rollout + "budget.go", "case counted && found.Status.DisruptionsAllowed > 0:", "case counted:"},
	{"reserve", "budget", rollout + "takedown.go", "how.rehearsal(), reservation,", "how.rehearsal(), reservation[:0],"},
	{"strike-off", "budget", rollout + "takedown.go", "!p.struckOff(pod, covering)", "false"},
	{"scale-down-waits", "budget", rollout + "takedown.go", "left < len(p.members)-p.policy.maxUnavailable", "left < 0"},
	{"fresh-read", "budget", reconciler + "controller.go", "if !r.risky(snapshot, plan) {", "if true {"},

	{"when-scaled", "claims", rollout + "claims.go", "p.retention().WhenScaled == v1alpha1.Delete && !offline", "!offline"},
	{"when-deleted", "claims", rollout + "claims.go", "p.disown(updated)", ""},
	{"retained-for-good", "claims", rollout + "claims.go", "found.idleness() == idleDoomed && deleting", "found.idleness() != inUse && deleting"},
	{"pod-goes-first", "claims", rollout + "claims.go", "deleting && !pod.live()", "deleting"},

	{"other-controller", "ownership", rollout + "ownership.go", "case controller.UID == workload.UID:", "case true:"},
	{"patch-precondition", "ownership", reconciler + "write.go", "client.MergeFromWithOptions(step.Base, client.MergeFromWithOptimisticLock{})", "client.MergeFrom(step.Base)"},
	{"delete-precondition", "ownership", reconciler + "write.go", "ResourceVersion: &version}", "ResourceVersion: new(version[:0])}"},
	{"others-metadata", "ownership", render + "meta.go", "without(noted, ownAnnotations)", "without(noted, append(ownAnnotations, sortedKeys(noted)...))"},

	{"secret-per-container", "grants", render + "grants.go", `of.Name + "." + g.ID()`, `of.Name + "." + g.Name`},
	{"volume-per-container", "grants", render + "pod.go", "shortHash(member.Name, private.mount.MountPath)", "shortHash(private.mount.MountPath)"},
	{"search-scope", "grants", rollout + "offer.go", "(!term.inScope || value != term.value)", `(!term.inScope || value == "")`},
	{"name-is-taken", "grants", reconciler + "act.go", "if step.Rehearsal && (", "if apierrors.IsAlreadyExists(err) || step.Rehearsal && ("},

	{"timers", "convergence", reconciler + "controller.go", "outcome.recheck(plan.Recheck)", "outcome.recheck(0)"},
	{"quiet-at-rest", "convergence", reconciler + "controller.go", "equality.Semantic.DeepEqual(status, workload.Status)", "equality.Semantic.DeepEqual(status, nil)"},
	{"recount", "convergence", rollout + "recount.go", "!p.sizedForOtherReplicas(found)", "true"},
	{"files-arrive-first", "convergence", rollout + "delivery.go", "case d.Stage == stageArrived || pod.Spec.NodeName == \"\":", "case true:"},
}
