package rollout

import (
	"maps"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// refusalMemory is how long a refused step is done without, before it is tried again.
const refusalMemory = time.Minute

// optionalStep only softens a disturbance, so there is a safe way on without it.
type optionalStep string

const (
	// Without a pin, a sidecar's restart takes the pod out of its Services, and so is drained and draws on the budget.
	stepPin optionalStep = "pin"
	// Without a drain or a reservation, the pod is evicted, which asks the disruption budget by itself.
	stepDrain optionalStep = "drain"
	// Without a stand-in, the status says that the pod is unprotected.
	stepStandIn optionalStep = "standIn"
)

var withoutStep = map[optionalStep]string{
	stepPin:     " cannot be listed in an EndpointSlice of the operator's, so it is out of its Service while any sidecar is down",
	stepDrain:   " cannot be drained, so it is evicted instead",
	stepStandIn: " cannot run a stand-in for its sidecar",
}

func (p *pod) refused(step optionalStep) bool {
	_, refused := p.record.RefusedSteps[step]
	return refused
}

// orWithout has a refusal of any of the steps noted on the pod, so that the next plan does without them.
func (p *planner) orWithout(pod *pod, kind optionalStep, steps ...Step) []Step {
	if len(steps) == 0 {
		return nil
	}
	noted := recording(pod, func(r *record) {
		all := map[optionalStep]metav1.Time{}
		maps.Copy(all, r.RefusedSteps)
		all[kind], r.RefusedSteps = metav1.NewTime(p.Now), all
	})
	for i := range steps {
		steps[i].IfRefused, steps[i].Warning = &noted, &Note{v1alpha1.ReasonRefused, pod.Name + withoutStep[kind]}
	}
	return steps
}

// forgetRefusals lets the steps be tried again. For a sidecar that stays down, it first asks by dry run whether a pin would now be allowed.
func (p *planner) forgetRefusals(pod *pod) []Step {
	if len(pod.record.RefusedSteps) == 0 || pod.need.any() || pod.busy() {
		return nil
	}
	for _, at := range pod.record.RefusedSteps {
		if !p.reached(at.Add(refusalMemory)) {
			return nil
		}
	}
	if !pod.sidecarUnready() {
		return []Step{recording(pod, func(r *record) { r.RefusedSteps = nil })}
	}
	if !pod.refused(stepPin) || p.mainService() == nil {
		return nil
	}
	steps := p.pin(pod, nil)
	for i := range steps {
		steps[i].Rehearsal = true
	}
	return append(steps, recording(pod, func(r *record) { delete(r.RefusedSteps, stepPin) }))
}

func (p *planner) reportRefusals() {
	r := &p.plan.report
	for _, m := range p.members {
		if !m.pod.live() || !m.pod.refused(stepPin) {
			continue
		}
		message := m.Name + withoutStep[stepPin] + "; the events have the cluster's refusal"
		note(&r.degraded, v1alpha1.ReasonRefused, "%s", message)
		if m.pod.healthy && m.pod.sidecarUnready() {
			note(&r.stale, v1alpha1.ReasonRefused, "%s", message)
		}
	}
}
