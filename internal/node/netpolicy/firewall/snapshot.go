// Package firewall turns NetworkPolicies into nftables rules, and puts them in the kernel.
// Only addresses, numbers and the node's own link names reach a rule, never a user's text.
package firewall

import (
	"net"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
)

// Snapshot is all that the rules depend on, apart from the Bridge. Order does not matter.
type Snapshot struct {
	// Policies are as the API server stores them, with its defaults.
	Policies []*networkingv1.NetworkPolicy
	// Namespaces holds labels by name. One that is missing matches no selector.
	Namespaces map[string]labels.Set
	// Pods leaves out those on the host's network. No other pod has the address of a local one.
	Pods []Pod
	// DNS, if valid, is the Service address of a cluster DNS server that is not a pod.
	DNS netip.Addr
}

// Pod is a pod that has an IPv4 address.
type Pod struct {
	UID       types.UID
	Namespace string
	Labels    labels.Set
	IP        netip.Addr
	Ports     []corev1.ContainerPort
	// Local pods are on this node. The others are only peers.
	Local bool
	// Unknown marks a pod that still runs and whose labels are lost. Any policy of its
	// namespace may have selected it, so all of them isolate it and none allows it anything.
	Unknown bool
}

// Bridge is the link that joins the local pods.
type Bridge struct {
	Name    string
	Address net.HardwareAddr
	// Port names a pod's link to the bridge.
	Port func(pod string) string
}

// Selects reports whether a policy isolates the pod, in either direction.
func (s Snapshot) Selects(pod Pod) bool {
	return slices.ContainsFunc(s.Policies, func(policy *networkingv1.NetworkPolicy) bool {
		return len(subjects(policy, []Pod{pod})) > 0
	})
}

// subjects returns the local pods that a policy isolates.
func subjects(policy *networkingv1.NetworkPolicy, pods []Pod) []Pod {
	selector := parse(&policy.Spec.PodSelector, labels.Everything())
	return filter(pods, func(p Pod) bool {
		return p.Local && p.Namespace == policy.Namespace && (p.Unknown || selector.Matches(p.Labels))
	})
}

// parse takes a fallback because old API servers stored selectors that are no longer valid.
func parse(selector *metav1.LabelSelector, fallback labels.Selector) labels.Selector {
	parsed, err := metav1.LabelSelectorAsSelector(selector)
	if err != nil {
		return fallback
	}
	return parsed
}

func filter(pods []Pod, keep func(Pod) bool) (kept []Pod) {
	for _, pod := range pods {
		if keep(pod) {
			kept = append(kept, pod)
		}
	}
	return kept
}
