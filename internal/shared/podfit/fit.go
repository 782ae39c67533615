package podfit

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/klog/v2"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"

	"github.com/podstead/podstead/internal/shared/quantity"
)

// Refusal is why a node does not take a pod or a resize, as the pod's status will say.
type Refusal struct {
	Reason, Message string
}

// Usage is what one pod takes of a node.
type Usage struct {
	// Requests counts the pod itself as one of "pods".
	Requests  corev1.ResourceList
	HostPorts []corev1.ContainerPort
}

// UsageOf returns the usage of a pod whose spec has been admitted.
func UsageOf(pod *corev1.Pod) Usage {
	usage := Usage{Requests: quantity.PodRequests(pod), HostPorts: HostPorts(pod)}
	usage.Requests[corev1.ResourcePods] = *resource.NewQuantity(1, resource.DecimalSI)
	return usage
}

// HostPorts returns the ports that a pod takes on its node. Those of init containers count only for sidecars.
func HostPorts(pod *corev1.Pod) (ports []corev1.ContainerPort) {
	for c, kind := range podutil.ContainerIter(&pod.Spec, podutil.InitContainers|podutil.Containers) {
		for _, port := range c.Ports {
			if port.HostPort != 0 && (kind == podutil.Containers || podutil.IsRestartableInitContainer(c)) {
				ports = append(ports, port)
			}
		}
	}
	return ports
}

// Fit repeats the scheduler's checks as a kubelet does, and with its reasons, for a pod
// that named its node or lost a race. It returns nil if the pod fits beside the others.
func Fit(pod *corev1.Pod, node *corev1.Node, others []Usage) *Refusal {
	usage := UsageOf(pod)
	for _, name := range slices.Sorted(maps.Keys(usage.Requests)) {
		if lack := shortage(name, usage, node, others); lack != "" {
			return &Refusal{"OutOf" + string(name), lack}
		}
	}
	if matches, _ := nodeaffinity.GetRequiredNodeAffinity(pod).Match(node); !matches {
		return &Refusal{"NodeAffinity", "Predicate NodeAffinity failed: the node does not match the pod's nodeSelector or node affinity"}
	}
	for _, port := range usage.HostPorts {
		conflicts := func(taken corev1.ContainerPort) bool { return portsConflict(port, taken) }
		if slices.ContainsFunc(others, func(other Usage) bool { return slices.ContainsFunc(other.HostPorts, conflicts) }) {
			return &Refusal{"NodePorts", fmt.Sprintf("Predicate NodePorts failed: another pod has host port %d/%s", port.HostPort, port.Protocol)}
		}
	}
	evicts := func(taint *corev1.Taint) bool { return taint.Effect == corev1.TaintEffectNoExecute }
	if taint, found := schedulinghelper.FindMatchingUntoleratedTaint(klog.Logger{}, node.Spec.Taints, pod.Spec.Tolerations, evicts, true); found {
		return &Refusal{"TaintToleration", "Predicate TaintToleration failed: the pod does not tolerate " + taint.ToString()}
	}
	return nil
}

// Resize returns nil if a pod's usage may change from held to asked. Only what grows has
// to fit, so a pod can always shrink on a node that is over-full.
func Resize(held, asked Usage, node *corev1.Node, others []Usage) (refusal *Refusal) {
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if request := asked.Requests[name]; request.Cmp(held.Requests[name]) <= 0 {
			continue
		}
		if lack := shortage(name, asked, node, nil); lack != "" {
			return &Refusal{corev1.PodReasonInfeasible, lack}
		}
		if lack := shortage(name, asked, node, others); lack != "" {
			refusal = &Refusal{corev1.PodReasonDeferred, lack}
		}
	}
	return refusal
}

// shortage describes the lack of one resource, or returns "" if there is enough.
func shortage(name corev1.ResourceName, usage Usage, node *corev1.Node, others []Usage) string {
	request, capacity := usage.Requests[name], node.Status.Allocatable[name]
	var used resource.Quantity
	for _, other := range others {
		used.Add(other.Requests[name])
	}
	total := used.DeepCopy()
	if total.Add(request); request.IsZero() || total.Cmp(capacity) <= 0 {
		return ""
	}
	return fmt.Sprintf("Node didn't have enough resource: %s, requested: %s, used: %s, capacity: %s", name, &request, &used, &capacity)
}

func portsConflict(a, b corev1.ContainerPort) bool {
	everywhere := func(p corev1.ContainerPort) bool { return p.HostIP == "" || p.HostIP == "0.0.0.0" || p.HostIP == "::" }
	return a.HostPort == b.HostPort && a.Protocol == b.Protocol && (a.HostIP == b.HostIP || everywhere(a) || everywhere(b))
}
