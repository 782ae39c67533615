package diagnose

import (
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
)

func nodeGone(s *observe.Snapshot, name string) bool {
	node, read := s.Nodes[name]
	return node == nil && (read || s.AllNodes)
}

// nodeFault says what is wrong with a node, as the rest of a sentence about it. It is empty if nothing is known to be.
func nodeFault(s *observe.Snapshot, name string) string {
	node := s.Nodes[name]
	if nodeGone(s, name) {
		return "no longer exists"
	} else if !observe.NodeLost(node) {
		return ""
	}
	ready := observe.NodeReadiness(node)
	since := ready.LastTransitionTime.UTC().Format(time.RFC3339)
	if ready.Status == corev1.ConditionUnknown {
		return "has been unreachable since " + since
	}
	return Join("has not been ready since "+since, ready.Message)
}

// nodeCause is nil unless the pod's node is lost. The operator never forces such a pod away: it may still write to its volumes.
func nodeCause(s *observe.State, pod *observe.Pod) *plan.Note {
	name := pod.Spec.NodeName
	fault := nodeFault(s.Snapshot, name)
	if name == "" || fault == "" {
		return nil
	}
	state, next := "is on", "Kubernetes will remove the pod, and a new one will follow"
	if pod.DeletionTimestamp != nil {
		state = "cannot finish stopping on"
	}
	if nodeNeedsPerson(s.Snapshot, name) {
		next = fmt.Sprintf("bring the node back or, once the machine is known to be off, release its pods with `kubectl taint node %s %s=nodeshutdown:NoExecute`",
			name, corev1.TaintNodeOutOfService)
	}
	return &plan.Note{Reason: v1alpha1.ReasonNodeLost, Message: fmt.Sprintf("%s node %s, which %s; %s", state, name, fault, next)}
}

// nodeNeedsPerson is true of a lost node whose pods Kubernetes will not remove by itself.
func nodeNeedsPerson(s *observe.Snapshot, name string) bool {
	node := s.Nodes[name]
	return observe.NodeLost(node) && !slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Key == corev1.TaintNodeOutOfService })
}
