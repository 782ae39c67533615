// Package objects keeps what a Workload has beside its pods and Secrets: Services, claims, the disruption
// budget and the history. Nothing here disturbs a pod, so nothing passes the gates.
package objects

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// Services makes, updates and deletes those of the Workload.
func Services(s *observe.State) (out plan.Output) {
	if s.SpecInvalid() {
		return out
	}
	kept, renamed := sets.New[string](), renamedPorts(s)
	// Only the instances' Services that differ from a model are rendered.
	var differing []instance.Instance
	if render.HasInstanceServices(s.Workload) && len(s.Wanted) > 0 {
		all := wantedServices(s, []instance.Instance{s.Wanted[0].Instance}, renamed)
		model := all[len(all)-1]
		for _, each := range s.Wanted {
			if live := s.Service[each.Name]; live != nil && s.Owns(live) && render.IsInstanceServiceLike(live, model) {
				kept.Insert(each.Name)
			} else {
				differing = append(differing, each.Instance)
			}
		}
	}
	for _, wanted := range wantedServices(s, differing, renamed) {
		kept.Insert(wanted.Name)
		out.Add(keepService(s, s.Service[wanted.Name], wanted))
	}
	// A pod's DNS name needs the headless Service that it was made with, until it is replaced.
	for _, pod := range s.PodOf {
		kept.Insert(pod.Spec.Subdomain)
	}
	for _, name := range slices.Sorted(maps.Keys(s.Service)) {
		if live := s.Service[name]; !kept.Has(name) && s.Owns(live) && live.DeletionTimestamp == nil {
			out.Add(deleteService(live, "the spec no longer calls for it"))
		}
	}
	return out
}

func wantedServices(s *observe.State, instances []instance.Instance, renamed map[string]int32) []*corev1.Service {
	services := render.Services(s.Workload, instances)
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
func renamedPorts(s *observe.State) map[string]int32 {
	renamed := map[string]int32{}
	for _, wanted := range render.ProvidedPorts(&s.Workload.Spec) {
		for _, pod := range s.PodOf {
			// A pod that was made by something else may listen without saying so.
			if !pod.Gated() {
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

func deleteService(live *corev1.Service, why string) *plan.Task {
	return &plan.Task{Steps: []plan.Step{{Verb: plan.Delete, Object: live}}, NeedsFreshRead: true, Instance: live.Labels[v1alpha1.LabelInstance],
		Event: &plan.Note{Reason: "DeletedService", Message: "Deleted Service " + live.Name + ": " + why}}
}

func keepService(s *observe.State, live, wanted *corev1.Service) *plan.Task {
	switch {
	case live == nil:
		return plan.Do(plan.Step{Verb: plan.Create, Object: wanted})
	case live.DeletionTimestamp != nil:
	case s.Owns(live) && (live.Spec.ClusterIP == corev1.ClusterIPNone) != (wanted.Spec.ClusterIP == corev1.ClusterIPNone):
		return deleteService(live, "it must be made again to become headless, or to stop being so")
	default:
		updated := live.DeepCopy()
		render.MergeService(updated, wanted)
		if adopted := s.Adopt(updated); !render.Equal(updated, live) {
			return &plan.Task{Steps: []plan.Step{{Verb: plan.Patch, Base: live, Object: updated}}, NeedsFreshRead: adopted}
		}
	}
	return nil
}
