package render

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/instance"
)

func headlessName(workload *v1alpha1.Workload, chosen string) string {
	return cmp.Or(chosen, workload.Name+"-headless")
}

// Headless names the headless Service of this template's pods.
func (t *Template) Headless(workload *v1alpha1.Workload) string {
	return headlessName(workload, t.HeadlessName)
}

// Services renders the headless Service, the main one if there is one, those of the roles, and those of the instances.
func Services(workload *v1alpha1.Workload, instances []instance.Instance) []*corev1.Service {
	settings := orZero(workload.Spec.Service)
	ports := servicePorts(&workload.Spec, nil)

	headless := &corev1.Service{
		ObjectMeta: withUserMetadata(ownedMeta(workload, headlessName(workload, settings.HeadlessName)), orZero(settings.Headless).Metadata),
		Spec:       peerSpec(Selector(workload), ports),
	}
	for i, port := range ports {
		headless.Spec.Ports[i].Name = cmp.Or(orZero(settings.Headless).PortNames[port.Name], port.Name)
	}
	headless.Spec.ClusterIP = corev1.ClusterIPNone
	headless.Spec.PublishNotReadyAddresses = ptr.Deref(orZero(settings.Headless).PublishNotReadyAddresses, true)
	services := []*corev1.Service{headless}

	if HasMainService(workload) {
		main := &corev1.Service{
			ObjectMeta: withUserMetadata(ownedMeta(workload, workload.Name), v1alpha1.Metadata{Labels: settings.Labels, Annotations: settings.Annotations}),
			Spec: corev1.ServiceSpec{
				Type:     cmp.Or(settings.Type, corev1.ServiceTypeClusterIP),
				Selector: union(Selector(workload), map[string]string{v1alpha1.LabelRouted: "true"}),
				Ports:    servicePorts(&workload.Spec, settings.Ports),

				ClusterIP:                settings.ClusterIP,
				PublishNotReadyAddresses: settings.PublishNotReadyAddresses,
			},
		}
		if main.Spec.Type != corev1.ServiceTypeClusterIP {
			main.Spec.ExternalTrafficPolicy = cmp.Or(settings.ExternalTrafficPolicy, corev1.ServiceExternalTrafficPolicyCluster)
		}
		services = append(services, main)
	}

	if HasRoleServices(workload) {
		services = append(services, roleServices(workload)...)
	}
	if HasInstanceServices(workload) {
		for _, of := range instances {
			service := &corev1.Service{ObjectMeta: ownedMeta(workload, of.Name)}
			service.Labels[v1alpha1.LabelInstance] = of.Name
			service.Spec = peerSpec(union(service.Labels), ports)
			services = append(services, service)
		}
	}
	return services
}

// HasMainService reports whether there is a Service that balances over the serving instances.
func HasMainService(workload *v1alpha1.Workload) bool {
	return len(ProvidedPorts(&workload.Spec)) > 0 && orZero(workload.Spec.Service).HeadlessName != workload.Name
}

// HasInstanceServices reports whether each instance has a Service of its own.
func HasInstanceServices(workload *v1alpha1.Workload) bool {
	return orZero(workload.Spec.Service).PerInstance && len(ProvidedPorts(&workload.Spec)) > 0
}

// peerSpec publishes unready addresses, because members often become ready by finding each other.
func peerSpec(selector map[string]string, ports []corev1.ServicePort) corev1.ServiceSpec {
	return corev1.ServiceSpec{Type: corev1.ServiceTypeClusterIP, Selector: selector, Ports: slices.Clone(ports), PublishNotReadyAddresses: true}
}

// servicePorts target ports by name, which holds for old and new pods while a number changes.
func servicePorts(spec *v1alpha1.WorkloadSpec, only []v1alpha1.ServicePort) []corev1.ServicePort {
	var ports []corev1.ServicePort
	for _, provided := range ProvidedPorts(spec) {
		port := corev1.ServicePort{Name: provided.Name, Protocol: provided.Protocol, Port: provided.ContainerPort, TargetPort: intstr.FromString(provided.Name)}
		if i := slices.IndexFunc(only, func(p v1alpha1.ServicePort) bool { return p.Name == port.Name }); i >= 0 {
			port.Port, port.NodePort = cmp.Or(only[i].Port, port.Port), only[i].NodePort
			port.Name = ptr.Deref(only[i].As, port.Name)
		} else if len(only) > 0 {
			continue
		}
		ports = append(ports, port)
	}
	return ports
}

// IsInstanceServiceLike is true only if MergeService would leave an instance's Service alone. model may be another instance's.
func IsInstanceServiceLike(live, model *corev1.Service) bool {
	spec, selector := &live.Spec, live.Spec.Selector
	return HasMetadataOf(live, model) && live.Labels[v1alpha1.LabelInstance] == live.Name &&
		len(selector) == 2 && selector[v1alpha1.LabelInstance] == live.Name && selector[v1alpha1.LabelWorkload] == model.Spec.Selector[v1alpha1.LabelWorkload] &&
		spec.Type == model.Spec.Type && spec.ClusterIP != corev1.ClusterIPNone && slices.Equal(spec.Ports, model.Spec.Ports) &&
		spec.PublishNotReadyAddresses == model.Spec.PublishNotReadyAddresses && spec.ExternalTrafficPolicy == model.Spec.ExternalTrafficPolicy
}

// MergeService brings live to what is wanted, and keeps what the cluster allocated or others set.
func MergeService(live, wanted *corev1.Service) {
	MergeMetadata(live, wanted)
	ports := slices.Clone(wanted.Spec.Ports)
	for i := range ports {
		for _, old := range live.Spec.Ports {
			if old.Name != ports[i].Name {
				continue
			}
			ports[i].AppProtocol = old.AppProtocol
			if wanted.Spec.Type != corev1.ServiceTypeClusterIP {
				ports[i].NodePort = cmp.Or(ports[i].NodePort, old.NodePort)
			}
		}
	}
	live.Spec.Ports = ports
	live.Spec.Type = wanted.Spec.Type
	live.Spec.Selector = wanted.Spec.Selector
	live.Spec.PublishNotReadyAddresses = wanted.Spec.PublishNotReadyAddresses
	// The API server gives a ClusterIP Service a policy only if somebody added external IPs.
	if wanted.Spec.Type != corev1.ServiceTypeClusterIP || len(live.Spec.ExternalIPs) == 0 {
		live.Spec.ExternalTrafficPolicy = wanted.Spec.ExternalTrafficPolicy
	}
}
