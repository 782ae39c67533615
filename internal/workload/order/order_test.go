package order_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/order"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	f "github.com/podstead/podstead/test/framework/fixture"
)

func TestOrder(t *testing.T) {
	type by = []order.Comparator
	edit, scaleUp, scaleDown := f.Edit(f.NewImage), f.Edit(`replicas: 5`), f.Edit(`replicas: 1`)
	all := by{order.ByKind, order.DrainingFirst, order.BrokenFirst, order.RewrittenFirst, order.EarliestDeadline, order.ByOrdinal}

	// The changes come in order of name, and stay so where no comparator has a view.
	for _, r := range []struct {
		name  string
		by    by
		spec  string
		given f.Given
		want  string
	}{
		{"no comparator", nil, ``, f.Given{edit, f.Drain("w-1")}, "w-0 w-1 w-2"},

		{"ByKind: create, update, remove, delete", by{order.ByKind}, `replicas: 4`,
			f.Given{f.Edit(f.NewImage + `replicas: 3, offlineInstances: [w-1]`), f.Fail("w-0"), f.Remove(f.Pod, "w-3")}, "w-3 w-2 w-1 w-0"},
		{"ByKind: all updates are alike", by{order.ByKind}, ``, f.Given{edit, f.Expire("w-0", 0)}, "w-0 w-1 w-2"},

		{"DrainingFirst", by{order.DrainingFirst}, ``, f.Given{edit, f.Drain("w-1")}, "w-1 w-0 w-2"},
		{"DrainingFirst: not one that is merely unready", by{order.DrainingFirst}, ``, f.Given{edit, f.Unready("w-1")}, "w-0 w-1 w-2"},
		{"DrainingFirst: not among removals", by{order.DrainingFirst}, ``, f.Given{scaleDown, f.Drain("w-2")}, "w-1 w-2"},

		{"BrokenFirst: main", by{order.BrokenFirst}, ``, f.Given{edit, f.Unready("w-1")}, "w-1 w-0 w-2"},
		{"BrokenFirst: a sidecar", by{order.BrokenFirst}, ``, f.Given{edit, f.Crash("w-2", "side")}, "w-2 w-0 w-1"},
		{"BrokenFirst: not one that is merely drained", by{order.BrokenFirst}, ``, f.Given{edit, f.Drain("w-1"), f.Sync}, "w-0 w-1 w-2"},

		{"BrokenFirst: one that lags", by{order.BrokenFirst}, f.Replicated, f.Given{f.Leads("w-0"), edit, f.Says("w-2", plan.AskCaughtUp, plan.No, 0)}, "w-2 w-0 w-1"},

		{"LeaderLast", by{order.LeaderLast}, f.Replicated, f.Given{f.Leads("w-0"), edit}, "w-1 w-2 w-0"},
		{"ByZone", by{order.ByZone}, `rollout: {byZone: true}`, f.Given{f.InZone("w-0", "b"), f.InZone("w-1", "a"), f.InZone("w-2", "b"), edit}, "w-1 w-0 w-2"},
		{"ByZone: the leader's last", by{order.ByZone}, f.Replicated + `rollout: {byZone: true}`,
			f.Given{f.Leads("w-1"), f.InZone("w-0", "a"), f.InZone("w-1", "a"), f.InZone("w-2", "b"), edit}, "w-2 w-0 w-1"},
		{"ByZone: only if asked", by{order.ByZone}, ``, f.Given{f.InZone("w-0", "b"), f.InZone("w-1", "a"), edit}, "w-0 w-1 w-2"},

		{"RewrittenFirst", by{order.RewrittenFirst}, f.Password, f.Given{f.ChangeSecret, f.Rewrite("w-1", record.StageReading), f.After(time.Minute)}, "w-1 w-0 w-2"},
		{"RewrittenFirst: not once the source has changed again", by{order.RewrittenFirst}, f.Password,
			f.Given{f.ChangeSecret, f.Rewrite("w-1", record.StageReading), f.ChangeSecret, f.After(time.Minute)}, "w-0 w-1 w-2"},

		{"EarliestDeadline", by{order.EarliestDeadline}, ``, f.Given{edit, f.Expire("w-1", -time.Second), f.Expire("w-2", -time.Minute)}, "w-2 w-1 w-0"},
		{"EarliestDeadline: not one that is yet to pass", by{order.EarliestDeadline}, ``, f.Given{edit, f.Expire("w-1", time.Second)}, "w-0 w-1 w-2"},

		{"ByOrdinal: updates go down", by{order.ByOrdinal}, ``, f.Given{edit}, "w-2 w-1 w-0"},
		{"ByOrdinal: removals go down", by{order.ByOrdinal}, ``, f.Given{scaleDown}, "w-2 w-1"},
		{"ByOrdinal: creations go up, by number", by{order.ByOrdinal}, `replicas: 9`, f.Given{f.Edit(`replicas: 11`)}, "w-9 w-10"},

		{"the first view decides", all, ``, f.Given{edit, scaleUp, f.Drain("w-0"), f.Unready("w-1"), f.Expire("w-2", 0)}, "w-3 w-4 w-0 w-1 w-2"},
		{"a later one breaks ties", all, ``, f.Given{edit, f.Unready("w-0"), f.Unready("w-1")}, "w-1 w-0 w-2"},
	} {
		t.Run(r.name, func(t *testing.T) {
			s := f.State(t, r.spec, r.given)
			changes := f.Changes(s)
			slices.SortFunc(changes, func(a, b diff.Change) int { return strings.Compare(a.Instance.Name, b.Instance.Name) })
			f.Unchanged(t, changes)
			var names []string
			for _, c := range order.Order(s, changes, r.by) {
				names = append(names, c.Instance.Name)
			}
			if got := strings.Join(names, " "); got != r.want {
				t.Errorf("got %s, want %s", got, r.want)
			}
		})
	}
}
