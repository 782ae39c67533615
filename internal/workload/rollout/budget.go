package rollout

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// budget is the one account that every interruption draws on.
type budget struct {
	// limit is rollout.maxUnavailable, and down how many wanted instances count against it.
	limit, down int
	budgets     []*coveringBudget
	// awaited is set while the spec's disruption budget does not yet stand as written.
	awaited bool
	// firstDown is the lowest instance that is not available, or nil.
	firstDown *member
	// taken is set once this plan takes a healthy pod out of service, and returning says whether one is on its way back.
	taken     bool
	returning *bool
}

// coveringBudget is a PodDisruptionBudget that may select the Workload's pods.
type coveringBudget struct {
	*policyv1.PodDisruptionBudget
	selector labels.Selector
	ours     bool
	// spent is set once this plan draws on it. A second write would conflict with the first.
	spent bool
	// striking are the pods that this plan takes out of its count without asking.
	striking []string
}

// keepBudget makes, updates or deletes the Workload's PodDisruptionBudget.
func (p *planner) keepBudget() {
	wanted := render.Budget(p.Workload)
	i := slices.IndexFunc(p.Budgets, func(b policyv1.PodDisruptionBudget) bool { return b.Name == p.Workload.Name && p.mayUse(&b) })
	switch {
	case wanted == nil && i >= 0 && p.owns(&p.Budgets[i]):
		event := &Note{"DeletedBudget", "Deleted PodDisruptionBudget " + p.Workload.Name + ": the spec has no pod.disruptionBudget"}
		p.add(Task{Steps: []Step{{Verb: Delete, Object: &p.Budgets[i]}}, Risky: true, Event: event})
	case wanted != nil && i < 0:
		p.budget.awaited = true
		p.do(Step{Verb: Create, Object: wanted})
	case wanted != nil:
		updated := p.Budgets[i].DeepCopy()
		updated.Spec = wanted.Spec
		if adopted := p.adopt(updated); adopted || !equality.Semantic.DeepEqual(updated.Spec, p.Budgets[i].Spec) {
			p.budget.awaited = true
			p.add(Task{Steps: []Step{{Verb: Patch, Base: &p.Budgets[i], Object: updated}}, Risky: adopted})
		} else {
			p.recount(&p.Budgets[i])
		}
	}
}

// WorkloadOfBudget names the Workload whose pods alone a budget selects. It is empty for one that could select any.
func WorkloadOfBudget(budget metav1.Object) string {
	if budget.GetLabels()[v1alpha1.LabelWorkload] == budget.GetName() {
		return budget.GetName()
	}
	return ""
}

func (p *planner) openBudget() {
	p.budget.limit = p.policy.maxUnavailable
	for _, m := range p.members {
		if m.pod == nil || !m.pod.available {
			p.budget.down, p.budget.firstDown = p.budget.down+1, cmp.Or(p.budget.firstDown, m)
		}
	}
	for i := range p.Budgets {
		found := &p.Budgets[i]
		if other := WorkloadOfBudget(found); other != "" && other != p.Workload.Name {
			continue
		}
		if selector, err := metav1.LabelSelectorAsSelector(found.Spec.Selector); err == nil {
			p.budget.budgets = append(p.budget.budgets, &coveringBudget{PodDisruptionBudget: found, selector: selector, ours: p.owns(found)})
		}
	}
	slices.SortFunc(p.budget.budgets, func(a, b *coveringBudget) int { return strings.Compare(a.Name, b.Name) })
}

// hasRoomFor leaves the pod itself out of the count, as it may be down already.
func (b *budget) hasRoomFor(pod *pod) bool {
	others := b.down
	if !pod.available {
		others--
	}
	return others < b.limit
}

func (b *budget) spend(pod *pod) {
	if pod.available {
		b.down++
	}
	pod.leaving = true
}

