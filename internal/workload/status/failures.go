package status

import (
	"cmp"
	"slices"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diagnose"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

func (r *Report) findRefusals(s *observe.State) {
	for _, each := range s.Wanted {
		if !each.Pod.Live() || !each.Pod.Refused(record.StepManualEndpoint) {
			continue
		}
		message := each.Name + " " + record.StepManualEndpoint.Consequence() + "; the events have the cluster's refusal"
		r.note(plan.Degraded, v1alpha1.ReasonRefused, "%s", message)
		if each.Pod.Healthy && each.Pod.SidecarUnready() {
			r.note(plan.Stale, v1alpha1.ReasonRefused, "%s", message)
		}
	}
}

func (r *Report) findFailures(s *observe.State) {
	for _, each := range slices.Backward(s.Wanted) {
		pod := each.Pod
		if pod != nil && pod.Template == each.Target && !pod.Healthy {
			r.first[plan.Stalled] = cmp.Or(r.first[plan.Stalled], diagnose.Permanent(pod))
		}
		if !pod.Live() {
			continue
		}
		if loss := diagnose.LostVolume(s, each.Name, pod.Template); loss != "" && pod.Healthy {
			r.note(plan.Degraded, v1alpha1.ReasonVolumeUnavailable, "%s would not start again: %s", each.Name, loss)
		}
		// Only its node can say that such a pod is lost, and nothing watches that.
		if !s.AllNodes && pod.Healthy && pod.SidecarUnready() && s.Nodes[pod.Spec.NodeName] != nil {
			s.Clock.RecheckAfter(diagnose.AnswerLifetime)
		}
		for _, sidecar := range pod.Optional {
			if reported := pod.Container(sidecar); s.Failing(pod, sidecar) {
				cause := cmp.Or(diagnose.RootAdvice(reported), diagnose.Container(reported))
				if s.Unprotected(pod) {
					cause += "; the pod is therefore Pending, and a drain can take it regardless of the disruption budget"
				}
				r.note(plan.Degraded, v1alpha1.ReasonSidecarFailing, "in %s, %s", each.Name, cause)
			}
		}
		if covering := s.Covering(pod); len(covering) > 1 {
			r.note(plan.Degraded, v1alpha1.ReasonOverlappingBudgets, "%s", diagnose.OverlappingBudgets(pod, covering))
		}
	}
}

// findOutage prefers a cause that has a reason of its own. Others get the given one.
func (r *Report) findOutage(s *observe.State, reason string) {
	var other, lostNode *plan.Note
	for each := range s.Instances {
		cause := diagnose.OutsideCause(s, each.Pod)
		if cause != nil && cause.Reason == v1alpha1.ReasonNodeLost {
			setOnce(&lostNode, cause.Reason, "%s %s", each.Name, cause.Message)
		}
		switch {
		case cause == nil:
		case cause.Reason == "":
			setOnce(&other, reason, "%s %s", each.Name, cause.Message)
		case diagnose.NeedsPerson(s, each.Pod):
			r.note(plan.Stalled, cause.Reason, "%s %s", each.Name, cause.Message)
			fallthrough
		default:
			setOnce(&r.outage, cause.Reason, "%s %s", each.Name, cause.Message)
		}
	}
	r.outage = cmp.Or(r.outage, other)
	// Stalled takes the place of every other message, and a lost node may be what keeps its advice from working.
	if stalled := r.first[plan.Stalled]; stalled != nil && lostNode != nil && stalled.Reason != v1alpha1.ReasonNodeLost {
		r.first[plan.Stalled] = plan.Notef(stalled.Reason, "%s. Also, %s", stalled.Message, lostNode.Message)
	}
}
