package admit_test

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/placeholder"
	"github.com/podstead/podstead/internal/workload/render"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

type row struct {
	name, spec string
	given      f.Given
	want       string
}

// check puts every change of each row to a new gate of one type, and to no other.
func check[G any, P interface {
	*G
	admit.Gate
}](t *testing.T, rows []row) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			s := f.State(t, r.spec, r.given)
			changes, gate := f.Changes(s), admit.Gate(P(new(G)))
			switch gate := gate.(type) {
			case *admit.RevisionWorks:
				gate.Changes = changes
			case *admit.LeaderLast:
				gate.Changes = changes
			case *admit.OneZoneAtATime:
				gate.Changes = changes
			}
			f.Unchanged(t, changes)
			if got := describe(admit.Admit(s, changes, []admit.Gate{gate})); got != r.want {
				t.Errorf("\n got %s\nwant %s", got, r.want)
			}
		})
	}
}

const (
	one, two  = `replicas: 1,`, `replicas: 2,`
	twoAtOnce = `rollout: {maxUnavailable: 2},`
	start     = `"2030-01-01T00:00:00Z"`
)

var (
	newImage, newSidecar, newArgs, newLabel = f.Edit(f.NewImage), f.Edit(f.NewSidecarImage), f.Edit(f.NewArgs), f.Edit(f.NewLabel)

	lost, second, minute = f.Remove(f.Pod, "w-0"), f.After(time.Second), f.After(time.Minute)
)

func claimIs(use string) f.Step {
	return f.Patch(f.Claim, "data-w-0", `metadata: {annotations: {podstead.dev/idle: `+use+`}}`)
}

func TestSupersededClaims(t *testing.T) {
	unbound, smaller := f.Patch(f.Claim, "data-w-0", `spec: {volumeName: ""}, status: {phase: Pending}`), f.Edit(`volumes: [{size: 1Mi}]`)
	check[admit.SupersededClaims](t, []row{
		{"too large to bind", one, f.Given{unbound, f.Unscheduled("w-0"), smaller}, "w-0 waits"},
		{"in a class that the spec has left", one, f.Given{unbound, f.Unscheduled("w-0"), f.Edit(`volumes: [{storageClassName: other}]`)}, "w-0 waits"},
		{"bound in such a class", one, f.Given{f.Unscheduled("w-0"), f.Edit(`volumes: [{storageClassName: other}]`)}, "w-0 goes"},
		{"once it is being deleted", one, f.Given{unbound, f.Unscheduled("w-0"), smaller, f.Terminating(f.Claim, "data-w-0")}, "w-0 goes"},
		{"unbound at the size that is wanted", one, f.Given{unbound, f.Unscheduled("w-0"), newImage}, "w-0 goes"},
	})
}

func TestDeletedClaims(t *testing.T) {
	deleted := f.Terminating(f.Claim, "data-w-0")
	check[admit.DeletedClaims](t, []row{
		{"a restart", two, f.Given{deleted, newImage}, "w-1 goes, w-0 waits"},
		{"a removal", one, f.Given{deleted, f.Edit(`replicas: 0`)}, "w-0 waits"},
		{"deleting a pod that has ended", one, f.Given{deleted, f.Fail("w-0")}, "w-0 waits"},
		{"a patch", one, f.Given{deleted, newLabel}, "w-0 goes"},
	})
}

func TestStartOrder(t *testing.T) {
	const ordered = `rollout: {startOrder: Ordered},`
	check[admit.StartOrder](t, []row{
		{"creations", one + ordered, f.Given{f.Edit(`replicas: 3`)}, "w-1 goes, w-2 waits"},
		{"creations in parallel", one, f.Given{f.Edit(`replicas: 3`)}, "w-1 goes, w-2 goes"},
		{"a creation above an unready pod", one + ordered, f.Given{f.Unready("w-0"), f.Edit(two)}, "w-1 waits"},
		{"removals", ordered, f.Given{f.Edit(one)}, "w-2 goes, w-1 waits"},
		{"an expiry above and below an unready pod", ordered, f.Given{f.Unready("w-1"), f.Expire("w-0", 0), f.Expire("w-2", 0)}, "w-2 waits (Starting), w-0 goes"},
	})
}

