package advance

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/diff"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
)

// refusalMemory is how long a refused step is done without, before it is tried again.
const refusalMemory = time.Minute

// orWithout has a refusal of any of the steps noted on the pod, so that the next plan does without them.
func orWithout(s *observe.State, pod *observe.Pod, kind record.OptionalStep, steps ...plan.Step) []plan.Step {
	noted := recording(pod, func(r *record.Pod) {
		if r.RefusedSteps == nil {
			r.RefusedSteps = map[record.OptionalStep]metav1.Time{}
		}
		r.RefusedSteps[kind] = metav1.NewTime(s.Now)
	})
	for i := range steps {
		steps[i].IfRefused, steps[i].Warning = &noted, plan.Notef(v1alpha1.ReasonRefused, "%s %s", pod.Name, kind.Consequence())
	}
	return steps
}

// ForgetRefusals lets the steps be tried again. For a sidecar that stays down, it first asks by dry run whether a manual endpoint would now be allowed.
func ForgetRefusals(s *observe.State, op *Operation) (plan.Output, bool) {
	pod := op.Instance.Pod
	if len(pod.Record.RefusedSteps) == 0 || !op.idle() || op.Kind != diff.None || pod.Restarting() {
		return skip()
	}
	for _, at := range pod.Record.RefusedSteps {
		if !s.Clock.Reached(at.Add(refusalMemory)) {
			return skip()
		}
	}
	if !pod.SidecarUnready() {
		return ifAny(recording(pod, func(r *record.Pod) { r.RefusedSteps = nil }))
	}
	if !pod.Refused(record.StepManualEndpoint) || s.MainService() == nil {
		return skip()
	}
	forget := recording(pod, func(r *record.Pod) { delete(r.RefusedSteps, record.StepManualEndpoint) })
	return ifAny(append(plan.AsDryRun(manualEndpoint(s, pod, nil)), forget)...)
}
