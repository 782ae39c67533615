package rollout

import (
	"cmp"
	"slices"
	"time"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/podstead/podstead/internal/workload/render"
)

// historyLimit is how many past specs are kept, besides those that instances still run.
const historyLimit = 10

// revisionTime is when the current templates were first seen.
func (p *planner) revisionTime() time.Time {
	if status := &p.Workload.Status; status.Revision == p.revision && status.RevisionTime != nil {
		return status.RevisionTime.Time
	}
	return p.Now
}

// keepHistory records the spec before any pod is made from it.
func (p *planner) keepHistory() {
	var history []*appsv1.ControllerRevision
	for i := range p.History {
		if p.mayUse(&p.History[i]) {
			history = append(history, &p.History[i])
		}
	}
	slices.SortFunc(history, func(a, b *appsv1.ControllerRevision) int {
		return cmp.Or(cmp.Compare(b.Revision, a.Revision), cmp.Compare(a.Name, b.Name))
	})
	next := int64(1)
	if len(history) > 0 {
		next = history[0].Revision + 1
	}

	name := p.revision
	if !slices.ContainsFunc(history, func(h *appsv1.ControllerRevision) bool { return h.Name == name }) {
		current := render.History(p.Workload, p.Catalog.Current)
		current.Revision = next
		p.plan.Prelude = []Step{{Verb: Create, Object: current}}
	}

	// A revision is in every entry since its template last changed, and only the newest of them is needed.
	needed := revisionsInUse(p.Snapshot)
	for age, entry := range history {
		if age > historyLimit && entry.Name != name && p.owns(entry) && !holdsAny(entry, needed) {
			p.add(Task{Steps: []Step{{Verb: Delete, Object: entry}}, Risky: true})
			continue
		}
		for revision := range render.RevisionsIn(entry) {
			needed.Delete(revision)
		}
		returned := entry.Name == name && age > 0
		if !returned && p.owns(entry) {
			continue
		}
		updated := entry.DeepCopy()
		if returned {
			updated.Revision = next
		}
		p.add(Task{Steps: []Step{{Verb: Patch, Base: entry, Object: updated}}, Risky: p.adopt(updated)})
	}
}