func TestClaimsRecorded(t *testing.T) {
	check[admit.ClaimsRecorded](t, []row{
		{"a removal, with the claim in use", one, f.Given{f.Edit(`replicas: 0`)}, "w-0 waits"},
		{"a removal, with the claim retained", one, f.Given{f.Edit(`replicas: 0`), claimIs("retained")}, "w-0 goes"},
		{"a creation, with the claim in use", one, f.Given{lost}, "w-0 goes"},
		{"a creation, with the claim retained", one, f.Given{lost, claimIs("retained")}, "w-0 waits"},
		{"a creation, with the claim terminating", one, f.Given{lost, f.Terminating(f.Claim, "data-w-0")}, "w-0 waits (Starting)"},
	})
}

func TestRestore(t *testing.T) {
	restoring, noClaim := f.FromBackup(f.Claim, "data-w-1"), f.Remove(f.Claim, "data-w-0")
	filling := f.Patch(f.Pod, "w-0", `metadata: {ownerReferences: []}, spec: {initContainers: [{name: restore-wait}]}`)
	check[admit.Restore](t, []row{
		{"the claim may be yet to come", two, f.Given{restoring, lost, noClaim}, "w-0 waits (Starting)"},
		{"the claim is there", two, f.Given{restoring, lost}, "w-0 goes"},
		{"the restore is over", two, f.Given{restoring, lost, noClaim, minute}, "w-0 goes"},
		{"a removal", two, f.Given{restoring, f.Edit(one)}, "w-1 waits"},
		{"an init container fills the volume", one, f.Given{f.Unscheduled("w-0"), filling, newArgs, minute}, "w-0 waits (Starting)"},
		{"the pod has started since", one, f.Given{filling, newArgs, minute}, "w-0 goes"},
	})
}

func TestManual(t *testing.T) {
	const manual = one + `rollout: {manual: true}`
	check[admit.Manual](t, []row{
		{"an update", manual, f.Given{newImage}, "w-0 is held (WaitingForManualRestart)"},
		{"an update without it", one, f.Given{newImage}, "w-0 goes"},
		{"an expiry", manual, f.Given{f.Expire("w-0", 0)}, "w-0 goes"},
		{"a creation", manual, f.Given{lost}, "w-0 goes"},
	})
}

func TestRestartInProgress(t *testing.T) {
	restart := f.Restart("w-0", "side", "side:restart")
	check[admit.RestartInProgress](t, []row{
		{"the node has yet to act", one, f.Given{restart, newImage}, "w-0 waits"},
		{"the node has acted", one, f.Given{restart, f.Sync, newImage}, "w-0 goes"},
		{"a replacement", one, f.Given{restart, newArgs}, "w-0 goes"},
	})
}

func TestRenewalOnly(t *testing.T) {
	drainedForExpiry := f.Condition("w-0", v1alpha1.ReadinessGate, corev1.ConditionFalse, observe.CredentialExpired)
	renewing := f.Record("w-0", `renewingSince: "2030-01-01T00:00:01Z"`)
	check[admit.RenewalOnly](t, []row{
		{"a revision, on a drain that asked no budget", one, f.Given{drainedForExpiry, newImage}, "w-0 waits"},
		{"a revision, on its own drain", one, f.Given{f.Drain("w-0"), newImage}, "w-0 goes"},
		{"the renewal itself", one + f.Token, f.Given{f.After(f.Expired), drainedForExpiry}, "w-0 goes"},
		{"a revision, while down for a renewal", one, f.Given{newImage, second, renewing, f.Unready("w-0")}, "w-0 waits"},
		{"a revision, while the pod still records it", one, f.Given{newImage, second, renewing}, "w-0 waits"},
		{"a revision, if that record is never cleared", one, f.Given{newImage, second, renewing, f.After(time.Hour)}, "w-0 goes"},
	})
}

