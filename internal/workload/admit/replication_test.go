package admit_test

import (
	"testing"
	"time"

	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/grant"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
	f "github.com/podstead/podstead/test/framework/fixture"
	"github.com/podstead/podstead/test/framework/model"
)

var leads = f.Leads("w-1")

func lags(pod string, age time.Duration) f.Step { return f.Says(pod, plan.AskCaughtUp, plan.No, age) }

var rebuild = f.Edit(`rebuilds: [{at: ` + start + `, instance: w-0}]`)

func TestRolesKnown(t *testing.T) {
	const spec = two + f.Replicated
	says := func(pod string, result plan.Result, age time.Duration) f.Step {
		return f.Says(pod, plan.AskLeader, result, age)
	}
	check[admit.RolesKnown](t, []row{
		{"all have just answered", spec, f.Given{leads, newImage}, "w-1 goes, w-0 goes"},
		{"the answers are old", spec, f.Given{leads, newImage, f.After(5 * time.Second)}, "w-1 waits, w-0 waits"},
		{"a follower gives none", spec, f.Given{leads, newImage, f.Says("w-0", plan.AskCaughtUp, plan.Unknown, 0)}, "w-1 waits, w-0 waits"},
		{"its answer is from under another leader", spec, f.Given{leads, newImage, second, says("w-1", plan.Yes, 0)}, "w-1 waits, w-0 waits"},
		{"the leader gives none", spec, f.Given{leads, newImage, says("w-1", plan.Unknown, time.Hour)}, "w-1 waits, w-0 waits"},
		{"an election", spec, f.Given{leads, newImage, says("w-1", plan.No, time.Second)}, "w-1 waits, w-0 waits"},
		{"no leader for long, so the change may be the cure", spec, f.Given{leads, newImage, says("w-1", plan.No, 2*time.Minute)}, "w-1 goes, w-0 goes"},
		{"a broken pod needs no answers", spec, f.Given{leads, newImage, f.After(5 * time.Second), f.Unready("w-0")}, "w-1 waits, w-0 goes"},
		{"two leaders stop even that", spec, f.Given{leads, newImage, says("w-0", plan.Yes, time.Second), f.Unready("w-0")}, "w-1 waits (MultipleLeaders), w-0 waits (MultipleLeaders)"},
		{"a lone instance", one + f.Replicated, f.Given{newImage}, "w-0 goes"},
		{"a leader that has stepped down is kept, even if unready", spec, f.Given{leads, newImage, f.HandsOver("w-1", "w-0"), says("w-1", plan.No, 0), f.Unready("w-1")}, "w-1 waits (SwitchingOver), w-0 waits"},
		{"but not for ever", spec, f.Given{leads, newImage, f.HandsOver("w-1", "w-0"), says("w-1", plan.No, 0), f.Unready("w-1"), f.After(2 * time.Minute)}, "w-1 goes, w-0 goes"},
		{"nor is a follower taken in the election after a crash", spec, f.Given{leads, newImage, f.Crash("w-1", "main")}, "w-1 goes, w-0 waits"},
		{"a surplus leader that has crashed is kept", spec, f.Given{leads, f.Edit(one), f.Crash("w-1", "main")}, "w-1 waits (NoLeader)"},
		{"until another leads", spec, f.Given{leads, f.Edit(one), f.Crash("w-1", "main"), says("w-0", plan.Yes, 0)}, "w-1 goes"},
		{"a rebuild with no leader", spec, f.Given{leads, rebuild, says("w-1", plan.No, time.Hour), f.Unready("w-0")}, "w-0 waits (NoLeader)"},
		{"a rebuild of the only one that could lead", one + f.Replicated, f.Given{rebuild, f.Crash("w-0", "main")}, "w-0 waits (stalled: Rebuilding)"},
	})
}

