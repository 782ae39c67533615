package observe_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/record"
	f "github.com/podstead/podstead/test/framework/fixture"
)

type row[T any] struct {
	name, spec string
	given      f.Given
	want       T
}

// check compares one part of the State.
func check[T any](t *testing.T, part func(*observe.State) T, rows []row[T]) {
	for _, r := range rows {
		t.Run(r.name, func(t *testing.T) {
			if diff := cmp.Diff(r.want, part(observe.Observe(f.Snapshot(t, r.spec, r.given)))); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

const one = `replicas: 1,`

func TestHealth(t *testing.T) {
	type health struct{ Healthy, Serving, Available bool }
	down, healthy, serving, available := health{}, health{true, false, false}, health{true, true, false}, health{true, true, true}
	const minReady = one + `rollout: {minReadySeconds: 60}`
	check(t, func(s *observe.State) health {
		pod := s.PodOf["w-0"]
		return health{pod.Healthy, pod.Serving, pod.Available}
	}, []row[health]{
		{"at rest", one, nil, available},
		{"main fails its probe", one, f.Given{f.Unready("w-0")}, down},
		{"main is about to be restarted", one, f.Given{f.Restart("w-0", "main", "app:2")}, down},
		{"terminating", one, f.Given{f.Terminating(f.Pod, "w-0")}, down},
		{"a sidecar is down", one, f.Given{f.Crash("w-0", "side")}, available},
		{"an essential sidecar is down", one + `sidecars: [{essential: true}]`, f.Given{f.Crash("w-0", "side")}, down},
		{"the readiness gate is closed", one, f.Given{f.Drain("w-0")}, healthy},
		{"the node is lost", one, f.Given{f.LoseNode("w-0")}, healthy},
		{"the node is lost while a sidecar is down", one, f.Given{f.Crash("w-0", "side"), f.LoseNode("w-0")}, healthy},
		{"within minReadySeconds", minReady, f.Given{f.Recreate("w-0"), f.After(60 * time.Second)}, serving},
		{"past minReadySeconds", minReady, f.Given{f.Recreate("w-0"), f.After(61 * time.Second)}, available},
	})
}

func TestFailing(t *testing.T) {
	check(t, func(s *observe.State) bool { return s.Failing(s.PodOf["w-0"], "main") }, []row[bool]{
		{"at rest", one, nil, false},
		{"crashed", one, f.Given{f.Crash("w-0", "main")}, true},
		{"running again since a moment", one, f.Given{f.Crash("w-0", "main"), f.Sync, f.After(14 * time.Second)}, true},
		{"running again for a while", one, f.Given{f.Crash("w-0", "main"), f.Sync, f.After(15 * time.Second)}, false},
		{"restarted on purpose", one, f.Given{f.Restart("w-0", "main", "app:2"), f.Sync}, false},
		{"its image cannot be pulled", one, f.Given{f.Restart("w-0", "main", "app:missing"), f.Sync}, true},
	})
}

func TestTargets(t *testing.T) {
	edit, lose := f.Edit(f.NewImage), f.Remove(f.Pod, "w-0")
	check(t, func(s *observe.State) string {
		var all []string
		for each := range s.Instances {
			switch {
			case each.Surplus:
				all = append(all, each.Name+" surplus")
			case each.Promoted:
				all = append(all, fmt.Sprint(each.Name, " promoted to ", each.Target.Containers()[0].Image))
			default:
				all = append(all, fmt.Sprint(each.Name, " ", each.Target.Containers()[0].Image))
			}
		}
		return strings.Join(all, ", ")
	}, []row[string]{
		{"a new revision", ``, f.Given{edit}, "w-0 app:2, w-1 app:2, w-2 app:2"},
		{"scaled up", one, f.Given{f.Edit(`replicas: 2`)}, "w-0 app:1, w-1 app:1"},
		{"scaled down", ``, f.Given{f.Edit(one)}, "w-0 app:1, w-2 surplus, w-1 surplus"},
		{"offline", ``, f.Given{f.Edit(`replicas: 2, offlineInstances: [w-1]`)}, "w-0 app:1, w-2 app:1, w-1 surplus"},
		{"a partition", `rollout: {partition: 2}`, f.Given{edit}, "w-0 app:1, w-1 app:1, w-2 app:2"},
		{"a pause also holds a new instance", one + `rollout: {paused: true}`, f.Given{edit, f.Edit(`replicas: 2`)}, "w-0 app:1, w-1 app:1"},
		{"an invalid spec changes nothing", `replicas: 2`, f.Given{f.Edit(one + f.NewImage + `volumes: [{size: 1Mi}]`)}, "w-0 app:1, w-1 app:1"},
		{"a lost pod returns to its revision", `replicas: 2`, f.Given{edit, lose}, "w-0 app:1, w-1 app:2"},
		{"a lost pod takes a revision that works", `replicas: 2`, f.Given{edit, f.Recreate("w-1"), f.After(time.Minute), lose}, "w-0 promoted to app:2, w-1 app:2"},
		{"a lost pod takes none that crashes", `replicas: 2`, f.Given{edit, f.Recreate("w-1"), f.After(time.Minute), f.Crash("w-1", "main"), lose}, "w-0 app:1, w-1 app:2"},
		{"a pod lost before the edit takes it", one, f.Given{lose, edit, f.Status(`revision: earlier`)}, "w-0 app:2"},
		{"a pod deleted under manual takes it", one + `rollout: {manual: true}`, f.Given{edit, lose}, "w-0 app:2"},
	})
}

func TestUnavailable(t *testing.T) {
	type count struct {
		Unavailable int
		First       string
	}
	check(t, func(s *observe.State) count {
		if s.FirstUnavailable == nil {
			return count{s.Unavailable, ""}
		}
		return count{s.Unavailable, s.FirstUnavailable.Name}
	}, []row[count]{
		{"at rest", ``, nil, count{}},
		{"unready and missing", ``, f.Given{f.Unready("w-2"), f.Remove(f.Pod, "w-1")}, count{2, "w-1"}},
		{"a surplus pod does not count", ``, f.Given{f.Unready("w-2"), f.Edit(`replicas: 2`)}, count{}},
	})
}

func TestOwnership(t *testing.T) {
	type found struct {
		Ownership observe.Ownership
		Used      bool
	}
	owner := func(fields string) f.Given {
		return f.Given{f.Patch(f.Pod, "w-0", `metadata: {ownerReferences: [`+fields+`]}`)}
	}
	check(t, func(s *observe.State) found {
		return found{observe.OwnershipOf(s.Workload, s.Pods[0]), s.PodOf["w-0"] != nil}
	}, []row[found]{
		{"ours", one, nil, found{observe.Owned, true}},
		{"no controller", one, owner(``), found{observe.Unowned, true}},
		{"a deleted Workload of the same name", one, owner(`{uid: earlier}`), found{observe.Inherited, false}},
		{"another controller", one, owner(`{kind: StatefulSet, uid: other}`), found{observe.Foreign, false}},
		{"another Workload's label", one, f.Given{f.Label("w-0", v1alpha1.LabelWorkload, "other")}, found{observe.Foreign, false}},
	})
}

func TestPolicy(t *testing.T) {
	const second = time.Second
	check(t, func(s *observe.State) observe.Policy { return s.Policy }, []row[observe.Policy]{
		{"defaults with data", one + `rollout: null`, nil, observe.Policy{MaxUnavailable: 1, Drain: 2 * second, Canary: 30 * second, Deadline: 630 * second, InPlace: true}},
		{"defaults with no data and no port", one + `rollout: null, volumes: null, provides: null, probes: null`, nil, observe.Policy{MaxUnavailable: 1, Deadline: 600 * second, InPlace: true}},
		{"a percentage rounds down", `rollout: {maxUnavailable: 99%, drainSeconds: 0, inPlace: false}`, nil, observe.Policy{MaxUnavailable: 2, Deadline: 600 * second}},
	})
}

func TestGrants(t *testing.T) {
	type grant struct{ Stale, Pending, Overdue bool }
	check(t, func(s *observe.State) grant {
		g := &s.PodOf["w-0"].Grants[0]
		return grant{g.Stale, g.Pending(), s.Overdue(g)}
	}, []row[grant]{
		{"at rest", one + f.Password, nil, grant{}},
		{"the source has changed", one + f.Password, f.Given{f.ChangeSecret}, grant{Stale: true, Pending: true}},
		{"the copy is rewritten, but not in use", one + f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-0", record.StageArrived)}, grant{Pending: true}},
		{"changes are ignored", one + `grants: [{name: g, secret: s, mountPath: /g, rotation: {tolerates: ignore}}]`, f.Given{f.ChangeSecret}, grant{Stale: true}},
		{"a token just before its renewal", one + f.Token, f.Given{f.After(f.RenewalDue - time.Second)}, grant{}},
		{"a token that is due", one + f.Token, f.Given{f.After(f.RenewalDue)}, grant{Stale: true, Pending: true}},
		{"a token past its expiry annotation", one + f.Token, f.Given{f.After(f.Overdue)}, grant{true, true, true}},
	})
}

func TestCanaryOfARevision(t *testing.T) {
	edit, first := f.Edit(f.NewImage), f.Recreate("w-2")
	check(t, func(s *observe.State) string {
		return describe(s.Canary(observe.Update{Revision: s.Catalog.Current[""].Revision}))
	}, []row[string]{
		{"no instance has it", f.Canary, f.Given{edit}, ""},
		{"within canarySeconds", f.Canary, f.Given{edit, first, f.After(30 * time.Second)}, "trying in w-2"},
		{"past canarySeconds", f.Canary, f.Given{edit, first, f.After(31 * time.Second)}, "passed"},
		{"after a crash it must outlast that run", f.Canary, f.Given{edit, first, f.After(time.Minute), f.Crash("w-2", "main"), f.Sync, f.After(time.Minute)}, "trying in w-2"},
		{"a lost node shows nothing", f.Canary, f.Given{edit, first, f.LoseNode("w-2")}, ""},
	})
}

func TestCanaryOfContent(t *testing.T) {
	const spec = f.Canary + f.Password
	check(t, func(s *observe.State) string {
		return describe(s.Canary(observe.ContentOf(s.PodOf["w-0"].Grants[0].Granted)))
	}, []row[string]{
		{"no instance has it", spec, f.Given{f.ChangeSecret}, ""},
		{"within canarySeconds", spec, f.Given{f.ChangeSecret, f.Recreate("w-2")}, "trying in w-2"},
		{"past canarySeconds", spec, f.Given{f.ChangeSecret, f.Recreate("w-2"), f.After(31 * time.Second)}, "passed"},
		{"it crashes", spec, f.Given{f.ChangeSecret, f.Recreate("w-2"), f.Crash("w-2", "main")}, "failed in w-2"},
	})
}

func describe(c observe.Canary) string {
	switch {
	case c.Passed:
		return "passed"
	case c.Failed != nil:
		return "failed in " + c.Failed.Name
	case c.Trying != nil:
		return "trying in " + c.Trying.Name
	}
	return ""
}

func TestBudgets(t *testing.T) {
	type budgets struct {
		Covering         int
		Foreign, Pending bool
	}
	check(t, func(s *observe.State) budgets {
		return budgets{len(s.Covering(s.PodOf["w-0"])), s.UnderForeignBudget(s.PodOf["w-0"]), s.BudgetPending}
	}, []row[budgets]{
		{"none", one, nil, budgets{}},
		{"ours", one + f.Budget, nil, budgets{Covering: 1}},
		{"ours, with the pod labelled out", one + f.Budget, f.Given{f.Label("w-0", v1alpha1.LabelBudgeted, "false")}, budgets{Covering: 1}},
		{"ours is yet to be made", one, f.Given{f.Edit(f.Budget)}, budgets{Pending: true}},
		{"ours is out of date", one + f.Budget, f.Given{f.Edit(`pod: {disruptionBudget: {maxUnavailable: 0}}`)}, budgets{Covering: 1, Pending: true}},
		{"another's", one, f.Given{f.ForeignBudget(1)}, budgets{Covering: 1, Foreign: true}},
		{"another's for other pods", one, f.Given{f.ForeignBudget(1), f.Patch(f.PDB, "theirs", `spec: {selector: {matchLabels: {a: b}}}`)}, budgets{}},
	})
}

func TestDeletedClaims(t *testing.T) {
	deleted := f.Terminating(f.Claim, "data-w-0")
	check(t, func(s *observe.State) string { return strings.Join(s.PodOf["w-0"].DeletedClaims, ", ") }, []row[string]{
		{"its own", one, f.Given{deleted}, "data-w-0"},
		{"another instance's", ``, f.Given{f.Terminating(f.Claim, "data-w-1")}, ""},
		{"a pod with no node keeps none alive", one, f.Given{deleted, f.Unscheduled("w-0")}, ""},
		{"scaled away under Retain", one, f.Given{deleted, f.Edit(`replicas: 0`)}, "data-w-0"},
		{"scaled away under Delete", one, f.Given{deleted, f.Edit(`replicas: 0, volumeRetention: {whenScaled: Delete}`)}, ""},
	})
}

func TestRestore(t *testing.T) {
	check(t, func(s *observe.State) bool { return s.Restore.UnderWay }, []row[bool]{
		{"nothing came from a backup", one, f.Given{f.Recreate("w-0")}, false},
		{"a claim has just come", one, f.Given{f.FromBackup(f.Claim, "data-w-0"), f.After(59 * time.Second)}, true},
		{"nothing has come for a minute", one, f.Given{f.FromBackup(f.Claim, "data-w-0"), f.After(time.Minute)}, false},
		{"a pod has just come", one, f.Given{f.FromBackup(f.Pod, "w-0")}, true},
		{"there is no data to restore", one + `volumes: null`, f.Given{f.FromBackup(f.Pod, "w-0")}, false},
	})
}

func TestRecheck(t *testing.T) {
	check(t, func(s *observe.State) time.Duration { return s.Clock.Recheck() }, []row[time.Duration]{
		{"at rest", one, nil, 0},
		{"a renewal", one + f.Token, nil, f.RenewalDue},
		{"minReadySeconds comes sooner", one + f.Token + `rollout: {minReadySeconds: 60}`, f.Given{f.Recreate("w-0")}, 61 * time.Second},
	})
}

func TestAMemoChangesNoResult(t *testing.T) {
	for _, r := range []struct {
		name, spec   string
		before, then f.Step
	}{
		{"nothing changes", f.Password, f.Sync, f.Sync},
		{"the source changes", f.Password, f.Sync, f.ChangeSecret},
		{"the copy is deleted", f.Password, f.Sync, f.Remove(f.Secret, "w-0.main.g")},
		{"the record changes", f.Password, f.Sync, f.Record("w-0", `refused: r`)},
		{"a renewal falls due", f.Token, f.After(f.RenewalDue - time.Second), f.After(time.Second)},
	} {
		t.Run(r.name, func(t *testing.T) {
			first, second := f.Snapshot(t, one+r.spec, f.Given{r.before}), f.Snapshot(t, one+r.spec, f.Given{r.before, r.then})
			want := observe.Observe(second).PodOf["w-0"]
			first.Memo = &observe.Memo{}
			second.Memo = first.Memo
			observe.Observe(first)
			got := observe.Observe(second).PodOf["w-0"]
			if g, w := got.Grants[0], want.Grants[0]; g.Stale != w.Stale || g.Secret != w.Secret || got.Record.Refused != want.Record.Refused {
				t.Errorf("got %+v and %+v, want %+v and %+v", g, got.Record, w, want.Record)
			}
		})
	}
}
