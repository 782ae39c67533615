package check

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/podstead/podstead/internal/workload/render"
)

const (
	mebibyte = 1 << 20

	// The API server's default --service-node-port-range.
	firstNodePort, lastNodePort = 30000, 32767
)

func (s *subject) checkBudget() {
	budget := orZero(orZero(s.workload.Spec.Pod).DisruptionBudget)
	if field, problem := render.BudgetDeadlock(budget, len(s.workload.Instances.Wanted)); field != "" {
		s.report(CodeBudgetBlocksEviction, "spec.pod.disruptionBudget."+field, "%s", problem)
	}
}

func (s *subject) checkNodePorts() {
	for i, port := range orZero(s.workload.Spec.Service).Ports {
		if port.NodePort != 0 && (port.NodePort < firstNodePort || port.NodePort > lastNodePort) {
			s.report(CodeNodePortRange, fmt.Sprintf("spec.service.ports[%d].nodePort", i),
				"%d is refused unless the cluster's range was changed; choose one from %d to %d, or use hostPorts", port.NodePort, firstNodePort, lastNodePort)
		}
	}
}

// checkSizes finds sizes that are valid only because a unit was forgotten, or is m.
func (s *subject) checkSizes(containers []container) {
	check := func(path string, size *resource.Quantity) {
		if size == nil || size.IsZero() || size.CmpInt64(mebibyte) >= 0 {
			return
		}
		if text := size.String(); strings.HasSuffix(text, "m") {
			s.report(CodeTinySize, path, "the unit m in %s means thousandths of a byte; did you mean %sMi?", text, strings.TrimSuffix(text, "m"))
		} else {
			s.report(CodeTinySize, path, "this is only %d bytes; give it the unit Mi or Gi", size.Value())
		}
	}
	for _, c := range containers {
		check(c.path+".memory", &c.Memory)
		path := c.path + ".resources"
		if c.Kind == render.KindMain {
			path = "spec.pod.resources"
		}
		for _, name := range []corev1.ResourceName{corev1.ResourceMemory, corev1.ResourceEphemeralStorage} {
			check(path+".requests."+string(name), new(orZero(c.Resources).Requests[name]))
			check(path+".limits."+string(name), new(orZero(c.Resources).Limits[name]))
		}
	}
	spec := &s.workload.Spec
	check("spec.placement.gpu.memory", orZero(orZero(spec.Placement).GPU).Memory)
	for i, volume := range spec.Volumes {
		check(fmt.Sprintf("spec.volumes[%d].size", i), &volume.Size)
	}
	for i, template := range spec.Instances {
		path := fmt.Sprintf("spec.instances[%d]", i)
		check(path+".memory", template.Memory)
		check(path+".placement.gpu.memory", orZero(orZero(template.Placement).GPU).Memory)
		for j, volume := range template.Volumes {
			check(fmt.Sprintf("%s.volumes[%d].size", path, j), volume.Size)
		}
	}
}