func TestSuccessorHasContent(t *testing.T) {
	const absent = `grants: [{name: g, secret: absent, mountPath: /g}]`
	const variable = `sidecars: [{grants: [{name: g, secret: absent, env: {A: key}}]}]`
	check[admit.SuccessorHasContent](t, []row{
		{"the source is missing", one, f.Given{f.Edit(absent)}, "w-0 waits (WaitingForGrant)"},
		{"the source exists", one, f.Given{f.Edit(f.Password)}, "w-0 goes"},
		{"a creation", `replicas: 0`, f.Given{f.Edit(one + absent)}, "w-0 waits (WaitingForGrant)"},
		{"a sidecar's variable holds up only a replacement", one, f.Given{f.Edit(two + variable)}, "w-1 goes, w-0 waits (WaitingForGrant)"},
	})
}

func TestSuccessorHasVolumes(t *testing.T) {
	noVolume := f.Patch(f.Claim, "data-w-0", `status: {phase: Lost}`)
	check[admit.SuccessorHasVolumes](t, []row{
		{"a replacement", two, f.Given{noVolume, newArgs}, "w-1 goes, w-0 waits (stalled: VolumeUnavailable)"},
		{"a restart keeps the mount", one, f.Given{noVolume, newImage}, "w-0 goes"},
		{"a pod that never started has nothing to lose", one, f.Given{noVolume, f.Unscheduled("w-0"), newArgs}, "w-0 goes"},
	})
}

func TestSuccessorHasNode(t *testing.T) {
	const full = `status: {conditions: [{type: PodScheduled, status: "False", reason: Unschedulable}]}`
	larger := f.Edit(f.NewArgs + f.MoreMemory)
	noRoomHere := f.Placeholder("w-0", placeholder.Stay, full)
	check[admit.SuccessorHasNode](t, []row{
		{"it takes the old pod's place", one, f.Given{newArgs}, "w-0 goes"},
		{"it is larger, so one instance asks", two, f.Given{larger}, "w-1 waits (RollingOut) and asks to stay, w-0 waits"},
		{"the node is cordoned", one, f.Given{newArgs, f.Patch(f.Node, "node-0", `spec: {unschedulable: true}`)}, "w-0 waits (RollingOut) and asks to stay"},
		{"the node is lost", one, f.Given{larger, f.LoseNode("w-0")}, "w-0 goes"},
		{"the scheduler has yet to answer", one, f.Given{larger, f.Placeholder("w-0", placeholder.Stay, ``)}, "w-0 waits (RollingOut)"},
		{"there is room here", one, f.Given{larger, f.Placeholder("w-0", placeholder.Stay, `spec: {nodeName: node-0}`)}, "w-0 goes"},
		{"there is none here", one + `volumes: null`, f.Given{larger, noRoomHere}, "w-0 waits (RollingOut) and asks to move"},
		{"there is none anywhere", one + `volumes: null`, f.Given{larger, noRoomHere, f.Placeholder("w-0", placeholder.Move, full)}, "w-0 waits (Unschedulable)"},
		{"a new instance is scheduled first", one + twoAtOnce, f.Given{larger, f.Edit(two)}, "w-1 goes, w-0 waits"},
	})
}

func TestContentWorks(t *testing.T) {
	first := f.Recreate("w-1")
	check[admit.ContentWorks](t, []row{
		{"it broke a sidecar elsewhere", two + f.SidecarPassword, f.Given{f.ChangeSecret, first, minute, f.Crash("w-1", "side")}, "w-0 waits (Rotating) (stale: Rotating)"},
		{"it works elsewhere", two + f.SidecarPassword, f.Given{f.ChangeSecret, first, minute}, "w-0 goes"},
		{"the sidecar fails here too", two + f.SidecarPassword, f.Given{f.ChangeSecret, first, minute, f.Crash("w-1", "side"), f.Crash("w-0", "side")}, "w-0 goes"},
		{"a pod that fails later recovers on the old content", two + f.Password, f.Given{f.ChangeSecret, first, minute, f.Crash("w-1", "main"), f.Unready("w-0")}, "w-0 waits"},
		{"one that failed before may need the new", two + f.Password, f.Given{f.Unready("w-0"), second, f.ChangeSecret, first, minute, f.Crash("w-1", "main")}, "w-0 goes"},
	})
}

