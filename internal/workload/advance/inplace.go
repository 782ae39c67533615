package advance

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// DeliverContent gets new content to the node before the restart that is to read it. It is
// written only now, with the budget granted, so that bad content waits with the restart.
func DeliverContent(s *observe.State, op *Operation) (plan.Output, bool) {
	if task := rotate.Rewrite(s, op.Instance.Pod, op.Rotations); task != nil {
		return only(task)
	}
	for i := range op.Rotations {
		if task, arrived := rotate.Deliver(s, op.Instance.Pod, &op.Rotations[i]); !arrived {
			return only(task)
		}
	}
	return skip()
}

// PatchPod makes a change in place, with one write to the pod. A resize follows from the record that it leaves.
func PatchPod(s *observe.State, op *Operation) (plan.Output, bool) {
	if !op.Updates() || op.Kind == diff.Replace {
		return skip()
	}
	pod, changed, steps := op.Instance.Pod, changedPod(s, op), dryRunResize(s, op)
	restarting := slices.Sorted(maps.Keys(op.Images))
	if op.Interrupts() {
		if len(s.Covering(pod)) > 0 {
			changed.Labels[v1alpha1.LabelBudgeted] = "false"
		}
	} else if op.Kind == diff.Restart && mayHaveManualEndpoint(s, pod) {
		steps = append(steps, manualEndpoint(s, pod, restarting)...)
		changed.Labels[v1alpha1.LabelRouted] = "false"
	}
	steps = append(steps, orReplace(op.Instance.Pod, op.Target, plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: changed}))

	switch op.Kind {
	case diff.Restart:
		return only(op.disturbing(plan.Notef("Restarting", "Restarting %s in %s: %s", strings.Join(restarting, ", "), pod.Name, op.Why()), steps...))
	case diff.Resize:
		return only(op.disturbing(plan.Notef("Resizing", "Resizing %s: %s", pod.Name, op.Why()), steps...))
	default:
		return only(&plan.Task{Steps: steps, Event: plan.Notef("Patching", "Updated the metadata of %s: %s", pod.Name, op.Why())})
	}
}

func changedPod(s *observe.State, op *Operation) *corev1.Pod {
	pod := op.Instance.Pod
	changed := pod.DeepCopy()
	if op.Revises {
		wanted := render.Pod(s.Workload, op.Target, op.Instance.As(op.Target))
		delete(wanted.Labels, v1alpha1.LabelRouted)
		delete(wanted.Labels, v1alpha1.LabelBudgeted)
		render.MergeMetadata(changed, wanted)
	}
	if op.Kind == diff.Patch {
		return changed
	}

	now, crashed := metav1.NewTime(s.Now), false
	for name, image := range op.Images {
		restartWith(changed, pod, name, image, record.Restart{At: now, FailedBefore: s.FailsByItself(pod, name)})
		crashed = crashed || pod.Interrupted(name)
	}
	for i := range op.Rotations {
		record.SetGrant(changed, op.Rotations[i].ID(), rotate.At(s, &op.Rotations[i], record.StageRestarted))
	}
	if op.Resizes {
		record.Edit(changed, func(r *record.Pod) { r.ResizingSince = &now })
	}
	// A restart hides the crash before it, so the canary's time starts again.
	if op.Revises || crashed {
		record.Edit(changed, func(r *record.Pod) { r.RevisedAt = now })
	}
	if !op.Interrupts() {
		stayAvailable(changed, pod)
	} else if pod.Healthy && slices.ContainsFunc(op.Rotations, func(g observe.GrantState) bool { return g.Record.Has.Expires() }) {
		record.StartRenewal(changed, s.Now)
	}
	return changed
}

// orReplace has a refusal of the step noted on the pod, which is then replaced after all.
func orReplace(pod *observe.Pod, target *render.Template, step plan.Step) plan.Step {
	step.IfRefused = new(recording(pod, func(r *record.Pod) { r.Refused = target.Revision }))
	step.Warning = plan.Notef("InPlaceRefused", "%s cannot be changed in place", pod.Name)
	return step
}
