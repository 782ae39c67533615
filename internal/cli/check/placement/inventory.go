// Package placement says where a Workload's pods can run, and why not elsewhere. It does no I/O.
//
// A node is eligible if the scheduler would accept it for a pod, other pods aside. It is free if it also
// has room beside the pods that it runs now. Together adds the rules that hold between pods.
package placement

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	"k8s.io/apimachinery/pkg/types"
	podutil "k8s.io/kubernetes/pkg/api/v1/pod"
	coredefaults "k8s.io/kubernetes/pkg/apis/core/v1"
	"k8s.io/kubernetes/pkg/scheduler/framework"

	"github.com/podstead/podstead/api/v1alpha1"
)

// Cluster is what is known of a cluster. Only Nodes is required.
type Cluster struct {
	Nodes []corev1.Node
	// Live is set if Pods holds the pods of every namespace.
	Live bool
	Pods []corev1.Pod
	// Namespaces are for the namespace selectors of pod affinity.
	Namespaces []corev1.Namespace
	// RuntimeClasses add overhead, a selector and tolerations to the pods that name them.
	RuntimeClasses []nodev1.RuntimeClass
}

// Inventory is a Cluster prepared for many questions. It is safe for concurrent use.
type Inventory struct {
	// nodes are in name order.
	nodes  []*node
	byName map[string]*node
	live   bool
	// byWorkload has the pods that take room on one of the nodes.
	byWorkload     map[types.NamespacedName][]*corev1.Pod
	namespaces     []corev1.Namespace
	runtimeClasses map[string]*nodev1.RuntimeClass
	// matches holds a *match for the text of each requirement met so far.
	matches sync.Map
}

type node struct {
	*corev1.Node
	// usage is the scheduler's account of the node and the pods on it.
	usage *framework.NodeInfo
	// index is its place in the inventory.
	index int
}

// Labels are those of a node in the inventory.
func (inv *Inventory) Labels(node string) map[string]string { return inv.byName[node].Labels }

// emptied is a new account of the node, with no pods.
func (n *node) emptied() *framework.NodeInfo {
	info := framework.NewNodeInfo()
	info.SetNode(n.Node)
	return info
}

// NewInventory fails if the nodes cannot be told apart. It shares memory with cluster, and changes none.
func NewInventory(cluster Cluster) (*Inventory, error) {
	inventory := &Inventory{
		byName:         map[string]*node{},
		live:           cluster.Live,
		byWorkload:     map[types.NamespacedName][]*corev1.Pod{},
		namespaces:     cluster.Namespaces,
		runtimeClasses: map[string]*nodev1.RuntimeClass{},
	}
	for i, object := range cluster.Nodes {
		if object.Name == "" {
			return nil, fmt.Errorf("node %d of %d has no name: set metadata.name", i+1, len(cluster.Nodes))
		}
		if inventory.byName[object.Name] != nil {
			return nil, fmt.Errorf("two nodes are named %q: remove or rename one", object.Name)
		}
		// Capacity stands in for allocatable, if that is absent.
		coredefaults.SetDefaults_NodeStatus(&object.Status)
		n := &node{Node: &object}
		n.usage = n.emptied()
		inventory.byName[n.Name] = n
		inventory.nodes = append(inventory.nodes, n)
	}
	slices.SortFunc(inventory.nodes, func(a, b *node) int { return cmp.Compare(a.Name, b.Name) })
	for i, n := range inventory.nodes {
		n.index = i
	}

	for i := range cluster.Pods {
		pod := &cluster.Pods[i]
		host := inventory.byName[pod.Spec.NodeName]
		if host == nil || podutil.IsPodTerminal(pod) {
			continue
		}
		host.usage.AddPod(pod)
		if owner := workloadOf(pod); owner.Name != "" {
			inventory.byWorkload[owner] = append(inventory.byWorkload[owner], pod)
		}
	}
	for i := range cluster.RuntimeClasses {
		inventory.runtimeClasses[cluster.RuntimeClasses[i].Name] = &cluster.RuntimeClasses[i]
	}
	return inventory, nil
}

func keyOf(workload *v1alpha1.Workload) types.NamespacedName {
	return types.NamespacedName{Namespace: workload.Namespace, Name: workload.Name}
}

func workloadOf(pod *corev1.Pod) types.NamespacedName {
	return types.NamespacedName{Namespace: pod.Namespace, Name: cmp.Or(pod.Labels[v1alpha1.LabelWorkload], pod.Labels[v1alpha1.LabelJobOf])}
}

// usageByOthers returns a look-up of what is taken on a node, leaving out the Workload's own pods and its Jobs'.
func (inv *Inventory) usageByOthers(workload types.NamespacedName) func(*node) *framework.NodeInfo {
	return inv.usageWithout(workload, func(*corev1.Pod) bool { return true })
}

// usageWithout leaves out only some of the Workload's pods.
func (inv *Inventory) usageWithout(workload types.NamespacedName, omit func(*corev1.Pod) bool) func(*node) *framework.NodeInfo {
	hosts := map[*node]*framework.NodeInfo{}
	for _, own := range inv.byWorkload[workload] {
		if host := inv.byName[own.Spec.NodeName]; hosts[host] == nil {
			hosts[host] = without(host, host.usage, func(pod *corev1.Pod) bool { return workloadOf(pod) == workload && omit(pod) })
		}
	}
	return func(n *node) *framework.NodeInfo { return cmp.Or(hosts[n], n.usage) }
}

// without is a new account of a node, with the pods of another but for some.
func without(n *node, usage *framework.NodeInfo, omit func(*corev1.Pod) bool) *framework.NodeInfo {
	rest := n.emptied()
	for _, pod := range usage.Pods {
		if !omit(pod.GetPod()) {
			rest.AddPodInfo(pod)
		}
	}
	return rest
}