func TestSidecarsTakeTurns(t *testing.T) {
	request, restart := f.Edit(`restarts: [{at: `+start+`, container: side}]`), f.Restart("w-2", "side", "side:restart")
	check[admit.SidecarsTakeTurns](t, []row{
		{"one at a time", ``, f.Given{request}, "w-2 goes, w-1 waits, w-0 waits"},
		{"up to maxUnavailable", twoAtOnce, f.Given{request}, "w-2 goes, w-1 goes, w-0 waits"},
		{"one is under way", ``, f.Given{request, restart}, "w-1 waits, w-0 waits"},
		{"one is done", ``, f.Given{request, restart, f.Sync, minute}, "w-1 goes, w-0 waits"},
		{"one has failed", two, f.Given{request, f.Restart("w-1", "side", "side:missing"), f.Sync}, "w-0 waits (Rotating) (stale: Rotating)"},
		{"a revision is not its concern", two, f.Given{newSidecar}, "w-1 goes, w-0 goes"},
	})
}

func TestRevisionWorks(t *testing.T) {
	first, bad := f.Recreate("w-2"), f.Edit(`image: "app:unready"`)
	check[admit.RevisionWorks](t, []row{
		{"one at a time, though none leaves service", ``, f.Given{newSidecar}, "w-2 goes, w-1 waits, w-0 waits"},
		{"up to maxUnavailable", twoAtOnce, f.Given{newSidecar}, "w-2 goes, w-1 goes, w-0 waits"},
		{"it works in the first", ``, f.Given{newSidecar, first, minute}, "w-1 goes, w-0 waits"},
		{"a sidecar with no probe has only just started", ``, f.Given{newSidecar, first}, "w-1 waits, w-0 waits"},
		{"the sidecar fails in the first", ``, f.Given{newSidecar, first, minute, f.Crash("w-2", "side")}, "w-1 waits, w-0 waits"},
		{"and fails in another already", ``, f.Given{newSidecar, first, minute, f.Crash("w-2", "side"), f.Crash("w-0", "side")}, "w-1 waits, w-0 goes"},
		{"a pod that was broken before the edit", ``, f.Given{f.Unready("w-0"), second, bad, first}, "w-1 waits, w-0 goes"},
		{"a pod that broke after it", ``, f.Given{bad, first, second, f.Unready("w-0")}, "w-1 waits, w-0 waits"},
		{"a patch", two, f.Given{newLabel}, "w-1 goes, w-0 goes"},
	})
}

func TestCanary(t *testing.T) {
	first := f.Recreate("w-2")
	check[admit.Canary](t, []row{
		{"one goes first", f.Canary, f.Given{newImage}, "w-2 goes, w-1 waits, w-0 waits"},
		{"with canarySeconds: 0", two, f.Given{newImage}, "w-1 goes, w-0 goes"},
		{"within its time", f.Canary, f.Given{newImage, first, f.After(30 * time.Second)}, "w-1 waits (RollingOut), w-0 waits (RollingOut)"},
		{"past its time", f.Canary, f.Given{newImage, first, f.After(31 * time.Second)}, "w-1 goes, w-0 goes"},
		{"it has crashed", f.Canary, f.Given{newImage, first, minute, f.Crash("w-2", "main")}, "w-1 waits, w-0 waits"},
		{"it went offline while failing", f.Canary, f.Given{newImage, first, f.Crash("w-2", "main"), f.Edit(two + `offlineInstances: [w-2]`)}, "w-1 waits (RollingOut), w-0 waits (RollingOut), w-2 goes"},
		{"new content", f.Canary + f.Password, f.Given{f.ChangeSecret, first, f.After(30 * time.Second)}, "w-1 waits (Rotating), w-0 waits (Rotating)"},
		{"a renewal is nothing new", two + f.Canary + f.Token, f.Given{f.After(f.RenewalDue)}, "w-1 goes, w-0 goes"},
	})
}

