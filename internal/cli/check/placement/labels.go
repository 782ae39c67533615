package placement

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/podstead/podstead/api/v1alpha1"
	"github.com/podstead/podstead/internal/workload/render"
)

// placementTerms names the field of a placement that asks for each label.
var placementTerms = map[string]string{
	corev1.LabelOSStable:       "placement.os",
	corev1.LabelArchStable:     "placement.arch",
	corev1.LabelTopologyZone:   "placement.site",
	v1alpha1.NodeLabelGPUClass: "placement.gpu.class",
}

// placementRules trace the affinity that a placement is rendered as back to its fields.
func (inv *Inventory) placementRules(g group) rules {
	alone := render.Template{Placement: g.template.Placement, Volumes: g.template.Volumes}
	terms := requiredNodeTerms(render.Pod(g.workload, &alone, g.sample()).Spec.Affinity)

	var rs, disks rules
	for i, term := range terms {
		for _, wanted := range term.MatchExpressions {
			switch {
			case strings.HasPrefix(wanted.Key, v1alpha1.NodeLabelDiskPrefix):
				disks = append(disks, inv.sizeLabelRule("placement.disk", wanted, gibibyte))
			case i > 0:
				// The terms differ only in their disk.
			case wanted.Key == v1alpha1.NodeLabelGPUMemory:
				rs = append(rs, inv.sizeLabelRule("placement.gpu.memory", wanted, mebibyte))
			case strings.HasPrefix(wanted.Key, v1alpha1.NodeLabelCapabilityPrefix):
				rs = append(rs, inv.labelRule("placement.capabilities", wanted))
			default:
				rs = append(rs, inv.labelRule(placementTerms[wanted.Key], wanted))
			}
		}
	}
	if len(disks) > 0 {
		rs = append(rs, anyOf(disks))
	}
	return rs
}

func (inv *Inventory) selectorRules(pod *corev1.Pod) rules {
	var rs rules
	for _, key := range slices.Sorted(maps.Keys(pod.Spec.NodeSelector)) {
		rs = append(rs, inv.labelRule("pod.nodeSelector",
			corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{pod.Spec.NodeSelector[key]}}))
	}
	return rs
}

// affinityRules ask for every requirement of one of the terms.
func (inv *Inventory) affinityRules(affinity *corev1.Affinity) rules {
	const name = "pod.affinity.nodeAffinity"
	var alternatives rules
	for _, term := range requiredNodeTerms(affinity) {
		var parts rules
		for _, wanted := range term.MatchExpressions {
			parts = append(parts, inv.labelRule(name, wanted))
		}
		for _, wanted := range term.MatchFields {
			parts = append(parts, inv.requirementRule(name, corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{wanted}},
				func(*node) string { return "needs " + describe(wanted) }))
		}
		if parts == nil {
			parts = rules{never(name, "an empty term matches no node")}
		}
		alternatives = append(alternatives, allOf(parts))
	}
	if alternatives == nil {
		return nil
	}
	return rules{anyOf(alternatives)}
}

// topologyRules ask for the labels by which pods are spread or kept together.
func topologyRules(pod *corev1.Pod) rules {
	var rs rules
	needLabel := func(term, key string) {
		rs = append(rs, rule{
			term:    term,
			miss:    allOrNothing(func(n *node) bool { _, has := n.Labels[key]; return has }),
			explain: func(*node) string { return "needs the label " + key + ", its topologyKey" },
		})
	}
	for _, constraint := range pod.Spec.TopologySpreadConstraints {
		if constraint.WhenUnsatisfiable == corev1.DoNotSchedule {
			needLabel(termSpread, constraint.TopologyKey)
		}
	}
	for _, term := range requiredAffinity(pod) {
		needLabel(termPodAffinity, term.TopologyKey)
	}
	return rs
}

const (
	termSpread      = "pod.topologySpreadConstraints"
	termPodAffinity = "pod.affinity.podAffinity"
)

func requiredNodeTerms(affinity *corev1.Affinity) []corev1.NodeSelectorTerm {
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return nil
	}
	terms := affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms
	if len(terms) == 0 {
		// No terms match no node, as one empty term does.
		return []corev1.NodeSelectorTerm{{}}
	}
	return terms
}

