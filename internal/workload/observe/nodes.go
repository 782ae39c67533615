package observe

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NodeEssentials is the part of a node that plans read. A heartbeat changes none of it but its version.
func NodeEssentials(node *corev1.Node) *corev1.Node {
	kept := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: node.Name, ResourceVersion: node.ResourceVersion, Labels: node.Labels},
		Spec:       corev1.NodeSpec{Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status:     corev1.NodeStatus{Allocatable: node.Status.Allocatable},
	}
	if ready := NodeReadiness(node); ready.Type != "" {
		ready.LastHeartbeatTime = metav1.Time{}
		kept.Status.Conditions = []corev1.NodeCondition{ready}
	}
	if image := PauseImage(node); image != "" {
		kept.Status.Images = []corev1.ContainerImage{{Names: []string{image}}}
	}
	return kept
}

// NodeReadiness is zero if the node has no such condition.
func NodeReadiness(node *corev1.Node) corev1.NodeCondition {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition
		}
	}
	return corev1.NodeCondition{}
}

// NodeLost is false of a node that is gone, whose pods Kubernetes deletes.
func NodeLost(node *corev1.Node) bool {
	if node == nil {
		return false
	}
	ready := NodeReadiness(node)
	return ready.Type != "" && ready.Status != corev1.ConditionTrue
}

// Unreachable is true of a pod whose node is lost, or has let the time to stop it go by. Nothing that waits for it would go on.
func (s *State) Unreachable(pod *Pod) bool {
	return pod != nil && (NodeLost(s.Nodes[pod.Spec.NodeName]) || pod.DeletionTimestamp != nil && s.Clock.Waited(pod.DeletionTimestamp.Time, RestartTimeout))
}

// leavingTaints are those with which the cluster autoscaler and Karpenter announce a drain.
var leavingTaints = []string{"ToBeDeletedByClusterAutoscaler", "karpenter.sh/disrupted"}

// LeavingNode is true of a pod whose node is about to be drained.
func (s *State) LeavingNode(pod *Pod) bool {
	node := s.Nodes[pod.Spec.NodeName]
	return node != nil && (node.Spec.Unschedulable || slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return slices.Contains(leavingTaints, t.Key) }))
}

// Zone is that of an instance's node. It is empty if that is not known.
func (s *State) Zone(of *InstanceState) string {
	if of.Pod == nil || s.Nodes[of.Pod.Spec.NodeName] == nil {
		return ""
	}
	return s.Nodes[of.Pod.Spec.NodeName].Labels[corev1.LabelTopologyZone]
}
