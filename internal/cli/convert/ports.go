package convert

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

func protocolOf(protocol corev1.Protocol) corev1.Protocol {
	return cmp.Or(protocol, corev1.ProtocolTCP)
}

// targetOf is the name or number that a Service's port leads to.
func targetOf(exposed corev1.ServicePort) intstr.IntOrString {
	if exposed.TargetPort.StrVal == "" && exposed.TargetPort.IntVal == 0 {
		return intstr.FromInt32(exposed.Port)
	}
	return exposed.TargetPort
}

func leadsTo(exposed corev1.ServicePort, port corev1.ContainerPort) bool {
	target := targetOf(exposed)
	return protocolOf(exposed.Protocol) == protocolOf(port.Protocol) && (target == intstr.FromString(port.Name) || target == intstr.FromInt32(port.ContainerPort))
}

// declareTargets gives every port a name, by preference a Service's. A port that a Service leads to
// and no container declares goes to the main one.
func (c *converter) declareTargets(spec *corev1.PodSpec, services []*corev1.Service) {
	if len(spec.Containers) == 0 {
		return
	}
	declared := func() (all []*corev1.ContainerPort) {
		for _, container := range slices.Concat(spec.Containers, spec.InitContainers) {
			for i := range container.Ports {
				all = append(all, &container.Ports[i])
			}
		}
		return all
	}
	var exposed []corev1.ServicePort
	for _, service := range services {
		exposed = append(exposed, service.Spec.Ports...)
	}
	main := &spec.Containers[c.mainIndex(spec)]
	for _, each := range exposed {
		if target := targetOf(each); target.Type == intstr.Int && !slices.ContainsFunc(declared(), func(p *corev1.ContainerPort) bool { return leadsTo(each, *p) }) {
			main.Ports = append(main.Ports, corev1.ContainerPort{ContainerPort: target.IntVal, Protocol: each.Protocol})
		}
	}

	ports := declared()
	for _, port := range ports {
		for _, each := range exposed {
			if port.Name == "" && leadsTo(each, *port) && len(validation.IsValidPortName(each.Name)) == 0 &&
				!slices.ContainsFunc(ports, func(p *corev1.ContainerPort) bool { return p.Name == each.Name }) {
				port.Name = each.Name
			}
		}
		port.Name = cmp.Or(port.Name, fmt.Sprintf("%s-%d", strings.ToLower(string(protocolOf(port.Protocol))), port.ContainerPort))
	}
}

func (c *converter) ports(to *v1alpha1.Container, from *corev1.Container, at string) {
	for i := range from.Ports {
		port := &from.Ports[i]
		name, number, protocol, hostPort := take(&port.Name), take(&port.ContainerPort), protocolOf(take(&port.Protocol)), take(&port.HostPort)
		earlier := slices.Concat(render.ProvidedPorts(c.spec), render.ProvidedPorts(&v1alpha1.WorkloadSpec{Container: *to}))
		if slices.ContainsFunc(earlier, func(p corev1.ContainerPort) bool {
			return p.Name == name || p.ContainerPort == number && p.Protocol == protocol
		}) {
			c.lose(c.source, fmt.Sprintf("%s.ports[%d]", at, i), "an earlier port has the name %s or the number %d, and a Workload has each once; mend what refers to this one", name, number)
			continue
		}
		if to.Provides == nil {
			to.Provides = map[string]intstr.IntOrString{}
		}
		if to.Provides[name] = intstr.FromInt32(number); protocol != corev1.ProtocolTCP {
			to.Provides[name] = intstr.FromString(fmt.Sprintf("%d/%s", number, protocol))
		}
		if hostPort != 0 {
			if to.HostPorts == nil {
				to.HostPorts = map[string]int32{}
			}
			to.HostPorts[name] = hostPort
		}
	}
}
