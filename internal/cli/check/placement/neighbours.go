package placement

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"
	fwk "k8s.io/kube-scheduler/framework"
	"k8s.io/kubernetes/pkg/scheduler/framework"
)

// label is a key and its value. Every pod counts as having the zero label.
type label struct{ key, value string }

// podsByLabel lists pods under labels.
type podsByLabel map[label][]*framework.PodInfo

// neighbours finds the bound pods that can bear on a new one. The plugins for affinity and spread read
// every pod that they are shown at each turn, so showing them all would cost the square of the instances.
type neighbours struct {
	// having lists a pod under each of its labels.
	having podsByLabel
	// avoiding lists a pod under the labels of which any pod that it avoids has one.
	avoiding podsByLabel
}

func (n neighbours) add(pod *framework.PodInfo) {
	for _, own := range labelsOf(pod) {
		n.having[own] = append(n.having[own], pod)
	}
	for _, term := range pod.RequiredAntiAffinityTerms {
		for _, avoided := range n.avoiding.rarest(term.Selector) {
			n.avoiding[avoided] = append(n.avoiding[avoided], pod)
		}
	}
}

// of has at least every pod that pod selects or is avoided by. The plugins decide which really are.
func (n neighbours) of(pod *framework.PodInfo) sets.Set[*framework.PodInfo] {
	found := sets.New[*framework.PodInfo]()
	for _, own := range labelsOf(pod) {
		found.Insert(n.avoiding[own]...)
	}
	var selectors []labels.Selector
	for _, term := range slices.Concat(pod.RequiredAffinityTerms, pod.RequiredAntiAffinityTerms) {
		selectors = append(selectors, term.Selector)
	}
	for _, constraint := range pod.Pod.Spec.TopologySpreadConstraints {
		// The plugin reports a selector that does not parse.
		if selector, err := metav1.LabelSelectorAsSelector(constraint.LabelSelector); err == nil {
			selectors = append(selectors, selector)
		}
	}
	for _, selector := range selectors {
		for _, selected := range n.having.rarest(selector) {
			found.Insert(n.having[selected]...)
		}
	}
	return found
}

// rarest returns labels of which any pod that the selector matches has one, choosing those with the shortest lists.
func (lists podsByLabel) rarest(selector labels.Selector) []label {
	rarest, fewest := []label{{}}, -1
	requirements, _ := selector.Requirements()
	for _, requirement := range requirements {
		if operator := requirement.Operator(); operator != selection.In && operator != selection.Equals {
			continue
		}
		var choice []label
		var listed int
		for _, value := range requirement.ValuesUnsorted() {
			choice = append(choice, label{requirement.Key(), value})
			listed += len(lists[label{requirement.Key(), value}])
		}
		if fewest < 0 || listed < fewest {
			rarest, fewest = choice, listed
		}
	}
	return rarest
}

func labelsOf(pod *framework.PodInfo) []label {
	all := []label{{}}
	for key, value := range pod.Pod.Labels {
		all = append(all, label{key, value})
	}
	return all
}

// view is the cluster as the plugins count pods in it: every node, with only one pod's neighbours on them.
// They call no method that it does not define.
type view struct {
	fwk.SharedLister
	fwk.NodeInfoLister

	nodes    []fwk.NodeInfo
	byName   map[string]*framework.NodeInfo
	occupied []fwk.NodeInfo
}

func newView(nodes []*node) *view {
	v := &view{byName: map[string]*framework.NodeInfo{}}
	for _, n := range nodes {
		v.byName[n.Name] = n.emptied()
		v.nodes = append(v.nodes, v.byName[n.Name])
	}
	return v
}

func (v *view) show(pods sets.Set[*framework.PodInfo]) {
	for _, shown := range v.occupied {
		info := v.byName[shown.Node().Name]
		info.Pods, info.PodsWithRequiredAntiAffinity = info.Pods[:0], nil
	}
	v.occupied = v.occupied[:0]
	for pod := range pods {
		info := v.byName[pod.Pod.Spec.NodeName]
		if len(info.Pods) == 0 {
			v.occupied = append(v.occupied, info)
		}
		info.Pods = append(info.Pods, pod)
		info.PodsWithRequiredAntiAffinity = info.Pods
	}
}

// NodeInfos is for fwk.SharedLister.
func (v *view) NodeInfos() fwk.NodeInfoLister { return v }

// HavePodsWithRequiredAntiAffinityList is for fwk.NodeInfoLister.
func (v *view) HavePodsWithRequiredAntiAffinityList() ([]fwk.NodeInfo, error) { return v.occupied, nil }