func TestLeaderLast(t *testing.T) {
	const spec = two + f.Replicated
	updated := f.Given{newImage, f.Recreate("w-0"), leads}
	then := func(more ...f.Step) f.Given { return append(updated[:3:3], more...) }
	check[admit.LeaderLast](t, []row{
		{"a follower has yet to go", spec, f.Given{leads, newImage}, "w-1 waits, w-0 goes"},
		{"it has, and is caught up", spec, updated, "w-1 goes"},
		{"it lags", spec, then(lags("w-0", 0)), "w-1 waits (WaitingForFollower)"},
		{"its node is cordoned", spec, then(f.OnNode("w-0", `spec: {unschedulable: true}`)), "w-1 waits (WaitingForFollower)"},
		{"it took over while draining", spec, then(f.Drain("w-1")), "w-1 waits"},
		{"what interrupts nothing", spec, f.Given{leads, newSidecar, lags("w-0", 0)}, "w-1 goes, w-0 goes"},
		{"a lone instance", one + f.Replicated, f.Given{f.Leads("w-0"), newImage}, "w-0 goes"},
		{"unready for a moment", spec, then(f.Unready("w-1")), "w-1 waits"},
		{"unready for long", spec, then(f.Unready("w-1"), f.After(2*time.Minute)), "w-1 goes"},
		{"one that is to go needs a follower, however long it has been unready", spec, f.Given{leads, f.Edit(one), f.Unready("w-1"), f.After(2 * time.Minute), lags("w-0", 0)}, "w-1 waits (WaitingForFollower)"},
		{"scaling down", f.Replicated, f.Given{f.Leads("w-2"), f.Edit(one)}, "w-2 waits, w-1 goes"},
		{"it had begun to leave", f.Replicated, f.Given{f.Edit(f.Members), f.Leads("w-2"), members("Joined", "Joined", "Leaving"), f.Edit(one)}, "w-2 goes, w-1 goes"},
		{"scaling to zero needs no follower", one + f.Replicated, f.Given{f.Leads("w-0"), f.Edit(`replicas: 0`)}, "w-0 goes"},
		{"the only copy is not rebuilt", one + f.Replicated, f.Given{f.Leads("w-0"), rebuild}, "w-0 waits (stalled: Rebuilding)"},
	})
}

func TestMaxUnavailableWithFollowersThatLag(t *testing.T) {
	check[admit.MaxUnavailable](t, []row{
		{"one lags", f.Replicated, f.Given{leads, newImage, lags("w-0", 0)}, "w-2 waits, w-1 waits, w-0 goes"},
		{"two have just begun to", f.Replicated, f.Given{leads, newImage, lags("w-0", 0), lags("w-2", 0)}, "w-2 waits, w-1 waits, w-0 waits"},
		{"two have for long, and go in turn", f.Replicated, f.Given{leads, newImage, lags("w-0", time.Minute), lags("w-2", time.Minute)}, "w-2 goes, w-1 waits, w-0 waits"},
		{"but not beside one that is down", f.Replicated, f.Given{leads, newImage, lags("w-0", time.Minute), f.Remove(f.Pod, "w-2")}, "w-2 goes, w-1 waits, w-0 waits"},
		{"nor beside a surplus member that is down", f.Members, f.Given{members("Joined", "Joined", "Joined"), f.Edit(two + f.NewImage), f.Unready("w-2")}, "w-1 waits, w-0 waits, w-2 goes"},
		{"even if that had only been added", f.Members, f.Given{members("Joined", "Joined", "Added"), f.Edit(two + f.NewImage), f.Unready("w-2")}, "w-1 waits, w-0 waits, w-2 goes"},
	})
}

func members(phases ...string) f.Step {
	list := ""
	for i, phase := range phases {
		list += `{name: w-` + string(rune('0'+i)) + `, phase: ` + phase + `, since: "2029-01-01T00:00:00Z"},`
	}
	return f.Status(`members: [` + list + `]`)
}

