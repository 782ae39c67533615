package advance_test

import (
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/advance"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/placeholder"
	"github.com/podstead/podstead/internal/workload/plan"
	f "github.com/podstead/podstead/test/framework/fixture"
)

// closed is a gate that lets nothing pass.
type closed struct{}

func (closed) Check(*observe.State, diff.Change) admit.Verdict {
	return admit.Verdict{Outcome: admit.Wait}
}

// switchover is a Prepare hook. While it is not done, it runs a command in the pod.
func switchover(done bool) []advance.Hook {
	return []advance.Hook{func(_ *observe.State, op *advance.Operation) (out plan.Output, _ bool) {
		if !done {
			out.Do(plan.Step{Verb: plan.Exec, Object: op.Instance.Pod.Pod})
		}
		return out, done
	}}
}

func TestAdvance(t *testing.T) {
	const (
		drain   = "fresh: try update w-0 (main=app:2, revision, +restarts, +revisedAt); update the status of budget w (+w-0, 0 allowed); update the status of w-0 (gate False: Draining)"
		restart = "fresh: update w-0 (main=app:2, budgeted=false, revision, +restarts, +revisedAt)"
		undo    = "; on failure update the status of w-0 (gate True: DrainCalledOff); update the status of budget w (-w-0)"
	)
	waiting := []advance.Hook{func(*observe.State, *advance.Operation) (plan.Output, bool) { return plan.Output{}, false }}
	drained := f.Given{newImage, f.Drain("w-0"), f.Sync, f.After(3 * time.Second)}
	larger := f.Edit(f.NewArgs + f.MoreMemory)

	for _, r := range []struct {
		name, spec string
		given      f.Given
		// gate comes before the disruption budget.
		gate    admit.Gate
		prepare []advance.Hook
		want    []string
	}{
		{name: "at rest", spec: f.Budget + f.Password},
		{name: "Prepare is not done, so there is no Drain", spec: one + f.Budget, given: f.Given{newImage}, prepare: switchover(false), want: []string{"run a command in w-0"}},
		{name: "Prepare waits with nothing to do", spec: one + f.Budget, given: f.Given{newImage}, prepare: waiting},
		{name: "Prepare sees no change that is refused", spec: one + f.Budget, given: f.Given{newImage}, gate: closed{}, prepare: switchover(false)},
		{name: "Prepare is done, so Drain begins", spec: one + f.Budget, given: f.Given{newImage}, prepare: switchover(true), want: []string{drain}},
		{name: "Drain takes its time", spec: one + f.Budget, given: f.Given{newImage, f.Drain("w-0")}},
		{name: "once unready, the pod is labelled out of the budget", spec: one + f.Budget, given: drained[:3], want: []string{"update w-0 (budgeted=false)"}},
		{name: "Apply follows, and is undone if it fails", spec: one + f.Budget, given: drained, want: []string{restart + undo}},
		{name: "a refusal after Drain releases the budget and reopens the gate", spec: one + f.Budget, given: drained, gate: closed{},
			want: []string{"update the status of budget w (-w-0); update the status of w-0 (gate True: InService)"}},
		{name: "if it was labelled out, the gate reopens first", spec: one + f.Budget, given: f.Given{newImage, f.Drain("w-0"), f.BudgetsLag, unbudgeted}, gate: closed{},
			want: []string{"update the status of w-0 (gate True: InService)"}},
		{name: "what interrupts nothing skips Drain", spec: one + f.Budget, given: f.Given{f.Edit(f.NewLabel)}, want: []string{"update w-0 (a=b, revision)"}},
		{name: "sync takes the place of the step", spec: one, given: f.Given{newImage, orphaned}, want: []string{"fresh: update w-0 (owner)"}},
		{name: "each instance has its own task", spec: `replicas: 2`, given: f.Given{lost, f.Fail("w-1")}, want: []string{"create w-0", "fresh: delete w-1"}},
		{name: "surplus pods leave the budget in one write", spec: f.Budget, given: f.Given{f.Edit(one)}, want: []string{"fresh: update the status of budget w (+w-1, +w-2, 1 allowed)"}},
		{name: "a placeholder is made", spec: one, given: f.Given{larger}, gate: &admit.SuccessorHasNode{}, want: []string{"create placeholder"}},
		{name: "a placeholder is kept while it is asked about", spec: one, given: f.Given{larger, f.Placeholder("w-0", placeholder.Stay, ``)}, gate: &admit.SuccessorHasNode{}},
		{name: "a placeholder is deleted once it is not", spec: one, given: f.Given{larger, f.Placeholder("w-0", placeholder.Stay, ``), f.Edit(`args: null, memory: 1Gi`)},
			gate: &admit.SuccessorHasNode{}, want: []string{"delete placeholder"}},
		{name: "sync leaves the budget label to a step that is ready", spec: one + f.Budget, given: f.Given{f.Unready("w-0"), f.Edit(f.NewArgs)},
			want: []string{"fresh: try create w-0; update w-0 (budgeted=false); evict w-0"}},
		{name: "a reload comes before an eviction", spec: one + reloaded, given: f.Given{f.Edit(f.NewArgs), f.ChangeSecret},
			want: []string{"fresh: update Secret w-0.main.g"}},
	} {
		t.Run(r.name, func(t *testing.T) {
			s, gates := f.State(t, r.spec, r.given), []admit.Gate{&admit.DisruptionBudget{}}
			if r.gate != nil {
				gates = append([]admit.Gate{r.gate}, gates...)
			}
			decisions := admit.Admit(s, f.Changes(s), gates)
			f.Unchanged(t, decisions)
			out := advance.Advance(s, decisions, advance.Hooks{
				Prepare: r.prepare,
				Drain:   []advance.Hook{advance.CloseGate, advance.AwaitDrain},
				Apply:   []advance.Hook{advance.CreatePod, advance.DeletePod, advance.EvictPod, advance.PatchPod},
				Sync:    []advance.Hook{advance.Adopt, advance.Route, advance.OpenGate, advance.LabelForBudget, advance.Reload},
			})
			if differs := cmp.Diff(r.want, describe(out)); differs != "" {
				t.Errorf("-want +got:\n%s", differs)
			}
		})
	}
}
