package placeholder

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	resourcehelper "k8s.io/component-helpers/resource"
	corehelpers "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"

	"github.com/podstead/podstead/internal/workload/instance"
	"github.com/podstead/podstead/internal/workload/observe"
	"github.com/podstead/podstead/internal/workload/render"
)

// demand is what every pod of a template asks of a node.
type demand struct {
	spec     *corev1.PodSpec
	requests corev1.ResourceList
	affinity nodeaffinity.RequiredNodeAffinity
}

// Demands keeps what has been worked out of each template in one pass.
type Demands map[*render.Template]*demand

func (known Demands) of(s *observe.State, template *render.Template) *demand {
	if known[template] == nil {
		sample := render.Pod(s.Workload, template, instance.Instance{})
		// The API server takes a limit with no request as the request.
		for _, containers := range [][]corev1.Container{sample.Spec.InitContainers, sample.Spec.Containers} {
			for i := range containers {
				requests := corev1.ResourceList{}
				maps.Copy(requests, containers[i].Resources.Limits)
				maps.Copy(requests, containers[i].Resources.Requests)
				containers[i].Resources.Requests = requests
			}
		}
		known[template] = &demand{&sample.Spec, resourcehelper.PodRequests(sample, resourcehelper.PodResourcesOptions{}), nodeaffinity.GetRequiredNodeAffinity(sample)}
	}
	return known[template]
}

// Successor is the pod that would replace one, as far as the scheduler cares.
type Successor struct {
	pod      *observe.Pod
	template *render.Template
	*demand
	// growth is what it requests beyond what the old pod will give back.
	growth corev1.ResourceList
	// tolerations include those that admission gave the old pod, as it will again.
	tolerations []corev1.Toleration
	// newRules is set if it differs from the old pod in what a Node alone cannot decide.
	newRules bool
}

// Successor is that of a pod under a template.
func (known Demands) Successor(s *observe.State, pod *observe.Pod, target *render.Template) *Successor {
	next := &Successor{template: target, pod: pod, demand: known.of(s, target), growth: corev1.ResourceList{}}
	held, old := allocated(pod), &pod.Spec
	if pod.Template != nil {
		// What admission added to the old pod, it will add to the new one too.
		before := known.of(s, pod.Template)
		old = before.spec
		for name, amount := range held {
			if asked := before.requests[name]; asked.Cmp(amount) < 0 {
				held[name] = asked
			}
		}
	}
	for name, amount := range next.requests {
		more := amount.DeepCopy()
		if more.Sub(held[name]); more.Sign() > 0 {
			next.growth[name] = more
		}
	}
	next.tolerations = slices.Clone(next.spec.Tolerations)
	for _, toleration := range pod.Spec.Tolerations {
		if pod.Template == nil || !slices.ContainsFunc(old.Tolerations, func(own corev1.Toleration) bool { return own.MatchToleration(&toleration) }) {
			next.tolerations = append(next.tolerations, toleration)
		}
	}
	next.newRules = old != next.spec && !equality.Semantic.DeepEqual(schedulingRules(old), schedulingRules(next.spec))
	return next
}

// schedulingRules are the hard ones that depend on other pods, or on the cluster's configuration.
func schedulingRules(spec *corev1.PodSpec) corev1.PodSpec {
	rules := corev1.PodSpec{SchedulerName: spec.SchedulerName, RuntimeClassName: spec.RuntimeClassName, Affinity: &corev1.Affinity{
		PodAffinity: &corev1.PodAffinity{}, PodAntiAffinity: &corev1.PodAntiAffinity{},
	}}
	if affinity := spec.Affinity; affinity != nil && affinity.PodAffinity != nil {
		rules.Affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution = affinity.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	if affinity := spec.Affinity; affinity != nil && affinity.PodAntiAffinity != nil {
		rules.Affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution = affinity.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	}
	// Of a spread, only the label counts: the skew depends on where the pod's own labels are.
	for _, spread := range spec.TopologySpreadConstraints {
		if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
			rules.TopologySpreadConstraints = append(rules.TopologySpreadConstraints,
				corev1.TopologySpreadConstraint{MaxSkew: 1, TopologyKey: spread.TopologyKey, WhenUnsatisfiable: corev1.DoNotSchedule})
		}
	}
	return rules
}

// allocated is what the pod holds on its node. While the node puts off a resize, that is not what its spec says.
func allocated(pod *observe.Pod) corev1.ResourceList {
	actual := pod.Pod
	if pod.ResizePending() {
		actual = pod.DeepCopy()
		for _, container := range render.LongRunning(&actual.Spec) {
			if status := pod.Container(container.Name); status.AllocatedResources != nil {
				container.Resources.Requests = status.AllocatedResources
			} else if status.Resources != nil {
				container.Resources.Requests = status.Resources.Requests
			}
		}
	}
	return resourcehelper.PodRequests(actual, resourcehelper.PodResourcesOptions{})
}

// Obstacle says why a node could not hold the successor even if it were empty, as the rest of a sentence about it, or is empty.
func (s *Successor) Obstacle(node *corev1.Node) string {
	if closed := closedTo(s.tolerations, node); closed != "" {
		return closed
	}
	// What does not parse is for the API server to refuse.
	if matches, err := s.affinity.Match(node); !matches && err == nil {
		return "does not match its placement, nodeSelector or affinity"
	}
	for _, name := range slices.Sorted(maps.Keys(s.requests)) {
		// Devices that dynamic resource allocation provides are not listed.
		needs := s.requests[name]
		if has, listed := node.Status.Allocatable[name]; listed && needs.Cmp(has) > 0 {
			return fmt.Sprintf("has %s of %s where it needs %s", &has, name, &needs)
		}
	}
	return ""
}

// closedTo says why a node takes no new pod with these tolerations, or is empty.
func closedTo(tolerations []corev1.Toleration, node *corev1.Node) string {
	bars := func(taint corev1.Taint) bool {
		// The API server refuses the operators Lt and Gt unless the scheduler honours them.
		const comparisons = true
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !corehelpers.TolerationsTolerateTaint(logr.Discard(), tolerations, &taint, comparisons)
	}
	if node.Spec.Unschedulable && bars(corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}) {
		return "is cordoned"
	}
	if i := slices.IndexFunc(node.Spec.Taints, bars); i >= 0 {
		return "has the taint " + node.Spec.Taints[i].ToString()
	}
	return ""
}

// TakesOldPlace is true if the successor plainly fits on the old pod's node, once that pod has gone.
func (s *Successor) TakesOldPlace(node *corev1.Node) bool {
	return len(s.growth) == 0 && !s.newRules && s.Obstacle(node) == ""
}

// MightFit is for when the scheduler cannot be asked, and knows nothing of other pods. full is set if the pod's own node has no room.
func MightFit(s *observe.State, next *Successor, full bool) bool {
	reach := volumeNodes(s, next)
	for name, node := range s.Nodes {
		if node == nil || full && name == next.pod.Spec.NodeName || next.Obstacle(node) != "" {
			continue
		}
		if reach == nil {
			return true
		}
		if matches, err := corehelpers.MatchNodeSelectorTerms(node, reach); matches || err != nil {
			return true
		}
	}
	return !s.AllNodes
}

// volumeNodes selects those that can reach all of the successor's volumes.
func volumeNodes(s *observe.State, next *Successor) (nodes *corev1.NodeSelector) {
	for _, found := range s.MountedClaims(next.pod.Name, next.template) {
		nodes = bothOf(nodes, s.NodesOfVolume(found))
	}
	return nodes
}
