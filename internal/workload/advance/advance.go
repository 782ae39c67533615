// Package advance is the last stage of a decision. It plans the next step of each change that was allowed.
//
// A change passes through phases: Prepare, Drain and Apply, and then Verify and Finish. The phase is never stored, but
// read from the pod: a closed readiness gate means Drain, and a restart or resize in its record means Verify. So any
// operator can go on from where another stopped.
package advance

import (
	"slices"

	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Operation is one instance, and the decision on its change. That is zero if it lacks nothing.
type Operation struct {
	admit.Decision
	// Stepping is set, for the hooks of Sync, if the change has a step ready.
	Stepping bool
}

// Hook plans one part of an operation. If it is not done, the hooks after it wait for another pass.
// It may write to the pod only then, since two writes would conflict.
type Hook func(s *observe.State, op *Operation) (out plan.Output, done bool)

// Hooks run in the order of their fields.
type Hooks struct {
	// These see an allowed change in every pass, until it is applied. The pod still serves during Prepare.
	Prepare, Drain, Apply []Hook
	// Sync sees every pod. It verifies and finishes what was applied, and keeps the pod's readiness gate,
	// labels and endpoints true. If it is not done, it takes the place of the change's step.
	Sync []Hook
}

// Advance gives each pod at most one task that writes to it.
func Advance(s *observe.State, decisions admit.Decisions, hooks Hooks) (out plan.Output) {
	chosen, phases := decisions.ByInstance(), slices.Concat(hooks.Prepare, hooks.Drain, hooks.Apply)
	op := &Operation{}
	for each := range s.Instances {
		*op = Operation{}
		if op.Instance = each; chosen[each] != nil {
			op.Decision = *chosen[each]
		}
		var step plan.Output
		if op.Allowed() {
			step, _ = run(s, op, phases)
			callOffOnFailure(s, op, step.Tasks)
		}
		synced := true
		if op.Stepping = len(step.Tasks) > 0; each.Pod != nil {
			var sync plan.Output
			sync, synced = run(s, op, hooks.Sync)
			out.Append(sync)
		}
		if synced {
			out.Append(step)
		}
	}
	out.Tasks = slices.Concat(out.Tasks, removeFromBudgets(s, decisions), placeholders(s, decisions, chosen))
	return out
}

func run(s *observe.State, op *Operation, hooks []Hook) (all plan.Output, done bool) {
	for _, hook := range hooks {
		out, done := hook(s, op)
		if all.Append(out); !done {
			return all, false
		}
	}
	return all, true
}

// skip is the answer of a hook that has nothing to do.
func skip() (plan.Output, bool) {
	return plan.Output{}, true
}

// only is that of one which ends the pod's turn, with a task or, if that is nil, by waiting.
func only(task *plan.Task) (out plan.Output, done bool) {
	out.Add(task)
	return out, false
}

// ifAny is only if there are steps, and otherwise skip.
func ifAny(steps ...plan.Step) (plan.Output, bool) {
	if len(steps) == 0 {
		return skip()
	}
	return only(plan.Do(steps...))
}

// disturbing is a task that must not rest on a cache that is behind.
func (op *Operation) disturbing(event *plan.Note, steps ...plan.Step) *plan.Task {
	return &plan.Task{Steps: steps, NeedsFreshRead: true, Instance: op.Instance.Name, Event: event}
}

// idle is true of a live pod of a wanted instance, for which no step of a change is ready.
func (op *Operation) idle() bool {
	return op.wanted() && !op.Stepping
}

func (op *Operation) wanted() bool {
	return op.Instance.Target != nil && op.Instance.Pod.Live()
}
