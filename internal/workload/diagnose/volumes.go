package diagnose

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/plan"
	"github.com/podstead/podstead/internal/workload/render"
)

// LostVolume says which claim of the instance has lost its volume and what to do, or is empty.
func LostVolume(s *observe.State, name string, template *render.Template) string {
	for _, found := range s.ClaimsOf[name] {
		if found.Status.Phase == corev1.ClaimLost && found.UsedBy(template) {
			return fmt.Sprintf("claim %s has lost its volume %s; create that PersistentVolume again or, to start with no data, delete the claim and the pod",
				found.Name, found.Spec.VolumeName)
		}
	}
	return ""
}

// volumeCause is nil unless a claim is known to keep a pod from being scheduled.
func volumeCause(s *observe.State, pod *observe.Pod) *plan.Note {
	for _, found := range s.MountedClaims(pod.Name, pod.Template) {
		if failure := s.Failures[found.UID]; failure != nil && found.Status.Phase == corev1.ClaimPending {
			return &plan.Note{Reason: v1alpha1.ReasonVolumeUnavailable, Message: fmt.Sprintf("is not scheduled, as claim %s is Pending: %s; see `kubectl -n %s events --for pvc/%[1]s`",
				found.Name, failure.Message, found.Namespace)}
		}
		if node := onlyNodeOf(s, found); node != "" && nodeFault(s.Snapshot, node) != "" {
			return &plan.Note{Reason: v1alpha1.ReasonNodeLost, Message: fmt.Sprintf("is not scheduled, as the volume of claim %s is on node %s, which %s; "+
				"bring the node back or, to start elsewhere with no data, delete the claim and the pod", found.Name, node, nodeFault(s.Snapshot, node))}
		}
	}
	return nil
}

// onlyNodeOf names the node that a local volume is on, or is empty. Drivers have labels of their own for a node's name.
func onlyNodeOf(s *observe.State, found observe.Claim) string {
	reach := s.NodesOfVolume(found)
	if reach == nil || len(reach.NodeSelectorTerms) != 1 {
		return ""
	}
	for _, rule := range slices.Concat(reach.NodeSelectorTerms[0].MatchExpressions, reach.NodeSelectorTerms[0].MatchFields) {
		if rule.Operator != corev1.NodeSelectorOpIn || len(rule.Values) != 1 {
			continue
		}
		if name := rule.Values[0]; name == found.Annotations[volumehelper.AnnSelectedNode] || rule.Key == corev1.LabelHostname && s.Nodes[name] != nil {
			return name
		}
	}
	return ""
}

// VolumeTopology says where claims confine their pod to, as clauses that each start with a semicolon.
func VolumeTopology(s *observe.State, claims []observe.Claim) string {
	var text strings.Builder
	for _, found := range claims {
		reach := s.NodesOfVolume(found)
		if reach == nil {
			continue
		}
		var terms []string
		for _, term := range reach.NodeSelectorTerms {
			var rules []string
			for _, rule := range slices.Concat(term.MatchExpressions, term.MatchFields) {
				switch rule.Operator {
				case corev1.NodeSelectorOpExists:
					rules = append(rules, "the label "+rule.Key)
				case corev1.NodeSelectorOpDoesNotExist:
					rules = append(rules, "no label "+rule.Key)
				default:
					rules = append(rules, fmt.Sprintf("%s %s (%s)", rule.Key, strings.ToLower(string(rule.Operator)), strings.Join(rule.Values, ", ")))
				}
			}
			terms = append(terms, strings.Join(rules, " and "))
		}
		fmt.Fprintf(&text, "; claim %s needs a node with %s", found.Name, strings.Join(terms, ", or "))
	}
	return text.String()
}
