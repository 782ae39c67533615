package render

import (
	"cmp"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/podstead/podstead/api/v1alpha1"
)

// containerPorts are in name order.
func containerPorts(container *v1alpha1.Container) []corev1.ContainerPort {
	var ports []corev1.ContainerPort
	for _, name := range sortedKeys(container.Provides) {
		number, protocol := parsePort(container.Provides[name])
		ports = append(ports, corev1.ContainerPort{Name: name, ContainerPort: number, Protocol: protocol, HostPort: container.HostPorts[name]})
	}
	return ports
}

// parsePort gives 0, which Validate refuses, for what is not a port.
func parsePort(port intstr.IntOrString) (int32, corev1.Protocol) {
	digits, protocol, _ := strings.Cut(port.String(), "/")
	number, err := strconv.ParseUint(digits, 10, 16)
	if err != nil {
		number = 0
	}
	return int32(number), cmp.Or(corev1.Protocol(protocol), corev1.ProtocolTCP)
}

// ProvidedPorts are the ports that outlast the pod's start.
func ProvidedPorts(spec *v1alpha1.WorkloadSpec) []corev1.ContainerPort {
	ports := containerPorts(&spec.Container)
	for i := range spec.Sidecars {
		ports = append(ports, containerPorts(&spec.Sidecars[i].Container)...)
	}
	return ports
}