func TestAMemberThatAJoinWaitsForNeedsNoCanary(t *testing.T) {
	const spec = one + f.Members + f.Canary
	down := f.Given{members("Joined", "Joining"), f.Edit(two + f.NewImage + f.NewSidecarImage), second, f.Unready("w-0")}
	rows := []row{
		{"it has just failed", spec, down, "w-1 goes, w-0 waits"},
		{"it stays down", spec, append(down[:4:4], minute), "w-1 goes, w-0 goes"},
	}
	check[admit.RevisionWorks](t, rows)
	check[admit.Canary](t, rows)
}

func TestDataFits(t *testing.T) {
	const spec = two + f.Replicated
	noClaim, left := f.Remove(f.Claim, "data-w-0"), f.Patch(f.Claim, "data-w-0", `metadata: {annotations: {podstead.dev/member-left: "true"}}`)
	check[admit.DataFits](t, []row{
		{"a leader with its claim", spec, f.Given{f.Leads("w-0"), lost}, "w-0 goes"},
		{"a leader without", spec, f.Given{f.Leads("w-0"), lost, noClaim}, "w-0 waits (NoLeader)"},
		{"a leader without one of its two", spec + `volumes: [{name: data, size: 1Gi}, {name: logs, size: 1Gi}],`, f.Given{f.Leads("w-0"), lost, noClaim}, "w-0 waits (NoLeader)"},
		{"a leader without that of a new volume", spec, f.Given{f.Leads("w-0"), lost, f.Edit(`volumes: [{name: data, size: 1Gi}, {name: logs, size: 1Gi}],`)}, "w-0 goes, w-1 goes"},
		{"a follower without", spec, f.Given{leads, lost, noClaim}, "w-0 goes"},
		{"a leader without, if nobody has data", one + f.Replicated, f.Given{f.Leads("w-0"), lost, noClaim}, "w-0 goes"},
		{"a member without", two + f.Members, f.Given{members("Joined", "Joined"), lost, noClaim}, "w-0 waits (stalled: NeedsRebuild)"},
		{"a new member", two + f.Members, f.Given{members("Added", "Joined"), lost, noClaim}, "w-0 goes"},
		{"a claim that has left", two + f.Members, f.Given{lost, left}, "w-0 waits (stalled: NeedsRebuild)"},
		{"a claim that is to be rebuilt", spec, f.Given{leads, lost, rebuild}, "w-0 waits (Rebuilding)"},
	})
}

func TestOneMemberAtATime(t *testing.T) {
	all := members("Joined", "Joined", "Joined")
	check[admit.OneMemberAtATime](t, []row{
		{"no pod before the join", f.Members, f.Given{all, f.Edit(`replicas: 4`)}, "w-3 waits (ChangingMembers)"},
		{"then only that one's", f.Members, f.Given{members("Joined", "Joined", "Joined", "Added"), f.Edit(`replicas: 5`)}, "w-3 goes, w-4 waits"},
		{"founders start together", one + f.Members, f.Given{members("Founding", "Founding", "Founding"), f.Edit(`replicas: 3`)}, "w-1 goes, w-2 goes"},
		{"one leaves at a time", f.Members, f.Given{all, f.Edit(one)}, "w-2 goes, w-1 waits"},
		{"a broken one first", f.Members, f.Given{all, f.Edit(one), f.Unready("w-1")}, "w-2 waits, w-1 goes"},
		{"the one that has begun", f.Members, f.Given{members("Joined", "Leaving", "Joined"), f.Edit(one)}, "w-2 waits, w-1 goes"},
		{"a successor joins first", f.Members, f.Given{all, f.Edit(`offlineInstances: [w-1]`)}, "w-3 waits (ChangingMembers), w-1 waits"},
		{"unless the old one is broken", f.Members, f.Given{all, f.Edit(`offlineInstances: [w-1]`), f.Unready("w-1")}, "w-3 waits (ChangingMembers), w-1 goes"},
		{"scaling to zero", two + f.Members, f.Given{members("Joined", "Joined"), f.Edit(`replicas: 0`)}, "w-1 goes, w-0 goes"},
		{"no restart beside one that has left, and still has its pod", two + f.Members, f.Given{members("Joined", "Left"), f.Edit(one + f.NewImage)}, "w-0 waits, w-1 goes"},
		{"no restart beside a leave", two + f.Members, f.Given{members("Joined", "Leaving"), f.Edit(one + f.NewImage)}, "w-0 waits, w-1 goes"},
	})
}