// covering lists the budgets that select the pod, or would if it were labelled in.
func (b *budget) covering(pod *pod) []*coveringBudget {
	var covering []*coveringBudget
	for _, candidate := range b.budgets {
		if candidate.ours || candidate.selector.Matches(labels.Set(pod.Labels)) {
			covering = append(covering, candidate)
		}
	}
	return covering
}

func (p *pod) budgeted() bool {
	return p.Labels[v1alpha1.LabelBudgeted] == "true"
}

// reserve takes one disruption for a pod as the Eviction API does, by a compare-and-swap of the
// budget's status. Merely reading the budget, or a dry-run eviction, would race with a drain.
func (p *planner) reserve(pod *pod, covering []*coveringBudget, why string) (steps []Step, allowed bool) {
	switch {
	case p.budget.awaited:
		return nil, false
	case len(covering) == 0:
		return nil, true
	case len(covering) > 1:
		p.wait(v1alpha1.ReasonOverlappingBudgets, "%s", overlapMessage(pod, covering))
		pod.barred = true
		return nil, false
	}
	found := covering[0]
	if found.spent || found.Status.ObservedGeneration < found.Generation {
		return nil, false
	}

	_, held := found.Status.DisruptedPods[pod.Name]
	switch counted := pod.ready() && !held && (pod.budgeted() || !found.ours); {
	case counted && found.Status.DisruptionsAllowed > 0:
	case !counted && p.othersServing(pod, found) >= int(found.Status.DesiredHealthy):
		// The budget already has this pod as lost, so there is nothing to take. Only we can know that
		// the others serve, as Kubernetes does not count one whose sidecar is broken.
	default:
		p.wait(v1alpha1.ReasonWaitingForBudget, "PodDisruptionBudget %s allows no disruption of %s now: it needs %d healthy and has %d (%s)",
			found.Name, pod.Name, found.Status.DesiredHealthy, found.Status.CurrentHealthy, why)
		pod.barred = true
		return nil, false
	}

	found.spent = true
	reserved := found.DeepCopy()
	// A pod that is unready may not be so in the status yet. If it is, Kubernetes soon gives the disruption back.
	if !held {
		reserved.Status.DisruptionsAllowed = max(reserved.Status.DisruptionsAllowed-1, 0)
	}
	reserved.Status.DisruptedPods = map[string]metav1.Time{pod.Name: metav1.NewTime(p.Now)}
	maps.Insert(reserved.Status.DisruptedPods, maps.All(found.Status.DisruptedPods))
	return []Step{{Verb: PatchStatus, Base: found.PodDisruptionBudget, Object: reserved}}, true
}

func (p *planner) othersServing(pod *pod, found *coveringBudget) int {
	// Another's budget may select pods that we cannot see, so its own count is the start.
	count := 0
	if !found.ours {
		count = int(found.Status.CurrentHealthy)
	}
	for _, other := range p.pods {
		uncounted := found.ours || !other.ready() && found.selector.Matches(labels.Set(other.Labels))
		if _, going := found.Status.DisruptedPods[other.Name]; other != pod && other.serving && uncounted && !going {
			count++
		}
	}
	return count
}

// release gives back what reserve took. Left alone, the entry would block drains for two minutes.
func (p *planner) release(pod *pod) []Step {
	var steps []Step
	for _, found := range p.budget.covering(pod) {
		if _, held := found.Status.DisruptedPods[pod.Name]; held {
			released := found.DeepCopy()
			delete(released.Status.DisruptedPods, pod.Name)
			steps = append(steps, Step{Verb: PatchStatus, Base: found.PodDisruptionBudget, Object: released})
		}
	}
	return steps
}

func overlapMessage(pod *pod, covering []*coveringBudget) string {
	var names []string
	for _, found := range covering {
		names = append(names, found.Name)
	}
	return "PodDisruptionBudgets " + strings.Join(names, " and ") + " all select " + pod.Name + ", so Kubernetes will evict nothing; keep one"
}
