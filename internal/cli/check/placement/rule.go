package placement

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
)

// Reason is one thing that keeps a pod off a node.
type Reason struct {
	// Term is in the words of the Workload or the Node, such as placement.arch, memory or taint.
	Term   string
	Detail string
}

func (r Reason) String() string { return r.Term + ": " + r.Detail }

// Rejection is all that keeps a pod off one node.
type Rejection struct {
	Node    string
	Reasons []Reason
}

// String leaves out the node's name.
func (r Rejection) String() string {
	texts := make([]string, len(r.Reasons))
	for i, reason := range r.Reasons {
		texts[i] = reason.String()
	}
	return strings.Join(texts, "; ")
}

// rule is one thing that a pod asks of a node. Judging is apart from wording, which costs far more.
type rule struct {
	term string
	// miss is 0 for a node that will do, and grows to 1 with how far off it is.
	miss    func(*node) float64
	explain func(*node) string
}

// allOrNothing is the miss of a rule that has no degrees.
func allOrNothing(admits func(*node) bool) func(*node) float64 {
	return func(n *node) float64 {
		if admits(n) {
			return 0
		}
		return 1
	}
}

type rules []rule

func (rs rules) admit(n *node) bool {
	for i := range rs {
		if rs[i].miss(n) > 0 {
			return false
		}
	}
	return true
}

func never(term, why string) rule {
	return rule{term: term, miss: func(*node) float64 { return 1 }, explain: func(*node) string { return why }}
}

// allOf joins rules that share a term.
func allOf(parts rules) rule {
	return rule{
		term: parts[0].term,
		miss: allOrNothing(parts.admit),
		explain: func(n *node) string {
			var details []string
			for _, reason := range parts.reasons(n) {
				details = append(details, reason.Detail)
			}
			return strings.Join(details, " and ")
		},
	}
}

// anyOf admits what one of the alternatives admits. They share a term.
func anyOf(alternatives rules) rule {
	return rule{
		term: alternatives[0].term,
		miss: func(n *node) float64 {
			least := 1.0
			for _, alternative := range alternatives {
				least = min(least, alternative.miss(n))
			}
			return least
		},
		explain: func(n *node) string {
			details := make([]string, len(alternatives))
			for i, alternative := range alternatives {
				details[i] = alternative.explain(n)
			}
			return strings.Join(details, ", or ")
		},
	}
}

func (rs rules) reasons(n *node) []Reason {
	var reasons []Reason
	for _, r := range rs {
		if r.miss(n) > 0 {
			reasons = append(reasons, Reason{Term: r.term, Detail: r.explain(n)})
		}
	}
	return reasons
}

func (rs rules) reject(nodes []*node) []Rejection {
	var rejections []Rejection
	for _, n := range nodes {
		if reasons := rs.reasons(n); reasons != nil {
			rejections = append(rejections, Rejection{Node: n.Name, Reasons: reasons})
		}
	}
	return rejections
}

// summarize is empty if the rules admit every node.
func (rs rules) summarize(nodes []*node, noun string) string {
	var nearest *node
	least := math.Inf(1)
	counts := map[string]int{}
	for _, n := range nodes {
		// The rules of one term are next to each other, and count a node once.
		distance, counted := 0.0, ""
		for _, r := range rs {
			miss := r.miss(n)
			distance += miss
			if miss > 0 && r.term != counted {
				counts[r.term]++
				counted = r.term
			}
		}
		if distance > 0 && distance < least {
			nearest, least = n, distance
		}
	}
	if nearest == nil {
		return ""
	}
	why := Rejection{Reasons: rs.reasons(nearest)}
	if len(nodes) == 1 {
		return fmt.Sprintf("on %s, %s", nearest.Name, why)
	}
	terms := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
	tally := []string{fmt.Sprintf("%s rules out %d", terms[0], counts[terms[0]])}
	for _, term := range terms[1:] {
		tally = append(tally, fmt.Sprintf("%s %d", term, counts[term]))
	}
	return fmt.Sprintf("of %d %s, %s; the nearest is %s (%s)", len(nodes), noun, strings.Join(tally, ", "), nearest.Name, why)
}
