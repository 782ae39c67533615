package advance

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
	"github.com/podstead/podstead/internal/workload/rotate"
)

// FinishResize asks for the resize that the record calls for, and closes the record once it is done.
func FinishResize(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if pod.Record.ResizingSince == nil || !op.wanted() || pod.Template == nil || op.Resizes || op.Kind == diff.Replace {
		return skip()
	}
	if resized, differs := pod.WithResourcesOf(s.Workload, pod.Template); differs {
		return ifAny(orReplace(pod, op.Instance.Target, plan.Step{Verb: plan.Resize, Base: pod.Pod, Object: resized}))
	}
	if !pod.Resized() {
		return skip()
	}
	return ifAny(recording(pod, func(r *record.Pod) { r.ResizingSince = nil }))
}

// RestoreImage gives a container that is down for want of its digest the image that a new pod would have.
func RestoreImage(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if len(pod.Record.Restarts) == 0 || !op.idle() || pod.Template == nil {
		return skip()
	}
	for _, container := range pod.Template.Containers() {
		spec, reported := render.FindContainer(&pod.Spec, container.Name), pod.Container(container.Name)
		if spec == nil || !observe.Unpullable(reported) || spec.Image == string(container.Image) || !diff.IsRestartImage(spec.Image) {
			continue
		}
		changed := pod.DeepCopy()
		restartWith(changed, pod, container.Name, string(container.Image), record.Restart{At: metav1.NewTime(s.Now)})
		event := plan.Notef("Restarting", "Starting %s in %s from %s: the node cannot get the digest that it ran (%s)", container.Name, pod.Name, container.Image, reported.State.Waiting.Reason)
		return ifAny(plan.Step{Verb: plan.Patch, Base: pod.Pod, Object: changed, Event: event})
	}
	return skip()
}

// FinishRenewal lets the next one begin.
func FinishRenewal(_ *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if pod.Record.RenewingSince.IsZero() || !pod.Available || !op.idle() {
		return skip()
	}
	return ifAny(recording(pod, func(r *record.Pod) { r.RenewingSince = metav1.Time{} }))
}

// Reload goes on with the rotations that stop nothing. They come before an eviction, which can be
// refused for ever, and must not keep certificates from being renewed.
func Reload(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	// One operation at a time: a node that is stopping a container delivers no files meanwhile.
	if !pod.Live() || pod.Draining() || pod.Restarting() || !op.Evicts() && (op.Stepping || op.Allowed() && op.Revises) {
		return skip()
	}
	if task := rotate.Next(s, pod, op.Stepping && op.ForExpiry); task != nil {
		return only(task)
	}
	return skip()
}

// ResumeDelivery goes on with an overdue renewal whose restart was called off, since the pod may be one that cannot be replaced.
func ResumeDelivery(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if !op.wanted() || op.Allowed() || pod.Draining() || pod.Restarting() || !s.Policy.InPlace {
		return skip()
	}
	for i := range pod.Grants {
		if g := &pod.Grants[i]; !g.Stale && g.Pending() && g.Method(pod) == v1alpha1.ToleratesRestart && s.Overdue(g) {
			if task, _ := rotate.Deliver(s, pod, g); task != nil {
				return only(task)
			}
		}
	}
	return skip()
}