// match is which nodes meet one requirement, by index.
type match struct {
	nodes []bool
	err   error
}

// requirementRule is for a term with one requirement. Workloads mostly ask the same few things, so each
// is matched against the nodes only once.
func (inv *Inventory) requirementRule(name string, term corev1.NodeSelectorTerm, explain func(*node) string) rule {
	key := fmt.Sprintf("%q %q", term.MatchExpressions, term.MatchFields)
	known, ok := inv.matches.Load(key)
	if !ok {
		known = inv.match(term)
		inv.matches.Store(key, known)
	}
	found := known.(*match)
	if found.err != nil {
		return never(name, "is not valid: "+found.err.Error())
	}
	return rule{term: name, miss: allOrNothing(func(n *node) bool { return found.nodes[n.index] }), explain: explain}
}

func (inv *Inventory) match(term corev1.NodeSelectorTerm) *match {
	selector, err := nodeaffinity.NewNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	if err != nil {
		return &match{err: err}
	}
	found := &match{nodes: make([]bool, len(inv.nodes))}
	// The selector allocates at each call, so it is asked once for each value that it would read.
	type reading struct {
		value   string
		present bool
	}
	answers := map[reading]bool{}
	for i, n := range inv.nodes {
		read := reading{value: n.Name}
		if len(term.MatchExpressions) > 0 {
			read.value, read.present = n.Labels[term.MatchExpressions[0].Key]
		}
		answer, asked := answers[read]
		if !asked {
			answer = selector.Match(n.Node)
			answers[read] = answer
		}
		found.nodes[i] = answer
	}
	return found
}

func (inv *Inventory) labelRule(name string, wanted corev1.NodeSelectorRequirement) rule {
	needs := "needs " + describe(wanted)
	return inv.requirementRule(name, corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{wanted}}, func(n *node) string {
		if value, has := n.Labels[wanted.Key]; has {
			return needs + " (has " + strconv.Quote(value) + ")"
		}
		return needs + " (no such label)"
	})
}

// sizeLabelRule is for a label that counts whole units of bytes.
func (inv *Inventory) sizeLabelRule(name string, wanted corev1.NodeSelectorRequirement, unit int64) rule {
	plain := inv.labelRule(name, wanted)
	if wanted.Operator != corev1.NodeSelectorOpGt {
		return plain
	}
	tooFew, err := strconv.ParseInt(wanted.Values[0], 10, 64)
	if err != nil || tooFew >= math.MaxInt64/unit {
		return plain
	}
	size := resourceRequest{corev1.ResourceMemory, (tooFew + 1) * unit}
	bytesOn := func(n *node) (int64, bool) {
		value, has := n.Labels[wanted.Key]
		if !has {
			return 0, false
		}
		units, err := strconv.ParseUint(value, 10, 63)
		return int64(units) * unit, err == nil
	}
	return rule{
		term: name,
		miss: func(n *node) float64 {
			miss := plain.miss(n)
			if has, ok := bytesOn(n); ok && miss > 0 {
				return size.missing(has)
			}
			return miss
		},
		explain: func(n *node) string {
			if has, ok := bytesOn(n); ok {
				return wanted.Key + " is " + size.shortfall(has)
			}
			if value, has := n.Labels[wanted.Key]; has {
				return fmt.Sprintf("%s is %q, but must be a bare number that counts %s", wanted.Key, value, strings.TrimPrefix(size.format(unit), "1"))
			}
			return "needs " + size.format(size.amount) + " of " + wanted.Key + " (no such label)"
		},
	}
}

func describe(wanted corev1.NodeSelectorRequirement) string {
	values := strings.Join(wanted.Values, " or ")
	switch wanted.Operator {
	case corev1.NodeSelectorOpIn:
		return wanted.Key + "=" + values
	case corev1.NodeSelectorOpNotIn:
		return wanted.Key + " other than " + values
	case corev1.NodeSelectorOpExists:
		return wanted.Key
	case corev1.NodeSelectorOpDoesNotExist:
		return "no " + wanted.Key
	case corev1.NodeSelectorOpGt:
		return wanted.Key + " above " + values
	default:
		return wanted.Key + " below " + values
	}
}
