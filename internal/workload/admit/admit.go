// Package admit is the fourth stage of a decision. It passes each change through the gates, in order.
// The gates are asked again in every pass until the change is applied, so a drain is called off if one of them closes.
package admit

import (
	"cmp"
	"slices"

	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

// Gate is one rule about when a change may go ahead.
type Gate interface {
	Check(s *observe.State, c diff.Change) Verdict
}

// Counter is a Gate whose answer depends on the changes that this pass has allowed so far. It lasts for one pass.
type Counter interface {
	Count(s *observe.State, allowed Decision)
}

// Outcome is a gate's answer.
type Outcome int

// The outcomes. Wait is for now, and Hold is the user's choice.
const (
	Allow Outcome = iota
	Wait
	Hold
)

// Verdict is an outcome, with what the status is to say of it and what it takes.
type Verdict struct {
	Outcome  Outcome
	Findings []plan.Finding
	Budget   BudgetUse
	// Placeholder is set if the change depends on the scheduler's answer to its placeholders.
	Placeholder *PlaceholderUse
}

// Decision is the verdict of all gates on one change.
type Decision struct {
	diff.Change
	Verdict
}

// Allowed is false of the zero Decision.
func (d Decision) Allowed() bool {
	return d.Kind != diff.None && d.Outcome == Allow
}

// Decisions are those on each change and on the fallbacks that were tried. An instance has at most one that is allowed.
type Decisions []Decision

// Admit tries each change and then its fallbacks, until one is allowed.
func Admit(s *observe.State, changes []diff.Change, gates []Gate) Decisions {
	decisions := make(Decisions, 0, len(changes))
	try := func(c diff.Change) bool {
		decision := decide(s, c, gates)
		decisions = append(decisions, decision)
		if !decision.Allowed() {
			return false
		}
		for _, gate := range gates {
			if counter, counts := gate.(Counter); counts {
				counter.Count(s, decision)
			}
		}
		return true
	}
	for _, change := range changes {
		if !try(change) {
			_ = slices.ContainsFunc(change.Fallbacks, try)
		}
	}
	return decisions
}

func decide(s *observe.State, c diff.Change, gates []Gate) Decision {
	var all Verdict
	for _, gate := range gates {
		verdict := gate.Check(s, c)
		verdict.Findings = append(all.Findings, verdict.Findings...)
		verdict.Budget, verdict.Placeholder = cmp.Or(verdict.Budget, all.Budget), cmp.Or(verdict.Placeholder, all.Placeholder)
		if all = verdict; all.Outcome != Allow {
			break
		}
	}
	return Decision{c, all}
}

// ByInstance has, for each instance that lacks something, the decision that is allowed, or else that on the whole change.
func (d Decisions) ByInstance() map[*observe.InstanceState]*Decision {
	chosen := make(map[*observe.InstanceState]*Decision, len(d))
	for i := range d {
		if decision := &d[i]; chosen[decision.Instance] == nil || decision.Allowed() {
			chosen[decision.Instance] = decision
		}
	}
	return chosen
}

func allow() Verdict {
	return Verdict{}
}

// allowIf waits in silence, for where the status has a better cause to name.
func allowIf(allowed bool) Verdict {
	if allowed {
		return Verdict{}
	}
	return Verdict{Outcome: Wait}
}

func wait(reason, format string, args ...any) Verdict {
	return Verdict{Outcome: Wait, Findings: []plan.Finding{plan.Findingf(plan.Waiting, reason, format, args...)}}
}

func stall(reason, format string, args ...any) Verdict {
	return Verdict{Outcome: Wait, Findings: []plan.Finding{plan.Findingf(plan.Stalled, reason, format, args...)}}
}
