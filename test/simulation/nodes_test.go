package simulation

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/podstead/podstead/test/framework/model"
)

var nodes = []string{"node-a", "node-b", "node-c"}

const (
	// untilTheEnd leaves a node to settleLostNode.
	untilTheEnd time.Duration = 0
	// toleration is how long Kubernetes leaves pods on a lost node before it deletes them.
	toleration = 5 * time.Minute
	// nodeNews is how long the operator may go by what it last read of a node.
	nodeNews = 45 * time.Second
)

// loseNode takes the node of one of the Workload's pods, unless one is lost already.
func (s *scenario) loseNode(period time.Duration) {
	s.loseNodeOf(s.pods(), period)
}

func (s *scenario) loseNodeOf(pods []*corev1.Pod, period time.Duration) {
	bound := slices.DeleteFunc(pods, func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" })
	if s.lostNode != "" || len(bound) == 0 {
		return
	}
	node := pick(s.world, bound...).Spec.NodeName
	s.lostNode = node
	s.as(byKubernetes, func() { s.LoseNode(node) })
	lost := s.Get("Node", "", node)
	whileLost := func(after time.Duration, do func()) {
		s.schedule("", byKubernetes, after, func() {
			if s.Current(lost) == lost {
				do()
			}
		})
	}
	if period != untilTheEnd {
		whileLost(s.upTo(period), s.regainNode)
		return
	}
	whileLost(toleration, func() {
		for _, pod := range s.PodsOn(node) {
			s.delete(pod)
		}
	})
}

func (s *scenario) regainNode() {
	s.as(byNode, func() { s.RegainNode(s.lostNode) })
	s.lostNode = ""
}

// settleLostNode brings the node back or gives it up, once the status has had time to name it.
func (s *scenario) settleLostNode() {
	if s.lostNode != "" {
		s.runWithoutFaults()
	}
	node := s.lostNode
	if node == "" {
		return
	}
	for _, pod := range s.PodsOn(node) {
		if !metav1.IsControlledBy(pod, s.workload()) {
			continue
		}
		if s.reached[lostNodeNamed] = true; !s.checker.statusSays(node) {
			s.checker.fail(awaitsLostNodes, "%s is on %s, which is lost, and the status says %s", pod.Name, node, describe(s.workload()))
		}
	}
	if s.chance(50) {
		s.regainNode()
	} else {
		s.as(byKubernetes, func() { s.GiveUpNode(node) })
	}
}

// watchLostNodes lets only a pod that is known to have ended leave one. Any other may still be writing to its volumes.
func (c *checker) watchLostNodes(change model.Change) {
	pod, isPod := change.Before.(*corev1.Pod)
	if !isPod || c.actor != byOperator || !c.Lost(pod.Spec.NodeName) || pod.Status.Phase == corev1.PodFailed {
		return
	}
	if c.note(stoppingOnLostNode, removedPod(change) != nil); change.After == nil {
		c.fail(awaitsLostNodes, "the operator forced %s off %s, where it may still run", pod.Name, pod.Spec.NodeName)
	}
}

// serves is false of a pod on a lost node as soon as the pod shows it. One that its sidecar keeps unready never does.
func (c *checker) serves(pod *corev1.Pod) bool {
	if !model.Serving(pod) || model.Ready(pod) || !c.Lost(pod.Spec.NodeName) {
		return model.Serving(pod)
	}
	since := model.Find[corev1.Node](c.Objects, "", pod.Spec.NodeName).Status.Conditions[0].LastTransitionTime
	return !model.StatusOf(pod, "side").Ready && c.Since(since.Time) < nodeNews
}
