// Package rotate gets new content from a grant's source into the instance's Secret, and from there into the container.
// What disturbs nothing it does by itself. A restart or a new pod is a change, which passes the gates first.
package rotate

import (
	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// Next plans the next step of a rotation that stops nothing, and so needs no budget. It is nil if there is none for now.
// evicting is set if the pod's eviction for an expiry is ready to go ahead.
func Next(s *observe.State, pod *observe.Pod, evicting bool) *plan.Task {
	for i := range pod.Grants {
		g := &pod.Grants[i]
		var task *plan.Task
		switch {
		case !g.Pending() || g.Method(pod) != v1alpha1.ToleratesReload:
		case s.KeepsOldContent(pod, g):
		case evicting && s.BeyondRotation(pod, g):
			// Trying it again must not put off the eviction that it has earned.
		case g.Stage() == record.StageRestarted:
			task = checkRestart(s, pod, g)
		case g.Stale:
			task = Rewrite(s, pod, pod.Grants[i:i+1])
		default:
			var arrived bool
			if task, arrived = Deliver(s, pod, g); arrived {
				task = reload(s, pod, g)
			}
		}
		if task != nil {
			return task
		}
	}
	return nil
}

// ByEviction are the rotations that the pod's successor completes, and the attempts in place that this gives up.
func ByEviction(pod *observe.Pod, revises bool) (rotations []plan.RotationResult) {
	for i := range pod.Grants {
		g := &pod.Grants[i]
		if !g.Pending() {
			continue
		}
		if d := g.Delivery(); d.Stage != record.StageNone && !d.Failed() && !revises && g.Tolerates() != v1alpha1.ToleratesReplace {
			rotations = append(rotations, plan.RotationResult{Kind: g.Tolerates(), Failed: true})
		}
		rotations = append(rotations, plan.RotationResult{Kind: v1alpha1.ToleratesReplace})
	}
	return rotations
}
