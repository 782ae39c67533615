package netpolicy

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/node/netpolicy/firewall"
)

// A resident is a pod that has an address on this node.
type resident struct {
	ip        netip.Addr
	namespace string
	// pod outlasts the API's object, as the containers do after a forced deletion. It is nil if it was never seen.
	pod *corev1.Pod
	// started is whether containers have been let onto the address.
	started bool
	// warned is the last problem that the pod was told of.
	warned string
}

// refreshResidents takes addresses from the runtime: a Pod's status gets its own too late, and keeps it too long.
func (e *Enforcer) refreshResidents() {
	residents := map[types.UID]*resident{}
	for _, sandbox := range e.config.Sandboxes() {
		if !sandbox.Ready || !sandbox.IP.Is4() {
			continue
		}
		r := e.residents[sandbox.UID]
		if r == nil || r.ip != sandbox.IP {
			r = &resident{ip: sandbox.IP, namespace: sandbox.Namespace}
		}
		for _, container := range sandbox.Containers {
			r.started = r.started || container.Running()
		}
		residents[sandbox.UID] = r
	}
	for _, object := range e.config.Pods.GetStore().List() {
		if pod := object.(*corev1.Pod); residents[pod.UID] != nil {
			residents[pod.UID].pod = pod
		}
	}
	e.residents = residents
}

func (r *resident) describe(uid types.UID) firewall.Pod {
	described := firewall.Pod{UID: uid, Namespace: r.namespace, IP: r.ip, Local: true, Unknown: r.pod == nil}
	if r.pod != nil {
		described.Labels, described.Ports = r.pod.Labels, namedPorts(r.pod)
	}
	return described
}

func (e *Enforcer) snapshot() firewall.Snapshot {
	s := firewall.Snapshot{DNS: e.config.DNS, Namespaces: map[string]labels.Set{}}
	for _, object := range e.policies.GetStore().List() {
		s.Policies = append(s.Policies, object.(*networkingv1.NetworkPolicy))
	}
	if len(s.Policies) == 0 {
		return s
	}
	for _, object := range e.namespaces.GetStore().List() {
		namespace := object.(*corev1.Namespace)
		s.Namespaces[namespace.Name] = namespace.Labels
	}
	local := map[netip.Addr]bool{}
	for uid, r := range e.residents {
		s.Pods, local[r.ip] = append(s.Pods, r.describe(uid)), true
	}
	for _, object := range e.remotePods.GetStore().List() {
		pod := object.(*corev1.Pod)
		if pod.Spec.HostNetwork || podutil.IsPodTerminal(pod) {
			continue
		}
		for _, address := range pod.Status.PodIPs {
			if ip, _ := netip.ParseAddr(address.IP); ip.Is4() && !local[ip] {
				s.Pods = append(s.Pods, firewall.Pod{UID: pod.UID, Namespace: pod.Namespace, Labels: pod.Labels, IP: ip, Ports: namedPorts(pod)})
			}
		}
	}
	return s
}

// namedPorts counts those of sidecars, as a Service's targetPort does.
func namedPorts(pod *corev1.Pod) (ports []corev1.ContainerPort) {
	for container, kind := range podutil.ContainerIter(&pod.Spec, podutil.Containers|podutil.InitContainers) {
		if kind == podutil.InitContainers && !podutil.IsRestartableInitContainer(container) {
			continue
		}
		for _, port := range container.Ports {
			if port.Name != "" {
				ports = append(ports, port)
			}
		}
	}
	return ports
}
