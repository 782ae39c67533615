package input

import (
	"maps"
	"slices"
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

// mostChoices is the longest list of names that is worth printing.
const mostChoices = 12

// habits are fields of other kinds that people bring along, and what takes their place.
var habits = map[string]string{
	"containers":           "the main container's fields go directly in spec, and other containers in spec.sidecars",
	"template":             "the main container's fields go directly in spec, and the pod's in spec.pod",
	"ports":                "name ports in provides, as in provides: {http: 8080}",
	"resources":            "set memory and cpu, and anything else in spec.pod.resources",
	"securityContext":      "use hardening, or spec.pod.securityContext",
	"volumeClaimTemplates": "use spec.volumes",
	"readinessProbe":       "use probes.readiness",
	"livenessProbe":        "use probes.liveness",
	"startupProbe":         "use probes.startup",
}

// Suggest names the choice that was probably meant, or else all of them.
func Suggest(written string, choices []string) string {
	if meant, ok := closest(written, choices); ok {
		return "did you mean " + meant + "?"
	}
	return "use one of " + strings.Join(choices, ", ")
}

// suggestField says what to do about a key that its parent does not have. It returns the sibling that was meant, if any.
func suggestField(key string, parent, root *structural.Structural) (advice, sibling string) {
	siblings := slices.Sorted(maps.Keys(parent.Properties))
	if meant, ok := closest(key, siblings); ok {
		return "did you mean " + meant + "?", meant
	}
	if _, isContainer := parent.Properties["provides"]; isContainer && habits[key] != "" {
		return habits[key], ""
	}
	if homes := homesOf(key, root); len(homes) > 0 && len(homes) <= 2 {
		return "did you mean " + strings.Join(homes, " or ") + "?", ""
	}
	if len(siblings) > 0 && len(siblings) <= mostChoices {
		return "remove it, or use one of " + strings.Join(siblings, ", "), ""
	}
	return "remove it, or check its indentation", ""
}

// homesOf finds the shallowest places in the spec that have a field of this name.
func homesOf(key string, root *structural.Structural) []string {
	level := map[string]structural.Structural{"spec": root.Properties["spec"]}
	for len(level) > 0 {
		homes, next := sets.New[string](), map[string]structural.Structural{}
		for path, schema := range level {
			for name, property := range schema.Properties {
				if next[path+"."+name] = property; name == key {
					homes.Insert(path + "." + name)
				}
			}
		}
		if homes.Len() > 0 {
			return sets.List(homes)
		}
		level = next
	}
	return nil
}

// closest allows one slip for every three letters, and any change of case.
func closest(written string, choices []string) (meant string, ok bool) {
	best := max(len(written)/3, 1) + 1
	for _, choice := range choices {
		if len(written) > 2*len(choice) {
			continue
		}
		if slips := distance(strings.ToLower(written), strings.ToLower(choice)); slips < best {
			meant, best = choice, slips
		}
	}
	return meant, meant != ""
}

// distance counts the letters to add, drop, change or swap with a neighbour.
func distance(a, b string) int {
	cost := make([][]int, len(a)+1)
	for i := range cost {
		cost[i] = make([]int, len(b)+1)
		for j := range cost[i] {
			switch {
			case i == 0 || j == 0:
				cost[i][j] = i + j
			case a[i-1] == b[j-1]:
				cost[i][j] = cost[i-1][j-1]
			case i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1]:
				cost[i][j] = 1 + min(cost[i-2][j-2], cost[i-1][j], cost[i][j-1])
			default:
				cost[i][j] = 1 + min(cost[i-1][j-1], cost[i-1][j], cost[i][j-1])
			}
		}
	}
	return cost[len(a)][len(b)]
}
