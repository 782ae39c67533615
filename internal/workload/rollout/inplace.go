package rollout

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// changeInPlace meets a need with one write to the pod. A resize follows from the record that it leaves.
func (p *planner) changeInPlace(m *member) *Task {
	if task, ready := p.prepareRestart(m); !ready {
		return task
	}
	pod, need := m.pod, &m.pod.need
	changed := p.changedPod(m)
	steps := p.rehearseResize(m)

	if pod.interrupts() {
		if len(p.budget.covering(pod)) > 0 {
			changed.Labels[v1alpha1.LabelBudgeted] = "false"
		}
	} else if len(need.images) > 0 && pod.serving && p.mainService() != nil && !pod.refused(stepPin) {
		steps = append(steps, p.pin(pod, slices.Collect(maps.Keys(need.images)))...)
		changed.Labels[v1alpha1.LabelRouted] = "false"
	}
	steps = append(steps, orReplace(m, Step{Verb: Patch, Base: pod.Pod, Object: changed}))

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
	crashed := false
	for name, image := range need.images {
		restartWith(changed, pod, name, image, plannedRestart{At: now, FailedBefore: p.failing(pod, name) && !pod.restartedWorking(name)})
		crashed = crashed || pod.crashed(name)
	}
	for i := range need.rotations {
		hold(changed, need.rotations[i].ID(), p.at(&need.rotations[i], stageRestarted))
	}
	if need.resize {
		editRecord(changed, func(r *record) { r.ResizingSince = &now })
	}
	// A restart hides the crash before it, so the canary's time starts again.
	if need.revise || crashed {
		editRecord(changed, func(r *record) { r.RevisedAt = now })
	}
	if !pod.interrupts() {
		keepSoak(changed, pod)
	} else if pod.healthy && slices.ContainsFunc(need.rotations, func(h holding) bool { return h.held.Has.expires() }) {
		p.noteRenewal(changed)
	}
	return changed
}

// orReplace has a refusal of the step noted on the pod, which is then replaced after all.
func orReplace(m *member, step Step) Step {
	noted := m.pod.DeepCopy()
	editRecord(noted, func(r *record) { r.Refused = m.target.Revision })
	step.IfRefused = &Step{Verb: Patch, Base: m.pod.Pod, Object: noted}
	step.Warning = &Note{"InPlaceRefused", m.Name + " cannot be changed in place"}
	return step
}

// rehearse tries out the steps that come after a drain.
func (p *planner) rehearse(m *member) []Step {
	if m.pod.need.replace && p.beyondEviction(m.pod) {
		return p.rehearseCreation(m)
	} else if m.pod.need.replace {
		return append(p.rehearseCreation(m), Step{Verb: Evict, Object: m.pod.Pod, Rehearsal: true})
	}
	steps := p.rewrite(m.pod, m.pod.need.rotations)
	for i := range steps {
		steps[i].Rehearsal = true
	}
	return append(append(steps, p.rehearseResize(m)...), orReplace(m, Step{Verb: Patch, Base: m.pod.Pod, Object: p.changedPod(m), Rehearsal: true}))
}

// rehearseCreation keeps a pod from being given up for one that the cluster would refuse.
func (p *planner) rehearseCreation(m *member) []Step {
	var steps []Step
	for _, volume := range m.target.Volumes {
		if _, exists := p.claimOf(m.Name, volume.Name); !exists {
			steps = append(steps, Step{Verb: Create, Object: render.Claim(p.Workload, volume, m.identity()), Rehearsal: true})
		}
	}
	for _, grant := range m.target.Grants() {
		if p.secrets[grant.SecretName(m.Instance)] == nil {
			steps = append(steps, Step{Verb: Create, Object: render.GrantSecret(p.Workload, grant, m.Instance), Rehearsal: true})
		}
	}
	successor := render.Pod(p.Workload, m.target, m.identity())
	return append(steps, Step{Verb: Create, Object: successor, DefaultFSGroup: m.target.HasDefaultFSGroup(), Rehearsal: true, WithinQuota: !asksMore(successor, m.pod.Pod)})
}

func asksMore(pod, than *corev1.Pod) bool {
	for _, sum := range []func(*corev1.Pod, resourcehelper.PodResourcesOptions) corev1.ResourceList{resourcehelper.PodRequests, resourcehelper.PodLimits} {
		before := sum(than, resourcehelper.PodResourcesOptions{})
		for name, amount := range sum(pod, resourcehelper.PodResourcesOptions{}) {
			if amount.Cmp(before[name]) > 0 {
				return true
			}
		}
	}
	return false
}

func (p *planner) rehearseResize(m *member) []Step {
	if !m.pod.need.resize {
		return nil
	}
	resized, _ := p.resizedPod(m.pod, m.target)
	return []Step{orReplace(m, Step{Verb: Resize, Base: m.pod.Pod, Object: resized, Rehearsal: true})}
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
		return []Step{orReplace(m, Step{Verb: Resize, Base: pod.Pod, Object: resized})}
	}
	if !pod.resized() {
		return nil
	}
	return []Step{recording(pod, func(r *record) { r.ResizingSince = nil })}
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
