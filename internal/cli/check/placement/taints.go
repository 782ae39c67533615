package placement

import (
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	corehelpers "k8s.io/component-helpers/scheduling/corev1"
)

func taintRules(pod *corev1.Pod) rules {
	bars := func(taint *corev1.Taint) bool {
		// The operators Lt and Gt are behind a feature gate that is off by default.
		const comparisons = false
		return (taint.Effect == corev1.TaintEffectNoSchedule || taint.Effect == corev1.TaintEffectNoExecute) &&
			!corehelpers.TolerationsTolerateTaint(logr.Discard(), pod.Spec.Tolerations, taint, comparisons)
	}
	cordon := corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}
	mindsCordon := bars(&cordon)
	untolerated := func(n *node) []*corev1.Taint {
		var taints []*corev1.Taint
		for i := range n.Spec.Taints {
			taint := &n.Spec.Taints[i]
			// A cordon brings a taint with it, which would say the same thing twice.
			echoesCordon := n.Spec.Unschedulable && mindsCordon && taint.MatchTaint(&cordon)
			if !echoesCordon && bars(taint) {
				taints = append(taints, taint)
			}
		}
		return taints
	}
	return rules{{
		term:    "unschedulable",
		miss:    allOrNothing(func(n *node) bool { return !n.Spec.Unschedulable || !mindsCordon }),
		explain: func(*node) string { return "the node is cordoned" },
	}, {
		term: "taint",
		miss: allOrNothing(func(n *node) bool { return untolerated(n) == nil }),
		explain: func(n *node) string {
			var texts []string
			for _, taint := range untolerated(n) {
				texts = append(texts, taint.ToString())
			}
			return "pod.tolerations has nothing for " + strings.Join(texts, " or ")
		},
	}}
}