func TestTheContainerThatJoinRunsInIsMendedWithNoCanary(t *testing.T) {
	const spec = one + f.Canary + `replication: {container: side, join: [add], leave: [remove]},`
	joining := f.All(f.Edit(two), f.Status(`members: [{name: w-0, phase: Joined}, {name: w-1, phase: Joining}]`))
	mended := f.Edit(`sidecars: [{name: side, image: "side:2", memory: 1Mi, cpu: 1m}]`)
	check[admit.Canary](t, []row{
		{"it fails", spec, f.Given{joining, f.Crash("w-0", "side"), mended}, "w-1 goes, w-0 goes"},
		{"it works", spec, f.Given{joining, mended}, "w-1 goes, w-0 waits"},
		{"main changes too", spec, f.Given{joining, f.Crash("w-0", "side"), mended, newImage}, "w-1 goes, w-0 waits"},
	})
}

func TestMaxUnavailable(t *testing.T) {
	check[admit.MaxUnavailable](t, []row{
		{"one by default", ``, f.Given{newImage}, "w-2 goes, w-1 waits, w-0 waits"},
		{"two", twoAtOnce, f.Given{newImage}, "w-2 goes, w-1 goes, w-0 waits"},
		{"a broken pod uses it up, and may go itself", ``, f.Given{newImage, f.Unready("w-0")}, "w-2 waits, w-1 waits, w-0 goes"},
		{"a drained pod does not count against itself", ``, f.Given{newImage, f.Drain("w-1")}, "w-2 waits, w-1 goes, w-0 waits"},
		{"another fails during the drain", ``, f.Given{newImage, f.Drain("w-2"), f.Unready("w-0")}, "w-2 waits, w-1 waits, w-0 goes"},
		{"a sidecar's restart interrupts nothing", two, f.Given{newSidecar}, "w-1 goes, w-0 goes"},
		{"it yields to an expiry", two, f.Given{f.Unready("w-0"), f.Expire("w-1", 0)}, "w-1 goes"},
	})
}

func TestOneRenewalAtATime(t *testing.T) {
	expired := f.Expire("w-1", 0)
	check[admit.OneRenewalAtATime](t, []row{
		{"two are overdue", twoAtOnce, f.Given{expired, f.Expire("w-2", 0)}, "w-2 goes, w-1 waits"},
		{"another is broken", two, f.Given{expired, f.Unready("w-0")}, "w-1 goes"},
		{"another is down for its renewal", two, f.Given{expired, f.Unready("w-0"), f.Record("w-0", `renewingSince: `+start)}, "w-1 waits"},
		{"and is past the progress deadline", two, f.Given{expired, f.Unready("w-0"), f.Record("w-0", `renewingSince: `+start), f.After(10 * time.Minute)}, "w-1 goes"},
		{"another's drain has yet to be called off", two, f.Given{expired, f.Drain("w-0")}, "w-1 waits"},
		{"its own drain", two, f.Given{expired, f.Drain("w-0"), f.Drain("w-1")}, "w-1 goes"},
		{"another is terminating", two, f.Given{expired, f.Terminating(f.Pod, "w-0")}, "w-1 waits"},
		{"another was evicted for its renewal", two, f.Given{expired, lost, f.Status(`renewals: [{instance: w-0, since: ` + start + `}]`)}, "w-0 goes, w-1 waits"},
		{"what is not urgent", two, f.Given{newImage}, "w-1 goes, w-0 goes"},
	})
}

func TestEnoughRemain(t *testing.T) {
	const four = `replicas: 4`
	down := f.Given{f.Edit(two), f.Unready("w-0"), f.Unready("w-1")}
	check[admit.EnoughRemain](t, []row{
		{"the wanted ones are available", four, f.Given{f.Edit(two)}, "w-3 goes, w-2 goes"},
		{"one stays in their place", four, down, "w-3 goes, w-2 waits (WaitingForBudget)"},
		{"a broken one does no work", ``, append(down, f.Unready("w-2")), "w-2 goes"},
		{"going offline beside a failure", ``, f.Given{f.Edit(two + `offlineInstances: [w-2]`), f.Unready("w-0")}, "w-2 waits (WaitingForBudget)"},
		{"scaling down beside one", ``, f.Given{f.Edit(two), f.Unready("w-0")}, "w-2 goes"},
		{"a rebuild beside an update", two + f.Replicated, f.Given{newImage, rebuild}, "w-1 goes, w-0 waits (WaitingForBudget)"},
	})
}

