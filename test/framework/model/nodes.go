package model

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// NodeName is that of the one node of a cluster that has no Node objects.
const NodeName = "node"

// place is the scheduler. It chooses the reachable, uncordoned node with the fewest pods, and none while a claim is missing or being deleted.
func (c *Cluster) place(pod *corev1.Pod) string {
	nodes := All[corev1.Node](c.Objects)
	if !c.hasClaims(pod) {
		return ""
	} else if len(nodes) == 0 {
		return NodeName
	}
	if nodes = slices.DeleteFunc(nodes, func(node *corev1.Node) bool {
		return c.Lost(node.Name) || node.Spec.Unschedulable || !mayRunOn(pod, node)
	}); len(nodes) == 0 {
		return ""
	}
	return slices.MinFunc(nodes, func(a, b *corev1.Node) int { return cmp.Compare(len(c.PodsOn(a.Name)), len(c.PodsOn(b.Name))) }).Name
}

// mayRunOn knows only the affinity that names a node.
func mayRunOn(pod *corev1.Pod, node *corev1.Node) bool {
	affinity := pod.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil || affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution == nil {
		return true
	}
	return slices.ContainsFunc(affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms, func(term corev1.NodeSelectorTerm) bool {
		return len(term.MatchFields) == 0 || slices.Contains(term.MatchFields[0].Values, node.Name)
	})
}

func (c *Cluster) hasClaims(pod *corev1.Pod) bool {
	for i := range pod.Spec.Volumes {
		if source := pod.Spec.Volumes[i].PersistentVolumeClaim; source != nil {
			if claim := Find[corev1.PersistentVolumeClaim](c.Objects, pod.Namespace, source.ClaimName); claim == nil || claim.DeletionTimestamp != nil {
				return false
			}
		}
	}
	return true
}

// PodsOn lists those that are bound to a node.
func (c *Cluster) PodsOn(node string) []*corev1.Pod {
	return slices.DeleteFunc(All[corev1.Pod](c.Objects), func(pod *corev1.Pod) bool { return pod.Spec.NodeName != node })
}

// Lost is true from LoseNode until RegainNode.
func (c *Cluster) Lost(name string) bool {
	node := Find[corev1.Node](c.Objects, "", name)
	return node != nil && len(node.Status.Conditions) > 0 && node.Status.Conditions[0].Status == corev1.ConditionUnknown
}

// LoseNode is what Kubernetes does once a node has stopped reporting. The statuses of its containers stay as they last were.
func (c *Cluster) LoseNode(name string) {
	c.setNode(name, corev1.ConditionUnknown, corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute})
	for _, pod := range c.PodsOn(name) {
		if unready := *pod; Ready(pod) {
			c.SetReady(&unready, false)
			c.Put(&unready)
		}
	}
}

// RegainNode has the node report again. Its pods catch up as they are synced.
func (c *Cluster) RegainNode(name string) {
	c.setNode(name, corev1.ConditionTrue)
}

// GiveUpNode taints a lost node as out of service, upon which Kubernetes removes its pods.
func (c *Cluster) GiveUpNode(name string) {
	node := Find[corev1.Node](c.Objects, "", name).DeepCopy()
	node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: corev1.TaintNodeOutOfService, Effect: corev1.TaintEffectNoExecute})
	c.Put(node)
	for _, pod := range c.PodsOn(name) {
		if !tracked(pod) {
			c.remove(pod)
			continue
		}
		failed := *pod
		failed.Status.Phase = corev1.PodFailed
		c.Put(&failed)
		c.delete(&failed)
	}
}

func (c *Cluster) setNode(name string, ready corev1.ConditionStatus, taints ...corev1.Taint) {
	node := Find[corev1.Node](c.Objects, "", name).DeepCopy()
	node.Spec.Taints = taints
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: ready, LastTransitionTime: c.stamp()}}
	c.Put(node)
}
