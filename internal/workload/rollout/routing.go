package rollout

import (
	"net/netip"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// Kubernetes takes a pod out of its Services when any container is unready. To keep one in whose
// sidecar is not essential, it is pinned: listed in an EndpointSlice of ours, and labelled out of
// the Service's selector so that no other slice contradicts ours. It is unpinned as soon as that is
// safe, because only then do its endpoints follow it without the operator.
const (
	// PinManager marks our slices.
	PinManager = "operator.podstead.dev"
	// pinAfterRestart and pinAfterCrash are how long a sidecar must run before its pod is unpinned.
	pinAfterRestart = 5 * time.Second
	pinAfterCrash   = time.Minute
	// nodeRecheck is how often the node of a pod that is pinned and unready is looked at.
	nodeRecheck = 10 * time.Second
)

// route plans the next step of pinning or unpinning a pod.
func (p *planner) route(pod *pod) []Step {
	pin, routed := p.pins[pod.Name], pod.Labels[v1alpha1.LabelRouted] == "true"
	serving := pod.serving && p.mainService() != nil && !pod.refused(stepPin)
	if pod.healthy && pod.sidecarUnready() {
		p.reached(p.Now.Add(nodeRecheck))
	}
	switch {
	case serving && slices.ContainsFunc(pod.optional, func(name string) bool { return p.unsteady(pod, name) }):
		steps := p.pin(pod, nil)
		if routed {
			unselect := relabel(pod, v1alpha1.LabelRouted, false)
			keepSoak(unselect.Object.(*corev1.Pod), pod)
			steps = append(steps, unselect)
		}
		return steps
	case pin != nil && (!serving || routed && p.listedByKubernetes(pod)):
		return []Step{{Verb: Delete, Object: pin}}
	case pod.draining() && p.drainsByLabel(pod):
		if pod.unrouted() || !pod.live() {
			return nil
		}
		unselect := relabel(pod, v1alpha1.LabelRouted, false)
		editRecord(unselect.Object.(*corev1.Pod), func(r *record) { r.UnroutedAt = new(metav1.NewTime(p.Now)) })
		return []Step{unselect}
	case !routed && pod.live() && (pod.serving || !pod.ready()):
		return []Step{relabel(pod, v1alpha1.LabelRouted, true)}
	}
	return nil
}

// dropStrayPins deletes those that a restore brought back without their owners. Their addresses are of pods that are gone.
func (p *planner) dropStrayPins() {
	for i := range p.Slices {
		if slice := &p.Slices[i]; slice.Labels[discoveryv1.LabelManagedBy] == PinManager && OwnershipOf(p.Workload, slice) == Unowned && slice.DeletionTimestamp == nil {
			p.do(Step{Verb: Delete, Object: slice})
		}
	}
}

// drainsByLabel reports whether closing the pod's gate would leave it in the main Service.
func (p *planner) drainsByLabel(pod *pod) bool {
	service := p.mainService()
	return !pod.gated() || service != nil && service.Spec.PublishNotReadyAddresses
}

// unrouted is true once the pod has been labelled out of the main Service for the present drain.
func (p *pod) unrouted() bool {
	closed := p.condition(v1alpha1.ReadinessGate).LastTransitionTime
	return p.Labels[v1alpha1.LabelRouted] == "false" && p.record.UnroutedAt != nil && !p.record.UnroutedAt.Time.Before(closed.Truncate(timestampGrain))
}

func (p *planner) unsteady(pod *pod, sidecar string) bool {
	if !pod.status(sidecar).Ready || pod.stopping(sidecar) {
		return true
	}
	if pod.crashed(sidecar) {
		return !p.reached(pod.runningSince(sidecar).Add(pinAfterCrash))
	}
	_, restarted := pod.record.Restarts[sidecar]
	return restarted && !p.reached(pod.runningSince(sidecar).Add(pinAfterRestart))
}

// mainService is nil if there is none, or it is not ours.
func (p *planner) mainService() *corev1.Service {
	if service := p.services[p.Workload.Name]; service != nil && service.Spec.Selector[v1alpha1.LabelRouted] != "" {
		return service
	}
	return nil
}

func (p *planner) listedByKubernetes(pod *pod) bool {
	for i := range p.Slices {
		slice := &p.Slices[i]
		if slice.Labels[discoveryv1.LabelServiceName] != p.Workload.Name || slice.Labels[discoveryv1.LabelManagedBy] == PinManager {
			continue
		}
		for _, endpoint := range slice.Endpoints {
			if endpoint.TargetRef != nil && endpoint.TargetRef.UID == pod.UID && ptr.Deref(endpoint.Conditions.Ready, true) {
				return true
			}
		}
	}
	return false
}

func targets(exposed corev1.ServicePort, port corev1.ContainerPort) bool {
	return exposed.Protocol == port.Protocol && (exposed.TargetPort == intstr.FromString(port.Name) || exposed.TargetPort == intstr.FromInt32(port.ContainerPort))
}

// pin makes or updates the pod's slice. It leaves out the ports of sidecars that are down or about to be.
func (p *planner) pin(pod *pod, restarting []string) []Step {
	service := p.mainService()
	wanted := &discoveryv1.EndpointSlice{
		ObjectMeta: metav1.ObjectMeta{
			Name:      pod.Name + ".pinned",
			Namespace: pod.Namespace,
			Labels: map[string]string{
				v1alpha1.LabelWorkload:       p.Workload.Name,
				v1alpha1.LabelInstance:       pod.Name,
				discoveryv1.LabelServiceName: service.Name,
				discoveryv1.LabelManagedBy:   PinManager,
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
		if !pod.status(container.Name).Ready || pod.stopping(container.Name) || slices.Contains(restarting, container.Name) {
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

	pin := p.pins[pod.Name]
	if pin == nil {
		return p.orWithout(pod, stepPin, Step{Verb: Create, Object: wanted})
	}
	updated := pin.DeepCopy()
	updated.Endpoints, updated.Ports = wanted.Endpoints, wanted.Ports
	if equality.Semantic.DeepEqual(updated, pin) {
		return nil
	}
	return p.orWithout(pod, stepPin, Step{Verb: Patch, Base: pin, Object: updated})
}
