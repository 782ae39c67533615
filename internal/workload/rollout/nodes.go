package rollout

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/api/v1alpha1"
)

// NodeEssentials is the part of a node that plans read. A heartbeat changes none of it but its version.
func NodeEssentials(node *corev1.Node) *corev1.Node {
	kept := &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: node.Name, ResourceVersion: node.ResourceVersion, Labels: node.Labels},
		Spec:       corev1.NodeSpec{Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status:     corev1.NodeStatus{Allocatable: node.Status.Allocatable},
	}
	if ready := readiness(node); ready.Type != "" {
		ready.LastHeartbeatTime = metav1.Time{}
		kept.Status.Conditions = []corev1.NodeCondition{ready}
	}
	for _, image := range node.Status.Images {
		if i := slices.IndexFunc(image.Names, pauseImage.MatchString); i >= 0 {
			kept.Status.Images = []corev1.ContainerImage{{Names: []string{image.Names[i]}}}
			break
		}
	}
	return kept
}

func readiness(node *corev1.Node) corev1.NodeCondition {
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			return condition
		}
	}
	return corev1.NodeCondition{}
}

func (s *Snapshot) nodeGone(name string) bool {
	node, read := s.Nodes[name]
	return node == nil && (read || s.AllNodes)
}

// nodeFault says what is wrong with a node, as the rest of a sentence about it. It is empty if nothing is known to be.
func (s *Snapshot) nodeFault(name string) string {
	node := s.Nodes[name]
	if s.nodeGone(name) {
		return "no longer exists"
	} else if !lost(node) {
		return ""
	}
	ready := readiness(node)
	since := ready.LastTransitionTime.UTC().Format(time.RFC3339)
	if ready.Status == corev1.ConditionUnknown {
		return "has been unreachable since " + since
	}
	return joinDetail("has not been ready since "+since, ready.Message)
}

// nodeTrouble is nil unless the pod's node is lost. The operator never forces such a pod away: it may still write to its volumes.
func (p *planner) nodeTrouble(pod *pod) *Note {
	name := pod.Spec.NodeName
	fault := p.nodeFault(name)
	if name == "" || fault == "" {
		return nil
	}
	state, next := "is on", "Kubernetes will remove the pod, and a new one will follow"
	if pod.DeletionTimestamp != nil {
		state = "cannot finish stopping on"
	}
	if p.nodeNeedsPerson(name) {
		next = fmt.Sprintf("bring the node back or, once the machine is known to be off, release its pods with `kubectl taint node %s %s=nodeshutdown:NoExecute`",
			name, corev1.TaintNodeOutOfService)
	}
	return &Note{v1alpha1.ReasonNodeLost, fmt.Sprintf("%s node %s, which %s; %s", state, name, fault, next)}
}

// nodeNeedsPerson is true of a lost node whose pods Kubernetes will not remove by itself.
func (s *Snapshot) nodeNeedsPerson(name string) bool {
	node := s.Nodes[name]
	return lost(node) && !slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeOutOfService })
}
