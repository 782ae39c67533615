package render

import (
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The annotations by which Argo CD and Flux leave an object alone that is not in Git.
const (
	annotationArgoSync    = "argocd.argoproj.io/sync-options"
	annotationArgoCompare = "argocd.argoproj.io/compare-options"
	annotationFluxPrune   = "kustomize.toolkit.fluxcd.io/prune"
)

var pruningAnnotations = []string{annotationArgoSync, annotationArgoCompare, annotationFluxPrune}

// ProtectFromPruning keeps Argo CD and Flux from deleting a claim, which they may take for theirs by its labels.
// Options that it has are kept, and only one that plainly asks for pruning stands in the way.
func ProtectFromPruning(claim metav1.Object) {
	annotations := claim.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	for _, key := range pruningAnnotations {
		annotations[key] = protecting(key, annotations[key])
	}
	claim.SetAnnotations(annotations)
}

// protecting is the value that one of pruningAnnotations should have in place of this one.
func protecting(key, value string) string {
	switch {
	case key == annotationArgoSync:
		value = withOption(value, "Delete=false", "Delete=true", "Delete=confirm")
		return withOption(value, "Prune=false", "Prune=true", "Prune=confirm")
	case key == annotationArgoCompare:
		// Without it, an application that tracks the claim would be out of sync for ever.
		return withOption(value, "IgnoreExtraneous")
	case value == "enabled":
		return value
	default:
		return "disabled"
	}
}

// withOption adds to a list that has neither the option nor an alternative. It goes first, as Argo CD takes the first of a name.
func withOption(list, option string, alternatives ...string) string {
	for each := range strings.SplitSeq(list, ",") {
		if each = strings.TrimSpace(each); each == option || slices.Contains(alternatives, each) {
			return list
		}
	}
	return strings.TrimSuffix(option+","+list, ",")
}
