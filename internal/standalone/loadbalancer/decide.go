package loadbalancer

import (
	"cmp"
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// grace is how long a port must have been free of a program or a pod, which may only be restarting.
const grace = 10 * time.Second

// A Port is a port of the host's address.
type Port struct {
	Number   int32
	Protocol corev1.Protocol
}

func (p Port) String() string { return fmt.Sprintf("%d/%s", p.Number, p.Protocol) }

func portOf(p corev1.ServicePort) Port { return Port{p.Port, p.Protocol} }

// A listener is a socket on the host. Its fields are empty if no process could be found for it.
type listener struct{ program, cgroups string }

// A request is one Service's wish for one port.
type request struct {
	service types.UID
	port    Port
}

// state is what one decision leaves for the next.
type state struct {
	holders map[Port]types.UID
	// unchecked is set while the holders come from statuses, and have no rules in the kernel.
	unchecked bool
	// freeAt has the requests that met a program or a pod, or are older than this run. The time is zero for as long as that is there.
	freeAt map[request]time.Time
}

// A snapshot is all that a decision depends on.
type snapshot struct {
	Host
	state
	services  []*corev1.Service
	pods      []*corev1.Pod
	listeners map[Port][]listener
	now       time.Time
	// booted is when the host's programs have had their time to start.
	booted time.Time
}

// A warning is an event for an object that lacks a port.
type warning struct {
	object          corev1.ObjectReference
	reason, message string
}

// A decision says who has which port.
type decision struct {
	state
	// bound are the ports to keep from the host's programs.
	bound    sets.Set[Port]
	verdicts map[types.UID]verdict
	warnings sets.Set[warning]
	// poll is set if a Service waits for something that sends no notice.
	poll bool
}

// decide lets each Service keep the ports that it has, and gives out the others, to the oldest Service first.
func decide(s snapshot) decision {
	d := decision{
		state: state{holders: map[Port]types.UID{}, freeAt: map[request]time.Time{}},
		bound: sets.New[Port](), verdicts: map[types.UID]verdict{}, warnings: sets.New[warning](),
	}
	// A message must not change with the order of a map.
	s.services = slices.SortedFunc(slices.Values(s.services), func(a, b *corev1.Service) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(nameOf(a), nameOf(b)))
	})
	s.pods = slices.SortedFunc(slices.Values(s.pods), func(a, b *corev1.Pod) int { return cmp.Compare(a.UID, b.UID) })
	var served []*corev1.Service
	for _, service := range s.services {
		if !manages(service) {
			continue
		}
		if v := s.addressProblem(service); v.reason != "" {
			d.verdicts[service.UID] = v
			continue
		}
		served = append(served, service)
		for _, p := range service.Spec.Ports {
			port := portOf(p)
			if s.holders[port] == service.UID && s.Reserved[port] == "" && (!s.unchecked || s.program(service, port) == "") {
				d.holders[port] = service.UID
			}
		}
	}
	for _, service := range served {
		d.verdicts[service.UID] = d.assign(s, service)
	}
	for _, service := range s.services {
		if v := d.verdicts[service.UID]; v.waits() {
			d.warnings.Insert(warning{reference("Service", service), v.reason, v.message})
		}
	}
	return d
}

func (d *decision) waits() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.verdicts)), verdict.waits)
}

func (s snapshot) addressProblem(service *corev1.Service) (v verdict) {
	switch asked := service.Spec.LoadBalancerIP; {
	case s.Address.IsLoopback():
		v.message = "The host has no address but loopback: give it a default route, or start `podstead up` with --node-ip."
		// The status goes on naming them, so that no other Service has them when the network is back.
		for _, p := range service.Spec.Ports {
			if stored(service).Has(portOf(p)) {
				v.held = append(v.held, portOf(p))
			}
		}
	case asked != "" && asked != s.Address.String():
		v.message = fmt.Sprintf("The only address is the host's, %s: remove spec.loadBalancerIP, or move it to spec.externalIPs.", s.Address)
	default:
		return v
	}
	v.reason = reasonNoAddress
	return v
}

// assign gives a pending Service all of its ports or none. One that is served does not lose its address over a further port.
func (d *decision) assign(s snapshot, service *corev1.Service) verdict {
	var held, free []Port
	var obstacles []string
	for _, p := range service.Spec.Ports {
		if port := portOf(p); d.holders[port] == service.UID {
			held = append(held, port)
		} else if obstacle := d.obstacle(s, service, port); obstacle != "" {
			obstacles = append(obstacles, aboutPort(port)+obstacle+".")
		} else {
			free = append(free, port)
		}
	}
	if len(held) > 0 || len(obstacles) == 0 {
		held = append(held, free...)
	}
	// A pod on the host's network has to bind the port itself.
	binds := !slices.ContainsFunc(s.pods, func(pod *corev1.Pod) bool { return pod.Spec.HostNetwork && selects(service, pod) })
	for _, port := range held {
		if d.holders[port] = service.UID; binds {
			d.bound.Insert(port)
		}
		d.warnLatecomers(s, service, port)
	}
	if len(obstacles) > 0 {
		message := strings.Join(obstacles[:min(len(obstacles), maxObstacles)], " ")
		if len(held) > 0 {
			message += " The Service has its other ports " + onAddress(s.Address.String())
		}
		return verdict{held: held, reason: reasonPortInUse, message: message}
	}
	return verdict{held: held, reason: reasonAssigned, message: "The Service has its ports " + onAddress(s.Address.String())}
}

