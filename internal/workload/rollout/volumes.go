package rollout

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	volumehelper "k8s.io/component-helpers/storage/volume"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// mountedClaims are those of an instance's claims that a template uses, or all of them if that is nil.
func (p *planner) mountedClaims(name string, template *render.Template) []claim {
	return slices.DeleteFunc(slices.Clone(p.claims[name]), func(c claim) bool { return !c.usedBy(template) })
}

func (c claim) usedBy(template *render.Template) bool {
	if template == nil {
		return true
	}
	_, used := template.Volume(c.volume)
	return used
}

// lostVolume says which claim of the instance has lost its volume and what to do, or is empty.
func (p *planner) lostVolume(name string, template *render.Template) string {
	for _, found := range p.claims[name] {
		if found.Status.Phase == corev1.ClaimLost && found.usedBy(template) {
			return fmt.Sprintf("claim %s has lost its volume %s; create that PersistentVolume again or, to start with no data, delete the claim and the pod",
				found.Name, found.Spec.VolumeName)
		}
	}
	return ""
}

// volumeTrouble is nil unless a claim is known to keep a pod from being scheduled.
func (p *planner) volumeTrouble(pod *pod) *Note {
	for _, found := range p.mountedClaims(pod.Name, pod.template) {
		if failure := p.Failures[found.UID]; failure != nil && found.Status.Phase == corev1.ClaimPending {
			return &Note{v1alpha1.ReasonVolumeUnavailable, fmt.Sprintf("is not scheduled, as claim %s is Pending: %s; see `kubectl -n %s events --for pvc/%[1]s`",
				found.Name, failure.Message, found.Namespace)}
		}
		if node := p.onlyNodeOf(found); node != "" && p.nodeFault(node) != "" {
			return &Note{v1alpha1.ReasonNodeLost, fmt.Sprintf("is not scheduled, as the volume of claim %s is on node %s, which %s; "+
				"bring the node back or, to start elsewhere with no data, delete the claim and the pod", found.Name, node, p.nodeFault(node))}
		}
	}
	return nil
}

// reach selects the nodes that can use a claim's volume. It is nil if any can, or if that is not known.
func (p *planner) reach(found claim) *corev1.NodeSelector {
	if volume := p.Volumes[found.Spec.VolumeName]; volume != nil && volume.Spec.NodeAffinity != nil {
		return volume.Spec.NodeAffinity.Required
	}
	return nil
}

// onlyNodeOf names the node that a local volume is on, or is empty. Drivers have labels of their own for a node's name.
func (p *planner) onlyNodeOf(found claim) string {
	reach := p.reach(found)
	if reach == nil || len(reach.NodeSelectorTerms) != 1 {
		return ""
	}
	for _, rule := range slices.Concat(reach.NodeSelectorTerms[0].MatchExpressions, reach.NodeSelectorTerms[0].MatchFields) {
		if rule.Operator != corev1.NodeSelectorOpIn || len(rule.Values) != 1 {
			continue
		}
		if name := rule.Values[0]; name == found.Annotations[volumehelper.AnnSelectedNode] || rule.Key == corev1.LabelHostname && p.Nodes[name] != nil {
			return name
		}
	}
	return ""
}

// ties says where claims confine their pod to, as clauses that each start with a semicolon.
func (p *planner) ties(claims []claim) string {
	var text strings.Builder
	for _, found := range claims {
		reach := p.reach(found)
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
