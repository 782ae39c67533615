// Package placeholder finds out whether a node can hold a pod's successor, before the pod is given up. Where
// the Node does not tell, a placeholder pod asks the scheduler, whose refusal is also what has nodes added.
package placeholder

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// Kind is the question that a placeholder puts. It takes two, as the old pod is in the way on its own node.
type Kind string

const (
	// Stay asks the old pod's node for what the successor needs beyond what that pod holds.
	Stay Kind = "stay"
	// Move asks any node that can reach the instance's volumes for all that the successor needs.
	Move Kind = "move"
)

// Name is that of an instance's placeholder.
func Name(of string, target *render.Template, kind Kind) string {
	return of + "-" + target.Revision + "-" + string(kind)
}

// Find is nil unless this very pod has one.
func Find(s *observe.State, of *observe.Pod, target *render.Template, kind Kind) *corev1.Pod {
	if found := s.Placeholder[Name(of.Name, target, kind)]; found != nil && observe.PlaceholderOwner(found).UID == of.UID {
		return found
	}
	return nil
}

// HoldsRoom is true of a pod's placeholder that has a node, for as long as that would take the successor too.
func HoldsRoom(s *observe.State, of *observe.Pod, found *corev1.Pod) bool {
	if found == nil || found.Spec.NodeName == "" || found.DeletionTimestamp != nil || observe.PlaceholderOwner(found).UID != of.UID {
		return false
	}
	node := s.Nodes[found.Spec.NodeName]
	return node == nil || closedTo(found.Spec.Tolerations, node) == ""
}
