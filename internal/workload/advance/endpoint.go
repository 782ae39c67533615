package advance

import (
	"maps"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/record"
	"github.com/podstead/podstead/internal/workload/render"
)

// manualEndpoint makes or updates the pod's slice. It leaves out the ports of sidecars that are down or about to be.
func manualEndpoint(s *observe.State, pod *observe.Pod, restarting []string) []plan.Step {
	service := s.MainService()
	wanted := &discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{
			Name:      pod.Name + ".pinned",
			Namespace: pod.Namespace,
			Labels: map[string]string{
				v1alpha1.LabelWorkload:       s.Workload.Name,
				v1alpha1.LabelInstance:       pod.Name,
				discoveryv1.LabelServiceName: service.Name,
				discoveryv1.LabelManagedBy:   observe.ManualEndpointManager,
			},
			// The address goes with the pod even if the operator is down.
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "Pod", Name: pod.Name, UID: pod.UID, Controller: new(true)}},
		},
		AddressType: discoveryv1.AddressTypeIPv4,
	}
	if len(service.Spec.IPFamilies) > 0 {
		wanted.AddressType = discoveryv1.AddressType(service.Spec.IPFamilies[0])
	}
	for _, assigned := range pod.Status.PodIPs {
		if address, err := netip.ParseAddr(assigned.IP); err == nil && address.Is4() == (wanted.AddressType == discoveryv1.AddressTypeIPv4) {
			wanted.Endpoints = []discoveryv1.Endpoint{{
				Addresses:  []string{assigned.IP},
				Conditions: discoveryv1.EndpointConditions{Ready: new(true), Serving: new(true), Terminating: new(false)},
				NodeName:   new(pod.Spec.NodeName),
				TargetRef:  &corev1.ObjectReference{Kind: "Pod", Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
			}}
		}
	}
	for _, container := range render.LongRunning(&pod.Spec) {
		if !pod.Container(container.Name).Ready || pod.Stopping(container.Name) || slices.Contains(restarting, container.Name) {
			continue
		}
		for _, port := range container.Ports {
			if i := slices.IndexFunc(service.Spec.Ports, func(s corev1.ServicePort) bool { return targets(s, port) }); i >= 0 {
				exposed := service.Spec.Ports[i]
				wanted.Ports = append(wanted.Ports, discoveryv1.EndpointPort{
					Name: new(exposed.Name), Protocol: new(exposed.Protocol), AppProtocol: exposed.AppProtocol, Port: new(port.ContainerPort),
				})
			}
		}
	}

	existing := s.ManualEndpointOf[pod.Name]
	if existing == nil {
		return orWithout(s, pod, record.StepManualEndpoint, plan.Step{Verb: plan.Create, Object: wanted})
	}
	updated := existing.DeepCopy()
	updated.Endpoints, updated.Ports = wanted.Endpoints, wanted.Ports
	if equality.Semantic.DeepEqual(updated, existing) {
		return nil
	}
	return orWithout(s, pod, record.StepManualEndpoint, plan.Step{Verb: plan.Patch, Base: existing, Object: updated})
}

func targets(exposed corev1.ServicePort, port corev1.ContainerPort) bool {
	return exposed.Protocol == port.Protocol && (exposed.TargetPort == intstr.FromString(port.Name) || exposed.TargetPort == intstr.FromInt32(port.ContainerPort))
}

// RouteFollower keeps a follower that has a manual endpoint in the followers' Service too. That has the main Service's ports.
func RouteFollower(s *observe.State, op *Operation) (out plan.Output, done bool) {
	pod := op.Instance.Pod
	if pod.Role == nil && len(s.FollowerEndpointOf) == 0 {
		return skip()
	}
	main, existing := s.ManualEndpointOf[pod.Name], s.FollowerEndpointOf[pod.Name]
	switch wanted := main != nil && pod.Serving && pod.Role != nil && pod.Role.Follows; {
	case !wanted && existing != nil:
		out.Do(plan.Step{Verb: plan.Delete, Object: existing})
	case !wanted:
	case existing == nil:
		slice := &discoveryv1.EndpointSlice{
			ObjectMeta:  metav1.ObjectMeta{Name: pod.Name + ".follower", Namespace: pod.Namespace, Labels: maps.Clone(main.Labels), OwnerReferences: main.OwnerReferences},
			AddressType: main.AddressType, Endpoints: main.Endpoints, Ports: main.Ports,
		}
		slice.Labels[discoveryv1.LabelServiceName] = render.FollowersName(s.Workload.Name)
		out.Do(plan.Step{Verb: plan.Create, Object: slice})
	case !equality.Semantic.DeepEqual(existing.Endpoints, main.Endpoints) || !equality.Semantic.DeepEqual(existing.Ports, main.Ports):
		updated := existing.DeepCopy()
		updated.Endpoints, updated.Ports = main.Endpoints, main.Ports
		out.Do(plan.Step{Verb: plan.Patch, Base: existing, Object: updated})
	}
	return out, true
}