func TestWindow(t *testing.T) {
	const closed = one + `rollout: {windows: [{from: "02:00", to: "03:00"}]},`
	const held = "w-0 is held (WaitingForWindow)"
	const prepared = `grants: [{name: g, secret: s, mountPath: /g, rotation: {prepare: {key: key, command: [alter]}}}],`
	released := f.Add(func(s *observe.State) model.Object {
		secret := render.PreparedSecret(s.Workload, s.PreparedGrants()[0])
		secret.Data = s.Sources[grant.SourceOf(s.PreparedGrants()[0])].Data
		return secret
	})
	check[admit.Window](t, []row{
		{"before it", closed, f.Given{newImage}, held},
		{"in it", closed, f.Given{newImage, f.After(2 * time.Hour)}, "w-0 goes"},
		{"as it closes", closed, f.Given{newImage, f.After(3 * time.Hour)}, held},
		{"new content", closed + f.Password, f.Given{f.ChangeSecret, minute}, held},
		{"content that the database already has", closed + prepared, f.Given{f.ChangeSecret, minute, released}, "w-0 goes"},
		{"a sidecar's, that takes a new pod", closed + `sidecars: [{grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: replace, prepare: {key: key, command: [alter]}}}]}],`,
			f.Given{f.ChangeSecret, minute, released}, "w-0 goes"},
		{"what has begun", closed, f.Given{newImage, f.Drain("w-0")}, "w-0 goes"},
		{"a sidecar's restart does not begin it", closed, f.Given{f.Restart("w-0", "side", "side:2"), f.Edit(f.NewArgs)}, held},
		{"a repair", closed, f.Given{newImage, f.Unready("w-0")}, "w-0 goes"},
		{"what interrupts nothing", closed, f.Given{newSidecar}, "w-0 goes"},
		{"a request", closed, f.Given{f.Edit(`restarts: [{at: ` + start + `}]`)}, "w-0 goes"},
		{"a renewal that can wait", closed + f.Token, f.Given{f.After(f.RenewalDue)}, held},
		{"one that cannot", closed + f.Token, f.Given{f.After(f.Overdue)}, "w-0 goes"},
		{"scaling down", closed, f.Given{f.Edit(`replicas: 0`)}, "w-0 goes"},
	})
}

func TestOneZoneAtATime(t *testing.T) {
	const spec = `rollout: {byZone: true},`
	zones := f.Given{f.InZone("w-0", "a"), f.InZone("w-1", "b"), f.InZone("w-2", "a"), newImage}
	check[admit.OneZoneAtATime](t, []row{
		{"the first zone", spec, zones, "w-2 goes, w-1 waits, w-0 goes"},
		{"not while another has one down", spec, append(zones[:4:4], f.Unready("w-1")), "w-2 waits, w-1 goes, w-0 waits"},
		{"though its own may", spec, append(zones[:4:4], f.Unready("w-0")), "w-2 goes, w-1 waits, w-0 goes"},
		{"a leader with a broken sidecar does not put its zone first", spec + f.Replicated, append(zones[:4:4], f.Leads("w-1"), f.Crash("w-1", "side")), "w-2 goes, w-1 waits, w-0 goes"},
		{"a revision in one zone, and a request in another", two + spec,
			f.Given{newImage, f.Recreate("w-0"), f.InZone("w-0", "a"), f.InZone("w-1", "b"), minute, f.Edit(`restarts: [{at: "2030-01-01T00:00:30Z", instance: w-0}]`)}, "w-1 goes, w-0 waits"},
		{"only if asked", ``, zones, "w-2 goes, w-1 goes, w-0 goes"},
	})
}
