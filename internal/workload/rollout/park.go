package rollout

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/admit"
	"github.com/podstead/podstead/internal/workload/advance"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/objects"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/placeholder"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/status"
)

// Park returns the instances that the next snapshot may leave out, or nil. It changes the Parked of this plan's snapshot.
func (p *Plan) Park() *observe.Parked {
	rules, demands := policy(), placeholder.Demands{}
	return observe.Park(p.state, p.touched, func(alone *observe.State, of *observe.InstanceState) (string, bool) {
		var waiting admit.Decisions
		var class strings.Builder
		for _, whole := range diff.Diff(alone, rules.detectors) {
			for _, c := range append([]diff.Change{whole}, whole.Fallbacks...) {
				if !onlyWaitsItsTurn(alone, c) {
					return "", false
				}
				waiting = append(waiting, admit.Decision{Change: c, Verdict: admit.Verdict{Outcome: admit.Wait}})
				describe(&class, alone, c, demands)
			}
		}
		// The pass may have had no call to ask these, and they set the instance's timers.
		out := advance.Advance(alone, waiting, rules.hooks)
		out.Append(objects.ClaimsOf(alone, of))
		return class.String(), len(out.Tasks)+len(out.Findings) == 0 && status.HasNoFault(alone, waiting)
	})
}

// onlyWaitsItsTurn is true of a change that no gate would hold up or let by for a reason of the instance's own, but for room on its node.
func onlyWaitsItsTurn(s *observe.State, c diff.Change) bool {
	return c.Updates() && c.Deadline.IsZero() && !c.Urgent && s.MissingContent(c.Instance, c.Target, false) == "" && diagnose.LostVolume(s, c.Instance.Name, nil) == ""
}

// describe writes all that the comparators and gates ask of such a change.
func describe(class *strings.Builder, s *observe.State, c diff.Change, demands placeholder.Demands) {
	fmt.Fprintln(class, c.Kind, c.Revises, c.Resizes, c.ForExpiry, c.RequestedAt.Unix(), c.Contents, len(c.Rotations), slices.Sorted(maps.Keys(c.Images)))
	if node := s.Nodes[c.Instance.Pod.Spec.NodeName]; c.Kind == diff.Replace && node != nil && len(node.Status.Allocatable) > 0 {
		fmt.Fprintln(class, demands.Successor(s, c.Instance.Pod, c.Target).TakesOldPlace(node))
	}
}

// touchedBy are the instances that a pass does something to, or lets go ahead.
func touchedBy(decisions admit.Decisions, tasks []plan.Task) sets.Set[string] {
	names := sets.New[string]()
	for i := range decisions {
		if d := &decisions[i]; d.Allowed() || d.Placeholder != nil && d.Placeholder.Create != nil {
			names.Insert(d.Instance.Name)
		}
	}
	for _, task := range tasks {
		for _, step := range task.Steps {
			names.Insert(step.Object.GetLabels()[v1alpha1.LabelInstance])
		}
	}
	return names
}
