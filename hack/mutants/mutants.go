package main

// mutant is the operator with one guard broken.
type mutant struct {
	name, invariant string
	// guard must be in file exactly once, and broken takes its place.
	file, guard, broken string
}

const (
	reconciler  = "internal/operator/workload/"
	expiry      = "internal/operator/expiry/"
	classes     = "internal/operator/secretclass/"
	commands    = "internal/operator/command/"
	workload    = "internal/workload/"
	replication = workload + "replication/"
	rules       = workload + "rollout/rules.go"
)

var mutants = []mutant{
	{"max-unavailable", "budget", workload + "admit/availability.go", "return others < s.Policy.MaxUnavailable", "return true"},
	{"ask-budget", "budget", workload + "admit/budget.go", "case counted && found.Status.DisruptionsAllowed > 0:", "case counted:"},
	{"reserve", "budget", workload + "advance/budget.go", "if from == nil {", "if true {"},
	{"remove-from-budget", "budget", workload + "admit/budget.go", "len(covering) == 1 && pod.Budgeted ", "false && pod.Budgeted "},
	{"scale-down-waits", "budget", workload + "admit/availability.go", "left < len(s.Wanted)-s.Policy.MaxUnavailable", "left < 0"},
	{"fresh-read", "budget", reconciler + "fresh.go", "case len(instances) == 0:", "case true:\ncached.freshAt = snapshot.Now"},
	{"await-cache", "budget", reconciler + "fresh.go", "return nil, errCacheBehind // until it shows the write", "if err != nil {\nreturn nil, errCacheBehind\n}\nreturn r.decideFromCheckedCache(ctx, snapshot, memory.check, instances)"},

	{"when-scaled", "claims", workload + "objects/claims.go", "s.Retention().WhenScaled == v1alpha1.Delete && !s.IsOffline", "!s.IsOffline"},
	{"when-deleted", "claims", workload + "objects/claims.go", "s.Disown(updated)", ""},
	{"retained-for-good", "claims", workload + "objects/claims.go", "found.Use == record.MarkedForDeletion && deletesWhenScaled", "found.Use != record.InUse && deletesWhenScaled"},
	{"pod-goes-first", "claims", workload + "objects/claims.go", " && !s.PodOf[found.Instance.Name].Live()", ""},

	{"other-controller", "ownership", workload + "observe/ownership.go", "case controller.UID == workload.UID:", "case true:"},
	{"patch-precondition", "ownership", reconciler + "write.go", "client.MergeFromWithOptions(step.Base, client.MergeFromWithOptimisticLock{})", "client.MergeFrom(step.Base)"},
	{"delete-precondition", "ownership", reconciler + "write.go", "ResourceVersion: &version}", "ResourceVersion: new(version[:0])}"},
	{"others-metadata", "ownership", workload + "render/meta.go", "without(noted, ownAnnotations)", "without(noted, append(ownAnnotations, sortedKeys(noted)...))"},

	{"secret-per-container", "grants", workload + "render/grants.go", `of.Name + "." + g.ID()`, `of.Name + "." + g.Name`},
	{"volume-per-container", "grants", workload + "render/pod.go", "shortHash(container.Name, private.mount.MountPath)", "shortHash(private.mount.MountPath)"},
	{"search-scope", "grants", workload + "grant/desired.go", "(!term.inScope || value != term.value)", `(!term.inScope || value == "")`},
	{"name-is-taken", "grants", reconciler + "act.go", "if step.DryRun && (", "if step.Verb == plan.Create && lostRace(err) || step.DryRun && ("},

	{"timers", "convergence", reconciler + "controller.go", "outcome.recheck(d.Recheck)", "outcome.recheck(0)"},
	{"quiet-at-rest", "convergence", reconciler + "controller.go", "equality.Semantic.DeepEqual(status, workload.Status)", "equality.Semantic.DeepEqual(status, nil)"},
	{"budget-follows-replicas", "convergence", workload + "objects/budget.go", "!sizedForOtherReplicas(s, found)", "true"},
	{"files-arrive-first", "convergence", workload + "rotate/delivery.go", `case d.Stage == record.StageArrived || pod.Spec.NodeName == "":`, "case true:"},
	{"stray-endpoints", "convergence", rules, " objects.StrayEndpoints,", ""},
	{"restored-token", "convergence", workload + "grant/desired.go", `has.BoundTo != "" && has.BoundTo != stored.UID`, "false"},
	{"annotate-on-change", "convergence", expiry + "annotator.go", `digest != before && digest != ""`, "false && digest != before"},

	{"keep-for-claim", "deleted-claims", rules, "admit.DeletedClaims{}, ", ""},
	{"evictor-claim", "deleted-claims", expiry + "evictor.go", "err == nil && claim.DeletionTimestamp != nil", "false"},
	{"name-the-claim", "deleted-claims", workload + "status/status.go", `warning != ""`, "false"},

	{"keep-for-restore", "restore", workload + "admit/restore.go", `pod.RestoringIn != ""`, "false"},
	{"evictor-restore", "restore", expiry + "evictor.go", " || expiry.BeingRestored(pod)", ""},
	{"await-restore", "restore", workload + "admit/restore.go", "restore.UnderWay && c.Kind == diff.Create", "false && c.Kind == diff.Create"},

	{"canary", "spread", rules, " &admit.Canary{},", ""},
	{"lost-pod-revision", "spread", workload + "observe/selection.go", "case s.working()[current]:", "case true:"},
	{"lost-pod-content", "spread", workload + "observe/suspect.go", "!c.firstWritten.IsZero())", "false)"},

	{"force-delete", "nodes", reconciler + "write.go", "r.pods.Evict(ctx, object, step.DryRun)", "writer.Delete(ctx, object, client.GracePeriodSeconds(0))"},
	{"name-the-node", "nodes", workload + "diagnose/nodes.go", `name == "" || fault == ""`, "true"},

	{"overdue-renewal", "renewal", rules, "diff.OverdueOnly, ", ""},

	{"evict-in-turn", "eviction", expiry + "evictor.go", "awaited(family.Items, e.last[owner.UID])", "awaited(family.Items, eviction{})"},
	{"leave-to-workload", "eviction", expiry + "evictor.go", " || ours || ", " || ours && false || "},

	{"await-holders", "trust", classes + "controller.go", "Advance(wanted, holders, seen.now)", "Advance(wanted, holders[:0], seen.now)"},

	{"background-command", "commands", commands + "pool.go", "p.Go(func() {", "func(run func()) { run() }(func() {"},
	{"one-copy", "commands", commands + "pool.go", "if r.State == plan.CommandRunning || now.Sub(r.Ended) < resultLifetime {", "if r.runsWithin(plan.CommandTimeout, now) || now.Sub(r.Ended) < resultLifetime {"},
}

