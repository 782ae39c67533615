package rollout

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/internal/instance"
	"github.com/podstead/podstead/internal/render"
)

func (p *planner) keepServices() {
	instances := make([]instance.Instance, len(p.members))
	for i, m := range p.members {
		instances[i] = m.Instance
	}
	kept := sets.New[string]()
	for _, wanted := range render.Services(p.Workload, instances) {
		kept.Insert(wanted.Name)
		p.keepService(p.services[wanted.Name], wanted)
	}
	// A pod's DNS name needs the headless Service that it was made with, until it is replaced.
	for _, pod := range p.pods {
		kept.Insert(pod.Spec.Subdomain)
	}
	for _, name := range slices.Sorted(maps.Keys(p.services)) {
		if live := p.services[name]; !kept.Has(name) && p.owns(live) && live.DeletionTimestamp == nil {
			p.add(Task{Steps: []Step{{Verb: Delete, Object: live}}, Risky: true})
		}
	}
}

func (p *planner) keepService(live, wanted *corev1.Service) {
	switch {
	case live == nil:
		p.do(Step{Verb: Create, Object: wanted})
	case live.DeletionTimestamp != nil:
	case p.owns(live) && (live.Spec.ClusterIP == corev1.ClusterIPNone) != (wanted.Spec.ClusterIP == corev1.ClusterIPNone):
		// A Service cannot become headless, or stop being so.
		p.add(Task{Steps: []Step{{Verb: Delete, Object: live}}, Risky: true})
	default:
		updated := live.DeepCopy()
		render.MergeService(updated, wanted)
		if adopted := p.adopt(updated); !equality.Semantic.DeepEqual(updated, live) {
			p.add(Task{Steps: []Step{{Verb: Patch, Base: live, Object: updated}}, Risky: adopted})
		}
	}
}
