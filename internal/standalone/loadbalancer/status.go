package loadbalancer

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/podstead/podstead/api/v1alpha1"
)

const (
	// Name is the controller's, as an account, a field manager and a source of events.
	Name = "podstead-load-balancer"

	conditionType   = v1alpha1.ServiceConditionLoadBalancerReady
	reasonAssigned  = "Assigned"
	reasonPortInUse = "PortInUse"
	reasonNoAddress = "AddressUnavailable"
	// maxObstacles keeps a message readable.
	maxObstacles = 10
)

// A verdict is the decision on one Service. It is the zero value for one that is not ours.
type verdict struct {
	held            []Port
	reason, message string
}

func (v verdict) waits() bool { return v.reason != "" && v.reason != reasonAssigned }

// aboutPort begins each sentence on a port.
func aboutPort(port Port) string { return "Port " + port.String() + " " }

// manages is false of a Service that names another controller, or has an address from one.
func manages(service *corev1.Service) bool {
	return service.Spec.Type == corev1.ServiceTypeLoadBalancer && service.Spec.LoadBalancerClass == nil &&
		(len(service.Status.LoadBalancer.Ingress) == 0 || wroteIngress(service))
}

// wroteIngress is true if the condition vouches for the ingress. The address alone would not do: it changes, and another
// controller may give it out too. Nor would managed fields, which anyone who may edit the Service can rewrite.
func wroteIngress(service *corev1.Service) bool {
	condition := meta.FindStatusCondition(service.Status.Conditions, conditionType)
	return condition != nil && !slices.ContainsFunc(service.Status.LoadBalancer.Ingress, func(ingress corev1.LoadBalancerIngress) bool {
		return ingress.Hostname != "" || len(ingress.Ports) == 0 || ingress.IP != "" && !strings.HasSuffix(condition.Message, onAddress(ingress.IP))
	})
}

// onAddress ends the message of every Service that has the address.
func onAddress(address string) string { return "on the host's address, " + address + "." }

func hasCondition(service *corev1.Service) bool {
	return meta.FindStatusCondition(service.Status.Conditions, conditionType) != nil
}

func at(address netip.Addr) func(corev1.LoadBalancerIngress) bool {
	return func(ingress corev1.LoadBalancerIngress) bool { return ingress.IP == address.String() }
}

// status returns the status that the Service should have.
func (v verdict) status(service *corev1.Service, address netip.Addr, now time.Time) corev1.ServiceStatus {
	status := *service.Status.DeepCopy()
	if wroteIngress(service) {
		status.LoadBalancer.Ingress = nil
	}
	if v.reason == "" {
		meta.RemoveStatusCondition(&status.Conditions, conditionType)
		return status
	}
	condition := metav1.Condition{Type: conditionType, Status: metav1.ConditionFalse, Reason: v.reason, Message: v.message,
		ObservedGeneration: service.Generation, LastTransitionTime: metav1.NewTime(now)}
	if v.reason == reasonAssigned {
		condition.Status = metav1.ConditionTrue
	}
	meta.SetStatusCondition(&status.Conditions, condition)
	if len(v.held) == 0 {
		return status
	}
	var ingress corev1.LoadBalancerIngress
	if v.reason != reasonNoAddress {
		ingress.IP, ingress.IPMode = address.String(), new(corev1.LoadBalancerIPModeVIP)
	}
	for _, p := range service.Spec.Ports {
		port := corev1.PortStatus{Port: p.Port, Protocol: p.Protocol}
		if !slices.Contains(v.held, portOf(p)) {
			port.Error = new("podstead.dev/" + reasonPortInUse)
		}
		ingress.Ports = append(ingress.Ports, port)
	}
	status.LoadBalancer.Ingress = []corev1.LoadBalancerIngress{ingress}
	return status
}

// stored returns the ports that the status says the Service has.
func stored(service *corev1.Service) sets.Set[Port] {
	ports := sets.New[Port]()
	for _, ingress := range service.Status.LoadBalancer.Ingress {
		for _, p := range ingress.Ports {
			if p.Error == nil {
				ports.Insert(Port{p.Port, p.Protocol})
			}
		}
	}
	return ports
}

// recall reads the last run's state from the statuses. rulesKept says that the kernel still has that run's rules.
func recall(services []*corev1.Service, address netip.Addr, rulesKept bool) state {
	s := state{holders: map[Port]types.UID{}, freeAt: map[request]time.Time{}, unchecked: !rulesKept}
	for _, service := range services {
		if !manages(service) {
			continue
		}
		held := stored(service)
		for port := range held {
			s.holders[port] = service.UID
			s.unchecked = s.unchecked || !slices.ContainsFunc(service.Status.LoadBalancer.Ingress, at(address))
		}
		// After a reboot, the program that has any other port may not have started yet.
		for _, p := range service.Spec.Ports {
			if !held.Has(portOf(p)) {
				s.freeAt[request{service.UID, portOf(p)}] = time.Time{}
			}
		}
	}
	return s
}

func reference(kind string, object metav1.Object) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: "v1", Kind: kind, Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID()}
}
