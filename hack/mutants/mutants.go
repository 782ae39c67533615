package main

// mutant is the operator with one guard broken.
type mutant struct {
	name, invariant string
	// guard must be in file exactly once, and broken takes its place.
	file, guard, broken string
}

const (
	reconciler = "internal/controller/workload/"
	rollout    = "internal/rollout/"
	render     = "internal/render/"
	expiry     = "internal/controller/expiry/"
	classes    = "internal/controller/secretclass/"
	commands   = "internal/controller/command/"
)

var mutants = []mutant{
	{"max-unavailable", "budget", rollout + "budget.go", "return others < b.limit", "return true"},
	{"ask-budget", "budget", rollout + "budget.go", "case counted && found.Status.DisruptionsAllowed > 0:", "case counted:"},
	{"reserve", "budget", rollout + "takedown.go", "append(reservation, ", "append(reservation[:0], "},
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
	{"stray-pin", "convergence", rollout + "decide.go", "p.dropStrayPins()", ""},
	{"restored-token", "convergence", rollout + "offer.go", `has.BoundTo != "" && has.BoundTo != stored.UID`, "false"},
	{"mark-on-change", "convergence", expiry + "marker.go", `digest != before && digest != ""`, "false && digest != before"},

	{"keep-for-claim", "deleted-claims", rollout + "update.go", "len(m.pod.deletedClaims) > 0 || ", ""},
	{"evictor-claim", "deleted-claims", expiry + "evictor.go", "err == nil && claim.DeletionTimestamp != nil", "false"},
	{"name-the-claim", "deleted-claims", rollout + "decide.go", "p.reportDeletedClaims()", ""},

	{"keep-for-restore", "restore", rollout + "restore.go", `return pod.restoring != ""`, "return false"},
	{"evictor-restore", "restore", expiry + "evictor.go", " || marks.BeingRestored(pod)", ""},
	{"await-restore", "restore", rollout + "upkeep.go", "p.restore.underWay && (len(claims) > 0 || p.restore.ofWorkload)", "false"},

	{"canary", "spread", rollout + "canary.go", "if p.policy.canary == 0 {", "if true {"},
	{"lost-pod-revision", "spread", rollout + "halt.go", "case p.works(current):", "case true:"},
	{"lost-pod-content", "spread", rollout + "halt.go", "!c.handedOut.IsZero())", "false)"},

	{"force-delete", "nodes", reconciler + "write.go", "r.pods.Evict(ctx, object, step.Rehearsal)", "writer.Delete(ctx, object, client.GracePeriodSeconds(0))"},
	{"name-the-node", "nodes", rollout + "nodes.go", `name == "" || fault == ""`, "true"},

	{"overdue-renewal", "renewal", rollout + "update.go", "if wanted.overdue() {", "if false {"},

	{"evict-in-turn", "eviction", expiry + "evictor.go", "awaited(family.Items, e.last[owner.UID])", "awaited(family.Items, eviction{})"},
	{"leave-to-workload", "eviction", expiry + "evictor.go", " || ours || ", " || ours && false || "},

	{"await-holders", "trust", classes + "controller.go", "Advance(wanted, holders, seen.now)", "Advance(wanted, holders[:0], seen.now)"},

	{"background-command", "commands", commands + "pool.go", "p.Go(func() {", "func(run func()) { run() }(func() {"},
	{"one-copy", "commands", commands + "pool.go", "if r.State == rollout.CommandRunning || now.Sub(r.ended) < resultLifetime {", "if r.runsWithin(rollout.CommandTimeout, now) || now.Sub(r.ended) < resultLifetime {"},
}
