package observe

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// ResizePending is true while the node puts off a resize.
func (p *Pod) ResizePending() bool {
	return p.Condition(corev1.PodResizePending).Status == corev1.ConditionTrue
}

// Resized reports whether the running containers have the memory that the spec gives them, and
// the node has nothing left to do. Its cpu figures are rounded, and cannot be compared.
func (p *Pod) Resized() bool {
	if p.ResizePending() || p.Condition(corev1.PodResizeInProgress).Status == corev1.ConditionTrue {
		return false
	}
	for _, container := range render.LongRunning(&p.Spec) {
		reported := p.Container(container.Name)
		if !p.Running(container.Name) {
			continue
		}
		if reported.Resources == nil || !equality.Semantic.DeepEqual(reported.Resources.Limits.Memory(), container.Resources.Limits.Memory()) {
			return false
		}
		if allocated, known := reported.AllocatedResources[corev1.ResourceCPU]; known && !allocated.Equal(*container.Resources.Requests.Cpu()) {
			return false
		}
	}
	return true
}

// WithResourcesOf gives a copy of the pod the template's memory and cpu, and reports whether it lacked them.
func (p *Pod) WithResourcesOf(workload *v1alpha1.Workload, template *render.Template) (*corev1.Pod, bool) {
	resized, differs := p.DeepCopy(), false
	for _, wanted := range render.LongRunning(&render.Pod(workload, template, p.Instance).Spec) {
		if container := render.FindContainer(&resized.Spec, wanted.Name); container != nil {
			differs = render.Resize(container, wanted) || differs
		}
	}
	return resized, differs
}
