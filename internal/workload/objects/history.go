package objects

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// HistoryLimit is how many past specs are kept, besides those that instances still run.
const HistoryLimit = 10

// NewRevision records the spec, which must be done before any pod is made from it. It is empty once it has been.
func NewRevision(s *observe.State) []plan.Step {
	history, next := sortedHistory(s)
	if s.SpecInvalid() || slices.ContainsFunc(history, func(entry *appsv1.ControllerRevision) bool { return entry.Name == s.Revision }) {
		return nil
	}
	current := render.History(s.Workload, s.Catalog.Current)
	current.Revision = next
	return []plan.Step{{Verb: plan.Create, Object: current}}
}

// sortedHistory is newest first.
func sortedHistory(s *observe.State) (history []*appsv1.ControllerRevision, next int64) {
	history = slices.DeleteFunc(slices.Clone(s.History), func(entry *appsv1.ControllerRevision) bool { return !s.MayUse(entry) })
	slices.SortFunc(history, func(a, b *appsv1.ControllerRevision) int {
		return cmp.Or(cmp.Compare(b.Revision, a.Revision), cmp.Compare(a.Name, b.Name))
	})
	if len(history) == 0 {
		return nil, 1
	}
	return history, history[0].Revision + 1
}

// History trims the past specs, and moves one that has returned to the front.
func History(s *observe.State) (out plan.Output) {
	if s.SpecInvalid() {
		return out
	}
	history, next := sortedHistory(s)
	// A revision is in every entry since its template last changed, and only the newest of them is needed.
	needed := s.RevisionsInUse()
	for age, entry := range history {
		if age > HistoryLimit && entry.Name != s.Revision && s.Owns(entry) && !observe.HoldsAny(entry, needed) {
			out.Add(&plan.Task{Steps: []plan.Step{{Verb: plan.Delete, Object: entry}}, NeedsFreshRead: true})
			continue
		}
		for revision := range render.RevisionsIn(entry) {
			needed.Delete(revision)
		}
		returned := entry.Name == s.Revision && age > 0
		if !returned && s.Owns(entry) {
			continue
		}
		updated := entry.DeepCopy()
		if returned {
			updated.Revision = next
		}
		out.Add(&plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: entry, Object: updated}}, NeedsFreshRead: s.Adopt(updated)})
	}
	return out
}