func TestBackoff(t *testing.T) {
	calledOff := f.Condition("w-0", v1alpha1.ReadinessGate, corev1.ConditionTrue, observe.DrainCalledOff)
	unreadyForAMinute := f.Status(`conditions: [{type: Ready, status: "False", lastTransitionTime: "2029-12-31T23:59:00Z"}]`)
	check[admit.Backoff](t, []row{
		{"a drain was just called off", one, f.Given{newImage, calledOff, f.After(59 * time.Second)}, "w-0 waits (Refused)"},
		{"a minute ago", one, f.Given{newImage, calledOff, minute}, "w-0 goes"},
		{"a pod ended without starting", one, f.Given{unreadyForAMinute, f.Unscheduled("w-0"), f.Fail("w-0"), f.After(59 * time.Second)}, "w-0 waits"},
		{"as long ago as the failure had lasted", one, f.Given{unreadyForAMinute, f.Unscheduled("w-0"), f.Fail("w-0"), minute}, "w-0 goes"},
		{"a pod that had started", one, f.Given{unreadyForAMinute, f.Recreate("w-0"), f.Fail("w-0")}, "w-0 goes"},
	})
}

func TestDisruptionBudget(t *testing.T) {
	const none = one + `pod: {disruptionBudget: {maxUnavailable: 0}},`
	const blocked = "waits (WaitingForBudget) blocked"
	check[admit.DisruptionBudget](t, []row{
		{"there is none", two, f.Given{newImage}, "w-1 goes, w-0 goes"},
		{"one reservation in a pass", two + `pod: {disruptionBudget: {maxUnavailable: 2}}`, f.Given{newImage}, "w-1 goes on budget w, w-0 waits"},
		{"a broken pod uses it up, and may go itself", two + f.Budget, f.Given{newImage, f.Unready("w-0")}, "w-1 " + blocked + ", w-0 goes"},
		{"a drained pod has its reservation", two + f.Budget, f.Given{newImage, f.Drain("w-1")}, "w-1 goes, w-0 " + blocked},
		{"it counts a pod as lost for its sidecar", two + f.Budget, f.Given{newImage, f.Crash("w-0", "side")}, "w-1 " + blocked + ", w-0 goes on budget w"},
		{"a leader that it leaves out does not count twice", f.Replicated + f.Budget, f.Given{
			f.Leads("w-0"), newImage, f.Crash("w-1", "side"), f.Drain("w-2"), f.Label("w-0", v1alpha1.LabelBudgeted, render.BudgetedAsLeader),
			f.Add(func(s *observe.State) model.Object { return render.LeaderBudget(s.Workload) }),
			f.Patch(f.PDB, "w", `metadata: {annotations: {podstead.dev/without: w-0}}, spec: {maxUnavailable: null, minAvailable: 1}`),
		}, "w-2 goes, w-1 " + blocked + ", w-0 goes on budget w"},
		{"a sidecar's restart", none, f.Given{newSidecar}, "w-0 goes"},
		{"ours is yet to be made", one, f.Given{f.Edit(f.NewImage + f.Budget)}, "w-0 waits"},
		{"its status is behind its spec", one + f.Budget, f.Given{newImage, f.BudgetsLag, f.Patch(f.PDB, "w", `metadata: {generation: 2}`)}, "w-0 waits"},
		{"another's allows it", two, f.Given{f.ForeignBudget(1), newImage}, "w-1 goes on budget theirs, w-0 waits"},
		{"another's does not", one, f.Given{f.ForeignBudget(1), newImage}, "w-0 " + blocked},
		{"two select the pod", one + f.Budget, f.Given{f.ForeignBudget(0), newImage}, "w-0 waits (OverlappingBudgets) blocked"},
		{"an overdue credential", none + f.Token, f.Given{f.After(f.Overdue)}, "w-0 " + blocked},
		{"an expired one", none + f.Token, f.Given{f.After(f.Expired)}, "w-0 waits to leave budget w"},
		{"scaling down", none, f.Given{f.Edit(`replicas: 0`)}, "w-0 waits to leave budget w"},
		{"scaling down, once it has left", none, f.Given{f.Edit(`replicas: 0`), f.Patch(f.PDB, "w", `status: {disruptedPods: {w-0: `+start+`}}`)}, "w-0 goes"},
	})
}
