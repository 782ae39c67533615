package rollout

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/render"
)

func (p *planner) keepServices() {
	kept, renamed := sets.New[string](), p.renamedPorts()
	// Only the instances' Services that differ from a model are rendered.
	var differing []instance.Instance
	if render.HasInstanceServices(p.Workload) && len(p.members) > 0 {
		all := p.wantedServices([]instance.Instance{p.members[0].Instance}, renamed)
		model := all[len(all)-1]
		for _, m := range p.members {
			if live := p.services[m.Name]; live != nil && p.owns(live) && render.IsInstanceServiceLike(live, model) {
				kept.Insert(m.Name)
			} else {
				differing = append(differing, m.Instance)
			}
		}
	}
	for _, wanted := range p.wantedServices(differing, renamed) {
		kept.Insert(wanted.Name)
		p.keepService(p.services[wanted.Name], wanted)
	}
	// A pod's DNS name needs the headless Service that it was made with, until it is replaced.
	for _, pod := range p.pods {
		kept.Insert(pod.Spec.Subdomain)
	}
	for _, name := range slices.Sorted(maps.Keys(p.services)) {
		if live := p.services[name]; !kept.Has(name) && p.owns(live) && live.DeletionTimestamp == nil {
			p.deleteService(live, "the spec no longer calls for it")
		}
	}
}

func (p *planner) wantedServices(instances []instance.Instance, renamed map[string]int32) []*corev1.Service {
	services := render.Services(p.Workload, instances)
	for _, wanted := range services {
		for i, port := range wanted.Spec.Ports {
			if number, ok := renamed[port.TargetPort.StrVal]; ok {
				wanted.Spec.Ports[i].TargetPort = intstr.FromInt32(number)
			}
		}
	}
	return services
}

// renamedPorts are those that some pod serves under an older name. Until it is replaced, only the number finds them all.
func (p *planner) renamedPorts() map[string]int32 {
	renamed := map[string]int32{}
	for _, wanted := range render.ProvidedPorts(&p.Workload.Spec) {
		for _, pod := range p.pods {
			// A pod that was made by something else may listen without saying so.
			if !pod.gated() {
				renamed[wanted.Name] = wanted.ContainerPort
			}
			for _, container := range render.LongRunning(&pod.Spec) {
				for _, port := range container.Ports {
					if port.ContainerPort == wanted.ContainerPort && port.Protocol == wanted.Protocol && port.Name != wanted.Name {
						renamed[wanted.Name] = wanted.ContainerPort
					}
				}
			}
		}
	}
	return renamed
}

func (p *planner) deleteService(live *corev1.Service, why string) {
	p.add(Task{Steps: []Step{{Verb: Delete, Object: live}}, Risky: true, Event: &Note{"DeletedService", "Deleted Service " + live.Name + ": " + why}})
}

func (p *planner) keepService(live, wanted *corev1.Service) {
	switch {
	case live == nil:
		p.do(Step{Verb: Create, Object: wanted})
	case live.DeletionTimestamp != nil:
	case p.owns(live) && (live.Spec.ClusterIP == corev1.ClusterIPNone) != (wanted.Spec.ClusterIP == corev1.ClusterIPNone):
		p.deleteService(live, "it must be made again to become headless, or to stop being so")
	default:
		updated := live.DeepCopy()
		render.MergeService(updated, wanted)
		if adopted := p.adopt(updated); !equality.Semantic.DeepEqual(updated, live) {
			p.add(Task{Steps: []Step{{Verb: Patch, Base: live, Object: updated}}, Risky: adopted})
		}
	}
}
