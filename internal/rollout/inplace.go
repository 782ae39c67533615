package rollout

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/render"
)

// changeInPlace meets a need with one write to the pod. A resize follows from the record that it leaves.
func (p *planner) changeInPlace(m *member) *Task {
	pod, need := m.pod, &m.pod.need
	changed := p.changedPod(m)
	steps := p.rehearseResize(m)

	if pod.interrupts() {
		if len(p.budget.covering(pod)) > 0 {
			changed.Labels[v1alpha1.LabelBudgeted] = "false"
		}
	} else if len(need.images) > 0 && pod.serving && p.mainService() != nil {
		steps = append(steps, p.pin(pod, slices.Collect(maps.Keys(need.images)))...)
		changed.Labels[v1alpha1.LabelRouted] = "false"
	}
	steps = append(steps, Step{Verb: Patch, Base: pod.Pod, Object: changed, IfRefused: refusal(m)})

	event := &Note{"Patching", "Updated the metadata of " + m.Name}
	if len(need.images) > 0 {
		event = &Note{"Restarting", fmt.Sprintf("Restarting %s in %s", strings.Join(slices.Sorted(maps.Keys(need.images)), ", "), m.Name)}
	} else if need.resize {
		event = &Note{"Resizing", "Resizing " + m.Name}
	}
	event.Message += ": " + need.why()
	return &Task{Steps: steps, Risky: need.restarts() || need.resize, Event: event}
}

func (p *planner) changedPod(m *member) *corev1.Pod {
	pod, need := m.pod, &m.pod.need
	changed := pod.DeepCopy()
	if need.revise {
		wanted := render.Pod(p.Workload, m.target, m.identity())
		delete(wanted.Labels, v1alpha1.LabelRouted)
		delete(wanted.Labels, v1alpha1.LabelBudgeted)
		render.MergeMetadata(changed, wanted)
	}
	if len(need.images) == 0 && !need.resize {
		return changed
	}

	now := metav1.NewTime(p.Now)
	for name, image := range need.images {
		restartWith(changed, pod, name, image, plannedRestart{At: now})
	}
	editRecord(changed, func(r *record) {
		if need.resize {
			r.ResizingSince = &now
		}
		if pod.available && !pod.interrupts() {
			r.AvailableAs = pod.status(v1alpha1.MainContainer).ContainerID
		}
	})
	return changed
}

// refusal notes on the pod that it has to be replaced after all.
func refusal(m *member) *Step {
	noted := m.pod.DeepCopy()
	editRecord(noted, func(r *record) { r.Refused = m.target.Revision })
	return &Step{Verb: Patch, Base: m.pod.Pod, Object: noted}
}

// rehearse tries out the steps that come after a drain.
func (p *planner) rehearse(m *member) []Step {
	if m.pod.need.replace {
		return append(p.rehearseCreation(m), Step{Verb: Evict, Object: m.pod.Pod, Rehearsal: true})
	}
	return append(p.rehearseResize(m), Step{Verb: Patch, Base: m.pod.Pod, Object: p.changedPod(m), Rehearsal: true, IfRefused: refusal(m)})
}

// rehearseCreation keeps a pod from being given up for one that the cluster would refuse.
func (p *planner) rehearseCreation(m *member) []Step {
	return []Step{{Verb: Create, Object: render.Pod(p.Workload, m.target, m.identity()), Rehearsal: true}}
}

func (p *planner) rehearseResize(m *member) []Step {
	if !m.pod.need.resize {
		return nil
	}
	resized, _ := p.resizedPod(m.pod, m.target)
	return []Step{{Verb: Resize, Base: m.pod.Pod, Object: resized, Rehearsal: true, IfRefused: refusal(m)}}
}

// resizedPod gives a copy of the pod the template's memory and cpu, and reports whether it lacked them.
func (p *planner) resizedPod(pod *pod, template *render.Template) (*corev1.Pod, bool) {
	resized, differs := pod.DeepCopy(), false
	for _, wanted := range render.LongRunning(&render.Pod(p.Workload, template, pod.instance).Spec) {
		if container := render.FindContainer(&resized.Spec, wanted.Name); container != nil {
			differs = render.Resize(container, wanted) || differs
		}
	}
	return resized, differs
}

// continueResize asks for the resize that the record calls for, and closes the record once it is done.
func (p *planner) continueResize(m *member) []Step {
	pod := m.pod
	if pod.record.ResizingSince == nil || pod.template == nil || pod.need.resize || pod.need.replace {
		return nil
	}
	if resized, differs := p.resizedPod(pod, pod.template); differs {
		return []Step{{Verb: Resize, Base: pod.Pod, Object: resized, IfRefused: refusal(m)}}
	}
	if !pod.resized() {
		return nil
	}
	done := pod.DeepCopy()
	editRecord(done, func(r *record) { r.ResizingSince = nil })
	return []Step{{Verb: Patch, Base: pod.Pod, Object: done}}
}

// resized reports whether the running containers have the memory that the spec gives them, and
// the node has nothing left to do. Its cpu figures are rounded, and cannot be compared.
func (p *pod) resized() bool {
	for _, kind := range []corev1.PodConditionType{corev1.PodResizePending, corev1.PodResizeInProgress} {
		if p.condition(kind).Status == corev1.ConditionTrue {
			return false
		}
	}
	for _, container := range render.LongRunning(&p.Spec) {
		status := p.status(container.Name)
		if !p.running(container.Name) {
			continue
		}
		if status.Resources == nil || !equality.Semantic.DeepEqual(status.Resources.Limits.Memory(), container.Resources.Limits.Memory()) {
			return false
		}
		if allocated, reported := status.AllocatedResources[corev1.ResourceCPU]; reported && !allocated.Equal(*container.Resources.Requests.Cpu()) {
			return false
		}
	}
	return true
}