// ofReplication are tried on the seeds that have spec.replication.
var ofReplication = []mutant{
	{"old-label-first", "labels", workload + "advance/role.go", "each.Pod != leader && labelledLeader(each.Pod)", "false"},
	{"unknown-keeps-label", "labels", workload + "observe/roles.go", "answer.Result == plan.No || answer.Result != plan.Yes && NodeLost(s.Nodes[incumbent.Spec.NodeName])", "answer.Result != plan.Yes"},
	{"two-claimants", "labels", workload + "observe/roles.go", "!pod.Role.Leads.AskedAt.After(latest)", "!latest.IsZero()"},

	{"await-switchover", "leader", workload + "advance/switchover.go", "!handsOver(s, op) && (!op.NeedsDrain() || !op.Instance.Pod.BudgetedAsLeader || op.Expired)", "true"},
	{"await-follower", "leader", workload + "admit/leader.go", "len(s.Candidates()) == 0", "false"},
	{"roles-known", "leader", workload + "admit/leader.go", "r.Leader == nil || c.Kind == diff.Create", "true"},
	{"leader-last", "one-switchover", workload + "admit/leader.go", "goesFirst(s, other, c)", "false"},
	{"stepped-down-pod", "leader", workload + "admit/leader.go", "pod == r.HandingOver && c.Interrupts()", "false"},
	{"stepped-down-budget", "leader", workload + "advance/role.go", " || pod == s.Replication.HandingOver", ""},
	{"unready-in-switchover", "leader", workload + "advance/role.go", "case s.Leads(pod) && pod.Role.Record.Switchover.Attempting():", "case false:"},
	{"fresh-answers", "budget", workload + "observe/roles.go", "s.Now.Sub(answer.At) < answerLifetime && (", "("},

	{"proof-timeout", "switchovers", replication + "switchover.go", "case s.Clock.Reached(result.Ended.Add(proofTimeout)):", "case false:"},
	{"same-leader-backs-off", "switchovers", workload + "advance/role.go", "s.Replication.Leading == nil && slices.Contains(", "false && slices.Contains("},
	{"leader-since", "switchovers", workload + "observe/roles.go", "since != nil && leader.Name == s.LastLeader()", "false"},

	{"cordon-switchover", "drains", replication + "switchover.go", "case s.LeavingNode(leader):", "case false:"},
	{"lone-instance", "drains", workload + "observe/budgets.go", "!s.Alone(pod)", "true"},
	{"budget-without-leader", "budget", workload + "observe/budgets.go", "s.ProtectsAsLeader(leader) && leader.BudgetedAsLeader", "leader != nil"},
	{"budget-of-two-leaders", "budget", workload + "observe/budgets.go", "pod.BudgetedAsLeader && pod.Live() && !s.Leads(pod)", "false && pod.Live()"},

	{"join-before-pod", "members", workload + "admit/members.go", "!s.IsFullMember(name) && phase != v1alpha1.MemberAdded", "false"},
	{"leave-before-removal", "members", workload + "advance/switchover.go", "if op.Kind != diff.Remove", "if true"},
	{"leave-before-claims", "members", replication + "surplus.go", "len(s.Wanted) == 0 || mayBeMember(s, name)", "len(s.Wanted) == 0"},
	{"member-wanted-again", "members", replication + "surplus.go", "len(s.Wanted) == 0 || mayBeMember(s, name)", "len(s.Wanted) == 0 || MustLeave(s, name)"},
	{"one-member", "members", replication + "members.go", "m.Name != except && !s.IsFullMember(m.Name) && !stuck", "false && stuck"},
	{"one-leave", "members", workload + "admit/members.go", `replication.NextToLeave(s) == ""`, "true"},
	{"removal-finishes", "convergence", replication + "members.go", "phase == v1alpha1.MemberLeft || phase == v1alpha1.MemberLeaving && NextToJoin(s) != nil", `phase == "never"`},
	{"left-claim", "members", workload + "observe/members.go", `s.ClaimsSay(name, record.MemberLeft)`, `s.ClaimsSay(name, record.MemberLeft+"-never")`},
	{"left-member-goes", "convergence", workload + "diff/requests.go", "!c.Instance.Rebuild", "false"},
	{"learner-on-record", "members", replication + "members.go", "s.ClaimsSay(name, record.MemberAdded)", "false"},
	{"learner-from-the-start", "members", replication + "claims.go", "s.Member(of.Name).Phase == v1alpha1.MemberAdded", "false"},

	{"surplus-voter-down", "voters", workload + "admit/availability.go", " + s.SurplusMembersDown()", ""},
	{"budget-of-voters", "voters", workload + "observe/budgets.go", "members > s.Replicas() && s.Replicas() > 0", "false"},
	{"broken-leaves-first", "voters", workload + "admit/members.go", "!slices.ContainsFunc(s.Surplus, broken)", "!slices.ContainsFunc(s.Surplus[:0], broken)"},

	{"claim-needs-leader", "data", replication + "surplus.go", "leader != nil && leader.Name != name", "leader == nil || leader.Name != name"},
	{"claims-at-zero", "data", replication + "surplus.go", "len(s.Wanted) == 0 || mayBeMember(s, name)", "mayBeMember(s, name)"},
	{"surplus-leader", "data", workload + "admit/leader.go", "c.Instance.Surplus && r.Leading == nil && pod.Name == s.LastLeader()", "false"},
	{"rebuild-needs-leader", "data", replication + "rebuild.go", "leader == nil || leader.Name == each.Name", "leader != nil && leader.Name == each.Name"},
	{"rebuild-of-the-last", "convergence", replication + "rebuild.go", "!OnlyItCanLead(s, of)", "true"},
	{"empty-leader", "data", replication + "rebuild.go", "lost && s.Replication.Leader != nil", "false"},

	{"prepare-first", "prepare", workload + "rotate/prepare.go", `stored.Annotations[record.Preparing] != "" || !bytes.Equal(stored.Data[key], value)`, "false && bytes.Equal(nil, value)"},
	{"prepare-succeeds", "prepare", workload + "rotate/prepare.go", "result != nil && result.State == plan.CommandSucceeded", "result != nil"},
	{"prepare-taken-back", "convergence", workload + "rotate/prepare.go", `stored.Annotations[record.Preparing] != ""`, "false"},

	{"window", "windows", workload + "admit/window.go", "s.Clock.Reached(*g.opens)", "true"},
	{"password-after-window", "windows", workload + "admit/window.go", " && !bringsPrepared(c)", ""},
	{"by-zone", "zones", workload + "admit/zone.go", "!s.Policy.ByZone", "true"},
}
