// Package rollout decides what to do next about one Workload, and says why. It does no I/O:
// Decide turns a snapshot into a Plan, and all that must outlast a crash is in the objects.
package rollout

import (
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/advance"
	"github.com/podstead/podstead/internal/workload/backup"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/objects"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/order"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/replication"
	"github.com/podstead/podstead/internal/workload/status"
)

// Plan is what to do now.
type Plan struct {
	// Prerequisites must succeed before any of Tasks starts. Those are independent of each other.
	Prerequisites []plan.Step
	Tasks         []plan.Task
	// Probes are all that are to run until the next plan.
	Probes []plan.Probe
	// Recheck is how soon the mere passing of time calls for a new plan, or zero for never.
	Recheck time.Duration
	// Evictions are, by pod, those that are due, whether or not their turn has come.
	Evictions map[string]Eviction
	// PodsAhead is set if there are tasks, and the pods refer to a revision or content that the snapshot lacks, as when a cache is behind.
	PodsAhead bool
	// Premature is set while something is about to happen that would overtake the plan. Only its Probes and Recheck count.
	Premature bool
	// Incomplete is set, and nothing else, if the snapshot leaves out parked instances that the plan depends on.
	Incomplete bool

	status.Report

	state   *observe.State
	touched sets.Set[string]
}

// Eviction is one that is due.
type Eviction struct {
	// BlockedByBudget is set if its turn has come, and a disruption budget does not allow it.
	BlockedByBudget bool
}

// Decide runs the stages: observe, diff, order, admit and advance.
func Decide(snapshot *observe.Snapshot) *Plan {
	rules := policy()
	s := observe.Observe(snapshot)
	if s.Incomplete() {
		return &Plan{Incomplete: true}
	}
	changes := order.Order(s, diff.Diff(s, rules.detectors), rules.comparators)
	decisions := admit.Admit(s, changes, rules.gates(changes))

	advanced := advance.Advance(s, decisions, rules.hooks)
	backups := backup.Plan(s, decisions, advanced.Tasks)
	out := backups.Output
	for _, routine := range rules.routine {
		out.Append(routine(s))
	}
	out.Append(advanced)
	report := status.Summarise(s, decisions, out, backups.Status)
	touched := touchedBy(decisions, out.Tasks)
	if s.Incomplete() || touched.HasAny(s.Parked.Witnesses()...) {
		return &Plan{Incomplete: true}
	}
	probes, premature := replication.Probes(s, underWay(decisions, out) || backups.AwaitsAnswers), replication.Premature(s)
	return &Plan{
		Prerequisites: objects.NewRevision(s), Tasks: out.Tasks, Probes: probes, Recheck: s.Clock.Recheck(),
		Evictions: evictions(decisions), PodsAhead: len(out.Tasks) > 0 && s.PodsAhead(), Premature: premature, Report: report,
		state: s, touched: touched,
	}
}

// underWay is true unless all is done, or held by the user's choice.
func underWay(decisions admit.Decisions, out plan.Output) bool {
	return slices.ContainsFunc(decisions, func(d admit.Decision) bool { return d.Outcome != admit.Hold }) ||
		slices.ContainsFunc(out.Findings, func(f plan.Finding) bool { return f.Severity == plan.Working })
}

func evictions(decisions admit.Decisions) map[string]Eviction {
	due := map[string]Eviction{}
	for i := range decisions {
		if d := &decisions[i]; d.Evicts() {
			due[d.Instance.Name] = Eviction{BlockedByBudget: !d.Allowed() && (d.Budget.Blocked || due[d.Instance.Name].BlockedByBudget)}
		}
	}
	return due
}