// obstacle completes a sentence about a port that the Service cannot have yet.
func (d *decision) obstacle(s snapshot, service *corev1.Service, port Port) string {
	if flag := s.Reserved[port]; flag != "" {
		return "is used by `podstead up`: change this Service's port, or " + flag
	}
	for _, other := range s.services {
		if other.UID == d.holders[port] {
			return fmt.Sprintf("is used by the Service %s: change the port of either, or delete that one", nameOf(other))
		}
	}
	for _, other := range s.services {
		if how := s.exposes(other, port); how != "" && other.UID != service.UID {
			return fmt.Sprintf("is used by the Service %s, %s: change the port of either, or delete that one", nameOf(other), how)
		}
	}
	asked := request{service.UID, port}
	for _, pod := range s.pods {
		if s.publishes(pod, port) && !selects(service, pod) {
			d.freeAt[asked] = time.Time{}
			return fmt.Sprintf("is a hostPort of the pod %s/%s: change this Service's port, or remove that hostPort", pod.Namespace, pod.Name)
		}
	}
	if program := s.program(service, port); program != "" {
		d.freeAt[asked], d.poll = time.Time{}, true
		return fmt.Sprintf("is used by %s: change this Service's port, or stop that program or move it off %s", program, s.Address)
	}
	freeAt, met := s.freeAt[asked]
	if met && freeAt.IsZero() {
		freeAt = s.now.Add(grace)
	}
	if met && (s.now.Before(freeAt) || s.now.Before(s.booted)) {
		d.freeAt[asked], d.poll = freeAt, true
		return "may belong to a program or a pod that is starting: the Service gets it shortly, if it stays free"
	}
	return ""
}

// exposes says how a Service has a port of the host without our leave, if it does.
func (s snapshot) exposes(service *corev1.Service, port Port) string {
	if port == (Port{service.Spec.HealthCheckNodePort, corev1.ProtocolTCP}) {
		return "as its healthCheckNodePort"
	}
	for _, p := range service.Spec.Ports {
		switch {
		case port == Port{p.NodePort, p.Protocol}:
			return "as a nodePort"
		case port != portOf(p):
		case slices.Contains(service.Spec.ExternalIPs, s.Address.String()):
			return "through externalIPs"
		case !wroteIngress(service) && slices.ContainsFunc(service.Status.LoadBalancer.Ingress, at(s.Address)):
			return "through another load balancer"
		}
	}
	return ""
}

func (s snapshot) publishes(pod *corev1.Pod, port Port) bool {
	return pod.Spec.NodeName == s.NodeName && slices.ContainsFunc(hostPorts(pod), func(p corev1.ContainerPort) bool {
		ip, err := netip.ParseAddr(p.HostIP)
		return port == Port{p.HostPort, p.Protocol} && (err != nil || ip.IsUnspecified() || ip == s.Address)
	})
}

// program names what listens on a port, unless that is one of the Service's own pods.
func (s snapshot) program(service *corev1.Service, port Port) string {
	for _, l := range s.listeners[port] {
		switch {
		case slices.ContainsFunc(s.pods, func(pod *corev1.Pod) bool {
			return selects(service, pod) && strings.Contains(l.cgroups, string(pod.UID))
		}):
		case l.program == "":
			return "a program on the host"
		default:
			return fmt.Sprintf("the host's program %q", l.program)
		}
	}
	return ""
}

// warnLatecomers tells those who would otherwise not learn why a port brings them no traffic.
func (d *decision) warnLatecomers(s snapshot, holder *corev1.Service, port Port) {
	message := fmt.Sprintf("%sof %s leads to the LoadBalancer Service %s, which had it first: change the port of either.", aboutPort(port), s.Address, nameOf(holder))
	for _, other := range s.services {
		if other.UID != holder.UID && s.exposes(other, port) != "" {
			d.warnings.Insert(warning{reference("Service", other), reasonPortInUse, message})
		}
	}
	for _, pod := range s.pods {
		if s.publishes(pod, port) && !selects(holder, pod) {
			d.warnings.Insert(warning{reference("Pod", pod), reasonPortInUse, message})
		}
	}
	if program := s.program(holder, port); program != "" {
		d.warnings.Insert(warning{reference("Service", holder), reasonPortInUse,
			fmt.Sprintf("%sis also open in %s, which would get it after a reboot: change the port of either.", aboutPort(port), program)})
	}
}

func selects(service *corev1.Service, pod *corev1.Pod) bool {
	return pod.Namespace == service.Namespace && len(service.Spec.Selector) > 0 &&
		labels.ValidatedSetSelector(service.Spec.Selector).Matches(labels.Set(pod.Labels))
}

func nameOf(service *corev1.Service) string { return service.Namespace + "/" + service.Name }

// changedUDPPorts are those whose flows conntrack would keep with the last holder, or with none.
func changedUDPPorts(before, after map[Port]types.UID) (ports []Port) {
	for port := range sets.KeySet(before).Insert(slices.Collect(maps.Keys(after))...) {
		if port.Protocol == corev1.ProtocolUDP && before[port] != after[port] {
			ports = append(ports, port)
		}
	}
	return ports
}
